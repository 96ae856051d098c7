#pragma once

#include "ui/render/pictures.hpp"
#include "ui/views/canvas.hpp"

namespace texelscope {

/// The fetch that the inspector explains.
struct Focus {
    Point point{};
    std::optional<std::size_t> sample; ///< empty for a probe
};

/// How the pictures are looked at. The views share it, so that they zoom, turn and point together.
struct ViewState {
    Display display;
    Camera sourceCamera;
    Camera resultCamera;
    bool linked = true;
    bool normalizedRulers = false;
    bool allSlices = false;
    std::size_t sourceSlice = 0;
    std::size_t sourceLevel = 0;
    std::size_t resultSlice = 0;
    std::optional<std::size_t> hoveredSample;
    std::optional<std::size_t> pinnedSample;
    std::optional<Point> probe;
    std::size_t ownFetch = 0; ///< among those that an own kernel made for the sample

    void fit() { sourceCamera = resultCamera = {}; }
    /// For another document. Only the user's tastes stay.
    void startOver() {
        *this = {.display = {.map = display.map}, .linked = linked, .normalizedRulers = normalizedRulers};
    }
};

/// What a view or a tab is handed for one frame.
struct Scene {
    const Pictures& pictures;
    PictureRenderer& renderer;
    ViewState& view;
    EvaluationPtr latest; ///< the newest run, which may have no picture; null before the first
    bool hidden = false;  ///< a lesson's question is waiting for its answer
    bool previewing = false;

    [[nodiscard]] const SampleImage& samples() const { return pictures.samples(); }
    /// Nothing while there is no picture.
    [[nodiscard]] std::optional<Focus> focus() const;
};

} // namespace texelscope
