#pragma once

#include "ui/views/fetch/refetch.hpp"
#include "ui/views/scene.hpp"

namespace texelscope {

/// The line through the texture along which the result is plotted.
struct PlotLine {
    std::size_t direction = 0; ///< an argument, or 3 for the line between the two ends
    std::array<std::array<float, 3>, 2> ends{{{0, 0, 0.5F}, {1, 1, 0.5F}}};
};

/// What was fetched along that line, a word for each component at each position.
struct Curve {
    std::vector<double> positions;
    std::vector<std::uint32_t> words;
};

class PlotTab {
public:
    explicit PlotTab(Activity& activity) : curve_(activity, Pace::Quick) {}

    void draw(const Scene& scene);
    void releaseResults() { curve_.forget(); }
    /// For another document.
    void startOver();
    void keepIn(View& view) const;
    void restore(const View& view);
    /// As last drawn; empty if none was.
    [[nodiscard]] Curve curve() const;

private:
    PlotLine line_;
    std::array<double, 2> fitted_{};
    std::array<double, 2> shown_{}; ///< as the user has zoomed it, which a figure keeps
    Numbers<2> wanted_;             ///< by a view, until it is next drawn
    Background<Refetch, Curve> curve_;
};

} // namespace texelscope
