#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace texelscope::emulator {

// Each kind of memory has a fixed stretch of addresses, so that one subtraction tells what an access touches, and a
// printed device pointer is the same in every run. Pages cost nothing until they are used.

using Address = std::uintptr_t;

inline Address addressOf(const volatile void* pointer) { return reinterpret_cast<Address>(pointer); }
template <class Value = std::byte> Value* at(Address address) {
    return reinterpret_cast<Value*>(address); // NOLINT(performance-no-int-to-ptr): addresses are this code's subject
}

struct Range {
    Address first = 0;
    std::size_t bytes = 0;

    [[nodiscard]] constexpr Address end() const { return first + bytes; }
    [[nodiscard]] constexpr bool contains(Address address) const { return address - first < bytes; }
    [[nodiscard]] constexpr bool holds(Address address, std::size_t count) const {
        return address - first <= bytes && count <= end() - address;
    }
    [[nodiscard]] constexpr std::int64_t offsetOf(Address address) const {
        return static_cast<std::int64_t>(address - first);
    }
    [[nodiscard]] constexpr bool overlaps(const Range& other) const {
        return first < other.end() && other.first < end();
    }
};

constexpr Range spanning(const Range& a, const Range& b) {
    if (a.bytes == 0) return b;
    const Address first = std::min(a.first, b.first);
    return {first, std::max(a.end(), b.end()) - first};
}

// A sanitizer has fixed addresses of its own, so under one the tests of the emulator keep to what it leaves free.
#if defined(__SANITIZE_THREAD__)
constexpr int regionBits = 35;
constexpr Address firstRegion = Address{2} << regionBits;
#elif defined(__SANITIZE_ADDRESS__)
constexpr int regionBits = 40;
constexpr Address firstRegion = Address{32} << regionBits;
#else
constexpr int regionBits = 40;
constexpr Address firstRegion = Address{16} << regionBits;
#endif

constexpr std::size_t regionBytes = std::size_t{1} << regionBits;
constexpr Range deviceMemory{firstRegion, regionBytes};
/// Pinned and managed blocks, which both sides may touch.
constexpr Range mappedMemory{deviceMemory.end(), regionBytes};
constexpr Range cudaMemory{deviceMemory.first, 2 * regionBytes};
/// A byte of flags for each byte of `cudaMemory`.
constexpr Range shadowMemory{cudaMemory.end(), cudaMemory.bytes};
constexpr Range heapMemory{shadowMemory.end(), 2 * regionBytes};
constexpr Range allRegions{firstRegion, heapMemory.end() - firstRegion};

// Where Linux on x86-64 puts things.
constexpr Range nullPages{0, 0x400000};
constexpr Range librariesAndStacks{0x7000'0000'0000, 0x1000'0000'0000};
/// The C library's heap follows a program's variables, up to here.
constexpr Address endOfLowHeap = Address{1} << 31;

namespace shadow {
constexpr std::uint8_t allocated = 1;
constexpr std::uint8_t filled = 2;
constexpr std::uint8_t padding = 4;
constexpr std::uint8_t ordinary = allocated | filled;

inline std::uint8_t* of(Address address) { return at<std::uint8_t>(address + cudaMemory.bytes); }
} // namespace shadow

} // namespace texelscope::emulator
