#pragma once

// What a kernel's threads are seen to do.

#include "scenario/surface/surface_unit.hpp"
#include "scenario/tables/geometry.hpp"
#include "trace/facts/memory.hpp"

#include <utility>

namespace texelscope::seen {

/// Near some memory, but outside it.
struct Overrun {
    SeenAccess access;
    SeenMemory memory;
    std::int64_t furthest = 0; ///< the end of any thread's access, as an offset
    /// Of a pointer that the kernel was given, if that lay outside the memory already.
    std::optional<std::int64_t> argumentOffset;
};

/// Far from any memory.
struct WildAccess {
    enum class Pointer : std::uint8_t { Other, Null, Unset };
    Use use{};
    Pointer pointer{};
};

struct HostMemoryAccess {
    Use use{};
    bool isGlobalVariable = false;
    Place allocatedAt;
};

/// A thread follows a pointer that it took from memory which holds a matrix's values, or the host's pointers.
struct RowsAsPointers {
    std::string parameter;
    SeenMemory memory;
};

struct ArrayHandleAccess {
    Use use{};
    SeenMemory array;
};

struct FreedAccess {
    Use use{};
    SeenMemory memory;
};

/// Between the rows of a pitched block.
struct PaddingAccess {
    Use use{};
    SeenMemory memory;
    bool isUnfilled = false;
    std::int64_t furthest = 0; ///< the start of any thread's access, as an offset
    /// Set where the first access lies as if rows were a whole number of such records apart, and they are not.
    std::size_t recordBytes = 0;

    /// Whether no thread went further than rows with no padding would reach.
    [[nodiscard]] bool staysWithinPackedRows() const {
        return std::cmp_less(furthest, memory.rows.rowBytes * memory.rows.count);
    }
};

struct Texel {
    Geometry geometry{};
    std::array<std::int64_t, 3> index{};
    std::optional<std::size_t> level; ///< where there are several
};

struct UnfilledRead {
    SeenAccess access;
    SeenMemory memory;
    HostSource lastCopy;
    std::optional<Texel> texel;
};

struct ConstantWritten {
    SeenMemory variable;
};

struct UnsetConstantRead {
    SeenMemory variable;
};

struct MisalignedAccess {
    std::size_t alignment = 0;
    std::size_t bytesPast = 0;
};

/// Of whole numbers.
struct DivisionByZero {};

/// Through a `__host__ __device__` function, where nvcc only warns.
struct HostFunctionCalled {
    std::string name;
};

struct SharedOverrun {
    SeenAccess access;
    SeenMemory memory;
    std::size_t elementBytes = 0; ///< 0 for the dynamic memory
};

struct UnwrittenSharedRead {
    SeenMemory memory;
};

/// A thread reads through one `extern __shared__` array what another has put in place of its own value.
struct DynamicArraysOverlap {
    std::string name;
    std::string other;
    Place overwrittenAt;
};

/// The earlier of two accesses that nothing puts in order.
struct Rival {
    Use use{};
    Place place;
    Index3 block{};
    Index3 thread{};
};

/// In shared or in device memory.
struct Race {
    enum class Reason : std::uint8_t {
        Unordered,
        LostUpdate, ///< each thread works its value out from the one that was there
        NoFence,    ///< an atomic or a flag hands the memory on, but nothing makes the write visible first
    };
    /// How the two accesses lie in the code.
    enum class Path : std::uint8_t {
        Straight,
        InFreeLoop,    ///< in a loop that has no barrier
        AcrossLoopEnd, ///< the last barrier lies between them, so one belongs to the next turn
    };

    Reason reason{};
    SeenAccess access;
    Rival rival;
    SeenMemory memory;
    Path path{};
    Index3 blockSize{};
    bool isOnlyBlock = false;
};

/// One of the two is a fetch, and the other a write.
struct FetchRace {
    Rival rival;
};

/// A warp function waits for lanes that never come.
struct MissingLanes {
    std::uint32_t mask = 0;
    std::uint32_t present = 0;
};

struct SplitBarrier {
    Place otherBarrier;
};

/// Some threads run to the kernel's end while others wait.
struct SkippedBarrier {
    std::uint32_t waiting = 0;
    std::uint32_t threads = 0;
};

/// A fetch or a surface access through a handle that leads to no texels.
struct BadHandle {
    enum class Reason : std::uint8_t { Zero, Unset, OtherKind, NeverBound, Unbound, Destroyed, OverHost, MemoryFreed };
    Reason reason{};
    bool wantsSurface = false;
    Place madeAt;
    Place endedAt; ///< where it was unbound or destroyed, or its memory freed
};

struct SurfaceAccessFault {
    SurfaceFault fault{};
    SurfacePlace place{};
};

struct DoubleIntoSurface {
    TexelFormat texel;
};

struct ThreadCrash {
    enum class Reason : std::uint8_t { BadAccess, BadFree, Trap, Assertion };
    Reason reason{};
    std::string condition; ///< of an assertion
};

/// In a kernel's printf.
struct UnknownConversion {
    std::string conversion;
};

/// The program ends without waiting for what its kernels printed.
struct OutputLost {};

} // namespace texelscope::seen
