#pragma once

#include "scenario/data/shape.hpp"

namespace texelscope {

/// The plain texels of these levels, from stored bytes that hold at least them. Refuses a result over the limit.
Buffer unpackLevels(const StorageFormat& storage, std::span<const Level> levels, const Buffer& stored);

/// Appends the blocks of one level of `texels`, which are in the compression's decoded format.
void appendBlocks(Compression compression, const Level& level, const Buffer& texels, Bytes& blocks);

/// Where the block that holds a texel starts, among these levels laid end to end.
std::size_t blockOffset(const StorageFormat& storage, std::span<const Level> levels, std::size_t level,
                        const Extent& texel);

} // namespace texelscope
