#pragma once

#include "program/runtime/blocks.hpp"

#include <texelscope/abi.h>

namespace texelscope::runtime {

/// What a pointer that a call was given points into.
struct Pointee {
    Address address = 0;
    MemoryKind kind = MemoryKind::Host;
    BlockPointer block;
    std::optional<std::size_t> bytesLeft; ///< empty where the end of a host object is not known
    std::vector<Remark> origin;           ///< at most one
    texelscope_rt::TypeFacts type{};      ///< as the program's source has it

    [[nodiscard]] bool isKnownToCuda() const { return kind != MemoryKind::Host; }
    [[nodiscard]] bool hasFlags() const { return block != nullptr; }
    [[nodiscard]] std::size_t offset() const { return address - block->range.first; }
};

/// Refuses a pointer that leads to no memory: null, never set, freed, or an array's handle. `role` names it in that.
Pointee identify(const void* pointer, std::string_view role);

/// Refuses to free a block again.
void requireNotFreed(const Block& block);

/// Refuses the host's ordinary memory.
void requireCudaMemory(const Pointee& pointee, std::string_view role, std::string_view advice);

/// Descriptions are good for one copy, since the same address may hold another object by the next.
void forgetDescriptions();

std::optional<ScalarType> scalarTypeOf(texelscope_rt::TypeFacts facts);

} // namespace texelscope::runtime
