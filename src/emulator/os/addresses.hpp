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

/// They must overlap.
constexpr Range commonPart(const Range& a, const Range& b) {
    const Address first = std::max(a.first, b.first);
    return {first, std::min(a.end(), b.end()) - first};
}

/// The part of `range` that lies on the same side of `cut` as an address outside that.
constexpr Range sideOf(const Range& range, const Range& cut, Address address) {
    if (cut.bytes == 0) return range;
    return commonPart(range, address < cut.first ? Range{0, cut.first} : Range{cut.end(), ~cut.end()});
}

/// Cuts a range at each multiple of `step`.
template <class Visit> void forEachPart(const Range& range, std::size_t step, Visit visit) {
    for (Address first = range.first; first < range.end();) {
        const Range part{first, std::min(range.end() - first, step - first % step)};
        visit(part);
        first = part.end();
    }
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
/// For what device/filled.hpp keeps.
constexpr Range filledMemory{cudaMemory.end(), cudaMemory.bytes};
constexpr Range heapMemory{filledMemory.end(), 2 * regionBytes};
constexpr Range allRegions{firstRegion, heapMemory.end() - firstRegion};

// Where Linux on x86-64 puts things.
constexpr Range nullPages{0, 0x400000};
constexpr Range librariesAndStacks{0x7000'0000'0000, 0x1000'0000'0000};
/// The C library's heap follows a program's variables, up to here.
constexpr Address endOfLowHeap = Address{1} << 31;

} // namespace texelscope::emulator
