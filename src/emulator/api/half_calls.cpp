#include "scenario/tables/scalar.hpp"

#include <cmath>
#include <texelscope/abi.h>

using texelscope_rt::Rounding;

unsigned short texelscopeToHalf(double value, Rounding rounding) {
    constexpr unsigned short canonicalNan = 0x7FFF;
    constexpr int fractionBits = 10;
    constexpr int lowestExponent = -14;
    constexpr double largest = 65504;
    if (std::isnan(value)) return canonicalNan;
    if (std::isinf(value) || value == 0) return texelscope::floatToHalf(static_cast<float>(value));
    const double unit = std::ldexp(1.0, std::max(std::ilogb(value), lowestExponent) - fractionBits);
    const bool up = rounding == Rounding::Up || (rounding == Rounding::TowardZero && value < 0);
    double units = std::nearbyint(value / unit);
    if (rounding != Rounding::Nearest) units = up ? std::ceil(value / unit) : std::floor(value / unit);
    double result = units * unit;
    if (std::abs(result) > largest) {
        const bool staysFinite = rounding != Rounding::Nearest && up == (value < 0);
        result = std::copysign(staysFinite ? largest : HUGE_VAL, value);
    }
    return texelscope::floatToHalf(static_cast<float>(result));
}

float texelscopeFromHalf(unsigned short bits) { return texelscope::halfToFloat(bits); }
