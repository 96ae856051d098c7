#pragma once

#include "base/background.hpp"
#include "ui/views/scene.hpp"

namespace texelscope {

/// Which copy filled which part of the array, and the time of layers against a volume.
class UploadTab {
public:
    explicit UploadTab(Activity& activity) : timings_(activity, Pace::Slow) {}

    void draw(const Scene& scene);
    void releaseResults() { timings_.forget(); }

private:
    void drawLayerTimings(const Evaluation& run);

    Background<Scenario, std::vector<Timing>> timings_;
};

} // namespace texelscope
