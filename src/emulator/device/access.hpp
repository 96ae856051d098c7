#pragma once

#include "emulator/os/addresses.hpp"
#include "trace/facts/memory.hpp"

#include <texelscope/compiled_code.h>

namespace texelscope::emulator {

struct Access {
    Address address = 0;
    std::size_t bytes = 0;
    Use use = Use::Read;
    Address caller = 0;
    unsigned traits = 0;

    [[nodiscard]] bool has(texelscope_rt::AccessTrait trait) const { return (traits & trait) != 0; }
    [[nodiscard]] bool reads() const { return use != Use::Write; }
    [[nodiscard]] bool writes() const { return use == Use::Write || use == Use::Atomic; }
    [[nodiscard]] SeenAccess seenIn(const Range& memory) const { return {use, bytes, memory.offsetOf(address)}; }
};

} // namespace texelscope::emulator
