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

/// The earlier of two accesses that nothing puts in order.
struct Rival {
    Use use{};
    Place place;
    std::optional<Index3> thread; ///< empty for one of another block
};

struct SharedRace {
    Use use{};
    Rival rival;
    SeenMemory memory;
};

struct GlobalRace {
    Use use{};
    Rival rival;
    bool losesUpdate = false; ///< each thread read what it then wrote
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
