#pragma once

#include "emulator/os/addresses.hpp"

#include <cstring>

namespace texelscope::emulator {

/// The compiler fills a variable that has no initializer with this byte, but for its floats.
constexpr std::uint8_t leftover = 0xAA;

/// Whether the first four bytes hold that pattern.
inline bool looksUninitialized(const void* word) {
    constexpr std::uint32_t eachByte = 0x01010101;
    std::uint32_t bits = 0;
    std::memcpy(&bits, word, sizeof bits);
    return bits == leftover * eachByte;
}

inline bool isUnsetPointer(const void* pointer) { return looksUninitialized(static_cast<const void*>(&pointer)); }

/// Whether an address is such a pointer plus an index.
inline bool comesFromUnsetPointer(Address address) {
    constexpr Address eachByte = 0x010101;
    return address >> 40 == leftover * eachByte;
}

} // namespace texelscope::emulator
