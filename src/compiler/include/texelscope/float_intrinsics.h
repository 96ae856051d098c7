#pragma once

// The intrinsics on floats and doubles: fast functions, casts of bits, and arithmetic with a chosen rounding.

#include "maths_functions.h"

namespace texelscope_rt {

/// The fast sine takes its angle in turns, as a float rounded toward zero. It sees nothing of a tiny one.
TEXELSCOPE_DEVICE double turnsIn(float angle) {
    constexpr Bits pastFloat = (1 << 29) - 1;
    const double turns =
        __builtin_bit_cast(double, __builtin_bit_cast(Bits, angle * (double)(float)(0.5 / M_PI)) & ~pastFloat);
    return fabs(turns) < 0x1p-25 ? turns * 0 : turns;
}

/// Of an angle from -1/4 to 1/4 of a turn.
TEXELSCOPE_DEVICE float sineOfTurns(double turns) { return sinf((float)(2 * M_PI * turns)); }

} // namespace texelscope_rt

// The fast forms take a GPU's steps, with an accurate function in place of each approximate instruction.
TEXELSCOPE_DEVICE float __sinf(float x) {
    const double turns = texelscope_rt::turnsIn(x), part = turns - rint(turns);
    const double folded = fabs(part) > 0.25 ? copysign(0.5, part) - part : part;
    return texelscope_rt::sineOfTurns(folded == 0 ? copysign(0.0, turns) : folded);
}
TEXELSCOPE_DEVICE float __cosf(float x) {
    const double turns = texelscope_rt::turnsIn(x);
    return texelscope_rt::sineOfTurns(0.25 - fabs(turns - rint(turns)));
}
TEXELSCOPE_DEVICE float __tanf(float x) { return __sinf(x) / __cosf(x); }
TEXELSCOPE_DEVICE void __sincosf(float x, float* sine, float* cosine) { *sine = __sinf(x), *cosine = __cosf(x); }
TEXELSCOPE_DEVICE float __tanhf(float x) { return tanhf(x); }
TEXELSCOPE_DEVICE float __expf(float x) { return exp2f(x * (float)M_LOG2E); }
TEXELSCOPE_DEVICE float __exp10f(float x) { return exp2f(x * (float)(M_LN10 / M_LN2)); }
TEXELSCOPE_DEVICE float __logf(float x) { return logf(x); }
TEXELSCOPE_DEVICE float __log2f(float x) { return log2f(x); }
TEXELSCOPE_DEVICE float __log10f(float x) { return log10f(x); }
TEXELSCOPE_DEVICE float __powf(float x, float y) { return exp2f(y * log2f(x)); }
/// It multiplies by the reciprocal, which is 0 where it would be denormal.
TEXELSCOPE_DEVICE float __fdividef(float a, float b) { return a / (fabsf(b) > 0x1p126F ? b * INFINITY : b); }
TEXELSCOPE_DEVICE float __saturatef(float x) { return x > 1 ? 1 : x > 0 ? x : 0; }
TEXELSCOPE_DEVICE float __frsqrt_rn(float x) { return rsqrtf(x); }

TEXELSCOPE_DEVICE float __int_as_float(int bits) { return __builtin_bit_cast(float, bits); }
TEXELSCOPE_DEVICE float __uint_as_float(unsigned bits) { return __builtin_bit_cast(float, bits); }
TEXELSCOPE_DEVICE int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
TEXELSCOPE_DEVICE unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
TEXELSCOPE_DEVICE double __longlong_as_double(long long bits) { return __builtin_bit_cast(double, bits); }
TEXELSCOPE_DEVICE long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
TEXELSCOPE_DEVICE int __double2hiint(double x) { return (int)(__double_as_longlong(x) >> 32); }
TEXELSCOPE_DEVICE int __double2loint(double x) { return (int)__double_as_longlong(x); }
TEXELSCOPE_DEVICE double __hiloint2double(int high, int low) {
    return __builtin_bit_cast(double, (unsigned long long)high << 32 | (unsigned)low);
}

// To nearest is what the operators do, but these are never fused.
#define TEXELSCOPE_UNFUSED(Real, name, sign)                                                                           \
    TEXELSCOPE_DEVICE Real name(Real a, Real b) { _Pragma("clang fp contract(off)") return a sign b; }
#define TEXELSCOPE_NEAREST(Real, letter, f)                                                                            \
    TEXELSCOPE_UNFUSED(Real, __##letter##add_rn, +)                                                                    \
    TEXELSCOPE_UNFUSED(Real, __##letter##sub_rn, -)                                                                    \
    TEXELSCOPE_UNFUSED(Real, __##letter##mul_rn, *)                                                                    \
    TEXELSCOPE_UNFUSED(Real, __##letter##div_rn, /)                                                                    \
    TEXELSCOPE_DEVICE Real __##letter##rcp_rn(Real x) { return 1 / x; }                                                \
    TEXELSCOPE_DEVICE Real __##letter##sqrt_rn(Real x) { return sqrt##f(x); }                                          \
    TEXELSCOPE_DEVICE Real __fma##f##_rn(Real a, Real b, Real c) { return fma##f(a, b, c); }                           \
    TEXELSCOPE_DEVICE Real __int2##Real##_rn(int x) { return (Real)x; }                                                \
    TEXELSCOPE_DEVICE Real __uint2##Real##_rn(unsigned x) { return (Real)x; }                                          \
    TEXELSCOPE_DEVICE Real __ll2##Real##_rn(long long x) { return (Real)x; }                                           \
    TEXELSCOPE_DEVICE Real __ull2##Real##_rn(unsigned long long x) { return (Real)x; }
TEXELSCOPE_NEAREST(float, f, f)
TEXELSCOPE_NEAREST(double, d, )
#undef TEXELSCOPE_NEAREST
#undef TEXELSCOPE_UNFUSED
TEXELSCOPE_DEVICE float __double2float_rn(double x) { return (float)x; }

#define TEXELSCOPE_ROUNDED(Name, operation, mode, ...)                                                                 \
    texelscopeRounded##Name(texelscope_rt::Arithmetic::operation, mode, __VA_ARGS__)
#define TEXELSCOPE_BINARY(Real, Name, name, operation, mode)                                                           \
    TEXELSCOPE_DEVICE Real name(Real a, Real b) { return TEXELSCOPE_ROUNDED(Name, operation, mode, a, b, 0); }
#define TEXELSCOPE_ARITHMETIC(Real, Name, letter, f, suffix, mode)                                                     \
    TEXELSCOPE_BINARY(Real, Name, __##letter##add##suffix, Sum, mode)                                                  \
    TEXELSCOPE_BINARY(Real, Name, __##letter##sub##suffix, Difference, mode)                                           \
    TEXELSCOPE_BINARY(Real, Name, __##letter##mul##suffix, Product, mode)                                              \
    TEXELSCOPE_BINARY(Real, Name, __##letter##div##suffix, Quotient, mode)                                             \
    TEXELSCOPE_DEVICE Real __##letter##rcp##suffix(Real x) { return __##letter##div##suffix(1, x); }                   \
    TEXELSCOPE_DEVICE Real __##letter##sqrt##suffix(Real x) { return TEXELSCOPE_ROUNDED(Name, Root, mode, x, 0, 0); }  \
    TEXELSCOPE_DEVICE Real __fma##f##suffix(Real a, Real b, Real c) {                                                  \
        return TEXELSCOPE_ROUNDED(Name, MultiplyAdd, mode, a, b, c);                                                   \
    }                                                                                                                  \
    TEXELSCOPE_DEVICE Real __ll2##Real##suffix(long long x) { return texelscopeIntegerTo##Name(x, true, mode); }       \
    TEXELSCOPE_DEVICE Real __ull2##Real##suffix(unsigned long long x) {                                                \
        return texelscopeIntegerTo##Name(x, false, mode);                                                              \
    }
#define TEXELSCOPE_DIRECTED(suffix, mode)                                                                              \
    TEXELSCOPE_ARITHMETIC(float, Float, f, f, suffix, mode)                                                            \
    TEXELSCOPE_ARITHMETIC(double, Double, d, , suffix, mode)                                                           \
    TEXELSCOPE_DEVICE float __int2float##suffix(int x) { return __ll2float##suffix(x); }                               \
    TEXELSCOPE_DEVICE float __uint2float##suffix(unsigned x) { return __ll2float##suffix(x); }                         \
    TEXELSCOPE_DEVICE float __double2float##suffix(double x) { return texelscopeDoubleToFloat(x, mode); }
TEXELSCOPE_DIRECTED(_rz, texelscope_rt::Rounding::TowardZero)
TEXELSCOPE_DIRECTED(_ru, texelscope_rt::Rounding::Up)
TEXELSCOPE_DIRECTED(_rd, texelscope_rt::Rounding::Down)
#undef TEXELSCOPE_DIRECTED
#undef TEXELSCOPE_ARITHMETIC
#undef TEXELSCOPE_BINARY
#undef TEXELSCOPE_ROUNDED

// The compiler makes device code's casts saturate.
#define TEXELSCOPE_TO_INTEGERS(Real, suffix, whole)                                                                    \
    TEXELSCOPE_DEVICE int __##Real##2int##suffix(Real x) { return (int)whole(x); }                                     \
    TEXELSCOPE_DEVICE unsigned __##Real##2uint##suffix(Real x) { return (unsigned)whole(x); }                          \
    TEXELSCOPE_DEVICE long long __##Real##2ll##suffix(Real x) { return (long long)whole(x); }                          \
    TEXELSCOPE_DEVICE unsigned long long __##Real##2ull##suffix(Real x) { return (unsigned long long)whole(x); }
#define TEXELSCOPE_EVERY_ROUNDING(suffix, whole)                                                                       \
    TEXELSCOPE_TO_INTEGERS(float, suffix, whole##f)                                                                    \
    TEXELSCOPE_TO_INTEGERS(double, suffix, whole)                                                                      \
    TEXELSCOPE_DEVICE float __fmaf_ieee##suffix(float a, float b, float c) { return __fmaf##suffix(a, b, c); }
TEXELSCOPE_EVERY_ROUNDING(_rn, rint)
TEXELSCOPE_EVERY_ROUNDING(_rz, trunc)
TEXELSCOPE_EVERY_ROUNDING(_ru, ceil)
TEXELSCOPE_EVERY_ROUNDING(_rd, floor)
#undef TEXELSCOPE_EVERY_ROUNDING
#undef TEXELSCOPE_TO_INTEGERS

// Older forms, which take the rounding as an argument.
#define TEXELSCOPE_BY_MODE(name, ...)                                                                                  \
    mode == cudaRoundNearest  ? name##_rn(__VA_ARGS__)                                                                 \
    : mode == cudaRoundZero   ? name##_rz(__VA_ARGS__)                                                                 \
    : mode == cudaRoundPosInf ? name##_ru(__VA_ARGS__)                                                                 \
                              : name##_rd(__VA_ARGS__)
#define TEXELSCOPE_OPERATION(name)                                                                                     \
    TEXELSCOPE_DEVICE double name(double a, double b, cudaRoundMode mode = cudaRoundNearest) {                         \
        return TEXELSCOPE_BY_MODE(__##name, a, b);                                                                     \
    }
#define TEXELSCOPE_CONVERSION(To, name, From, usual)                                                                   \
    TEXELSCOPE_DEVICE To name(From x, cudaRoundMode mode = usual) { return TEXELSCOPE_BY_MODE(__##name, x); }
TEXELSCOPE_OPERATION(dadd)
TEXELSCOPE_OPERATION(dsub)
TEXELSCOPE_OPERATION(dmul)
TEXELSCOPE_CONVERSION(int, double2int, double, cudaRoundZero)
TEXELSCOPE_CONVERSION(unsigned, double2uint, double, cudaRoundZero)
TEXELSCOPE_CONVERSION(long long, double2ll, double, cudaRoundZero)
TEXELSCOPE_CONVERSION(unsigned long long, double2ull, double, cudaRoundZero)
TEXELSCOPE_CONVERSION(double, ll2double, long long, cudaRoundNearest)
TEXELSCOPE_CONVERSION(double, ull2double, unsigned long long, cudaRoundNearest)
TEXELSCOPE_DEVICE double fma(double a, double b, double c, cudaRoundMode mode) {
    return TEXELSCOPE_BY_MODE(__fma, a, b, c);
}
TEXELSCOPE_DEVICE double int2double(int x, cudaRoundMode = cudaRoundNearest) { return x; }
TEXELSCOPE_DEVICE double uint2double(unsigned x, cudaRoundMode = cudaRoundNearest) { return x; }
TEXELSCOPE_DEVICE double float2double(float x, cudaRoundMode = cudaRoundNearest) { return x; }
#undef TEXELSCOPE_CONVERSION
#undef TEXELSCOPE_OPERATION
#undef TEXELSCOPE_BY_MODE
