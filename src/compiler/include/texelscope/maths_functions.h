#pragma once

// What CUDA's maths library has beyond the C and C++ libraries. A float form is the double form, rounded.

#include "maths_calls.h"

#include <math.h>

namespace texelscope_rt {

TEXELSCOPE_BOTH float narrowed(double x) { return x == x ? (float)x : __builtin_bit_cast(float, 0x7FFFFFFF); }

/// An infinite coordinate outweighs a NaN.
template <class Real> TEXELSCOPE_DEVICE double scaledLength(int count, const Real* coordinates, double scale) {
    double length = 0;
    for (int i = 0; i < count; ++i) length = hypot(length, coordinates[i] * scale);
    return length;
}

/// An overflow must neither outweigh a NaN nor make the inverse 0.
template <class Real> TEXELSCOPE_DEVICE double lengthOf(int count, const Real* coordinates, bool inverts) {
    const double length = scaledLength(count, coordinates, 1);
    if (!__builtin_isinf(length)) return inverts ? 1 / length : length;
    const double smaller = scaledLength(count, coordinates, 0x1p-32);
    return inverts ? 0x1p-32 / smaller : smaller * 0x1p32;
}

} // namespace texelscope_rt

#define TEXELSCOPE_ORDER(name)                                                                                         \
    TEXELSCOPE_BOTH float name(float a, float b) { return f##name##f(a, b); }                                          \
    TEXELSCOPE_BOTH double name(double a, double b) { return f##name(a, b); }                                          \
    TEXELSCOPE_BOTH double name(float a, double b) { return f##name((double)a, b); }                                   \
    TEXELSCOPE_BOTH double name(double a, float b) { return f##name(a, (double)b); }
TEXELSCOPE_ORDER(min)
TEXELSCOPE_ORDER(max)
#undef TEXELSCOPE_ORDER

#define TEXELSCOPE_FUNCTION(SIDE, name, result)                                                                        \
    SIDE double name(double x) { return result; }                                                                      \
    SIDE float name##f(float x) { return texelscope_rt::narrowed(name((double)x)); }                                   \
    SIDE float name(float x) { return name##f(x); }
TEXELSCOPE_FUNCTION(TEXELSCOPE_BOTH, rsqrt, 1 / sqrt(x))
TEXELSCOPE_FUNCTION(TEXELSCOPE_BOTH, rcbrt, 1 / cbrt(x))
TEXELSCOPE_FUNCTION(TEXELSCOPE_BOTH, sinpi, texelscopeSinPi(x))
TEXELSCOPE_FUNCTION(TEXELSCOPE_BOTH, cospi, texelscopeCosPi(x))
TEXELSCOPE_FUNCTION(TEXELSCOPE_BOTH, erfinv, texelscopeInverseErf(x))
TEXELSCOPE_FUNCTION(TEXELSCOPE_BOTH, erfcinv, texelscopeInverseErfc(x))
TEXELSCOPE_FUNCTION(TEXELSCOPE_BOTH, erfcx, texelscopeScaledErfc(x))
TEXELSCOPE_FUNCTION(TEXELSCOPE_BOTH, normcdf, texelscopeNormalCdf(x))
TEXELSCOPE_FUNCTION(TEXELSCOPE_BOTH, normcdfinv, texelscopeInverseNormalCdf(x))
TEXELSCOPE_FUNCTION(TEXELSCOPE_DEVICE, cyl_bessel_i0, texelscopeBesselI0(x))
TEXELSCOPE_FUNCTION(TEXELSCOPE_DEVICE, cyl_bessel_i1, texelscopeBesselI1(x))
#undef TEXELSCOPE_FUNCTION

TEXELSCOPE_BOTH void sincospi(double x, double* sine, double* cosine) { *sine = sinpi(x), *cosine = cospi(x); }
TEXELSCOPE_BOTH void sincospif(float x, float* sine, float* cosine) { *sine = sinpif(x), *cosine = cospif(x); }

// The C library has these by their float names, and the C++ library has no overloads of them.
TEXELSCOPE_BOTH void sincospi(float x, float* sine, float* cosine) { sincospif(x, sine, cosine); }
TEXELSCOPE_BOTH void sincos(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }
TEXELSCOPE_BOTH float exp10(float x) { return exp10f(x); }
TEXELSCOPE_BOTH float j0(float x) { return j0f(x); }
TEXELSCOPE_BOTH float j1(float x) { return j1f(x); }
TEXELSCOPE_BOTH float jn(int order, float x) { return jnf(order, x); }
TEXELSCOPE_BOTH float y0(float x) { return y0f(x); }
TEXELSCOPE_BOTH float y1(float x) { return y1f(x); }
TEXELSCOPE_BOTH float yn(int order, float x) { return ynf(order, x); }

#define TEXELSCOPE_LENGTH(name, Real, f, result)                                                                       \
    TEXELSCOPE_DEVICE Real name##f(int count, const Real* coordinates) { return result; }                              \
    TEXELSCOPE_DEVICE Real name##3d##f(Real x, Real y, Real z) {                                                       \
        const Real coordinates[] = {x, y, z};                                                                          \
        return name##f(3, coordinates);                                                                                \
    }                                                                                                                  \
    TEXELSCOPE_DEVICE Real name##4d##f(Real x, Real y, Real z, Real w) {                                               \
        const Real coordinates[] = {x, y, z, w};                                                                       \
        return name##f(4, coordinates);                                                                                \
    }
TEXELSCOPE_LENGTH(norm, double, , texelscope_rt::lengthOf(count, coordinates, false))
TEXELSCOPE_LENGTH(rnorm, double, , texelscope_rt::lengthOf(count, coordinates, true))
TEXELSCOPE_LENGTH(norm, float, f, texelscope_rt::narrowed(texelscope_rt::lengthOf(count, coordinates, false)))
TEXELSCOPE_LENGTH(rnorm, float, f, texelscope_rt::narrowed(texelscope_rt::lengthOf(count, coordinates, true)))
#undef TEXELSCOPE_LENGTH

TEXELSCOPE_DEVICE double rhypot(double x, double y) {
    const double coordinates[] = {x, y};
    return rnorm(2, coordinates);
}
TEXELSCOPE_DEVICE float rhypotf(float x, float y) { return texelscope_rt::narrowed(rhypot(x, y)); }
TEXELSCOPE_DEVICE double fdivide(double a, double b) { return a / b; }
TEXELSCOPE_DEVICE float fdividef(float a, float b) { return a / b; }
