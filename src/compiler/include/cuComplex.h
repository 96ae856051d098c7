#pragma once

// Valid C.

#include "cuda_runtime.h"

#include <math.h>

#define TEXELSCOPE_COMPLEX(Complex, Real, f)                                                                           \
    typedef Real##2 Complex;                                                                                           \
    TEXELSCOPE_BOTH Complex make_##Complex(Real x, Real y) {                                                           \
        const Complex number = {x, y};                                                                                 \
        return number;                                                                                                 \
    }                                                                                                                  \
    TEXELSCOPE_BOTH Real cuCreal##f(Complex a) { return a.x; }                                                         \
    TEXELSCOPE_BOTH Real cuCimag##f(Complex a) { return a.y; }                                                         \
    TEXELSCOPE_BOTH Real cuCabs##f(Complex a) { return a.x != a.x || a.y != a.y ? a.x + a.y : hypot##f(a.x, a.y); }    \
    TEXELSCOPE_BOTH Complex cuConj##f(Complex a) { return make_##Complex(a.x, -a.y); }                                 \
    TEXELSCOPE_BOTH Complex cuCadd##f(Complex a, Complex b) { return make_##Complex(a.x + b.x, a.y + b.y); }           \
    TEXELSCOPE_BOTH Complex cuCsub##f(Complex a, Complex b) { return make_##Complex(a.x - b.x, a.y - b.y); }           \
    TEXELSCOPE_BOTH Complex cuCmul##f(Complex a, Complex b) {                                                          \
        return make_##Complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);                                           \
    }                                                                                                                  \
    TEXELSCOPE_BOTH Complex cuCfma##f(Complex a, Complex b, Complex c) {                                               \
        return make_##Complex(a.x * b.x + c.x - a.y * b.y, a.x * b.y + c.y + a.y * b.x);                               \
    }                                                                                                                  \
    /* Both are scaled first, so that the divisor's square neither overflows nor vanishes. */                          \
    TEXELSCOPE_BOTH Complex cuCdiv##f(Complex a, Complex b) {                                                          \
        const Real scale = 1 / (fabs##f(b.x) + fabs##f(b.y));                                                          \
        const Complex divisor = make_##Complex(b.x * scale, b.y * scale);                                              \
        const Real x = a.x * scale, y = a.y * scale;                                                                   \
        const Real inverse = 1 / (divisor.x * divisor.x + divisor.y * divisor.y);                                      \
        return make_##Complex((x * divisor.x + y * divisor.y) * inverse, (y * divisor.x - x * divisor.y) * inverse);   \
    }
TEXELSCOPE_COMPLEX(cuFloatComplex, float, f)
TEXELSCOPE_COMPLEX(cuDoubleComplex, double, )
#undef TEXELSCOPE_COMPLEX

typedef cuFloatComplex cuComplex;
TEXELSCOPE_BOTH cuComplex make_cuComplex(float x, float y) { return make_cuFloatComplex(x, y); }
TEXELSCOPE_BOTH cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a) { return make_cuDoubleComplex(a.x, a.y); }
TEXELSCOPE_BOTH cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a) {
    return make_cuFloatComplex((float)a.x, (float)a.y);
}
