#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>

namespace texelscope {

/// A float that compares by its bits, so that a scenario holding NaN still equals itself.
struct Real {
    float value = 0;

    constexpr Real() = default;
    constexpr Real(float number) : value(number) {}
    constexpr operator float() const { return value; }
    friend constexpr bool operator==(Real a, Real b) {
        return std::bit_cast<std::uint32_t>(a.value) == std::bit_cast<std::uint32_t>(b.value);
    }
};

/// Past every limit, with room left to add to it.
constexpr std::size_t tooLarge = std::size_t{1} << 60;

/// Sizes come from users, so a product that overflows must stay too large rather than wrap.
constexpr std::size_t saturatingProduct(std::initializer_list<std::size_t> factors) {

    std::size_t product = 1;
    for (const std::size_t factor : factors) {
        product = factor != 0 && product > tooLarge / factor ? tooLarge : product * factor;
    }
    return product;
}

constexpr std::size_t divideUp(std::size_t value, std::size_t divisor) { return (value + divisor - 1) / divisor; }
constexpr std::size_t roundUp(std::size_t value, std::size_t multiple) { return divideUp(value, multiple) * multiple; }
constexpr float asFloat(std::uint32_t word) { return std::bit_cast<float>(word); }
constexpr std::uint32_t asWord(float value) { return std::bit_cast<std::uint32_t>(value); }

} // namespace texelscope
