#pragma once

// A part of cuda_fp16.h: arithmetic and comparisons. Each operation is done in doubles, and rounded to a half once.

#include "half_types.h"

namespace texelscope_rt {

TEXELSCOPE_BOTH double widened(__half value) { return __half2float(value); }
TEXELSCOPE_BOTH __half asHalf(double x) { return __ushort_as_half(nearestHalf(x)); }
TEXELSCOPE_BOTH double unfusedSum(double a, double b) {
#pragma clang fp contract(off)
    return a + b;
}
TEXELSCOPE_BOTH double unfusedProduct(double a, double b) {
#pragma clang fp contract(off)
    return a * b;
}
TEXELSCOPE_BOTH double withinUnit(double x) { return x > 1 ? 1 : x > 0 ? x : 0; }
TEXELSCOPE_BOTH __half truthAsHalf(bool holds) { return __ushort_as_half(holds ? 0x3C00 : 0); }
/// Of two zeros, the negative one is the lesser.
TEXELSCOPE_BOTH bool isBelow(double a, double b) { return a < b || (a == b && __builtin_signbit(a)); }

} // namespace texelscope_rt

#define TEXELSCOPE_UNARY(SIDE, one, two, result)                                                                       \
    SIDE __half one(__half value) {                                                                                    \
        const double a = texelscope_rt::widened(value);                                                                \
        return texelscope_rt::asHalf(result);                                                                          \
    }                                                                                                                  \
    SIDE __half2 two(__half2 pair) { return {one(pair.x), one(pair.y)}; }
TEXELSCOPE_UNARY(TEXELSCOPE_BOTH, __hneg, __hneg2, -a)
TEXELSCOPE_UNARY(TEXELSCOPE_BOTH, __habs, __habs2, __builtin_fabs(a))

#define TEXELSCOPE_BINARY(one, two, result)                                                                            \
    TEXELSCOPE_BOTH __half one(__half first, __half second) {                                                          \
        __attribute__((unused)) const double a = texelscope_rt::widened(first), b = texelscope_rt::widened(second);    \
        return texelscope_rt::asHalf(result);                                                                          \
    }                                                                                                                  \
    TEXELSCOPE_BOTH __half2 two(__half2 a, __half2 b) { return {one(a.x, b.x), one(a.y, b.y)}; }
// A GPU fuses a plain product with a plain or saturating sum, and never the _rn forms.
#define TEXELSCOPE_ARITHMETIC(name, sign, unfused)                                                                     \
    TEXELSCOPE_BINARY(name, name##2, a sign b)                                                                         \
    TEXELSCOPE_BINARY(name##_rn, name##2_rn, texelscope_rt::unfused)                                                   \
    TEXELSCOPE_BINARY(name##_sat, name##2_sat, texelscope_rt::withinUnit(__half2float(name(first, second))))
TEXELSCOPE_ARITHMETIC(__hadd, +, unfusedSum(a, b))
TEXELSCOPE_ARITHMETIC(__hsub, -, unfusedSum(a, -b))
TEXELSCOPE_ARITHMETIC(__hmul, *, unfusedProduct(a, b))
TEXELSCOPE_BINARY(__hdiv, __h2div, a / b)
TEXELSCOPE_BINARY(__hmin, __hmin2, b != b || texelscope_rt::isBelow(a, b) ? a : b)
TEXELSCOPE_BINARY(__hmax, __hmax2, b != b || texelscope_rt::isBelow(b, a) ? a : b)
TEXELSCOPE_BINARY(__hmin_nan, __hmin2_nan, a != a || texelscope_rt::isBelow(a, b) ? a : b)
TEXELSCOPE_BINARY(__hmax_nan, __hmax2_nan, a != a || texelscope_rt::isBelow(b, a) ? a : b)
#undef TEXELSCOPE_ARITHMETIC
#undef TEXELSCOPE_BINARY

#define TEXELSCOPE_COMPARISON(name, holds)                                                                             \
    TEXELSCOPE_BOTH bool __h##name(__half first, __half second) {                                                      \
        const float a = __half2float(first), b = __half2float(second);                                                 \
        return holds;                                                                                                  \
    }                                                                                                                  \
    TEXELSCOPE_BOTH __half2 __h##name##2(__half2 a, __half2 b) {                                                       \
        return {texelscope_rt::truthAsHalf(__h##name(a.x, b.x)), texelscope_rt::truthAsHalf(__h##name(a.y, b.y))};     \
    }                                                                                                                  \
    TEXELSCOPE_BOTH unsigned __h##name##2_mask(__half2 a, __half2 b) {                                                 \
        return (__h##name(a.x, b.x) ? 0xFFFFU : 0) | (__h##name(a.y, b.y) ? 0xFFFF0000U : 0);                          \
    }                                                                                                                  \
    TEXELSCOPE_BOTH bool __hb##name##2(__half2 a, __half2 b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); }
// Beside a NaN, the plain form never holds and the other always does.
#define TEXELSCOPE_COMPARISONS(name, sign)                                                                             \
    TEXELSCOPE_COMPARISON(name, !__builtin_isunordered(a, b) && a sign b)                                              \
    TEXELSCOPE_COMPARISON(name##u, __builtin_isunordered(a, b) || a sign b)
TEXELSCOPE_COMPARISONS(eq, ==)
TEXELSCOPE_COMPARISONS(ne, !=)
TEXELSCOPE_COMPARISONS(lt, <)
TEXELSCOPE_COMPARISONS(le, <=)
TEXELSCOPE_COMPARISONS(gt, >)
TEXELSCOPE_COMPARISONS(ge, >=)
#undef TEXELSCOPE_COMPARISONS
#undef TEXELSCOPE_COMPARISON

TEXELSCOPE_BOTH bool __hisnan(__half value) { return (value.texelscopeBits & 0x7FFF) > 0x7C00; }
TEXELSCOPE_BOTH __half2 __hisnan2(__half2 pair) { return __hneu2(pair, pair); }
TEXELSCOPE_BOTH int __hisinf(__half value) {
    return (value.texelscopeBits == 0x7C00) - (value.texelscopeBits == 0xFC00);
}

#define TEXELSCOPE_OPERATOR(Half, sign, function)                                                                      \
    TEXELSCOPE_BOTH Half operator sign(const Half& a, const Half& b) { return function(a, b); }                        \
    TEXELSCOPE_BOTH Half& operator sign## = (Half & a, const Half& b) { return a = function(a, b); }
#define TEXELSCOPE_STEP(Half, sign, function, unit)                                                                    \
    TEXELSCOPE_BOTH Half& operator sign(Half& a) { return a = function(a, unit); }                                     \
    TEXELSCOPE_BOTH Half operator sign(Half& a, int) {                                                                 \
        const Half before = a;                                                                                         \
        return sign a, before;                                                                                         \
    }
#define TEXELSCOPE_RELATION(Half, sign, function)                                                                      \
    TEXELSCOPE_BOTH bool operator sign(const Half& a, const Half& b) { return function(a, b); }
#define TEXELSCOPE_OPERATORS(Half, both, two, divide, unit)                                                            \
    TEXELSCOPE_OPERATOR(Half, +, __hadd##two)                                                                          \
    TEXELSCOPE_OPERATOR(Half, -, __hsub##two)                                                                          \
    TEXELSCOPE_OPERATOR(Half, *, __hmul##two)                                                                          \
    TEXELSCOPE_OPERATOR(Half, /, divide)                                                                               \
    TEXELSCOPE_STEP(Half, ++, __hadd##two, unit)                                                                       \
    TEXELSCOPE_STEP(Half, --, __hsub##two, unit)                                                                       \
    TEXELSCOPE_RELATION(Half, ==, __h##both##eq##two)                                                                  \
    TEXELSCOPE_RELATION(Half, !=, __h##both##neu##two)                                                                 \
    TEXELSCOPE_RELATION(Half, <, __h##both##lt##two)                                                                   \
    TEXELSCOPE_RELATION(Half, <=, __h##both##le##two)                                                                  \
    TEXELSCOPE_RELATION(Half, >, __h##both##gt##two)                                                                   \
    TEXELSCOPE_RELATION(Half, >=, __h##both##ge##two)                                                                  \
    TEXELSCOPE_BOTH Half operator+(const Half& a) { return a; }                                                        \
    TEXELSCOPE_BOTH Half operator-(const Half& a) { return __hneg##two(a); }
#ifndef __CUDA_NO_HALF_OPERATORS__
TEXELSCOPE_OPERATORS(__half, , , __hdiv, __float2half(1))
#endif
#ifndef __CUDA_NO_HALF2_OPERATORS__
TEXELSCOPE_OPERATORS(__half2, b, 2, __h2div, __float2half2_rn(1))
#endif
#undef TEXELSCOPE_OPERATORS
#undef TEXELSCOPE_RELATION
#undef TEXELSCOPE_STEP
#undef TEXELSCOPE_OPERATOR

#ifdef __CUDACC__
#include "threads.h"

#include <math.h>

#define TEXELSCOPE_FUNCTION(name, result) TEXELSCOPE_UNARY(TEXELSCOPE_DEVICE, h##name, h2##name, result)
TEXELSCOPE_FUNCTION(floor, floor(a))
TEXELSCOPE_FUNCTION(ceil, ceil(a))
TEXELSCOPE_FUNCTION(trunc, trunc(a))
TEXELSCOPE_FUNCTION(rint, rint(a))
TEXELSCOPE_FUNCTION(rcp, 1 / a)
TEXELSCOPE_FUNCTION(sqrt, sqrt(a))
TEXELSCOPE_FUNCTION(rsqrt, 1 / sqrt(a))
TEXELSCOPE_FUNCTION(sin, sin(a))
TEXELSCOPE_FUNCTION(cos, cos(a))
TEXELSCOPE_FUNCTION(tanh, tanh(a))
TEXELSCOPE_FUNCTION(tanh_approx, tanh(a))
TEXELSCOPE_FUNCTION(exp, exp(a))
TEXELSCOPE_FUNCTION(exp2, exp2(a))
TEXELSCOPE_FUNCTION(exp10, exp10(a))
TEXELSCOPE_FUNCTION(log, log(a))
TEXELSCOPE_FUNCTION(log2, log2(a))
TEXELSCOPE_FUNCTION(log10, log10(a))
#undef TEXELSCOPE_FUNCTION

#define TEXELSCOPE_MULTIPLY_ADD(form, result)                                                                          \
    TEXELSCOPE_DEVICE __half __hfma##form(__half a, __half b, __half c) {                                              \
        const double sum = fma(texelscope_rt::widened(a), texelscope_rt::widened(b), texelscope_rt::widened(c));       \
        return texelscope_rt::asHalf(result);                                                                          \
    }                                                                                                                  \
    TEXELSCOPE_DEVICE __half2 __hfma2##form(__half2 a, __half2 b, __half2 c) {                                         \
        return {__hfma##form(a.x, b.x, c.x), __hfma##form(a.y, b.y, c.y)};                                             \
    }
TEXELSCOPE_MULTIPLY_ADD(, sum)
TEXELSCOPE_MULTIPLY_ADD(_sat, texelscope_rt::withinUnit(sum))
TEXELSCOPE_MULTIPLY_ADD(_relu, sum <= 0 ? 0 : sum)
#undef TEXELSCOPE_MULTIPLY_ADD

/// a * b + c, of complex numbers.
TEXELSCOPE_DEVICE __half2 __hcmadd(__half2 a, __half2 b, __half2 c) {
    return {__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
}

TEXELSCOPE_SHUFFLES(__half)
TEXELSCOPE_SHUFFLES(__half2)
TEXELSCOPE_ATOMIC(atomicAdd, __half, __hadd_rn(old, value), false)
TEXELSCOPE_ATOMIC(atomicAdd, __half2, __hadd2_rn(old, value), false)
#endif
#undef TEXELSCOPE_UNARY
