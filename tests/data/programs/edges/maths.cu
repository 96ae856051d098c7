// The maths library. The .txt beside it is what an H100 printed.
// clang-format off: it would run the lists of cases together.
#include "edges.h"

#define SECOND_RESULT(name, Out, call)                                                                                 \
    template <class Real> __device__ Out name(Real a, [[maybe_unused]] Real b = 0) {                                   \
        Out out = 77;                                                                                                  \
        [[maybe_unused]] Real other;                                                                                   \
        call;                                                                                                          \
        return out;                                                                                                    \
    }
SECOND_RESULT(exponentOf, int, frexp(a, &out))
SECOND_RESULT(fractionOf, Real, int exponent; out = frexp(a, &exponent))
SECOND_RESULT(wholePart, Real, modf(a, &out))
SECOND_RESULT(brokenPart, Real, out = modf(a, &other))
SECOND_RESULT(quotientOf, int, remquo(a, b, &out))
SECOND_RESULT(restOf, Real, int quotient; out = remquo(a, b, &quotient))
SECOND_RESULT(sineOf, Real, sincos(a, &out, &other))
SECOND_RESULT(cosineOf, Real, sincos(a, &other, &out))
SECOND_RESULT(sinePiOf, Real, sincospi(a, &out, &other))
SECOND_RESULT(cosinePiOf, Real, sincospi(a, &other, &out))

/// The model does not follow a GPU where the C library tells NaNs apart.
template <class Real> __device__ Real plain(Real a) { return a == a ? a : NAN; }

template <class Real> struct Three {
    Real values[3];
};

#define EXACT_FUNCTIONS(T, f)                                                                                          \
    EXACT1(T, sqrt##f(a)) EXACT1(T, floor##f(a)) EXACT1(T, ceil##f(a)) EXACT1(T, trunc##f(a)) EXACT1(T, round##f(a))   \
    EXACT1(T, rint##f(a)) EXACT1(T, nearbyint##f(a)) EXACT1(T, lround##f(a)) EXACT1(T, llround##f(a))                  \
    EXACT1(T, lrint##f(a)) EXACT1(T, llrint##f(a)) EXACT1(T, logb##f(a)) EXACT1(T, ilogb##f(a))                        \
    EXACT1(T, exponentOf(a)) EXACT1(T, fractionOf(a)) EXACT1(T, wholePart(a)) EXACT1(T, brokenPart(a))                 \
    EXACT1(T, isnan(a)) EXACT1(T, isinf(a)) EXACT1(T, isfinite(a)) EXACT1(T, signbit(a))                               \
    EXACT1(T, __isnan##f(a)) EXACT1(T, __isinf##f(a)) EXACT1(T, __finite##f(a)) EXACT1(T, __signbit##f(a))             \
    EXACT2(T, T, fmod##f(a, b)) EXACT2(T, T, remainder##f(a, b)) EXACT2(T, T, quotientOf(a, b))                        \
    EXACT2(T, T, restOf(a, b)) EXACT2(T, T, fdim##f(a, b)) EXACT2(T, T, nextafter##f(a, b))                            \
    EXACT2(T, int, ldexp##f(a, b)) EXACT2(T, int, scalbn##f(a, b)) EXACT2(T, long, scalbln##f(a, b))                   \
    EXACT2(T, T, fdivide##f(a, b)) EXACT3(T, T, T, fma##f(a, b, c))                                                    \
    EXACT1(Nothing, nan##f("")) EXACT1(Nothing, nan##f("0x123"))
#define ROUGH_FUNCTIONS(T, f)                                                                                          \
    ROUGH1(T, sin##f(a)) ROUGH1(T, cos##f(a)) ROUGH1(T, tan##f(a)) ROUGH1(T, asin##f(a)) ROUGH1(T, acos##f(a))         \
    ROUGH1(T, atan##f(a)) ROUGH1(T, sinh##f(a)) ROUGH1(T, cosh##f(a)) ROUGH1(T, tanh##f(a)) ROUGH1(T, asinh##f(a))     \
    ROUGH1(T, acosh##f(a)) ROUGH1(T, atanh##f(a)) ROUGH1(T, exp##f(a)) ROUGH1(T, exp2##f(a)) ROUGH1(T, exp10##f(a))    \
    ROUGH1(T, expm1##f(a)) ROUGH1(T, log##f(a)) ROUGH1(T, log2##f(a)) ROUGH1(T, log10##f(a)) ROUGH1(T, log1p##f(a))    \
    ROUGH1(T, cbrt##f(a)) ROUGH1(T, rcbrt##f(a)) ROUGH1(T, rsqrt##f(a)) ROUGH1(T, sinpi##f(a)) ROUGH1(T, cospi##f(a))  \
    ROUGH1(T, sineOf(a)) ROUGH1(T, cosineOf(a)) ROUGH1(T, sinePiOf(a)) ROUGH1(T, cosinePiOf(a))                        \
    ROUGH1(T, erf##f(a)) ROUGH1(T, erfc##f(a)) ROUGH1(T, erfinv##f(a)) ROUGH1(T, erfcinv##f(a)) ROUGH1(T, erfcx##f(a)) \
    ROUGH1(T, normcdf##f(a)) ROUGH1(T, normcdfinv##f(a)) ROUGH1(T, lgamma##f(a)) ROUGH1(T, tgamma##f(a))               \
    ROUGH1(T, cyl_bessel_i0##f(a)) ROUGH1(T, cyl_bessel_i1##f(a))                                                      \
    ROUGH1(Mild<T>, j0##f((T)a)) ROUGH1(Mild<T>, j1##f((T)a)) ROUGH1(Mild<T>, y0##f((T)a))                             \
    ROUGH1(Mild<T>, y1##f((T)a)) ROUGH2(Small, Mild<T>, jn##f(a, (T)b)) ROUGH2(Small, Mild<T>, yn##f(a, (T)b))         \
    ROUGH1(Mild<T>, erfinv((T)a)) ROUGH1(Mild<T>, erfcinv((T)a)) ROUGH1(Mild<T>, erfcx((T)a))                          \
    ROUGH1(Mild<T>, normcdf((T)a)) ROUGH1(Mild<T>, normcdfinv((T)a)) ROUGH1(Mild<T>, cyl_bessel_i1((T)a))              \
    ROUGH2(T, T, pow##f(plain(a), plain(b))) ROUGH2(T, T, atan2##f(a, b)) ROUGH2(T, T, hypot##f(plain(a), plain(b)))   \
    ROUGH2(T, T, rhypot##f(plain(a), plain(b)))                                                                        \
    ROUGH2(Mild<T>, Small, pow((T)a, (int)b))                                                                          \
    ROUGH3(T, T, T, norm3d##f(a, b, c)) ROUGH3(T, T, T, rnorm3d##f(a, b, c)) ROUGH3(T, T, T, norm4d##f(a, b, c, a))    \
    ROUGH3(T, T, T, rnorm4d##f(a, b, c, a)) ROUGH3(T, T, T, norm##f(3, Three<T>{{a, b, c}}.values))                    \
    ROUGH3(T, T, T, rnorm##f(3, Three<T>{{a, b, c}}.values))
// The C++ overloads: which type each gives for a float and for a double.
#define WIDTHS(name) EXACT1(Nothing, sizeof(name(1.0F)) * 16 + sizeof(name(1.0)))

__global__ void floats(Report report) { EXACT_FUNCTIONS(float, f) ROUGH_FUNCTIONS(float, f) }
__global__ void doubles(Report report) { EXACT_FUNCTIONS(double, ) ROUGH_FUNCTIONS(double, ) }
__global__ void overloads(Report report) {
    WIDTHS(sin) WIDTHS(exp10) WIDTHS(rsqrt) WIDTHS(rcbrt) WIDTHS(sinpi) WIDTHS(cospi) WIDTHS(j0) WIDTHS(y1) WIDTHS(abs)
    WIDTHS(erfinv) WIDTHS(erfcinv) WIDTHS(erfcx) WIDTHS(normcdf) WIDTHS(normcdfinv) WIDTHS(cyl_bessel_i0)
    EXACT1(Nothing, sizeof(pow(1.0F, 2))) EXACT1(Nothing, sizeof(sqrt(2))) EXACT1(Nothing, sizeof(jn(2, 1.0F)))
    EXACT1(Nothing, sizeof(copysign(1.0F, 1.0))) EXACT1(Nothing, sizeof(rhypot(1.0F, 1.0F)))
}

int main() { return print(floats) | print(doubles) | print(overloads); }
