#pragma once

#include <cstddef>

/// The product's own limits, as opposed to a device's. Each is checked before anything large is allocated.
namespace texelscope::limits {

constexpr std::size_t mebibyte = std::size_t{1} << 20;
constexpr std::size_t documentBytes = 64 * mebibyte;
constexpr std::size_t nesting = 32;
constexpr std::size_t dataBytes = 2048 * mebibyte;
constexpr std::size_t conversions = 64;
constexpr std::size_t imageSide = 131072;
constexpr std::size_t samples = std::size_t{1} << 26;
constexpr std::size_t points = std::size_t{1} << 20;
constexpr std::size_t surfaceWrites = std::size_t{1} << 24; ///< `points` of them where they must be made in order
constexpr std::size_t sampleRows = 32768;                   ///< also the most slices in a result
constexpr std::size_t pitchedLabBytes = 512 * mebibyte;
constexpr std::size_t pitchedLabRowBytes = 2 * mebibyte;
constexpr std::size_t tableLabSums = std::size_t{1} << 22; ///< rows times length

} // namespace texelscope::limits
