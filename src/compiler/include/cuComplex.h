#pragma once

#include "cuda_runtime.h"

#include <math.h>

#define TEXELSCOPE_COMPLEX(Complex, Real, suffix)                                                                      \
    typedef Real##2 Complex;                                                                                           \
    inline Complex make_##Complex(Real x, Real y) { return {x, y}; }                                                   \
    inline Real cuCreal##suffix(Complex a) { return a.x; }                                                             \
    inline Real cuCimag##suffix(Complex a) { return a.y; }                                                             \
    inline Real cuCabs##suffix(Complex a) { return hypot(a.x, a.y); }                                                  \
    inline Complex cuConj##suffix(Complex a) { return {a.x, -a.y}; }                                                   \
    inline Complex cuCadd##suffix(Complex a, Complex b) { return {a.x + b.x, a.y + b.y}; }                             \
    inline Complex cuCsub##suffix(Complex a, Complex b) { return {a.x - b.x, a.y - b.y}; }                             \
    inline Complex cuCmul##suffix(Complex a, Complex b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }     \
    inline Complex cuCfma##suffix(Complex a, Complex b, Complex c) { return cuCadd##suffix(cuCmul##suffix(a, b), c); } \
    inline Complex cuCdiv##suffix(Complex a, Complex b) {                                                              \
        const Real length = cuCabs##suffix(b);                                                                         \
        return cuCmul##suffix({a.x / length, a.y / length}, {b.x / length, -b.y / length});                            \
    }
TEXELSCOPE_COMPLEX(cuFloatComplex, float, f)
TEXELSCOPE_COMPLEX(cuDoubleComplex, double, )
#undef TEXELSCOPE_COMPLEX

typedef cuFloatComplex cuComplex;
inline cuComplex make_cuComplex(float x, float y) { return {x, y}; }
inline cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a) { return {a.x, a.y}; }
inline cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a) { return {(float)a.x, (float)a.y}; }
