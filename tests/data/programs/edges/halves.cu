// All of cuda_fp16.h. The .txt beside it is what an H100 printed.
// clang-format off: it would run the lists of cases together.
#include "edges.h"

#include <cuda_fp16.h>

template <> constexpr TableName tableOf<half> = Halves;
template <> constexpr TableName tableOf<half2> = HalfPairs;

__device__ Result roughly(half value) { return without(bitsOf(value), 5, 0x7C00); }
__device__ Result roughly(half2 pair) {
    return {bitsOf(pair), roughly(pair.x).compared << 16 | roughly(pair.y).compared, false};
}

#define WITH_INTEGER(T, name, r) EXACT1(half, __half2##name##_##r(a)) EXACT1(T, __##name##2half_##r(a))
#define ROUNDED(r)                                                                                                     \
    EXACT1(float, __float2half_##r(a)) WITH_INTEGER(short, short, r) WITH_INTEGER(ushort, ushort, r)                   \
    WITH_INTEGER(int, int, r) WITH_INTEGER(uint, uint, r) WITH_INTEGER(llong, ll, r) WITH_INTEGER(ullong, ull, r)
#define CAST(T) EXACT1(half, (T)a) EXACT1(T, half(a))

__global__ void conversions(Report report) {
    ROUNDED(rn) ROUNDED(rz) ROUNDED(ru) ROUNDED(rd)
    CAST(float) CAST(short) CAST(ushort) CAST(int) CAST(uint) CAST(long) CAST(ulong) CAST(llong) CAST(ullong)
    CAST(char) CAST(schar) CAST(uchar) CAST(bool) EXACT1(double, half(a))
    EXACT1(float, __float2half(a)) EXACT1(double, __double2half(a)) EXACT1(half, __half2float(a))
    EXACT1(half, __half2char_rz(a)) EXACT1(half, __half2uchar_rz(a)) EXACT1(half, __half_as_short(a))
    EXACT1(half, __half_as_ushort(a)) EXACT1(short, __short_as_half(a)) EXACT1(ushort, __ushort_as_half(a))
    EXACT1(float, __float2half2_rn(a)) EXACT2(float, float, __floats2half2_rn(a, b))
    EXACT1(float, __float22half2_rn(make_float2(a, 2))) EXACT1(half2, __half22float2(a)) EXACT1(half2, __low2float(a))
    EXACT1(half2, __high2float(a)) EXACT1(half2, __low2half(a)) EXACT1(half2, __high2half(a))
    EXACT1(half2, __low2half2(a)) EXACT1(half2, __high2half2(a)) EXACT1(half2, __lowhigh2highlow(a))
    EXACT1(half, __half2half2(a)) EXACT2(half, half, __halves2half2(a, b)) EXACT2(half, half, make_half2(a, b))
    EXACT2(half2, half2, __lows2half2(a, b)) EXACT2(half2, half2, __highs2half2(a, b))
}

#define ONE(JUDGED, one, two) JUDGED(half, one(a)) JUDGED(half2, two(a))
#define TWO(name, form) EXACT2(half, half, name##form(a, b)) EXACT2(half2, half2, name##2##form(a, b))
#define THREE(form) EXACT3(half, half, half, __hfma##form(a, b, c)) EXACT3(half2, half2, half2, __hfma2##form(a, b, c))
#define EVERY_FORM(name) TWO(name, ) TWO(name, _rn) TWO(name, _sat)
#define COMPARISON(name)                                                                                               \
    TWO(__h##name, ) EXACT2(half2, half2, __hb##name##2(a, b)) EXACT2(half2, half2, __h##name##2_mask(a, b))
#define COMPARISONS(name) COMPARISON(name) COMPARISON(name##u)
#define OPERATORS(T)                                                                                                   \
    EXACT1(T, -a) EXACT1(T, +a) EXACT1(T, ++a) EXACT1(T, --a) EXACT1(T, a++) EXACT1(T, a--, a) EXACT2(T, T, a + b)     \
    EXACT2(T, T, a - b) EXACT2(T, T, a * b) EXACT2(T, T, a / b) EXACT2(T, T, a += b) EXACT2(T, T, a -= b)              \
    EXACT2(T, T, a *= b) EXACT2(T, T, a /= b) EXACT2(T, T, a == b) EXACT2(T, T, a != b) EXACT2(T, T, a < b)            \
    EXACT2(T, T, a <= b) EXACT2(T, T, a > b) EXACT2(T, T, a >= b) EXACT3(T, T, T, a * b + c)                           \
    EXACT3(T, T, T, a * b - c) EXACT3(T, T, T, c - a * b)
#define FUNCTION(JUDGED, name) ONE(JUDGED, h##name, h2##name)

__global__ void arithmetic(Report report) {
    ONE(EXACT1, __hneg, __hneg2) ONE(EXACT1, __habs, __habs2) ONE(EXACT1, __hisnan, __hisnan2)
    EXACT1(half, __hisinf(a)) EVERY_FORM(__hadd) EVERY_FORM(__hsub) EVERY_FORM(__hmul)
    EXACT2(half, half, __hdiv(a, b)) EXACT2(half2, half2, __h2div(a, b))
    TWO(__hmin, ) TWO(__hmax, ) TWO(__hmin, _nan) TWO(__hmax, _nan) THREE() THREE(_sat) THREE(_relu)
    EXACT3(half2, half2, half2, __hcmadd(a, b, c)) EXACT3(half, half, half, __hadd(__hmul(a, b), c))
    EXACT3(half, half, half, __hadd(__hmul_rn(a, b), c)) EXACT3(half, half, half, __hadd_rn(__hmul(a, b), c))
    EXACT3(half, half, half, __hadd(__hneg(__hmul(a, b)), c)) EXACT3(half, half, half, a * b + c * c)
    EXACT3(half, half, half, __hfma(c, c, a * b)) EXACT3(half, half, half, (float)(a * b) + (float)c)
    EXACT3(half, half, half, __hadd_sat(a * b, c)) EXACT3(half, half, half, c += a * b)
    COMPARISONS(eq) COMPARISONS(ne) COMPARISONS(lt) COMPARISONS(le) COMPARISONS(gt) COMPARISONS(ge)
    OPERATORS(half) OPERATORS(half2)
    FUNCTION(EXACT1, floor) FUNCTION(EXACT1, ceil) FUNCTION(EXACT1, trunc) FUNCTION(EXACT1, rint)
    FUNCTION(EXACT1, sqrt) FUNCTION(EXACT1, rsqrt) FUNCTION(EXACT1, rcp) FUNCTION(ROUGH1, sin) FUNCTION(ROUGH1, cos)
    FUNCTION(ROUGH1, exp) FUNCTION(ROUGH1, exp2) FUNCTION(ROUGH1, exp10) FUNCTION(ROUGH1, log)
    FUNCTION(ROUGH1, log2) FUNCTION(ROUGH1, log10) FUNCTION(ROUGH1, tanh) FUNCTION(ROUGH1, tanh_approx)
}

int main() { return print(conversions) | print(arithmetic); }
