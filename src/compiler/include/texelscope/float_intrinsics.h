#pragma once

// The fast forms, such as __sinf, give the accurate result here.

#include "abi.h"

#include <limits>
#include <math.h>

inline float min(float a, float b) { return b < a || a != a ? b : a; }
inline float max(float a, float b) { return b > a || a != a ? b : a; }
inline double min(double a, double b) { return b < a || a != a ? b : a; }
inline double max(double a, double b) { return b > a || a != a ? b : a; }
inline double min(float a, double b) { return min((double)a, b); }
inline double max(float a, double b) { return max((double)a, b); }
inline double min(double a, float b) { return min(a, (double)b); }
inline double max(double a, float b) { return max(a, (double)b); }

// The C library declares some of these names, in this very form, and more of them in newer versions.
extern "C" {
inline float __sinf(float x) noexcept { return sinf(x); }
inline float __cosf(float x) noexcept { return cosf(x); }
inline float __tanf(float x) noexcept { return tanf(x); }
inline float __tanhf(float x) noexcept { return tanhf(x); }
inline float __expf(float x) noexcept { return expf(x); }
inline float __exp10f(float x) noexcept { return exp10f(x); }
inline float __logf(float x) noexcept { return logf(x); }
inline float __log2f(float x) noexcept { return log2f(x); }
inline float __log10f(float x) noexcept { return log10f(x); }
inline float __powf(float x, float y) noexcept { return exp2f(y * log2f(x)); }
inline void __sincosf(float x, float* sine, float* cosine) noexcept { *sine = sinf(x), *cosine = cosf(x); }
inline double rsqrt(double x) noexcept { return 1 / sqrt(x); }
inline float rsqrtf(float x) noexcept { return rsqrt((double)x); }
inline double sinpi(double x) noexcept { return x == rint(x) ? copysign(0.0, x) : sinl(M_PIl * fmod(x, 2)); }
inline double cospi(double x) noexcept { return fmod(fabs(x), 1) == 0.5 ? 0 : cosl(M_PIl * fmod(x, 2)); }
inline float sinpif(float x) noexcept { return sinpi((double)x); }
inline float cospif(float x) noexcept { return cospi((double)x); }
}

inline float rsqrt(float x) { return rsqrtf(x); }
inline void sincos(float x, float* sine, float* cosine) { __sincosf(x, sine, cosine); }
inline void sincospi(double x, double* sine, double* cosine) { *sine = sinpi(x), *cosine = cospi(x); }
inline void sincospif(float x, float* sine, float* cosine) { *sine = sinpif(x), *cosine = cospif(x); }
inline float fdividef(float a, float b) { return a / b; }
inline float __fdividef(float a, float b) { return a / b; }
inline float __saturatef(float x) { return x > 0 ? min(x, 1.0F) : 0; }
inline float __frsqrt_rn(float x) { return rsqrtf(x); }

#define TEXELSCOPE_REAL_FUNCTIONS(Real, suffix)                                                                        \
    inline Real rcbrt##suffix(Real x) { return 1 / cbrt((double)x); }                                                  \
    inline Real rhypot##suffix(Real x, Real y) { return 1 / hypot((double)x, (double)y); }                             \
    inline Real norm3d##suffix(Real x, Real y, Real z) { return std::hypot((double)x, (double)y, (double)z); }         \
    inline Real rnorm3d##suffix(Real x, Real y, Real z) { return 1 / norm3d(x, y, z); }                                \
    inline Real norm4d##suffix(Real x, Real y, Real z, Real w) { return hypot(norm3d(x, y, z), (double)w); }           \
    inline Real rnorm4d##suffix(Real x, Real y, Real z, Real w) { return 1 / norm4d(x, y, z, w); }                     \
    inline Real normcdf##suffix(Real x) { return erfc(-x * M_SQRT1_2) / 2; }
TEXELSCOPE_REAL_FUNCTIONS(double, )
TEXELSCOPE_REAL_FUNCTIONS(float, f)
#undef TEXELSCOPE_REAL_FUNCTIONS

inline float __int_as_float(int bits) { return __builtin_bit_cast(float, bits); }
inline float __uint_as_float(unsigned bits) { return __builtin_bit_cast(float, bits); }
inline int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
inline double __longlong_as_double(long long bits) { return __builtin_bit_cast(double, bits); }
inline long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
inline int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
inline int __double2loint(double x) { return __double_as_longlong(x); }
inline double __hiloint2double(int high, int low) {
    return __longlong_as_double((long long)high << 32 | (unsigned)low);
}

namespace texelscope_rt {

/// `exact` has more digits than a Real, enough to tell on which side of it the nearest one lies.
template <class Real, Rounding Mode, class Wide> Real rounded(Wide exact) {
    const Real nearest = exact;
    const bool up = Mode == Rounding::Up || (Mode == Rounding::TowardZero && exact < 0);
    if (Mode == Rounding::Nearest || !(up ? nearest < exact : nearest > exact)) return nearest;
    return std::nextafter(nearest, (Real)(up ? INFINITY : -INFINITY));
}

/// A GPU's conversions saturate, and NaN gives 0.
template <class Integer, Rounding Mode> Integer toInteger(double x) {
    typedef std::numeric_limits<Integer> Range;
    const double whole = Mode == Rounding::Nearest ? rint(x)
                         : Mode == Rounding::Up    ? ceil(x)
                         : Mode == Rounding::Down  ? floor(x)
                                                   : trunc(x);
    if (whole >= (double)Range::max()) return Range::max();
    if (whole <= (double)Range::lowest()) return Range::lowest();
    return whole == whole ? (Integer)whole : 0;
}

} // namespace texelscope_rt

#define TEXELSCOPE_CONVERSIONS(real, integer, Integer, suffix, mode)                                                   \
    inline Integer __##real##2##integer##suffix(real x) {                                                              \
        return texelscope_rt::toInteger<Integer, texelscope_rt::Rounding::mode>(x);                                    \
    }                                                                                                                  \
    inline real __##integer##2##real##suffix(Integer x) {                                                              \
        return texelscope_rt::rounded<real, texelscope_rt::Rounding::mode>((long double)x);                            \
    }
#define TEXELSCOPE_ARITHMETIC(real, letter, Wide, suffix, mode)                                                        \
    TEXELSCOPE_CONVERSIONS(real, int, int, suffix, mode)                                                               \
    TEXELSCOPE_CONVERSIONS(real, uint, unsigned, suffix, mode)                                                         \
    TEXELSCOPE_CONVERSIONS(real, ll, long long, suffix, mode)                                                          \
    TEXELSCOPE_CONVERSIONS(real, ull, unsigned long long, suffix, mode)                                                \
    inline real __##letter##add##suffix(real a, real b) {                                                              \
        return texelscope_rt::rounded<real, texelscope_rt::Rounding::mode>((Wide)a + b);                               \
    }                                                                                                                  \
    inline real __##letter##sub##suffix(real a, real b) { return __##letter##add##suffix(a, -b); }                     \
    inline real __##letter##mul##suffix(real a, real b) {                                                              \
        real product = texelscope_rt::rounded<real, texelscope_rt::Rounding::mode>((Wide)a * b);                       \
        __asm__("" : "+g"(product)); /* so that it is never fused with a sum */                                        \
        return product;                                                                                                \
    }                                                                                                                  \
    inline real __##letter##div##suffix(real a, real b) {                                                              \
        return texelscope_rt::rounded<real, texelscope_rt::Rounding::mode>((Wide)a / b);                               \
    }                                                                                                                  \
    inline real __##letter##rcp##suffix(real x) { return __##letter##div##suffix(1, x); }                              \
    inline real __##letter##sqrt##suffix(real x) {                                                                     \
        return texelscope_rt::rounded<real, texelscope_rt::Rounding::mode>(std::sqrt((Wide)x));                        \
    }
#define TEXELSCOPE_ROUNDING(suffix, mode, WideFloat, WideDouble)                                                       \
    TEXELSCOPE_ARITHMETIC(float, f, WideFloat, suffix, mode)                                                           \
    TEXELSCOPE_ARITHMETIC(double, d, WideDouble, suffix, mode)                                                         \
    inline float __double2float##suffix(double x) {                                                                    \
        return texelscope_rt::rounded<float, texelscope_rt::Rounding::mode>(x);                                        \
    }                                                                                                                  \
    inline float __fmaf##suffix(float a, float b, float c) {                                                           \
        return texelscope_rt::rounded<float, texelscope_rt::Rounding::mode>(                                           \
            std::fma((WideFloat)a, (WideFloat)b, (WideFloat)c));                                                       \
    }                                                                                                                  \
    inline double __fma##suffix(double a, double b, double c) {                                                        \
        return texelscope_rt::rounded<double, texelscope_rt::Rounding::mode>(                                          \
            std::fma((WideDouble)a, (WideDouble)b, (WideDouble)c));                                                    \
    }
TEXELSCOPE_ROUNDING(_rn, Nearest, float, double)
TEXELSCOPE_ROUNDING(_rz, TowardZero, long double, long double)
TEXELSCOPE_ROUNDING(_ru, Up, long double, long double)
TEXELSCOPE_ROUNDING(_rd, Down, long double, long double)
#undef TEXELSCOPE_ROUNDING
#undef TEXELSCOPE_ARITHMETIC
#undef TEXELSCOPE_CONVERSIONS
