#pragma once

#include "scenario/scenario.hpp"

namespace texelscope {

/// CUDA's limits on a launch, which are the same on every card that it supports.
namespace launch_limits {
constexpr std::size_t threadsInBlock = 1024;
constexpr Extent block{1024, 1024, 64};
constexpr Extent grid{2147483647, 65535, 65535};
constexpr std::size_t sharedBytes = 48 << 10; ///< unless a kernel opts into more
} // namespace launch_limits

/// Threads in a block and blocks in the grid, as the two dim3 of a launch. A 0 here means none, and CUDA rejects it.
struct Launch {
    Extent block{};
    Extent grid{};

    [[nodiscard]] std::size_t threads(std::size_t axis) const { return block[axis] * grid[axis]; }
    /// The part of a result of this shape that the launch has threads for.
    [[nodiscard]] Extent covered(const Extent& shape) const;
    bool operator==(const Launch&) const = default;
};

/// The launch for a result of this shape. What the kernel leaves out is chosen so that it is never at fault.
Launch launchFor(const Kernel& kernel, const Extent& shape);

/// What a launch asks for beyond its shape, and what its kernel allows.
struct LaunchBudget {
    std::size_t sharedBytes = 0;
    std::size_t mostSharedBytes = launch_limits::sharedBytes;
    std::size_t mostThreads = launch_limits::threadsInBlock; ///< from __launch_bounds__
};

struct LaunchFault {
    enum class Kind : std::uint8_t {
        EmptyBlock,
        EmptyGrid,
        BlockTooLong,
        BlockTooLarge,
        GridTooLong,
        OverLaunchBounds,
        TooMuchShared
    };
    Kind kind{};
    std::size_t axis = 0; ///< that is empty or too long
};

/// Each reason for which CUDA refuses a launch, in the order above. Scenarios, programs and captures all ask this.
std::vector<LaunchFault> judgeLaunch(const Launch& launch, const LaunchBudget& budget = {});
inline bool launchIsValid(const Launch& launch) { return judgeLaunch(launch).empty(); }

/// The same launch, unless it is valid and so large that it would hold up a GPU or overflow a thread's 32-bit index.
/// It then loses the blocks whose threads would all return at the guard, which changes no result.
Launch withoutIdleBlocks(const Launch& launch, const Extent& shape);

/// Whether the built-in kernel's guard lets the thread after each row's last sample through.
bool guardLetsOneThrough(const Kernel& kernel);

} // namespace texelscope
