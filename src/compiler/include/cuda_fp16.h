#pragma once

// Each operation is done in doubles, and rounded to a half once.

#include "cuda_runtime.h"

#include <math.h>

struct __half_raw {
    unsigned short x;
};
struct alignas(4) __half2_raw {
    unsigned short x, y;
};

struct __half {
    unsigned short texelscopeBits;

    __half() = default;
    constexpr __half(__half_raw raw) : texelscopeBits(raw.x) {}
    template <class Number, class = typename std::enable_if<std::is_arithmetic<Number>::value>::type>
    __half(Number value) : texelscopeBits(texelscopeToHalf(value, texelscope_rt::Rounding::Nearest)) {}
    operator float() const { return texelscopeFromHalf(texelscopeBits); }
    operator __half_raw() const { return {texelscopeBits}; }
};

struct alignas(4) __half2 {
    __half x, y;

    __half2() = default;
    __half2(__half low, __half high) : x(low), y(high) {}
    __half2(__half2_raw raw) : x(__half_raw{raw.x}), y(__half_raw{raw.y}) {}
};

typedef __half half;
typedef __half2 half2;

inline __half __float2half(float value) { return value; }
inline __half __double2half(double value) { return value; }
inline float __half2float(__half value) { return value; }
inline __half __ushort_as_half(unsigned short bits) { return __half_raw{bits}; }
inline __half __short_as_half(short bits) { return __ushort_as_half(bits); }
inline unsigned short __half_as_ushort(__half value) { return value.texelscopeBits; }
inline short __half_as_short(__half value) { return value.texelscopeBits; }

#ifdef __CUDACC__
#define TEXELSCOPE_HALF_TO(name, Integer, suffix, mode)                                                                \
    inline Integer __half2##name##suffix(__half value) {                                                               \
        return texelscope_rt::toInteger<Integer, texelscope_rt::Rounding::mode>((float)value);                         \
    }
#else
#define TEXELSCOPE_HALF_TO(name, Integer, suffix, mode)
#endif
#define TEXELSCOPE_HALF_FROM(name, Number, suffix, mode)                                                               \
    inline __half __##name##2half##suffix(Number value) {                                                              \
        return __half_raw{texelscopeToHalf(value, texelscope_rt::Rounding::mode)};                                     \
    }
#define TEXELSCOPE_HALF_INTEGER(...) TEXELSCOPE_HALF_TO(__VA_ARGS__) TEXELSCOPE_HALF_FROM(__VA_ARGS__)
#define TEXELSCOPE_HALF_ROUNDING(suffix, mode)                                                                         \
    TEXELSCOPE_HALF_FROM(float, float, suffix, mode)                                                                   \
    TEXELSCOPE_HALF_INTEGER(int, int, suffix, mode)                                                                    \
    TEXELSCOPE_HALF_INTEGER(uint, unsigned, suffix, mode)                                                              \
    TEXELSCOPE_HALF_INTEGER(short, short, suffix, mode)                                                                \
    TEXELSCOPE_HALF_INTEGER(ushort, unsigned short, suffix, mode)
TEXELSCOPE_HALF_ROUNDING(_rn, Nearest)
TEXELSCOPE_HALF_ROUNDING(_rz, TowardZero)
TEXELSCOPE_HALF_ROUNDING(_ru, Up)
TEXELSCOPE_HALF_ROUNDING(_rd, Down)

inline __half2 make_half2(__half low, __half high) { return {low, high}; }
inline __half2 __halves2half2(__half low, __half high) { return {low, high}; }
inline __half2 __half2half2(__half both) { return {both, both}; }
inline __half2 __float2half2_rn(float both) { return {both, both}; }
inline __half2 __floats2half2_rn(float low, float high) { return {low, high}; }
inline __half2 __float22half2_rn(float2 pair) { return {pair.x, pair.y}; }
inline float2 __half22float2(__half2 pair) { return {pair.x, pair.y}; }
inline __half __low2half(__half2 pair) { return pair.x; }
inline __half __high2half(__half2 pair) { return pair.y; }
inline float __low2float(__half2 pair) { return pair.x; }
inline float __high2float(__half2 pair) { return pair.y; }
inline __half2 __low2half2(__half2 pair) { return {pair.x, pair.x}; }
inline __half2 __high2half2(__half2 pair) { return {pair.y, pair.y}; }
inline __half2 __lowhigh2highlow(__half2 pair) { return {pair.y, pair.x}; }
inline __half2 __lows2half2(__half2 a, __half2 b) { return {a.x, b.x}; }
inline __half2 __highs2half2(__half2 a, __half2 b) { return {a.y, b.y}; }

#define TEXELSCOPE_HALF_UNARY(one, two, result)                                                                        \
    inline __half one(__half value) {                                                                                  \
        const double a = (float)value;                                                                                 \
        return result;                                                                                                 \
    }                                                                                                                  \
    inline __half2 two(__half2 pair) { return {one(pair.x), one(pair.y)}; }
#define TEXELSCOPE_HALF_FUNCTION(name) TEXELSCOPE_HALF_UNARY(h##name, h2##name, name(a))
TEXELSCOPE_HALF_UNARY(__hneg, __hneg2, -a)
TEXELSCOPE_HALF_UNARY(__habs, __habs2, fabs(a))
TEXELSCOPE_HALF_UNARY(hrcp, h2rcp, 1 / a)
TEXELSCOPE_HALF_UNARY(hrsqrt, h2rsqrt, 1 / sqrt(a))
TEXELSCOPE_HALF_FUNCTION(sqrt)
TEXELSCOPE_HALF_FUNCTION(sin)
TEXELSCOPE_HALF_FUNCTION(cos)
TEXELSCOPE_HALF_FUNCTION(tanh)
TEXELSCOPE_HALF_FUNCTION(exp)
TEXELSCOPE_HALF_FUNCTION(exp2)
TEXELSCOPE_HALF_FUNCTION(exp10)
TEXELSCOPE_HALF_FUNCTION(log)
TEXELSCOPE_HALF_FUNCTION(log2)
TEXELSCOPE_HALF_FUNCTION(log10)
TEXELSCOPE_HALF_FUNCTION(floor)
TEXELSCOPE_HALF_FUNCTION(ceil)
TEXELSCOPE_HALF_FUNCTION(trunc)
TEXELSCOPE_HALF_FUNCTION(rint)

#define TEXELSCOPE_HALF_BINARY(one, two, result)                                                                       \
    inline __half one(__half first, __half second) {                                                                   \
        const double a = (float)first, b = (float)second;                                                              \
        return result;                                                                                                 \
    }                                                                                                                  \
    inline __half2 two(__half2 a, __half2 b) { return {one(a.x, b.x), one(a.y, b.y)}; }
#define TEXELSCOPE_HALF_OPERATOR(one, two, sign, assignment)                                                           \
    TEXELSCOPE_HALF_BINARY(one, two, a sign b)                                                                         \
    TEXELSCOPE_HALF_BINARY(one##_sat, two##_sat, fmin(fmax(a sign b, 0.0), 1.0))                                       \
    inline __half operator sign(__half a, __half b) { return one(a, b); }                                              \
    inline __half2 operator sign(__half2 a, __half2 b) { return two(a, b); }                                           \
    inline __half& operator assignment(__half& a, __half b) { return a = one(a, b); }                                  \
    inline __half2& operator assignment(__half2& a, __half2 b) { return a = two(a, b); }
TEXELSCOPE_HALF_OPERATOR(__hadd, __hadd2, +, +=)
TEXELSCOPE_HALF_OPERATOR(__hsub, __hsub2, -, -=)
TEXELSCOPE_HALF_OPERATOR(__hmul, __hmul2, *, *=)
TEXELSCOPE_HALF_OPERATOR(__hdiv, __h2div, /, /=)
TEXELSCOPE_HALF_BINARY(__hmin, __hmin2, fmin(a, b))
TEXELSCOPE_HALF_BINARY(__hmax, __hmax2, fmax(a, b))
inline __half operator-(__half value) { return __hneg(value); }
inline __half2 operator-(__half2 pair) { return __hneg2(pair); }
inline __half __hfma(__half a, __half b, __half c) { return (double)(float)a * (float)b + (float)c; }
inline __half2 __hfma2(__half2 a, __half2 b, __half2 c) { return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)}; }

#define TEXELSCOPE_HALF_COMPARISON(name, holds)                                                                        \
    inline bool __h##name(__half first, __half second) {                                                               \
        const float a = first, b = second;                                                                             \
        return holds;                                                                                                  \
    }                                                                                                                  \
    inline __half2 __h##name##2(__half2 a, __half2 b) { return {__h##name(a.x, b.x), __h##name(a.y, b.y)}; }           \
    inline bool __hb##name##2(__half2 a, __half2 b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); }
TEXELSCOPE_HALF_COMPARISON(eq, a == b)
TEXELSCOPE_HALF_COMPARISON(ne, a<b || a> b)
TEXELSCOPE_HALF_COMPARISON(lt, a < b)
TEXELSCOPE_HALF_COMPARISON(le, a <= b)
TEXELSCOPE_HALF_COMPARISON(gt, a > b)
TEXELSCOPE_HALF_COMPARISON(ge, a >= b)
inline bool __hisnan(__half value) { return !__heq(value, value); }
inline int __hisinf(__half value) { return __builtin_isinf_sign((float)value); }

#ifdef __CUDACC__
TEXELSCOPE_ATOMIC_FORM(atomicAdd, __half, old + value)
TEXELSCOPE_ATOMIC_FORM(atomicAdd, __half2, old + value)
#endif
