#pragma once

#include "scenario/scenario.hpp"

namespace texelscope {

/// CUDA's limits on a launch, which are the same on every card that it supports.
namespace launch_limits {
constexpr std::size_t threadsInBlock = 1024;
constexpr Extent block{1024, 1024, 64};
constexpr Extent grid{2147483647, 65535, 65535};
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

bool blockIsValid(const Extent& block);
bool gridIsValid(const Extent& grid);
bool launchIsValid(const Launch& launch);

/// The same launch, unless it is valid and so large that it would hold up a GPU or overflow a thread's 32-bit index.
/// It then loses the blocks whose threads would all return at the guard, which changes no result.
Launch withoutIdleBlocks(const Launch& launch, const Extent& shape);

/// Whether the built-in kernel's guard lets the thread after each row's last sample through.
bool guardLetsOneThrough(const Kernel& kernel);

} // namespace texelscope
