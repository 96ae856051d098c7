#include "scenario/fetches/launch.hpp"

#include "scenario/data/shape.hpp"

#include <algorithm>

namespace texelscope {

namespace {

bool eachAxisIsFromOneTo(const Extent& limit, const Extent& size) {
    return std::ranges::equal(size, limit,
                              [](std::size_t along, std::size_t most) { return along >= 1 && along <= most; });
}

} // namespace

Extent Launch::covered(const Extent& shape) const {
    return {std::min(shape[0], threads(0)), std::min(shape[1], threads(1)), std::min(shape[2], threads(2))};
}

Launch launchFor(const Kernel& kernel, const Extent& shape) {
    const Extent block = kernel.block.value_or(shape[1] > 1 ? Extent{32, 8, 1} : Extent{256, 1, 1});
    const Extent step = atLeastOne(block);
    const Extent enough{divideUp(shape[0], step[0]), divideUp(shape[1], step[1]), divideUp(shape[2], step[2])};
    return {block, kernel.grid.value_or(atLeastOne(enough))};
}

bool blockIsValid(const Extent& block) {
    return eachAxisIsFromOneTo(launch_limits::block, block) && texelCount(block) <= launch_limits::threadsInBlock;
}

bool gridIsValid(const Extent& grid) { return eachAxisIsFromOneTo(launch_limits::grid, grid); }

bool launchIsValid(const Launch& launch) { return blockIsValid(launch.block) && gridIsValid(launch.grid); }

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
