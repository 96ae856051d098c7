#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <texelscope/maths_calls.h>

using texelscope_rt::Rounding;

namespace {

constexpr unsigned signBit = 0x8000;
constexpr unsigned infinity = 0x7C00;
constexpr unsigned canonicalNan = 0x7FFF;
constexpr int fractionBits = 10;
constexpr int lowestExponent = -14;
constexpr int highestExponent = 15;

double powerOfTwo(int exponent) { return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52); }

/// Ignores the sign. `rounding` is Nearest, Up or Down.
unsigned magnitudeBits(double magnitude, Rounding rounding) {
    if (magnitude >= powerOfTwo(highestExponent + 1))
        return rounding == Rounding::Down && std::isfinite(magnitude) ? infinity - 1 : infinity;
    const int exponent =
        std::max(static_cast<int>(std::bit_cast<std::uint64_t>(magnitude) >> 52) - 1023, lowestExponent);
    const double units = magnitude * powerOfTwo(fractionBits - exponent);
    const auto whole = static_cast<unsigned>(units);
    const double rest = units - whole;
    const bool carries = rounding == Rounding::Nearest ? rest > 0.5 || (rest == 0.5 && whole % 2 == 1)
                                                       : rounding == Rounding::Up && rest > 0;
    // The leading 1 of the units, and a carry out of them, add to the exponent.
    return (static_cast<unsigned>(exponent - lowestExponent) << fractionBits) + whole + (carries ? 1 : 0);
}

} // namespace

unsigned short texelscopeToHalf(double value, Rounding rounding) {
    if (std::isnan(value)) return canonicalNan;
    const bool isNegative = std::signbit(value);
    if (rounding != Rounding::Nearest)
        rounding = rounding == (isNegative ? Rounding::Down : Rounding::Up) ? Rounding::Up : Rounding::Down;
    return static_cast<unsigned short>((isNegative ? signBit : 0) | magnitudeBits(std::abs(value), rounding));
}

float texelscopeFromHalf(unsigned short bits) {
    const unsigned magnitude = bits & ~signBit;
    if (magnitude > infinity) return std::bit_cast<float>(0x7FFFFFFF);
    const unsigned steps = std::max(magnitude >> fractionBits, 1U) - 1;
    const double value = magnitude == infinity
                             ? HUGE_VAL
                             : (magnitude - (steps << fractionBits)) *
                                   powerOfTwo(static_cast<int>(steps) + lowestExponent - fractionBits);
    return static_cast<float>((bits & signBit) != 0 ? -value : value);
}
