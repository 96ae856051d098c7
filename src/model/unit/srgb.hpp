#pragma once

#include <cstdint>

namespace texelscope {

/// The hardware's linear value for an sRGB code: `value` / 16384, of which the low `shift` bits are always 0.
struct SrgbEntry {
    std::int32_t value;
    int shift;
};

SrgbEntry srgbEntry(std::uint32_t code);

/// The standard's curve, from 0 to 1.
double srgbToLinear(double encoded);

/// The code that a border colour from 0 to 1 is stored as.
std::uint32_t srgbBorderCode(float linear);

} // namespace texelscope
