#pragma once

#include <cstddef>
#include <cstdint>

namespace texelscope::runtime {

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
    [[nodiscard]] constexpr bool overlaps(const Range& other) const {
        return first < other.end() && other.first < end();
    }
};

constexpr std::size_t tebibyte = std::size_t{1} << 40;
constexpr Range deviceMemory{16 * tebibyte, tebibyte};
/// Pinned and managed blocks, which both sides may touch.
constexpr Range mappedMemory{deviceMemory.end(), tebibyte};
constexpr Range cudaMemory{deviceMemory.first, 2 * tebibyte};
/// A byte of flags for each byte of `cudaMemory`.
constexpr Range shadowMemory{cudaMemory.end(), cudaMemory.bytes};
constexpr Range heapMemory{shadowMemory.end(), 2 * tebibyte};

namespace shadow {
constexpr std::uint8_t allocated = 1;
constexpr std::uint8_t filled = 2;
constexpr std::uint8_t padding = 4;
constexpr std::uint8_t ordinary = allocated | filled;

inline std::uint8_t* of(Address address) { return at<std::uint8_t>(address + cudaMemory.bytes); }
} // namespace shadow

/// The program's own file, as it is loaded.
struct Image {
    Range constants; ///< its code too
    Range fixedAfterLoading;
    Range variables;
    std::size_t threadLocalBytes = 0;
};
const Image& image();

/// The calling thread's copy of the program's thread-local variables.
Range threadLocals();

/// Reserves these addresses, or any if `first` is 0. Ends the program if it cannot.
Range reserve(Range wanted);

/// Gives the whole pages back, which then read as zeros.
void discard(Range range);

} // namespace texelscope::runtime
