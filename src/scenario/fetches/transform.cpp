#include "scenario/fetches/transform.hpp"

#include "scenario/fetches/coordinates.hpp"

#include <cmath>
#include <numbers>

namespace texelscope {

double dot(const Vector3& a, const Vector3& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

Vector3 cross(const Vector3& a, const Vector3& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

Vector3 plus(const Vector3& a, const Vector3& b, double times) {
    return {a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times};
}

Vector3 Affine::along(const Vector3& direction) const {
    return {dot(rows[0], direction), dot(rows[1], direction), dot(rows[2], direction)};
}

Vector3 Affine::at(const Vector3& place) const { return plus(along(place), offset); }

Affine Affine::after(const Affine& first) const {
    Affine both{.offset = at(first.offset)};
    for (std::size_t column = 0; column < 3; ++column) {
        const Vector3 moved = along({first.rows[0][column], first.rows[1][column], first.rows[2][column]});
        for (std::size_t row = 0; row < 3; ++row) both.rows[row][column] = moved[row];
    }
    return both;
}

std::optional<Affine> Affine::inverse() const {
    const double determinant = dot(rows[0], cross(rows[1], rows[2]));
    if (!std::isnormal(determinant)) return std::nullopt;
    Affine back;
    for (std::size_t column = 0; column < 3; ++column) {
        const Vector3 normal = cross(rows[(column + 1) % 3], rows[(column + 2) % 3]);
        for (std::size_t row = 0; row < 3; ++row) back.rows[row][column] = normal[row] / determinant;
    }
    back.offset = plus({}, back.along(offset), -1);
    return back;
}

Affine rotation(std::size_t axis, double degrees) {
    const double radians = std::fmod(degrees, 360) * std::numbers::pi / 180;
    // A quarter turn must land on texel centres again.
    const auto tidy = [&](double value) { return std::fmod(degrees, 90) == 0 ? std::round(value) + 0.0 : value; };
    const std::size_t a = (axis + 1) % 3;
    const std::size_t b = (axis + 2) % 3;
    Affine turn;
    turn.rows[a][a] = turn.rows[b][b] = tidy(std::cos(radians));
    turn.rows[b][a] = tidy(std::sin(radians));
    turn.rows[a][b] = -turn.rows[b][a];
    return turn;
}

std::size_t movableArguments(Function function) {
    const auto arguments = argumentsOf(function);
    const auto count = static_cast<std::size_t>(std::ranges::count_if(
        arguments, [](const Argument& argument) { return argument.isSpatial() || argument.role == Role::Direction; }));
    return count == 2 && info(function).takes(Role::Layer) ? 3 : count;
}

Affine argumentsToTexels(const Scenario& scenario) {
    const auto arguments = argumentsOf(scenario.fetch.function);
    const Extent size = textureLevels(scenario)[0].size;
    Affine scaling;
    for (std::size_t k = 0; k < std::min<std::size_t>(arguments.size(), 3); ++k) {
        if (arguments[k].isSpatial() && readsNormalized(scenario)) scaling.rows[k][k] = static_cast<double>(size[k]);
        if (arguments[k].role == Role::Layer || arguments[k].role == Role::Index) scaling.offset[k] = 0.5;
    }
    return scaling;
}

Affine transformInTexels(const Scenario& scenario) {
    Transform t = scenario.fetch.transform;
    const std::size_t axes = movableArguments(scenario.fetch.function);
    if (axes < 3) t = {t.rotate, {}, {t.scale[0], t.scale[1], 1}, {t.shear[0]}, {t.shift[0], t.shift[1]}};
    if (axes < 2) t = {.scale = {t.scale[0], 1, 1}, .shift = {t.shift[0]}};
    const Affine stretch{{{{t.scale[0], t.shear[0] * t.scale[1], t.shear[1] * t.scale[2]},
                           {0, t.scale[1], t.shear[2] * t.scale[2]},
                           {0, 0, t.scale[2]}}}};
    Affine whole = rotation(1, t.tilt[1]).after(rotation(0, t.tilt[0])).after(rotation(2, t.rotate)).after(stretch);
    const Extent size = textureLevels(scenario)[0].size;
    Vector3 middle{};
    for (std::size_t k = 0; k < axes && !info(scenario.fetch.function).takes(Role::Direction); ++k)
        middle[k] = static_cast<double>(size[k]) / 2;
    whole.offset = plus(plus(middle, t.shift), whole.along(middle), -1);
    return whole;
}

float KernelTransform::rowPart(std::size_t k, const Point& point) const {
    const auto argument = [&](std::size_t j) { return j < moved ? static_cast<float>(point[j]) : 0; };
    return std::fma(rows[k][1], argument(1), std::fma(rows[k][2], argument(2), rows[k][3]));
}

float KernelTransform::apply(std::size_t k, const Point& point) const {
    return std::fma(rows[k][0], static_cast<float>(point[0]), rowPart(k, point));
}

KernelTransform kernelTransform(const Scenario& scenario) {
    const Fetch& fetch = scenario.fetch;
    if (!fetch.points.empty() || fetch.transform == Transform() || movableArguments(fetch.function) == 0) return {};
    const Affine inTexels = transformInTexels(scenario);
    if (inTexels.rows == Affine().rows && inTexels.offset == Vector3()) return {};
    const Affine toTexels = argumentsToTexels(scenario);
    const Affine whole = inTexels.after(toTexels);
    KernelTransform kernel{.moved = movableArguments(fetch.function)};
    kernel.thirdIsLayer = kernel.moved == 3 && argumentsOf(fetch.function)[2].isInteger();
    for (std::size_t k = 0; k < kernel.moved; ++k) {
        const double unit = toTexels.rows[k][k];
        for (std::size_t j = 0; j < kernel.moved; ++j) kernel.rows[k][j] = static_cast<float>(whole.rows[k][j] / unit);
        kernel.rows[k][3] = static_cast<float>(whole.offset[k] / unit);
    }
    return kernel;
}

} // namespace texelscope
