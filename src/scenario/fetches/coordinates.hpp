#pragma once

#include "scenario/data/shape.hpp"
#include "scenario/fetches/transform.hpp"
#include "scenario/tables/function_table.hpp"

namespace texelscope {

/// The function that CUDA documents for this resource. For a mipmapped array, it takes a level.
Function naturalFunction(const Scenario& scenario);

/// The function of a file that names none.
Function impliedFunction(const Scenario& scenario);

/// The type that takes all that the scenario's function returns. A file that names no type gets it.
FetchType naturalFetchType(const Scenario& scenario);

/// The texel's channel that a component of the result comes from.
std::size_t channelOfComponent(const Fetch& fetch, std::size_t component);

/// Whether the hardware takes x, y and z as fractions of the size. Arrays with mip levels do, whatever was asked.
bool readsNormalized(const Scenario& scenario);

/// Whether anisotropy can spread a fetch over several probes. It does nothing in 3D and on 1D layers.
bool spreadsFetches(const Scenario& scenario);

/// How many texels of level 0 a gradient of 1 spans along an axis.
double texelsPerGradient(const Scenario& scenario, std::size_t axis);

/// This gradient's value where neighbouring pixels read neighbouring texels, which chooses level 0.
double oneTexelGradient(const Scenario& scenario, const Argument& argument);

/// Argument `k` as the float or int bits that the kernel passes.
std::uint32_t argumentWord(const Argument& argument, double value);

/// "tex2D<float>(tex, 1.5, 0.5)"
std::string describeFetch(const Fetch& fetch, const Point& point);

/// The scenario's grid with every part filled in.
struct FullGrid {
    Point from{};
    Point to{};
    Counts count = forEachArgument<std::size_t>(1);
    Point offset{};

    /// The first argument runs along a row and the second down a slice. The rest share the slices.
    [[nodiscard]] Extent shape() const;
    [[nodiscard]] bool isWithinLimits() const;
    /// Value `i` of argument `k`, before it is rounded to its type.
    [[nodiscard]] double value(std::size_t k, std::size_t i) const;
};
FullGrid fullGrid(const Scenario& scenario);

Extent resultShape(const Scenario& scenario);

/// Refuses a grid over the limits. The reader does, so an edit must too, or its file would not open again.
void checkSampleCount(const Scenario& scenario);

/// The bytes of `kernels::ArgumentLayout`.
struct ArgumentLayout {
    std::array<std::array<float, 4>, 3> matrix{};
    std::uint32_t moved = 0;
    std::uint32_t thirdIsLayer = 0;
    std::uint32_t listWidth = 0;
    std::uint32_t listHeight = 0;
};

/// Every fetch of a scenario, in the order of the result: the first argument runs fastest.
class Coordinates {
public:
    /// Refuses more samples than the product's limits allow.
    explicit Coordinates(const Scenario& scenario);

    [[nodiscard]] bool isList() const { return list_; }
    [[nodiscard]] std::size_t size() const { return shape_[0] * shape_[1] * shape_[2]; }
    [[nodiscard]] const Extent& shape() const { return shape_; }

    /// The values that argument `k` takes, already rounded to its type. A list has one for each point.
    /// An argument that the function lacks has a single 0. A grid's are those before its transform.
    [[nodiscard]] const std::vector<double>& axis(std::size_t k) const { return axes_[k]; }
    [[nodiscard]] const KernelTransform& transform() const { return transform_; }
    [[nodiscard]] bool isTransformed() const { return transform_.moved != 0; }
    [[nodiscard]] Point beforeTransform(std::size_t sample) const;
    [[nodiscard]] Point at(std::size_t sample) const;

    [[nodiscard]] ArgumentLayout layout() const;

    /// At most `most` sample numbers, spread over the whole result.
    [[nodiscard]] std::vector<std::size_t> spread(std::size_t most) const;

private:
    bool list_;
    Extent shape_{};
    KernelTransform transform_;
    std::array<std::vector<double>, maxArguments> axes_;
};

} // namespace texelscope
