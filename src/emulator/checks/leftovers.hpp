#pragma once

#include "emulator/os/addresses.hpp"

#include <cstring>

namespace texelscope::emulator {

// The compiler fills a variable that has no initializer with one of these bytes.
constexpr std::uint8_t gccLeftover = 0xFE;
constexpr std::uint8_t clangLeftover = 0xAA;

/// Whether the first four bytes hold that pattern.
inline bool looksUninitialized(const void* word) {
    constexpr std::uint32_t eachByte = 0x01010101;
    std::uint32_t bits = 0;
    std::memcpy(&bits, word, sizeof bits);
    return bits == gccLeftover * eachByte || bits == clangLeftover * eachByte;
}

inline bool isUnsetPointer(const void* pointer) { return looksUninitialized(static_cast<const void*>(&pointer)); }

/// Whether an address is such a pointer plus an index.
inline bool comesFromUnsetPointer(Address address) {
    constexpr Address eachByte = 0x010101;
    return address >> 40 == gccLeftover * eachByte || address >> 40 == clangLeftover * eachByte;
}

} // namespace texelscope::emulator
