#include "scenario/compression/packing.hpp"

#include "base/draft_array.hpp"
#include "scenario/compression/block.hpp"
#include "scenario/data/host_data.hpp"

#include <algorithm>
#include <cstring>
#include <oneapi/tbb/parallel_for.h>

namespace texelscope {
namespace {

/// Visits a level's blocks in parallel, each with its number and its first texel.
template <class Visit> void forEachBlock(const StorageFormat& storage, const Level& level, Visit visit) {
    const std::size_t side = storage.blockSide;
    const std::size_t columns = divideUp(level.size[0], side);
    const std::size_t rows = storage.rows(level.size[1]);
    tbb::parallel_for(std::size_t{0}, rows * level.size[2], [&](std::size_t row) {
        for (std::size_t column = 0; column < columns; ++column)
            visit(row * columns + column, Extent{column * side, row % rows * side, row / rows});
    });
}

/// Widens each channel to 16 bits by repeating its bits.
StoredTexel unpackTenBits(const std::byte* bytes) {
    std::uint32_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    const auto colour = [&](int shift) {
        const auto value = static_cast<int>(word >> shift & 1023);
        return value << 6 | value >> 4;
    };
    return {colour(0), colour(10), colour(20), static_cast<int>(word >> 30) * (UINT16_MAX / 3)};
}

} // namespace

Buffer unpackLevels(const StorageFormat& storage, std::span<const Level> levels, const Buffer& stored) {
    if (storage.isPlain()) return stored;
    const TexelFormat format = storage.texel;
    checkDataBytes(levels.back().endByte(format), "the decoded texels");
    DraftArray<std::byte> draft(levels.back().endByte(format));
    const std::span plain = draft.view();
    const std::size_t valueBytes = bytesOf(format.type);
    const auto put = [&](std::size_t index, const StoredTexel& texel) {
        for (std::size_t c = 0; c < format.channels; ++c) {
            std::byte* value = &plain[(index * format.channels + c) * valueBytes];
            value[0] = static_cast<std::byte>(texel[c]);
            if (valueBytes == 2) value[1] = static_cast<std::byte>(texel[c] >> 8);
        }
    };
    const std::byte* start = stored.data();
    for (const Level& level : levels) {
        forEachBlock(storage, level, [&](std::size_t number, const Extent& corner) {
            const std::byte* bytes = start + number * storage.blockBytes;
            if (storage.family == KindFamily::TenBits) {
                put(level.firstTexel + number, unpackTenBits(bytes));
                return;
            }
            const Block block = decodeBlock(storage.compression, bytes);
            for (std::size_t i = 0; i < texelsPerBlock; ++i) {
                const std::size_t x = corner[0] + i % compressedSide;
                const std::size_t y = corner[1] + i / compressedSide;
                if (x < level.size[0] && y < level.size[1]) put(level.index(x, y, corner[2]), block.texels[i]);
            }
        });
        start += storage.bytes(level.size);
    }
    return std::move(draft).finish();
}

void appendBlocks(Compression compression, const Level& level, const Buffer& texels, Bytes& blocks) {
    const StorageFormat storage = storageFormat(compression);
    const TexelFormat format = storage.texel;
    const ScalarType bitsType = format.type == ScalarType::Float16 ? ScalarType::Uint16 : format.type;
    const std::size_t start = blocks.size();
    blocks.resize(start + storage.bytes(level.size));
    forEachBlock(storage, level, [&](std::size_t number, const Extent& corner) {
        BlockTexels square{};
        for (std::size_t i = 0; i < texelsPerBlock; ++i) {
            // A block that reaches past the edge repeats it, which adds no colour to fit.
            const std::size_t index =
                level.index(std::min(corner[0] + i % compressedSide, level.size[0] - 1),
                            std::min(corner[1] + i / compressedSide, level.size[1] - 1), corner[2]);
            for (std::size_t c = 0; c < format.channels; ++c)
                square[i][c] = static_cast<int>(loadScalar(bitsType, texels.data(), index * format.channels + c));
        }
        encodeBlock(compression, square,
                    std::span(blocks).subspan(start + number * storage.blockBytes, storage.blockBytes));
    });
}

std::size_t blockOffset(const StorageFormat& storage, std::span<const Level> levels, std::size_t level,
                        const Extent& texel) {
    const Extent& size = levels[level].size;
    const std::size_t row = texel[2] * storage.rows(size[1]) + texel[1] / storage.blockSide;
    return bytesOfLevels(storage, levels.first(level)) + row * storage.rowBytes(size[0]) +
           texel[0] / storage.blockSide * storage.blockBytes;
}

} // namespace texelscope
