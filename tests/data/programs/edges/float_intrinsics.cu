// The fast functions, directed rounding and casts. The .txt beside it is what an H100 printed.
// clang-format off: it would run the lists of cases together.
#include "edges.h"

#include <cuComplex.h>
#include <math_constants.h>

#define ROUNDED(r)                                                                                                     \
    EXACT2(float, float, __fadd_##r(a, b)) EXACT2(float, float, __fsub_##r(a, b))                                      \
    EXACT2(float, float, __fmul_##r(a, b)) EXACT2(float, float, __fdiv_##r(a, b)) EXACT1(float, __frcp_##r(a))         \
    EXACT1(float, __fsqrt_##r(a)) EXACT3(float, float, float, __fmaf_##r(a, b, c))                                     \
    EXACT3(float, float, float, __fmaf_ieee_##r(a, b, c))                                                              \
    EXACT2(double, double, __dadd_##r(a, b)) EXACT2(double, double, __dsub_##r(a, b))                                  \
    EXACT2(double, double, __dmul_##r(a, b)) EXACT2(double, double, __ddiv_##r(a, b)) EXACT1(double, __drcp_##r(a))    \
    EXACT1(double, __dsqrt_##r(a)) EXACT3(double, double, double, __fma_##r(a, b, c))                                  \
    EXACT1(float, __float2int_##r(a)) EXACT1(float, __float2uint_##r(a)) EXACT1(float, __float2ll_##r(a))              \
    EXACT1(float, __float2ull_##r(a)) EXACT1(double, __double2int_##r(a)) EXACT1(double, __double2uint_##r(a))         \
    EXACT1(double, __double2ll_##r(a)) EXACT1(double, __double2ull_##r(a)) EXACT1(double, __double2float_##r(a))       \
    EXACT1(int, __int2float_##r(a)) EXACT1(uint, __uint2float_##r(a)) EXACT1(llong, __ll2float_##r(a))                 \
    EXACT1(ullong, __ull2float_##r(a)) EXACT1(llong, __ll2double_##r(a)) EXACT1(ullong, __ull2double_##r(a))

__global__ void exact(Report report) {
    ROUNDED(rn) ROUNDED(rz) ROUNDED(ru) ROUNDED(rd)
    EXACT3(float, float, float, __fmul_rn(a, b) + c) EXACT3(float, float, float, __fadd_rn(a * b, c))
    EXACT1(float, __frsqrt_rn(a)) EXACT1(float, __saturatef(a)) EXACT1(int, __int2double_rn(a))
    EXACT1(uint, __uint2double_rn(a)) EXACT1(float, __float_as_int(a)) EXACT1(float, __float_as_uint(a))
    EXACT1(int, __int_as_float(a)) EXACT1(uint, __uint_as_float(a)) EXACT1(double, __double_as_longlong(a))
    EXACT1(llong, __longlong_as_double(a)) EXACT1(double, __double2hiint(a)) EXACT1(double, __double2loint(a))
    EXACT2(int, int, __hiloint2double(a, b))
    EXACT2(double, double, dadd(a, b, cudaRoundPosInf)) EXACT1(double, double2int(a)) EXACT1(llong, ll2double(a))
    EXACT1(Nothing, CUDART_SQRT_HALF_LO_F) EXACT1(Nothing, CUDART_PIO2_LO) EXACT1(Nothing, CUDART_LN2_X_1075)
    EXACT1(Nothing, CUDART_NAN_F) EXACT1(Nothing, CUDART_NAN) EXACT1(Nothing, CUDART_PI_F) EXACT1(Nothing, CUDART_L2E)
}

__device__ float fastSine(float a, bool cosine) {
    float both[2];
    __sincosf(a, &both[0], &both[1]);
    return both[cosine];
}

// The fast sines are only good to a fixed distance, so 4 is added to those that may be near 0.
__global__ void fast(Report report) {
    ROUGH1(Mild<float>, __sinf(a)) ROUGH1(Mild<float>, __cosf(a)) ROUGH1(Mild<float>, __tanf(a))
    ROUGH1(Mild<float>, fastSine(a, false)) ROUGH1(Mild<float>, fastSine(a, true))
    ROUGH1(float, __sinf(a) + 4) ROUGH1(float, __cosf(a) + 4) ROUGH1(float, __tanf(fabsf(a) < 3 ? a : 0))
    ROUGH1(float, __tanhf(a)) ROUGH1(float, __expf(a)) ROUGH1(float, __exp10f(a)) ROUGH1(float, __logf(a))
    ROUGH1(float, __log2f(a)) ROUGH1(float, __log10f(a)) ROUGH1(Mild<float>, __expf(a * 10))
    ROUGH2(float, float, __powf(a, b)) ROUGH2(float, float, __fdividef(a, b))
}

#define COMPLEX(T, f, make)                                                                                            \
    ROUGH2(T, T, unsignedNan(cuCabs##f(make(a, b)))) EXACT2(T, T, unsignedNan(cuCimag##f(cuConj##f(make(a, b)))))      \
    ROUGH3(Mild<T>, Mild<T>, Mild<T>, cuCreal##f(cuCmul##f(make(a, b), make(c, 1.25))))                                \
    ROUGH3(Mild<T>, Mild<T>, Mild<T>, cuCimag##f(cuCfma##f(make(a, b), make(c, 1.25), make(5, 6))))                    \
    ROUGH3(Mild<T>, Mild<T>, Mild<T>, unsignedNan(cuCreal##f(cuCdiv##f(make(a, 1.25), make(b, c)))))                   \
    ROUGH2(T, T, unsignedNan(cuCimag##f(cuCdiv##f(make(a, 0), make(b, b)))))
template <class Real> __device__ Real unsignedNan(Real a) { return a == a ? a : NAN; }

__global__ void complexNumbers(Report report) {
    COMPLEX(float, f, make_cuFloatComplex) COMPLEX(double, , make_cuDoubleComplex)
}

int main() { return print(exact) | print(fast) | print(complexNumbers); }
