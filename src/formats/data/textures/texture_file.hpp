#pragma once

#include "formats/data/decoding.hpp"
#include "formats/data/textures/pixel_formats.hpp"

namespace texelscope {

// What DDS and KTX have in common.

/// What a header claims.
struct TextureHeader {
    PixelFormat format;
    Extent size{};          ///< with a height of 0 in 1D, and a depth only in 3D
    std::size_t layers = 0; ///< 0 where it is no array
    std::size_t faces = 1;
    std::size_t levels = 1;

    /// Layers and faces together, which are CUDA's slices in that order.
    [[nodiscard]] std::size_t images() const { return std::max<std::size_t>(layers, 1) * faces; }
};

/// The levels with all their slices, after checking the claims against each other and the product's limits.
std::vector<Level> levelsOf(const TextureHeader& header);

/// `stored` holds every level in turn, with no padding. Pixels in a layout that CUDA lacks are rewritten, with a note.
DecodedFile finishTexture(const TextureHeader& header, Bytes stored);

/// Cuts an unsigned number of up to 8 bytes off the front.
std::uint64_t takeNumber(std::string_view& rest, std::size_t bytes, std::endian order = std::endian::little);

void appendBytes(Bytes& bytes, std::string_view more);

} // namespace texelscope
