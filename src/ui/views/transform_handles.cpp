#include "ui/views/transform_handles.hpp"

#include "ui/widgets/handle.hpp"

#include <cmath>
#include <numbers>

namespace texelscope {

double roundedTo(double value, double stepsPerUnit) { return std::round(value * stepsPerUnit) / stepsPerUnit + 0.0; }

bool hasFlatHandles(const Scenario& scenario) {
    const std::size_t axes = movableArguments(scenario.fetch.function);
    return scenario.fetch.points.empty() && axes >= 2 && !info(scenario.fetch.function).takes(Role::Direction) &&
           (axes == 2 || scenario.fetch.transform.tilt == Transform().tilt);
}

std::optional<Transform> drawTransformHandles(const Canvas& canvas, const Scenario& scenario) {
    const Extent size = textureLevels(scenario)[0].size;
    const Vector3 middle{static_cast<double>(size[0]) / 2, static_cast<double>(size[1]) / 2,
                         static_cast<double>(size[2]) / 2};
    const Affine moved = transformInTexels(scenario);
    // The frame is as wide and as high as this much of the texture.
    constexpr double frame = 0.6;
    const auto at = [&](double x, double y) {
        const Vector3 place = moved.at(plus(middle, {x * middle[0], y * middle[1], 0}, frame));
        return canvas.toScreen({place[0], place[1]});
    };
    const std::array corners{at(-1, -1), at(1, -1), at(1, 1), at(-1, 1)};
    for (std::size_t i = 0; i < corners.size(); ++i) drawContrastLine(corners[i], corners[(i + 1) % corners.size()]);
    drawContrastLine(at(0, 0), at(1, 0));

    const Transform before = scenario.fetch.transform;
    Transform t = before;
    const World mouse = canvas.toWorld(ImGui::GetMousePos());
    const Vector3 fromMiddle = plus({mouse[0], mouse[1], 0}, {middle[0] + t.shift[0], middle[1] + t.shift[1], 0}, -1);
    const Vector3 unturned = rotation(2, -t.rotate).along(fromMiddle);
    const auto isDragged = [&](const char* label, double x, double y) {
        const std::optional<HandleDrag> drag = dragHandle(label, at(x, y));
        return drag && drag->moved != ImVec2();
    };
    if (isDragged("move", 0, 0))
        t.shift = {roundedTo(mouse[0] - middle[0], 20), roundedTo(mouse[1] - middle[1], 20), t.shift[2]};
    if (isDragged("rotate", 1, 0)) {
        const double side = t.scale[0] < 0 ? -1 : 1;
        const double degrees = std::atan2(side * fromMiddle[1], side * fromMiddle[0]) * 180 / std::numbers::pi;
        constexpr double snap = 15;
        t.rotate = ImGui::GetIO().KeyShift ? std::round(degrees / snap) * snap : roundedTo(degrees, 2);
    }
    if (isDragged("scale", 1, 1)) {
        t.scale[0] = roundedTo((unturned[0] - t.shear[0] * unturned[1]) / (frame * middle[0]), 100);
        t.scale[1] = ImGui::GetIO().KeyShift ? t.scale[0] : roundedTo(unturned[1] / (frame * middle[1]), 100);
    }
    if (isDragged("shear", 0, -1) && t.scale[1] != 0)
        t.shear[0] = roundedTo(-unturned[0] / (frame * middle[1] * t.scale[1]), 100);
    return t != before ? std::optional(t) : std::nullopt;
}

void drawSampledOutline(const Canvas& canvas, const Evaluation& run, std::size_t slice) {
    const Coordinates& coordinates = *run.coordinates;
    if (!coordinates.isTransformed() || !hasFlatHandles(run.scenario())) return;
    const auto [width, height, slices] = coordinates.shape();
    const Affine toTexels = argumentsToTexels(run.scenario());
    const auto at = [&](std::size_t sample) {
        const Point point = coordinates.at(std::min(slice, slices - 1) * width * height + sample);
        const Vector3 place = toTexels.at({point[0], point[1], 0});
        return canvas.toScreen({place[0], place[1]});
    };
    const std::array corners{at(0), at(width - 1), at(width * height - 1), at(width * (height - 1))};
    for (std::size_t i = 0; i < corners.size(); ++i)
        drawContrastLine(corners[i], corners[(i + 1) % corners.size()], pickedColour);
}

} // namespace texelscope
