#include "scenario/fetches/launch.hpp"

#include "scenario/data/shape.hpp"

#include <algorithm>

namespace texelscope {

Extent Launch::covered(const Extent& shape) const {
    return {std::min(shape[0], threads(0)), std::min(shape[1], threads(1)), std::min(shape[2], threads(2))};
}

Launch launchFor(const Kernel& kernel, const Extent& shape) {
    const Extent block = kernel.block.value_or(shape[1] > 1 ? Extent{32, 8, 1} : Extent{256, 1, 1});
    const Extent step = atLeastOne(block);
    const Extent enough{divideUp(shape[0], step[0]), divideUp(shape[1], step[1]), divideUp(shape[2], step[2])};
    return {block, kernel.grid.value_or(atLeastOne(enough))};
}

std::vector<LaunchFault> judgeLaunch(const Launch& launch, const LaunchBudget& budget) {
    using enum LaunchFault::Kind;
    std::vector<LaunchFault> faults;
    const auto blameAxis = [&](LaunchFault::Kind kind, auto isWrong) {
        for (std::size_t axis = 0; axis < launch.block.size(); ++axis) {
            if (isWrong(axis)) return faults.push_back({kind, axis});
        }
    };
    blameAxis(EmptyBlock, [&](std::size_t axis) { return launch.block[axis] == 0; });
    blameAxis(EmptyGrid, [&](std::size_t axis) { return launch.grid[axis] == 0; });
    blameAxis(BlockTooLong, [&](std::size_t axis) { return launch.block[axis] > launch_limits::block[axis]; });
    const std::size_t threads = saturatingProduct({launch.block[0], launch.block[1], launch.block[2]});
    if (threads > launch_limits::threadsInBlock) faults.push_back({BlockTooLarge});
    blameAxis(GridTooLong, [&](std::size_t axis) { return launch.grid[axis] > launch_limits::grid[axis]; });
    if (threads > budget.mostThreads && threads <= launch_limits::threadsInBlock) faults.push_back({OverLaunchBounds});
    if (budget.sharedBytes > budget.mostSharedBytes) faults.push_back({TooMuchShared});
    return faults;
}

Launch withoutIdleBlocks(const Launch& launch, const Extent& shape) {
    // This many blocks take milliseconds, and hold at most 2^32 threads.
    constexpr std::size_t mostLeftAlone = std::size_t{1} << 22;
    if (!launchIsValid(launch) || texelCount(launch.grid) <= mostLeftAlone) return launch;
    // One more along x, for the thread that a wrong guard lets through.
    const Extent busy = launchFor({.block = launch.block}, {shape[0] + 1, shape[1], shape[2]}).grid;
    return {launch.block,
            {std::min(launch.grid[0], busy[0]), std::min(launch.grid[1], busy[1]), std::min(launch.grid[2], busy[2])}};
}

bool guardLetsOneThrough(const Kernel& kernel) { return kernel.guard == Guard::Greater && kernel.source.empty(); }

} // namespace texelscope
