#pragma once

#include "emulator/device/memory.hpp"
#include "emulator/device/refusal.hpp"

#include <texelscope/abi.h>

namespace texelscope::emulator {

/// What a pointer or an array's handle that a call was given leads to.
struct Pointee {
    Address address = 0;
    MemoryKind kind = MemoryKind::Host;
    BlockPointer block;
    std::optional<std::size_t> bytesLeft; ///< empty where the end of a host object is not known
    SeenMemory seen;
    texelscope_rt::TypeFacts type{};            ///< as the program's source has it
    std::optional<BadArgument::Reason> problem; ///< why it leads to no memory that the call can use

    [[nodiscard]] bool isKnownToCuda() const { return kind != MemoryKind::Host; }
    /// Refuses one that has a problem.
    void requireUsable(Operand operand) const;
};

Pointee identify(Device& device, const void* pointer);
/// Likewise, but it refuses one that has a problem.
Pointee identifyUsable(Device& device, const void* pointer, Operand operand);

/// Says what the source knows of a pointer that the calling thread is about to give to a call.
void describePointer(Address address, std::optional<std::size_t> bytesLeft, texelscope_rt::TypeFacts type);
/// Descriptions are good for one copy, since the same address may hold another object by the next.
void forgetDescriptions();

std::optional<ScalarType> scalarTypeOf(texelscope_rt::TypeFacts facts);

} // namespace texelscope::emulator
