#pragma once

#include "scenario/tables/format_table.hpp"
#include "scenario/values.hpp"

#include <optional>
#include <string>

namespace texelscope {

/// Whether the value fits: whole and in range for an integer type, not overflowing for a float type.
bool holds(ScalarType type, double value);

double loadScalar(ScalarType type, const std::byte* array, std::size_t index);

/// Rounds, and saturates at an integer type's ends.
void storeScalar(ScalarType type, std::byte* array, std::size_t index, double value);

Bytes packScalars(ScalarType type, std::span<const double> values);
Bytes convertScalars(std::span<const std::byte> values, ScalarType from, ScalarType to);

/// The shortest text that reads back as the same value of this type.
std::string formatScalar(ScalarType type, double value);

float halfToFloat(std::uint16_t bits);
std::uint16_t floatToHalf(float value);

/// A fetched word as the kernel sees it.
double wordValue(ChannelKind kind, std::uint32_t word);
std::string formatWord(ChannelKind kind, std::uint32_t word);

} // namespace texelscope
