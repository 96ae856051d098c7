#pragma once

#include "program/runtime/recorder.hpp"
#include "trace/layout_rules.hpp"

#include <memory>

namespace texelscope::runtime {

/// What one allocation made. Its addresses are not used again until all others have been, so a stale pointer shows.
struct Block {
    MemoryKind kind{};
    Range range;
    Range reserved; ///< with the unused addresses on both sides, where an overrun does no harm
    PitchedRows rows;
    Place allocatedAt;
    std::optional<Place> freedAt;
    bool freedByReset = false;
    bool rowsAreShort = false; ///< they were allocated by their number of elements
    HostSource source;
    PitchedRows viewedRows; ///< of an array, or as a copy or a texture takes them where the allocation has none
    std::optional<TexelFormat> element; ///< of an array, or of the last copy that has a type
    std::size_t copiedPitch = 0;        ///< of the last copy of rows into it
    std::uint64_t version = 0;          ///< counts the calls that wrote to it

    [[nodiscard]] Remark origin() const;
};
using BlockPointer = std::shared_ptr<Block>;

constexpr std::size_t hugePage = std::size_t{2} << 20;

/// Of the modelled card.
constexpr std::size_t totalMemory = std::size_t{80} << 30;

/// For the running call. Refuses what the card has no room for.
BlockPointer allocateBlock(MemoryKind kind, std::size_t bytes, PitchedRows rows = {});
void freeBlock(Block& block);
void freeAllBlocks();
std::size_t allocatedBytes();
/// By address.
std::vector<BlockPointer> liveBlocks();

/// The block whose reserved addresses hold this one, freed or not; else null.
BlockPointer blockAround(Address address);

/// A `__device__`, `__constant__` or `__managed__` variable, a texture reference, or registered host memory.
struct Variable {
    std::string name;
    Range range;
    MemoryKind kind = MemoryKind::Variable;
    Place declaredAt;
    bool isConstant = false;
    bool awaitsValue = false;     ///< a constant with no initializer, which no copy has reached
    bool addressWasAsked = false; ///< so the host rightly has a device pointer to it
};

void addVariable(const Variable& variable);
bool removeVariable(Address first);
/// Null where none holds the address.
Variable* variableAt(Address address);
/// One that ends or starts within a few elements of the address, or null.
Variable* variableNear(Address address);

/// Set where the rewriter met a device variable that it cannot name, so any global may be one.
inline bool globalsAreTrusted = false;

} // namespace texelscope::runtime
