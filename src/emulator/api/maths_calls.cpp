#include <bit>
#include <boost/math/special_functions/bessel.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <cfenv>
#include <cmath>
#include <numbers>
#include <texelscope/maths_calls.h>

using texelscope_rt::Arithmetic;
using texelscope_rt::Bits;
using texelscope_rt::Rounding;

namespace {

namespace policies = boost::math::policies;

constexpr double invalid = std::bit_cast<double>(0xFFF8000000000000);
constexpr long double pi = std::numbers::pi_v<long double>;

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
    const auto sine = static_cast<double>(std::sin(pi * (x - whole)));
    return std::fmod(whole, 2) == 0 ? sine : -sine;
}

double texelscopeCosPi(double x) {
    if (!std::isfinite(x)) return x * 0;
    const long double fromEven = std::abs(std::remainder(x, 2));
    return static_cast<double>(std::sin(pi * (0.5L - fromEven)));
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
    return static_cast<double>(std::erfc(-x / std::numbers::sqrt2_v<long double>) / 2);
}

double texelscopeInverseNormalCdf(double x) { return 0 - std::numbers::sqrt2 * texelscopeInverseErfc(2 * x); }

double texelscopeBesselI0(double x) {
    constexpr double overflows = 720;
    return std::abs(x) < overflows ? boost::math::cyl_bessel_i(0, std::abs(x), Quiet()) : std::abs(x) * HUGE_VAL;
}

double texelscopeBesselI1(double x) {
    constexpr double overflows = 720;
    return std::abs(x) < overflows ? std::copysign(boost::math::cyl_bessel_i(1, std::abs(x), Quiet()), x)
                                   : x * HUGE_VAL;
}
