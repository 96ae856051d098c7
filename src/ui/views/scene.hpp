#pragma once

#include "formats/scenarios/view.hpp"
#include "scenario/edits/shape_memory.hpp"
#include "ui/render/pictures.hpp"
#include "ui/views/canvas.hpp"

namespace texelscope {

class OwnFetchSearch;

/// The fetch that the inspector explains.
struct Focus {
    Point point{};
    std::optional<std::size_t> sample; ///< empty for a probe
};

/// From where the 3D view looks.
struct Pose {
    double yaw = -32; ///< this and the next are in degrees
    double pitch = 22;
    double zoom = 1;
    ImVec2 pan; ///< in heights of the view
    bool operator==(const Pose&) const = default;
};

/// What the user has picked among the samples of a result.
struct PickedPlace {
    Extent resultShape{};
    std::size_t slice = 0;
    std::optional<std::size_t> sample;
    std::optional<Point> probe;
    bool operator==(const PickedPlace&) const = default;
};

/// How the pictures are looked at. The views share it, so that they zoom, turn and point together.
struct ViewState {
    Display display;
    Camera sourceCamera;
    Camera resultCamera;
    Layout layout = Layout::Both;
    Pose pose;
    std::optional<bool> seesThrough; ///< left out, large volumes are seen through
    bool showsHandles = false;
    bool fitsTexture = false;    ///< and not all the samples, which may reach far past it
    std::size_t sourcePlane = 0; ///< xy, xz or yz
    bool linked = true;
    bool normalizedRulers = false;
    bool allSlices = false;
    std::size_t sourceSlice = 0;
    std::size_t sourceLevel = 0;
    bool holdsSlice = false; ///< a file chose these two, so they do not follow the fetch until the user picks one
    std::size_t resultSlice = 0;
    std::optional<std::size_t> hoveredSample;
    std::optional<std::size_t> pinnedSample;
    std::optional<Point> probe;
    std::size_t ownFetch = 0;             ///< among those that an own kernel made for the sample
    std::optional<ImGuiID> followedFetch; ///< a hash of the fetch whose slice and level the source last turned to
    ShapeMemory<PickedPlace> picks;

    void fit() {
        sourceCamera = resultCamera = {};
        pose.zoom = 1;
        pose.pan = {};
    }
    /// For another document. Only the user's tastes stay.
    void startOver() {
        *this = {.display = {.map = display.map}, .linked = linked, .normalizedRulers = normalizedRulers};
    }
    /// For other data in the same window. What was chosen for the old values and size goes.
    void turnToOtherData();
    /// Keeps the slice, the pin and the probe at their places in the texture.
    void followShape(const Scenario& before, const Scenario& after);

    void keepIn(View& view) const;
    void restore(const View& view);
};

/// What a view or a tab is handed for one frame.
struct Scene {
    const Pictures& pictures;
    PictureRenderer& renderer;
    ViewState& view;
    OwnFetchSearch& ownFetches;
    EvaluationPtr latest; ///< the newest run, which may have no picture; null before the first
    bool hidden = false;  ///< a lesson's question is waiting for its answer
    bool previewing = false;
    bool isFigure = false; ///< so no control is drawn, and no fetch is marked unless it was pinned

    [[nodiscard]] const SampleImage& samples() const { return pictures.samples(); }
    /// Nothing while there is no picture.
    [[nodiscard]] std::optional<Focus> focus() const;
    /// The same, if the pictures are to mark it.
    [[nodiscard]] std::optional<Focus> markedFocus() const;
};

} // namespace texelscope
