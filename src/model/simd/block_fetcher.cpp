#include "model/simd/block_fetcher.hpp"

namespace texelscope {

static_assert(blockPoints % lanePadding == 0, "a block's arrays have no padding of their own");

void BlockFetcher::fetch(const QuickLayout& layout, const QuickSampler& quick, std::size_t count,
                         std::uint32_t* words) {
    const std::size_t channels = layout.channels;
    const auto fetchSingly = [&](std::size_t i) {
        ArgumentWords own;
        for (std::size_t k = 0; k < own.size(); ++k) own[k] = arguments[k][i];
        const Words result = quick.fetch(own);
        for (std::size_t channel = 0; channel < channels; ++channel) words[i * channels + channel] = result[channel];
    };
    if (layout.choosesLevel || layout.codec.sRGB) {
        for (std::size_t i = 0; i < count; ++i) fetchSingly(i);
        return;
    }
    const bool anyUnplaced = locateLanes(layout, arguments, count, footprints_);
    const bool anyUnblended = readLanes(layout, count, words);
    for (std::size_t i = 0; (anyUnplaced || anyUnblended) && i < count; ++i) {
        if (footprints_.unresolved[i] != 0 || (anyUnblended && hasUnresolvedLane(words + i * channels, channels)))
            fetchSingly(i);
    }
}

bool BlockFetcher::readLanes(const QuickLayout& layout, std::size_t count, std::uint32_t* words) {
    const std::size_t lanes = count * layout.channels;
    if (!layout.filters) {
        decodeLanes(layout.codec, picked(layout, 0, count), lanes, words);
        return false;
    }
    std::array<QuadRun, 2> both;
    const std::span quads = std::span(both).first(layout.addressing == Addressing::Volume ? 2 : 1);
    for (std::size_t q = 0; q < quads.size(); ++q) {
        quads[q] = {.xFraction = footprints_.xFraction.data(),
                    .yFraction = {footprints_.yFraction.data()},
                    .total = {quads.size() > 1 ? footprints_.totals[q].data() : nullptr, fullWeight}};
        for (std::size_t corner = 0; corner < 4; ++corner)
            quads[q].texels[corner] = picked(layout, 4 * q + corner, count);
    }
    return blendLanes(layout.codec, quads, lanes, words);
}

const std::byte* BlockFetcher::picked(const QuickLayout& layout, std::size_t tap, std::size_t count) {
    const auto texelBytes = static_cast<std::size_t>(layout.level.axes[0].strideBytes);
    std::byte* texels = &picks_[tap * blockPoints * texelBytes];
    pickTexels(layout.level.texels, std::span(footprints_.texels[tap]).first(count),
               std::span(layout.border).first(texelBytes), texels);
    return texels;
}

} // namespace texelscope
