#pragma once

#include "base/background.hpp"
#include "ui/views/display_choices.hpp"
#include "ui/views/scene.hpp"

namespace texelscope {

/// Each channel's range, mean and histogram.
class StatisticsTab {
public:
    explicit StatisticsTab(Activity& activity) : histograms_(activity, Pace::Slow) {}

    void draw(const Scene& scene);
    void releaseResults() { histograms_.forget(); }

private:
    Background<EvaluationPtr, Histograms> histograms_;
};

} // namespace texelscope
