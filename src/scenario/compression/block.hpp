#pragma once

#include "scenario/tables/channel_kind.hpp"

#include <array>
#include <cstddef>
#include <optional>
#include <span>

namespace texelscope {

constexpr std::size_t compressedSide = 4;
constexpr std::size_t texelsPerBlock = compressedSide * compressedSide;

/// A texel's channels as its decoded format stores them. For float16, those are its bits.
using StoredTexel = std::array<int, 4>;
using BlockTexels = std::array<StoredTexel, texelsPerBlock>;
using BlockIndices = std::array<int, texelsPerBlock>;

/// Channels that share their indices. An index names a step between the two end points of the texel's subset.
struct BlockPart {
    std::size_t firstChannel = 0;
    std::size_t channels = 0;
    std::size_t subsets = 1;     ///< 0 where the indices are the values themselves
    bool hasFixedValues = false; ///< the last indices name constants rather than steps
    std::array<std::array<StoredTexel, 2>, 3> ends{};
    BlockIndices subsetOf{};
    BlockIndices indices{};
};

/// One compressed block, taken apart. Texels go x fastest.
struct Block {
    BlockTexels texels{};
    std::array<BlockPart, 2> parts{}; ///< one with no channels is not there
    std::optional<int> mode;          ///< of BC6H and BC7, by the formats' own numbers; none for a reserved one
    std::size_t partition = 0;
    std::optional<std::size_t> swappedWithAlpha; ///< the channel that BC7 keeps in alpha's place

    /// The part that holds a channel of the decoded texels, and that channel's place in its end points.
    struct Place {
        const BlockPart* part = nullptr;
        std::size_t channel = 0;
    };
    [[nodiscard]] Place placeOf(std::size_t channel) const;
};

/// Exactly as the texture unit does, which for BC1 to BC5 is not by the formats' own formulas.
Block decodeBlock(Compression compression, const std::byte* bytes);

/// A quick fit, with one line between the block's most distant texels. Tools that search do better.
void encodeBlock(Compression compression, const BlockTexels& texels, std::span<std::byte> bytes);

} // namespace texelscope
