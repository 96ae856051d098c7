#pragma once

#include "base/numbers.hpp"
#include "base/shared_array.hpp"
#include "scenario/tables/choices.hpp"

#include <algorithm>
#include <array>
#include <limits>

namespace texelscope {

/// Width, height and depth as in cudaExtent: an unused dimension is 0.
using Extent = std::array<std::size_t, 3>;

/// How far apart the texels lie along x, y and z, in any one unit.
using Spacing = std::array<double, 3>;
constexpr Spacing evenSpacing{1, 1, 1};

/// A fetch function's arguments after the handle. A double holds any float and any int exactly.
using Point = std::array<double, maxArguments>;
/// How many values each argument takes in a grid.
using Counts = std::array<std::size_t, maxArguments>;

/// The same value for every argument.
template <class T> constexpr std::array<T, maxArguments> forEachArgument(T value) {
    std::array<T, maxArguments> values{};
    values.fill(value);
    return values;
}

/// The raw 32-bit words that one fetch returns.
using Words = std::array<std::uint32_t, 4>;

} // namespace texelscope
