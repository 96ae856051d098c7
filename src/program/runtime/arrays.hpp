#pragma once

#include "program/runtime/blocks.hpp"
#include "scenario/data/shape.hpp"

#include <texelscope/types.h>

namespace texelscope::runtime {

/// A CUDA array, one level of a mipmapped one, or all its levels. The texels lie in a block with no padding.
struct Array {
    BlockPointer block;
    Range texels;
    TextureSetup setup; ///< its `texture` means nothing
    cudaChannelFormatDesc format{};
    unsigned flags = 0;
    StorageFormat storage;

    /// Bytes in a row, rows and slices, of its first level.
    [[nodiscard]] Extent box() const;
};

/// Refuses a handle that is no live array of that kind.
const Array& arrayFor(cudaArray_const_t handle, std::string_view role);
const Array& arrayFor(cudaMipmappedArray_const_t handle, std::string_view role);

/// Refuses a descriptor that was never set, or whose kind is none of CUDA's.
ChannelFormat channelOf(const cudaChannelFormatDesc& format);

/// Adds a set-up to the trace, unless its place has made its like before. Empty past the limit.
std::optional<std::size_t> recordTexture(TracedTexture texture);

} // namespace texelscope::runtime
