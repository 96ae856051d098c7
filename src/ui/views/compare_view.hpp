#pragma once

#include "base/background.hpp"
#include "engine/comparison.hpp"
#include "ui/views/scene.hpp"

#include <list>

namespace texelscope {

/// Variants of the open scenario, side by side, flipped or as a difference.
class CompareView {
public:
    CompareView(const std::filesystem::path& executable, Activity& activity)
        : engine_(executable), results_(activity, Pace::Slow) {}

    [[nodiscard]] Comparison mode() const { return mode_; }
    void show(Comparison mode) { mode_ = mode; }
    /// Keeps this scenario as A, and compares what is open with it.
    void pin(const Scenario& scenario);

    void keepIn(View& view) const;
    void restore(const View& view);

    /// Runs the variants of `request` unless they have been, and takes those that are done. Call it between frames.
    void update(const Request& request);
    void draw(const Scene& scene, const Scenario& open);

private:
    using Style = ComparisonStyle;
    struct Question {
        Comparison mode;
        Request request;
        Scenario pinned;
        bool operator==(const Question&) const = default;
    };

    /// Whether the hardware is set against exact interpolation all over the texture, and not at the scenario's samples.
    [[nodiscard]] bool spreadsSamples(const Scenario& open) const;
    void drawControls(const Scene& scene, const ComparisonResult& result, const Scenario& open);
    void drawSummary(const ComparisonResult& result, const Scenario& open) const;

    Comparison mode_ = Comparison::None;
    Style style_ = Style::SideBySide;
    bool showSecond_ = false;
    std::optional<bool> spreads_; ///< left out, it holds for a plain grid
    Scenario pinned_;
    std::shared_ptr<const ComparisonResult> shown_;
    std::list<SampleImage> images_; ///< one for each variant, empty where it failed
    std::string problem_;
    Engine engine_;
    Background<Question, std::shared_ptr<const ComparisonResult>> results_;
};

} // namespace texelscope
