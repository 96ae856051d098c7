#include "ui/views/space/space_geometry.hpp"

#include <cmath>

namespace texelscope {

std::optional<SpacePicture::Kind> kindInSpace(const Scenario& scenario) {
    using enum SpacePicture::Kind;
    if (scenario.lab != Lab::Texture) return std::nullopt;
    const Geometry geometry = geometryOf(scenario);
    const Extent size = scenario.data.size;
    if (info(geometry).cube) return size[0] == size[1] && size[2] >= facesPerCube ? std::optional(Cube) : std::nullopt;
    if (geometry == Geometry::Array3D) return Volume;
    return geometry == Geometry::Layered2D ? std::optional(Layers) : std::nullopt;
}

Vector3 texelProportions(const Spacing& spacing) {
    constexpr double mostUneven = 1000;
    Vector3 sides{};
    std::ranges::transform(spacing, sides.begin(),
                           [&](double step) { return std::clamp(step / spacing[0], 1 / mostUneven, mostUneven); });
    return sides;
}

Projection::Projection(SpacePicture::Kind kind, const Extent& size, const Spacing& spacing, const Pose& pose,
                       const ImRect& area) {
    const bool isCube = kind == SpacePicture::Kind::Cube;
    for (std::size_t axis = 0; axis < box.size(); ++axis) box[axis] = static_cast<double>(size[isCube ? 0 : axis]);
    if (!isCube) stretch = texelProportions(spacing);
    constexpr double thinnest = 0.6;
    // A volume keeps its proportions, but a few slices with no spacing of their own would be too thin to see into.
    constexpr double mostStretchedSlices = 16;
    const double thickened = thinnest * std::max(box[0], box[1] * stretch[1]) / box[2];
    spreadsSlices = box[2] <= mostStretchedSlices && stretch[2] == 1 && thickened > 1;
    if (spreadsSlices) stretch[2] = thickened;
    // A cubemap has +y on top, and +z in front.
    turn = rotation(0, pose.pitch).after(rotation(1, pose.yaw)).after(rotation(0, isCube ? 180 : 0));
    const double length = std::hypot(box[0], box[1] * stretch[1], box[2] * stretch[2]);
    diagonal = std::max(std::min(area.GetWidth(), area.GetHeight()), 1.0F) * pose.zoom;
    Affine scaled;
    for (std::size_t axis = 0; axis < box.size(); ++axis) scaled.rows[axis][axis] = stretch[axis] * diagonal / length;
    toScreen = turn.after(scaled);
    const ImVec2 centre = area.GetCenter() + pose.pan * area.GetHeight();
    toScreen.offset = plus({centre.x, centre.y, 0}, toScreen.along(box), -0.5);
    fromScreen = toScreen.inverse().value_or(Affine());
}

ImVec2 Projection::onScreen(const Vector3& place) const {
    const Vector3 seen = toScreen.at(place);
    const auto pixels = [](double value) {
        return static_cast<float>(std::isnan(value) ? 0 : std::clamp(value, -1e6, 1e6));
    };
    return {pixels(seen[0]), pixels(seen[1])};
}

std::optional<Affine> planeOfSlice(const Evaluation& run, std::size_t slice) {
    const Coordinates& coordinates = *run.coordinates;
    const Scenario& scenario = run.scenario();
    const std::size_t width = coordinates.shape()[0];
    const std::size_t height = coordinates.shape()[1];
    const bool isCube = info(scenario.fetch.function).takes(Role::Direction);
    if (coordinates.isList() || movableArguments(scenario.fetch.function) != 3 || isCube || width < 2 || height < 2)
        return std::nullopt;
    const Affine toTexels = transformInTexels(scenario).after(argumentsToTexels(scenario));
    const auto placeOf = [&](std::size_t sample) {
        const Point point = coordinates.beforeTransform(slice * width * height + sample);
        return toTexels.at({point[0], point[1], point[2]});
    };
    const auto stepTo = [&](std::size_t sample, std::size_t steps) {
        return plus({}, plus(placeOf(sample), placeOf(0), -1), 1 / static_cast<double>(steps));
    };
    const Vector3 across = stepTo(width - 1, width - 1);
    const Vector3 down = stepTo(width * (height - 1), height - 1);
    const Vector3 normal = cross(across, down);
    const double area = std::sqrt(dot(normal, normal));
    if (!std::isnormal(area)) return std::nullopt;
    Affine plane{.offset = plus(placeOf(0), plus(across, down), -0.5)};
    for (std::size_t axis = 0; axis < 3; ++axis) plane.rows[axis] = {across[axis], down[axis], normal[axis] / area};
    return plane;
}

Vector3 whereRayMeets(const Projection& projection, const Affine& toPlane, ImVec2 pixel) {
    const Vector3 origin = projection.fromScreen.at({pixel.x, pixel.y, 0});
    const Vector3 direction = projection.fromScreen.along({0, 0, 1});
    return plus(origin, direction, -toPlane.at(origin)[2] / toPlane.along(direction)[2]);
}

} // namespace texelscope
