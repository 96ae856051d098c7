#include "ui/views/scene.hpp"

namespace texelscope {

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
