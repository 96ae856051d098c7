#pragma once

#include "base/background.hpp"
#include "ui/program/program_scene.hpp"
#include "ui/program/site_study.hpp"
#include "ui/views/canvas.hpp"

namespace texelscope {

/// "Where it read": the picked site's fetches on its texture, and its values by thread.
class ReadsView {
public:
    explicit ReadsView(Activity& activity) : studies_(activity, Pace::Slow) {}

    /// Asks for the picked site's study, and takes one that has come. It may lag behind the pick.
    void update(const ProgramScene& scene);
    void draw(const ProgramScene& scene);

    /// Null while there is none.
    [[nodiscard]] const SiteStudy* study() const { return study_.get(); }
    /// The picked thread's fetch, or else a typical one.
    [[nodiscard]] std::optional<SeenFetch> focus(const ProgramPick& pick) const;

private:
    void drawTexture(const ProgramScene& scene, ImVec2 size);
    void drawThreads(const ProgramScene& scene, ImVec2 size);
    void drawDots(const Canvas& canvas, std::int64_t slice) const;
    void pickNearest(const ProgramScene& scene, const World& place, std::int64_t slice) const;
    [[nodiscard]] World placeOf(const Aim& aim) const;

    Background<SiteChoice, std::shared_ptr<const SiteStudy>> studies_;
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
    Camera textureCamera_;
    Camera threadCamera_;
    std::size_t slice_ = 0;
    std::size_t level_ = 0;
    std::optional<Point> followed_;
};

} // namespace texelscope
