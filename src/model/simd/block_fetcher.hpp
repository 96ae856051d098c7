#pragma once

#include "model/quick/quick_sampler.hpp"
#include "model/simd/lanes.hpp"

namespace texelscope {

/// Fetches a block at a time: a lane for each fetch finds the texels, and then a lane for each channel blends them.
class BlockFetcher {
public:
    using Results = BlockFootprints::ForChannels<std::uint32_t>;

    /// Gives the layout's channels for each of the first `count` arguments, and may write up to `lanePadding` more.
    void fetch(const QuickLayout& layout, const QuickSampler& quick, std::size_t count, std::uint32_t* words);

    alignas(64) BlockArguments arguments{};

private:
    /// Returns whether any lane is unresolved.
    bool readLanes(const QuickLayout& layout, std::size_t count, std::uint32_t* words);
    const std::byte* picked(const QuickLayout& layout, std::size_t tap, std::size_t count);

    BlockFootprints footprints_{};
    std::array<std::byte, std::tuple_size_v<decltype(BlockFootprints::texels)> * blockPoints * sizeof(Words)> picks_{};
};

} // namespace texelscope
