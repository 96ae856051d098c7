#pragma once

// A part of cuda_fp16.h: the two classes, and the functions that convert to and from them.

#include "maths_calls.h"

namespace texelscope_rt {

/// Saturates. NaN gives 0, or the top bit alone in a type of 64 bits.
template <class Integer> TEXELSCOPE_BOTH Integer fromWholeHalf(float whole) {
    constexpr Bits top = 1ULL << (8 * sizeof(Integer) - 1);
    constexpr Integer least = (Integer)-1 < 0 ? (Integer)top : 0, most = (Integer)~least;
    if (whole != whole) return sizeof(Integer) == 8 ? (Integer)top : 0;
    return whole <= (float)least ? least : whole >= (float)most ? most : (Integer)whole;
}

TEXELSCOPE_BOTH unsigned short nearestHalf(double value) { return texelscopeToHalf(value, Rounding::Nearest); }

/// Only a conversion from double keeps a NaN's sign and the top of its payload.
template <class Number> TEXELSCOPE_BOTH unsigned short convertedToHalf(Number value) {
    return nearestHalf((double)value);
}
TEXELSCOPE_BOTH unsigned short convertedToHalf(double value) {
    const Bits bits = __builtin_bit_cast(Bits, value);
    return value == value ? nearestHalf(value)
                          : (unsigned short)((bits >> 48 & 0x8000) | 0x7E00 | (bits >> 42 & 0x3FF));
}

} // namespace texelscope_rt

// Exactly CUDA's constructors and conversions, so that the same mixed expressions are ambiguous.
struct __half {
    unsigned short texelscopeBits;

    __half() = default;
    TEXELSCOPE_BOTH constexpr __half(const __half_raw& raw) : texelscopeBits(raw.x) {}
    TEXELSCOPE_BOTH __half& operator=(const __half_raw& raw) { return texelscopeBits = raw.x, *this; }
    TEXELSCOPE_BOTH volatile __half& operator=(const __half_raw& raw) volatile { return texelscopeBits = raw.x, *this; }
    TEXELSCOPE_BOTH volatile __half& operator=(const volatile __half_raw& raw) volatile {
        return texelscopeBits = raw.x, *this;
    }
    TEXELSCOPE_BOTH operator __half_raw() const { return {texelscopeBits}; }
    TEXELSCOPE_BOTH operator __half_raw() const volatile { return {texelscopeBits}; }

#ifndef __CUDA_NO_HALF_CONVERSIONS__
#define TEXELSCOPE_FROM(Number)                                                                                        \
    TEXELSCOPE_BOTH __half(Number value) : texelscopeBits(texelscope_rt::convertedToHalf(value)) {}
#define TEXELSCOPE_ASSIGN(Number)                                                                                      \
    TEXELSCOPE_BOTH __half& operator=(Number value) { return *this = __half(value); }
#define TEXELSCOPE_TO(Integer)                                                                                         \
    TEXELSCOPE_BOTH operator Integer() const {                                                                         \
        return texelscope_rt::fromWholeHalf<Integer>(texelscopeFromHalf(texelscopeBits));                              \
    }
#define TEXELSCOPE_INTEGERS(Signed)                                                                                    \
    TEXELSCOPE_FROM(Signed) TEXELSCOPE_FROM(unsigned Signed) TEXELSCOPE_TO(Signed) TEXELSCOPE_TO(unsigned Signed)
    TEXELSCOPE_FROM(float)
    TEXELSCOPE_FROM(double)
    TEXELSCOPE_INTEGERS(short)
    TEXELSCOPE_INTEGERS(int)
    TEXELSCOPE_INTEGERS(long)
    TEXELSCOPE_INTEGERS(long long)
    TEXELSCOPE_ASSIGN(float)
    TEXELSCOPE_ASSIGN(double)
    TEXELSCOPE_ASSIGN(short)
    TEXELSCOPE_ASSIGN(unsigned short)
    TEXELSCOPE_ASSIGN(int)
    TEXELSCOPE_ASSIGN(unsigned)
    TEXELSCOPE_ASSIGN(long long)
    TEXELSCOPE_ASSIGN(unsigned long long)
    TEXELSCOPE_TO(char)
    TEXELSCOPE_TO(signed char)
    TEXELSCOPE_TO(unsigned char)
    TEXELSCOPE_BOTH operator float() const { return texelscopeFromHalf(texelscopeBits); }
    TEXELSCOPE_BOTH constexpr operator bool() const { return (texelscopeBits & 0x7FFF) != 0; }
#undef TEXELSCOPE_INTEGERS
#undef TEXELSCOPE_TO
#undef TEXELSCOPE_ASSIGN
#undef TEXELSCOPE_FROM
#endif
};

struct __align__(4) __half2 {
    __half x, y;

    __half2() = default;
    TEXELSCOPE_BOTH constexpr __half2(const __half& low, const __half& high) : x(low), y(high) {}
    TEXELSCOPE_BOTH __half2(const __half2_raw& raw) : x(__half_raw{raw.x}), y(__half_raw{raw.y}) {}
    TEXELSCOPE_BOTH operator __half2_raw() const { return {x.texelscopeBits, y.texelscopeBits}; }
};

TEXELSCOPE_BOTH __half __ushort_as_half(unsigned short bits) { return __half_raw{bits}; }
TEXELSCOPE_BOTH __half __short_as_half(short bits) { return __ushort_as_half((unsigned short)bits); }
TEXELSCOPE_BOTH unsigned short __half_as_ushort(__half value) { return value.texelscopeBits; }
TEXELSCOPE_BOTH short __half_as_short(__half value) { return (short)value.texelscopeBits; }
TEXELSCOPE_BOTH __half __double2half(double value) { return __half_raw{texelscope_rt::convertedToHalf(value)}; }
TEXELSCOPE_BOTH __half __float2half(float value) { return __half_raw{texelscope_rt::convertedToHalf(value)}; }
TEXELSCOPE_BOTH float __half2float(__half value) { return texelscopeFromHalf(value.texelscopeBits); }

#define TEXELSCOPE_FROM(name, Number, suffix, mode)                                                                    \
    TEXELSCOPE_BOTH __half __##name##2half##suffix(Number value) {                                                     \
        return __half_raw{texelscopeToHalf((double)value, texelscope_rt::Rounding::mode)};                             \
    }
#define TEXELSCOPE_TO(name, Integer, suffix, SIDE, whole)                                                              \
    SIDE Integer __half2##name##suffix(__half value) {                                                                 \
        return texelscope_rt::fromWholeHalf<Integer>(__builtin_##whole(__half2float(value)));                          \
    }
#define TEXELSCOPE_INTEGERS(FORM, ...)                                                                                 \
    FORM(short, short, __VA_ARGS__)                                                                                    \
    FORM(ushort, unsigned short, __VA_ARGS__)                                                                          \
    FORM(int, int, __VA_ARGS__)                                                                                        \
    FORM(uint, unsigned, __VA_ARGS__) FORM(ll, long long, __VA_ARGS__) FORM(ull, unsigned long long, __VA_ARGS__)
#define TEXELSCOPE_ROUNDING(...)                                                                                       \
    TEXELSCOPE_FROM(float, float, __VA_ARGS__) TEXELSCOPE_INTEGERS(TEXELSCOPE_FROM, __VA_ARGS__)
TEXELSCOPE_ROUNDING(_rn, Nearest)
TEXELSCOPE_ROUNDING(_rz, TowardZero)
TEXELSCOPE_ROUNDING(_ru, Up)
TEXELSCOPE_ROUNDING(_rd, Down)
TEXELSCOPE_TO(char, signed char, _rz, TEXELSCOPE_BOTH, truncf)
TEXELSCOPE_TO(uchar, unsigned char, _rz, TEXELSCOPE_BOTH, truncf)
TEXELSCOPE_INTEGERS(TEXELSCOPE_TO, _rz, TEXELSCOPE_BOTH, truncf)
#ifdef __CUDACC__
TEXELSCOPE_INTEGERS(TEXELSCOPE_TO, _rn, TEXELSCOPE_DEVICE, rintf)
TEXELSCOPE_INTEGERS(TEXELSCOPE_TO, _ru, TEXELSCOPE_DEVICE, ceilf)
TEXELSCOPE_INTEGERS(TEXELSCOPE_TO, _rd, TEXELSCOPE_DEVICE, floorf)
#endif
#undef TEXELSCOPE_ROUNDING
#undef TEXELSCOPE_INTEGERS
#undef TEXELSCOPE_TO
#undef TEXELSCOPE_FROM

TEXELSCOPE_BOTH __half2 make_half2(__half low, __half high) { return {low, high}; }
TEXELSCOPE_BOTH __half2 __halves2half2(__half low, __half high) { return {low, high}; }
TEXELSCOPE_BOTH __half2 __half2half2(__half both) { return {both, both}; }
TEXELSCOPE_BOTH __half2 __float2half2_rn(float both) { return __half2half2(__float2half(both)); }
TEXELSCOPE_BOTH __half2 __floats2half2_rn(float low, float high) { return {__float2half(low), __float2half(high)}; }
TEXELSCOPE_BOTH __half2 __float22half2_rn(float2 pair) { return __floats2half2_rn(pair.x, pair.y); }
TEXELSCOPE_BOTH float2 __half22float2(__half2 pair) { return {__half2float(pair.x), __half2float(pair.y)}; }
TEXELSCOPE_BOTH __half __low2half(__half2 pair) { return pair.x; }
TEXELSCOPE_BOTH __half __high2half(__half2 pair) { return pair.y; }
TEXELSCOPE_BOTH float __low2float(__half2 pair) { return __half2float(pair.x); }
TEXELSCOPE_BOTH float __high2float(__half2 pair) { return __half2float(pair.y); }
TEXELSCOPE_BOTH __half2 __low2half2(__half2 pair) { return {pair.x, pair.x}; }
TEXELSCOPE_BOTH __half2 __high2half2(__half2 pair) { return {pair.y, pair.y}; }
TEXELSCOPE_BOTH __half2 __lowhigh2highlow(__half2 pair) { return {pair.y, pair.x}; }
TEXELSCOPE_BOTH __half2 __lows2half2(__half2 a, __half2 b) { return {a.x, b.x}; }
TEXELSCOPE_BOTH __half2 __highs2half2(__half2 a, __half2 b) { return {a.y, b.y}; }
