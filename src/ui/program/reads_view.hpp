#pragma once

#include "base/inquiry.hpp"
#include "ui/program/program_scene.hpp"
#include "ui/program/site_study.hpp"
#include "ui/program/texture_canvas.hpp"

namespace texelscope {

/// "Where it read": the picked site's fetches on its texture, and its values by thread.
class ReadsView {
public:
    explicit ReadsView(Activity& activity) : studies_(activity, Pace::Slow), replays_(activity), threads_(activity) {}

    /// Asks for the picked site's study, and takes one that has come. It may lag behind the pick.
    void update(const ProgramScene& scene);
    void draw(const ProgramScene& scene);

    /// Null while there is none.
    [[nodiscard]] const SiteStudy* study() const { return study_.get(); }
    /// The picked thread's fetch, or else a typical one.
    [[nodiscard]] const std::optional<SeenFetch>& focus() const { return focus_; }
    [[nodiscard]] bool isFocusOnItsWay() const { return isFocusOnItsWay_; }

private:
    struct ReplayKey {
        std::shared_ptr<Debugger> debugger;
        ProgramRunPtr run;
        std::size_t site = 0;
        std::uint32_t launch = 0;
        std::size_t nthFetch = 0;
        bool operator==(const ReplayKey&) const = default;
    };
    using Replayed = std::shared_ptr<const question::Fetches::Answer>;

    void takeStudy(const ProgramScene& scene);
    /// A thread whose fetches the run did not keep is replayed.
    std::optional<SeenFetch> findFocus(const ProgramScene& scene);
    /// Null where the run has kept all the fetches, and until they have come.
    Replayed replayFor(const ProgramScene& scene, const SiteChoice& choice);
    [[nodiscard]] std::string summary() const;
    /// For the texture and for the threads, so that one value has one colour in both.
    [[nodiscard]] std::pair<ValueRange, ValueRange> ranges() const;
    void drawTexture(const ProgramScene& scene, ImVec2 size);
    void drawThreads(const ProgramScene& scene, ImVec2 size);
    void drawDots(const Canvas& canvas, const Tile& tile) const;
    void pickNearest(const ProgramScene& scene, const World& place) const;

    Background<SiteChoice, std::shared_ptr<const SiteStudy>> studies_;
    Inquiry<ReplayKey, Replayed> replays_;
    Inquiry<std::tuple<std::shared_ptr<Debugger>, std::uint32_t, Extent>, std::shared_ptr<const ThreadRun>> threads_;
    std::tuple<std::shared_ptr<const ThreadRun>, std::shared_ptr<const SiteStudy>, std::size_t> replayedFocusKey_;
    std::optional<StepFetch> replayedFocus_;
    std::optional<SeenFetch> focus_;
    bool isFocusOnItsWay_ = false;
    std::string whyOnlySome_; ///< of the fetches are shown
    std::shared_ptr<const SiteStudy> study_;
    std::string problem_;
    TexelImage texels_;
    TexelImage heat_;
    TexelImage unread_;
    TexelImage values_;
    TexelImage changed_;
    float mostReads_ = 1;
    std::size_t showsHeat_ = 0;
    bool marksChanges_ = true;
    TextureCanvas texture_;
    Camera threadCamera_;
};

} // namespace texelscope
