#pragma once

#include "emulator/os/addresses.hpp"

#include <cstring>
#include <texelscope/abi.h>

namespace texelscope::emulator {

struct Atomic {
    Address address = 0;
    texelscope_rt::Bits operand = 0;
    texelscope_rt::AtomicRule rule = nullptr;
    std::size_t bytes = 0; ///< 2, 4 or 8

    /// Returns the old value.
    [[nodiscard]] texelscope_rt::Bits apply() const {
        return bytes == 4 ? applyTo<std::uint32_t>() : bytes == 8 ? applyTo<std::uint64_t>() : applyTo<std::uint16_t>();
    }

private:
    template <class Word> [[nodiscard]] Word applyTo() const {
        Word old = 0;
        std::memcpy(&old, at(address), sizeof old);
        const auto stored = static_cast<Word>(rule(at(address), old, operand));
        std::memcpy(at(address), &stored, sizeof stored);
        return old;
    }
};

} // namespace texelscope::emulator
