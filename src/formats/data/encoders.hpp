#pragma once

#include "scenario/data/shape.hpp"

namespace texelscope {

/// 8-bit RGB, top row first.
std::string encodePng(std::size_t width, std::size_t height, std::span<const std::uint8_t> pixels);

/// C order; `shape` is NumPy's, slowest axis first.
std::string encodeNpy(ScalarType type, std::span<const std::size_t> shape, std::span<const std::byte> values);

} // namespace texelscope
