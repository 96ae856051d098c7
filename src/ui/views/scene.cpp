#include "ui/views/scene.hpp"

#include "scenario/edits/coordinate_conversion.hpp"

#include <cmath>

namespace texelscope {

namespace {

template <class T> std::optional<T> unlessUsual(const T& value, const T& usual = T()) {
    return value != usual ? std::optional(value) : std::nullopt;
}

Numbers<3> numbersOfCamera(const Camera& camera) {
    return camera.span > 0 ? Numbers<3>({camera.centre[0], camera.centre[1], camera.span}) : std::nullopt;
}

Camera cameraOf(const Numbers<3>& numbers) {
    return numbers && (*numbers)[2] > 0 ? Camera{{(*numbers)[0], (*numbers)[1]}, std::clamp((*numbers)[2], 1e-6, 1e12)}
                                        : Camera();
}

} // namespace

void ViewState::turnToOtherData() {
    *this = {.display = display,
             .layout = layout,
             .pose = pose,
             .fitsTexture = fitsTexture,
             .linked = linked,
             .normalizedRulers = normalizedRulers};
    display.solo = -1;
    display.manualRange.reset();
}

void ViewState::followShape(const Scenario& before, const Scenario& after) {
    const PickedPlace old{resultShape(before), resultSlice, pinnedSample, probe};
    const PickedPlace now = picks.switched(old, shapeOf(before), shapeOf(after), [&] {
        const auto [width, height, slices] = old.resultShape;
        PickedPlace converted{resultShape(after)};
        converted.slice = convertSample(before, after, std::min(old.slice, slices - 1) * width * height) /
                          (converted.resultShape[0] * converted.resultShape[1]);
        if (old.sample) converted.sample = convertSample(before, after, *old.sample);
        if (old.probe) converted.probe = convertPoint(before, after, *old.probe);
        return converted;
    });
    resultSlice = now.slice;
    pinnedSample = now.sample;
    probe = now.probe;
    hoveredSample.reset();
}

void ViewState::keepIn(View& view) const {
    view.layout = layout;
    view.allSlices = unlessUsual(allSlices);
    view.slice = resultSlice;
    view.sourceSlice = sourceSlice;
    view.level = unlessUsual(sourceLevel);
    view.plane = unlessUsual(static_cast<SourcePlane>(sourcePlane));
    if (display.solo >= 0) view.channel = display.solo;
    if (display.manualRange) view.range = {(*display.manualRange)[0], (*display.manualRange)[1]};
    view.sourceCamera = numbersOfCamera(sourceCamera);
    view.resultCamera = numbersOfCamera(resultCamera);
    // These three outlast a document, so even their usual values must be stated.
    view.colourMap = display.map;
    view.linked = linked;
    view.normalizedRulers = normalizedRulers;
    view.marksZero = unlessUsual(display.markZero, Display().markZero);
    view.marksNan = unlessUsual(display.markNan, Display().markNan);
    view.marksInfinity = unlessUsual(display.markInfinity, Display().markInfinity);
    view.marksAffected = unlessUsual(display.shadeAffected, Display().shadeAffected);
    view.fitsTexture = unlessUsual(fitsTexture);
    if (pose != Pose()) view.pose = {pose.yaw, pose.pitch, pose.zoom, pose.pan.x, pose.pan.y};
    view.seesThrough = seesThrough;
    view.handles = showsHandles;
    view.ownFetch = unlessUsual(ownFetch);
    view.sample = pinnedSample;
    if (probe && std::ranges::all_of(*probe, [](double number) { return std::abs(number) < 1e30; })) view.probe = probe;
}

void ViewState::restore(const View& view) {
    layout = view.layout.value_or(layout);
    allSlices = view.allSlices.value_or(allSlices);
    resultSlice = view.slice.value_or(resultSlice);
    sourceSlice = view.sourceSlice.value_or(sourceSlice);
    sourceLevel = view.level.value_or(sourceLevel);
    holdsSlice = view.sourceSlice || view.level;
    sourcePlane = static_cast<std::size_t>(view.plane.value_or(SourcePlane::Xy));
    if (view.channel) display.solo = static_cast<int>(std::min<std::size_t>(*view.channel, 3));
    if (view.range && (*view.range)[0] != (*view.range)[1])
        display.manualRange = {static_cast<float>((*view.range)[0]), static_cast<float>((*view.range)[1])};
    sourceCamera = cameraOf(view.sourceCamera);
    resultCamera = cameraOf(view.resultCamera);
    linked = view.linked.value_or(linked);
    fitsTexture = view.fitsTexture.value_or(fitsTexture);
    normalizedRulers = view.normalizedRulers.value_or(normalizedRulers);
    display.map = view.colourMap.value_or(display.map);
    display.markZero = view.marksZero.value_or(display.markZero);
    display.markNan = view.marksNan.value_or(display.markNan);
    display.markInfinity = view.marksInfinity.value_or(display.markInfinity);
    display.shadeAffected = view.marksAffected.value_or(display.shadeAffected);
    if (view.pose) {
        const auto [yaw, pitch, zoom, x, y] = *view.pose;
        const auto pan = [](double heights) { return static_cast<float>(std::clamp(heights, -1e3, 1e3)); };
        pose = {yaw, std::clamp(pitch, -90.0, 90.0), std::clamp(zoom, 0.01, 1e4), {pan(x), pan(y)}};
    }
    seesThrough = view.seesThrough;
    showsHandles = view.handles.value_or(showsHandles);
    pinnedSample = view.sample;
    probe = view.probe;
    ownFetch = view.ownFetch.value_or(0);
}

std::optional<Focus> Scene::focus() const {
    if (samples().empty()) return std::nullopt;
    const Coordinates& coordinates = *samples().evaluation().coordinates;
    if (!view.hoveredSample && view.probe) return Focus{*view.probe};
    const auto [width, height, slices] = coordinates.shape();
    // Until one is picked: a sample just off the middle, where the weights are uneven enough to be interesting.
    const std::size_t typical =
        coordinates.isList() && height == 1
            ? width / 2
            : (std::min(view.resultSlice, slices - 1) * height + height * 7 / 16) * width + width * 73 / 160;
    const std::size_t sample =
        std::min(view.hoveredSample.value_or(view.pinnedSample.value_or(typical)), coordinates.size() - 1);
    return Focus{coordinates.at(sample), sample};
}

std::optional<Focus> Scene::markedFocus() const {
    return hidden || (isFigure && !view.pinnedSample && !view.probe) ? std::nullopt : focus();
}

} // namespace texelscope
