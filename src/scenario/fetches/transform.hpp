#pragma once

#include "scenario/scenario.hpp"

namespace texelscope {

using Vector3 = std::array<double, 3>;

/// A matrix by rows, and a translation.
struct Affine {
    std::array<Vector3, 3> rows{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    Vector3 offset{};

    [[nodiscard]] Vector3 along(const Vector3& direction) const;
    [[nodiscard]] Vector3 at(const Vector3& place) const;
    /// This after `first`.
    [[nodiscard]] Affine after(const Affine& first) const;
    /// Nothing where it flattens space.
    [[nodiscard]] std::optional<Affine> inverse() const;
};

double dot(const Vector3& a, const Vector3& b);
Vector3 cross(const Vector3& a, const Vector3& b);
/// `a + b * times`
Vector3 plus(const Vector3& a, const Vector3& b, double times = 1);

/// About x, y or z.
Affine rotation(std::size_t axis, double degrees);

/// How many of a function's first arguments a transform moves. A layer counts as z.
std::size_t movableArguments(Function function);

/// From those arguments to level 0's texels, where a layer lies at its middle. A direction stays as it is.
Affine argumentsToTexels(const Scenario& scenario);

/// The scenario's transform, from texels to texels.
Affine transformInTexels(const Scenario& scenario);

/// A transform as the kernel applies it, in floats.
struct KernelTransform {
    std::array<std::array<float, 4>, 3> rows{};
    std::size_t moved = 0; ///< how many arguments; 0 where there is no transform
    bool thirdIsLayer = false;

    /// What row `k` gives before the first argument's part is added.
    [[nodiscard]] float rowPart(std::size_t k, const Point& point) const;
    /// A layer is not yet rounded down.
    [[nodiscard]] float apply(std::size_t k, const Point& point) const;
};

KernelTransform kernelTransform(const Scenario& scenario);

} // namespace texelscope
