#pragma once

#include "scenario/choices.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <memory>
#include <span>
#include <utility>
#include <vector>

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

/// An immutable array that is cheap to copy and compares by content.
template <class T> class Shared {
public:
    Shared() = default;
    Shared(std::shared_ptr<const T> first, std::size_t size) : items_(std::move(first)), size_(size) {}
    explicit Shared(std::vector<T> items) : size_(items.size()) {
        const auto owner = std::make_shared<const std::vector<T>>(std::move(items));
        items_ = {owner, owner->data()};
    }

    [[nodiscard]] std::span<const T> view() const {
        return items_ ? std::span<const T>(items_.get(), size_) : std::span<const T>();
    }
    [[nodiscard]] const T* data() const { return view().data(); }
    [[nodiscard]] std::size_t size() const { return view().size(); }
    [[nodiscard]] bool empty() const { return size() == 0; }
    [[nodiscard]] std::vector<T> copy() const { return {view().begin(), view().end()}; }
    const T& operator[](std::size_t index) const { return view()[index]; }

    friend bool operator==(const Shared& a, const Shared& b) {
        return a.size() == b.size() &&
               (a.empty() || a.items_ == b.items_ || std::memcmp(a.data(), b.data(), a.size() * sizeof(T)) == 0);
    }

private:
    std::shared_ptr<const T> items_;
    std::size_t size_ = 0;
};

using Bytes = std::vector<std::byte>;
using Buffer = Shared<std::byte>;

/// Width, height and depth as in cudaExtent: an unused dimension is 0.
using Extent = std::array<std::size_t, 3>;

/// A fetch function's arguments after the handle. A double holds any float and any int exactly.
using Point = std::array<double, 4>;

/// The raw 32-bit words that one fetch returns.
using Words = std::array<std::uint32_t, 4>;

/// Sizes come from users, so a product that overflows must stay too large rather than wrap.
constexpr std::size_t saturatingProduct(std::initializer_list<std::size_t> factors) {
    constexpr std::size_t ceiling = std::size_t{1} << 60;
    std::size_t product = 1;
    for (const std::size_t factor : factors) {
        product = factor != 0 && product > ceiling / factor ? ceiling : product * factor;
    }
    return product;
}

constexpr std::size_t divideUp(std::size_t value, std::size_t divisor) { return (value + divisor - 1) / divisor; }
constexpr std::size_t roundUp(std::size_t value, std::size_t multiple) { return divideUp(value, multiple) * multiple; }
constexpr float asFloat(std::uint32_t word) { return std::bit_cast<float>(word); }
constexpr std::uint32_t asWord(float value) { return std::bit_cast<std::uint32_t>(value); }

} // namespace texelscope
