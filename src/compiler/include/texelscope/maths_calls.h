#pragma once

// The arithmetic that the emulator does for the stand-in headers.

#include "abi.h"

namespace texelscope_rt {

enum class Arithmetic : int { Sum, Difference, Product, Quotient, Root, MultiplyAdd };

} // namespace texelscope_rt

#define TEXELSCOPE_PURE __host__ __device__ __attribute__((const, nothrow))
#pragma GCC visibility push(default)
extern "C" {

TEXELSCOPE_PURE unsigned short texelscopeToHalf(double value, texelscope_rt::Rounding rounding);
TEXELSCOPE_PURE float texelscopeFromHalf(unsigned short bits);

/// An operation ignores the operands that it has no use for.
TEXELSCOPE_PURE float texelscopeRoundedFloat(texelscope_rt::Arithmetic operation, texelscope_rt::Rounding rounding,
                                             float a, float b, float c);
TEXELSCOPE_PURE double texelscopeRoundedDouble(texelscope_rt::Arithmetic operation, texelscope_rt::Rounding rounding,
                                               double a, double b, double c);
TEXELSCOPE_PURE float texelscopeDoubleToFloat(double value, texelscope_rt::Rounding rounding);
TEXELSCOPE_PURE float texelscopeIntegerToFloat(texelscope_rt::Bits bits, bool isSigned,
                                               texelscope_rt::Rounding rounding);
TEXELSCOPE_PURE double texelscopeIntegerToDouble(texelscope_rt::Bits bits, bool isSigned,
                                                 texelscope_rt::Rounding rounding);

TEXELSCOPE_PURE double texelscopeSinPi(double x);
TEXELSCOPE_PURE double texelscopeCosPi(double x);
TEXELSCOPE_PURE double texelscopeInverseErf(double x);
TEXELSCOPE_PURE double texelscopeInverseErfc(double x);
TEXELSCOPE_PURE double texelscopeScaledErfc(double x);
TEXELSCOPE_PURE double texelscopeNormalCdf(double x);
TEXELSCOPE_PURE double texelscopeInverseNormalCdf(double x);
TEXELSCOPE_PURE double texelscopeBesselI0(double x);
TEXELSCOPE_PURE double texelscopeBesselI1(double x);
}
#pragma GCC visibility pop
#undef TEXELSCOPE_PURE
