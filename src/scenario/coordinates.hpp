#pragma once

#include "scenario/shape.hpp"

namespace texelscope {

/// What an argument of a fetch function means. X, Y and Z double as axis numbers.
enum class Role : std::uint8_t { X, Y, Z, Index, Layer, Lod, Direction };

struct Argument {
    Role role;
    std::string_view name;

    [[nodiscard]] bool isInteger() const { return role == Role::Index || role == Role::Layer; }
    [[nodiscard]] bool isSpatial() const { return role <= Role::Z; }
};

std::span<const Argument> argumentsOf(Function function);

/// The function that CUDA documents for this resource.
Function naturalFunction(const Scenario& scenario);

/// The fetch type of a file that names none.
FetchType impliedFetchType(const Scenario& scenario);

/// Whether the hardware takes x, y and z as fractions of the size. Arrays with mip levels do, whatever was asked.
bool readsNormalized(const Scenario& scenario);

/// Argument `k` as the float or int bits that the kernel passes.
std::uint32_t argumentWord(const Argument& argument, double value);

/// "tex2D<float>(tex, 1.5, 0.5)"
std::string describeFetch(const Fetch& fetch, const Point& point);

/// The scenario's grid with every part filled in.
struct FullGrid {
    Point from{};
    Point to{};
    std::array<std::size_t, 4> count{1, 1, 1, 1};
    Point offset{};
};
FullGrid fullGrid(const Scenario& scenario);

/// Refuses a grid over the limits. The reader does, so an edit must too, or its file would not open again.
void checkSampleCount(const Scenario& scenario);

/// Every fetch of a scenario, in the order of the result: the first argument runs fastest.
class Coordinates {
public:
    /// Refuses more samples than the product's limits allow.
    explicit Coordinates(const Scenario& scenario);

    [[nodiscard]] bool isList() const { return list_; }
    [[nodiscard]] std::size_t size() const { return shape_[0] * shape_[1] * shape_[2]; }
    [[nodiscard]] const Extent& shape() const { return shape_; }

    /// The values that argument `k` takes, already rounded to its type. A list has one for each point.
    [[nodiscard]] const std::vector<double>& axis(std::size_t k) const { return axes_[k]; }
    [[nodiscard]] Point at(std::size_t sample) const;

    /// At most `most` sample numbers, spread over the whole result.
    [[nodiscard]] std::vector<std::size_t> spread(std::size_t most) const;

private:
    bool list_;
    Extent shape_{};
    std::array<std::vector<double>, 4> axes_;
};

} // namespace texelscope
