#include <bit>
#include <boost/math/special_functions/bessel.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <cfenv>
#include <cmath>
#include <limits>
#include <numbers>
#include <texelscope/maths_calls.h>

using texelscope_rt::Arithmetic;
using texelscope_rt::Bits;
using texelscope_rt::Rounding;

namespace {

namespace policies = boost::math::policies;

constexpr double invalid = std::bit_cast<double>(0xFFF8000000000000);

/// Boost gives infinities and NaNs in place of exceptions.
using Quiet =
    policies::policy<policies::domain_error<policies::ignore_error>, policies::pole_error<policies::ignore_error>,
                     policies::overflow_error<policies::ignore_error>,
                     policies::evaluation_error<policies::ignore_error>>;

float canonical(float x) { return std::isnan(x) ? std::bit_cast<float>(0x7FFFFFFF) : x; }

/// `compute` must read its operands from volatile variables, so that the compiler leaves it between the two changes.
template <class Real, class Compute> Real withRounding(Rounding rounding, Compute compute) {
    const int before = std::fegetround();
    switch (rounding) {
    case Rounding::Nearest: std::fesetround(FE_TONEAREST); break;
    case Rounding::TowardZero: std::fesetround(FE_TOWARDZERO); break;
    case Rounding::Up: std::fesetround(FE_UPWARD); break;
    case Rounding::Down: std::fesetround(FE_DOWNWARD); break;
    }
    const volatile Real result = compute();
    std::fesetround(before);
    return result;
}

template <class Real> Real rounded(Arithmetic operation, Rounding rounding, Real first, Real second, Real third) {
    const volatile Real a = first, b = second, c = third;
    return withRounding<Real>(rounding, [&]() -> Real {
        switch (operation) {
        case Arithmetic::Sum: return a + b;
        case Arithmetic::Difference: return a - b;
        case Arithmetic::Product: return a * b;
        case Arithmetic::Quotient: return a / b;
        case Arithmetic::Root: return std::sqrt(a);
        case Arithmetic::MultiplyAdd: break;
        }
        return std::fma(a, b, c);
    });
}

/// A long double holds every double and every integer exactly.
template <class Real> Real narrowed(long double value, Rounding rounding) {
    const volatile long double exact = value;
    return withRounding<Real>(rounding, [&] { return static_cast<Real>(exact); });
}

long double integerOf(Bits bits, bool isSigned) {
    return isSigned ? static_cast<long double>(static_cast<long long>(bits)) : static_cast<long double>(bits);
}

/// NaN gives the least.
long long saturated(double whole) {
    if (whole >= 0x1p63) return std::numeric_limits<long long>::max();
    return whole >= -0x1p63 ? static_cast<long long>(whole) : std::numeric_limits<long long>::min();
}

/// Gives three bits of the quotient, and 0 where there is none.
template <class Real> Real remainderWithQuotient(Real a, Real b, int* quotient) {
    int bits = 0;
    const Real rest = std::remquo(a, b, &bits);
    *quotient = bits % 8;
    return rest;
}

} // namespace

float texelscopeRoundedFloat(Arithmetic operation, Rounding rounding, float a, float b, float c) {
    return canonical(rounded(operation, rounding, a, b, c));
}

double texelscopeRoundedDouble(Arithmetic operation, Rounding rounding, double a, double b, double c) {
    return rounded(operation, rounding, a, b, c);
}

float texelscopeDoubleToFloat(double value, Rounding rounding) { return narrowed<float>(value, rounding); }

float texelscopeIntegerToFloat(Bits bits, bool isSigned, Rounding rounding) {
    return narrowed<float>(integerOf(bits, isSigned), rounding);
}

double texelscopeIntegerToDouble(Bits bits, bool isSigned, Rounding rounding) {
    return narrowed<double>(integerOf(bits, isSigned), rounding);
}

double texelscopeSinPi(double x) {
    if (!std::isfinite(x)) return x * 0;
    const double whole = std::rint(x);
    if (x == whole) return std::copysign(0.0, x);
    const double sine = std::sin(std::numbers::pi * (x - whole));
    return std::fmod(whole, 2) == 0 ? sine : -sine;
}

double texelscopeCosPi(double x) {
    if (!std::isfinite(x)) return x * 0;
    return std::sin(std::numbers::pi * (0.5 - std::abs(std::remainder(x, 2))));
}

double texelscopeInverseErf(double x) {
    if (std::isnan(x) || x == 0) return x + x;
    if (std::abs(x) >= 1) return std::abs(x) == 1 ? x * HUGE_VAL : invalid;
    return boost::math::erf_inv(x, Quiet());
}

double texelscopeInverseErfc(double x) {
    if (std::isnan(x)) return x + x;
    if (x < 0 || x > 2) return invalid;
    return x == 0 || x == 2 ? (1 - x) * HUGE_VAL : boost::math::erfc_inv(x, Quiet());
}

double texelscopeScaledErfc(double x) {
    const long double square = static_cast<long double>(x) * x;
    constexpr double seriesStart = 26;
    if (!(x >= seriesStart)) return static_cast<double>(std::exp(square) * std::erfc(static_cast<long double>(x)));
    long double sum = 1;
    for (int odd = 17; odd > 0; odd -= 2) sum = 1 - sum * odd / (2 * square);
    return static_cast<double>(sum * std::numbers::inv_sqrtpi_v<long double> / x);
}

double texelscopeNormalCdf(double x) {
    if (std::isnan(x)) return x + x;
    return static_cast<double>(std::erfc(-x / std::numbers::sqrt2_v<long double>) / 2);
}

double texelscopeInverseNormalCdf(double x) { return 0 - std::numbers::sqrt2 * texelscopeInverseErfc(2 * x); }

double texelscopeBesselI0(double x) {
    constexpr double overflows = 720;
    if (std::isnan(x)) return x + x;
    return std::abs(x) < overflows ? boost::math::cyl_bessel_i(0, std::abs(x), Quiet()) : std::abs(x) * HUGE_VAL;
}

double texelscopeBesselI1(double x) {
    constexpr double overflows = 720;
    return std::abs(x) < overflows ? std::copysign(boost::math::cyl_bessel_i(1, std::abs(x), Quiet()), x)
                                   : x * HUGE_VAL;
}

#pragma GCC visibility push(default)
extern "C" {
#define TEXELSCOPE_REPLACED(name, replacement) decltype(::name) replacement; // NOLINT(bugprone-macro-parentheses)
#include <texelscope/replaced_maths.inc>
#undef TEXELSCOPE_REPLACED
}
#pragma GCC visibility pop

long texelscopeLroundf(float x) noexcept { return saturated(std::round(x)); }
long texelscopeLround(double x) noexcept { return saturated(std::round(x)); }
long long texelscopeLlroundf(float x) noexcept { return saturated(std::round(x)); }
long long texelscopeLlround(double x) noexcept { return saturated(std::round(x)); }
long texelscopeLrintf(float x) noexcept { return saturated(std::rint(x)); }
long texelscopeLrint(double x) noexcept { return saturated(std::rint(x)); }
long long texelscopeLlrintf(float x) noexcept { return saturated(std::rint(x)); }
long long texelscopeLlrint(double x) noexcept { return saturated(std::rint(x)); }

float texelscopeRemquof(float a, float b, int* quotient) noexcept {
    return canonical(remainderWithQuotient(a, b, quotient));
}
double texelscopeRemquo(double a, double b, int* quotient) noexcept { return remainderWithQuotient(a, b, quotient); }

void texelscopeSincosf(float x, float* sine, float* cosine) noexcept {
    *sine = canonical(std::sin(x));
    *cosine = canonical(std::cos(x));
}

int texelscopeIsinff(float x) noexcept { return std::isinf(x) ? 1 : 0; }
int texelscopeIsinf(double x) noexcept { return std::isinf(x) ? 1 : 0; }
int texelscopeSignbitf(float x) noexcept { return std::signbit(x) ? 1 : 0; }
int texelscopeSignbit(double x) noexcept { return std::signbit(x) ? 1 : 0; }

double texelscopeLog(double x) noexcept { return x < 0 ? invalid : std::log(x); }
double texelscopeLog2(double x) noexcept { return x < 0 ? invalid : std::log2(x); }
double texelscopeLog10(double x) noexcept { return x < 0 ? invalid : std::log10(x); }
double texelscopeAsin(double x) noexcept { return std::abs(x) > 1 ? std::copysign(invalid, x) : std::asin(x); }
double texelscopeAcos(double x) noexcept { return std::abs(x) > 1 ? invalid : std::acos(x); }
double texelscopeAtanh(double x) noexcept { return std::abs(x) > 1 ? std::copysign(invalid, x) : std::atanh(x); }
double texelscopeTgamma(double x) noexcept { return x < 0 && x == std::floor(x) ? invalid : std::tgamma(x); }
double texelscopeY0(double x) noexcept { return x < 0 ? invalid : y0(x); }
double texelscopeY1(double x) noexcept { return x < 0 ? invalid : y1(x); }

// From the second order on, a GPU's recurrences divide by x.
double texelscopeJn(int order, double x) noexcept {
    if (order < 0 || (order > 1 && x == 0)) return invalid;
    return order > 1 && std::isinf(x) ? 0 : jn(order, x);
}

double texelscopeYn(int order, double x) noexcept {
    if (order < 0 || x < 0 || (order > 1 && std::isnan(x))) return invalid;
    return order > 1 && x == 0 ? -1 / x : yn(order, x);
}

float texelscopeJnf(int order, float x) noexcept { return canonical(static_cast<float>(texelscopeJn(order, x))); }

float texelscopeYnf(int order, float x) noexcept {
    return canonical(static_cast<float>(order < 0 ? invalid : yn(order, x)));
}
