#pragma once

#include "scenario/tables/format_table.hpp"

#include <array>
#include <cstdint>
#include <span>

namespace texelscope {

/// Of the last two, the first has an exponent for each channel (11:11:10), and the second one for all (9:9:9:5).
enum class Meaning : std::uint8_t { AsStored, Normalized, Srgb, TenBits, SmallFloats, SharedExponent };

/// The bits of red, green, blue and alpha in a word.
using ChannelMasks = std::array<std::uint32_t, 4>;
/// CUDA's only packed format.
constexpr ChannelMasks tenBitMasks{0x3FF, 0xFFC00, 0x3FF00000, 0xC0000000};

enum class ChannelOrder : std::uint8_t { Rgba, Bgra, Abgr };

/// How a DDS or KTX file holds its pixels.
struct PixelFormat {
    TexelFormat texel; ///< where there are masks, its bytes are those of one word
    Meaning meaning = Meaning::AsStored;
    Compression compression = Compression::None;
    ChannelMasks masks{};                    ///< where they have an order or a width that CUDA lacks
    ChannelOrder order = ChannelOrder::Rgba; ///< where there are no masks

    [[nodiscard]] StorageFormat storage() const {
        return compression == Compression::None ? StorageFormat{texel} : storageFormat(compression);
    }
};

/// A format and its number in each container, or 0 where it has none.
struct NumberedFormat {
    std::uint32_t dxgi;
    std::uint32_t vulkan;
    std::uint32_t openGl;
    PixelFormat format;
};

/// Null for a format that is not read.
const PixelFormat* pixelFormatBy(std::uint32_t NumberedFormat::* numbering, std::uint32_t number);

} // namespace texelscope
