#include "formats/data/textures/pixel_rewriting.hpp"

#include "scenario/data/host_data.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace texelscope {
namespace {

/// Replaces each stored word by a texel of `format`, which `rewrite` fills.
template <class Rewrite> void rewriteWords(DecodedFile& file, TexelFormat format, Rewrite rewrite) {
    const std::size_t wordBytes = file.format.bytes();
    const std::size_t texelBytes = format.bytes();
    const std::size_t pixels = file.bytes.size() / wordBytes;
    checkDataBytes(pixels * texelBytes, "its pixels as RGBA");
    Bytes texels(pixels * texelBytes);
    for (std::size_t i = 0; i < pixels; ++i) {
        std::uint32_t word = 0;
        std::memcpy(&word, &file.bytes[i * wordBytes], wordBytes);
        rewrite(word, &texels[i * texelBytes]);
    }
    file.format = format;
    file.bytes = std::move(texels);
}

std::uint32_t bitsUnder(std::uint32_t mask, std::uint32_t word) { return (word & mask) >> std::countr_zero(mask); }

void repackTenBits(DecodedFile& file, const ChannelMasks& masks) {
    rewriteWords(file, {ScalarType::Uint32, 1}, [&](std::uint32_t word, std::byte* out) {
        std::uint32_t packed = 0;
        for (std::size_t c = 0; c < masks.size(); ++c)
            packed |= masks[c] == 0 ? tenBitMasks[c] : bitsUnder(masks[c], word) << std::countr_zero(tenBitMasks[c]);
        std::memcpy(out, &packed, sizeof packed);
    });
    file.note(FieldId::DataChannels, "the 10:10:10:2 pixels were rewritten in CUDA's order, with red in the low bits{}",
              masks[3] == 0 ? " and an opaque alpha" : "");
}

/// Fractions are scaled to the new width, and integers keep their values.
template <class Channel> void unmaskAs(ScalarType type, DecodedFile& file, const ChannelMasks& masks, bool scales) {
    constexpr std::uint64_t highest = std::numeric_limits<Channel>::max();
    rewriteWords(file, {type, 4}, [&](std::uint32_t word, std::byte* out) {
        std::array<Channel, 4> texel{};
        for (std::size_t c = 0; c < texel.size(); ++c) {
            const std::uint64_t mask = masks[c];
            if (mask == 0) texel[c] = static_cast<Channel>(scales ? highest : 1);
            else if (scales) texel[c] = static_cast<Channel>(((word & mask) * highest + mask / 2) / mask);
            else texel[c] = static_cast<Channel>(bitsUnder(masks[c], word));
        }
        std::memcpy(out, texel.data(), sizeof texel);
    });
}

void unmask(DecodedFile& file, const ChannelMasks& masks, bool scales) {
    const bool fitsBytes = std::ranges::all_of(masks, [](std::uint32_t mask) { return std::popcount(mask) <= 8; });
    file.note(FieldId::DataChannels,
              "the pixels of {} bits have an order or widths that CUDA lacks, so they were rewritten as {}-bit RGBA{}",
              file.format.bytes() * 8, fitsBytes ? 8 : 16, masks[3] == 0 ? ", with an opaque alpha" : "");
    if (fitsBytes) unmaskAs<std::uint8_t>(ScalarType::Uint8, file, masks, scales);
    else unmaskAs<std::uint16_t>(ScalarType::Uint16, file, masks, scales);
}

/// A float of 11 or 10 bits is a half that lacks its sign and the end of its mantissa.
std::array<std::uint16_t, 3> halvesOfSmallFloats(std::uint32_t word) {
    return {static_cast<std::uint16_t>(bitsUnder(0x7FF, word) << 4),
            static_cast<std::uint16_t>(bitsUnder(0x3FF800, word) << 4),
            static_cast<std::uint16_t>(bitsUnder(0xFFC00000, word) << 5)};
}

std::array<std::uint16_t, 3> halvesOfSharedExponent(std::uint32_t word) {
    constexpr int biasAndMantissaBits = 15 + 9;
    const int exponent = static_cast<int>(bitsUnder(0xF8000000, word)) - biasAndMantissaBits;
    const auto half = [&](std::uint32_t mask) {
        return floatToHalf(std::ldexp(static_cast<float>(bitsUnder(mask, word)), exponent));
    };
    return {half(0x1FF), half(0x3FE00), half(0x7FC0000)};
}

void widenToHalves(DecodedFile& file, std::array<std::uint16_t, 3> (*halvesOf)(std::uint32_t)) {
    const std::uint16_t opaque = floatToHalf(1);
    rewriteWords(file, {ScalarType::Float16, 4}, [&](std::uint32_t word, std::byte* out) {
        const auto [red, green, blue] = halvesOf(word);
        const std::array texel{red, green, blue, opaque};
        std::memcpy(out, texel.data(), sizeof texel);
    });
    file.note(FieldId::DataChannels, "the pixels are packed floats, which CUDA lacks, so they were rewritten without "
                                     "loss as float16 RGBA, with an alpha of 1");
}

void reorderChannels(DecodedFile& file, ChannelOrder order) {
    const std::size_t valueBytes = bytesOf(file.format.type);
    const std::size_t texelBytes = file.format.bytes();
    const std::size_t reversed = order == ChannelOrder::Bgra ? 3 : 4;
    for (std::size_t at = 0; at < file.bytes.size(); at += texelBytes) {
        std::byte* texel = &file.bytes[at];
        for (std::size_t c = 0; c < reversed / 2; ++c)
            std::swap_ranges(texel + c * valueBytes, texel + (c + 1) * valueBytes,
                             texel + (reversed - 1 - c) * valueBytes);
    }
    file.note(FieldId::DataChannels, "the pixels have an order that CUDA lacks, so they were rewritten as RGBA");
}

void addAlpha(DecodedFile& file, bool normalized) {
    const TexelFormat rgb = file.format;
    const std::size_t pixels = file.bytes.size() / rgb.bytes();
    file.format.channels = 4;
    checkDataBytes(pixels * file.format.bytes(), "its pixels as RGBA");
    Bytes rgba(pixels * file.format.bytes());
    for (std::size_t i = 0; i < pixels; ++i) {
        std::memcpy(&rgba[i * file.format.bytes()], &file.bytes[i * rgb.bytes()], rgb.bytes());
        storeScalar(rgb.type, rgba.data(), i * 4 + 3, normalized ? highestOf(rgb.type) : 1);
    }
    file.bytes = std::move(rgba);
    file.note(FieldId::DataChannels, "the pixels have three channels, which CUDA lacks, so an alpha of 1 was added");
}

} // namespace

void rewriteForCuda(DecodedFile& file, const PixelFormat& stored) {
    const bool normalized = stored.meaning != Meaning::AsStored;
    const bool hasMasks = stored.masks[0] != 0;
    if (stored.meaning == Meaning::SmallFloats) widenToHalves(file, halvesOfSmallFloats);
    else if (stored.meaning == Meaning::SharedExponent) widenToHalves(file, halvesOfSharedExponent);
    else if (hasMasks && stored.meaning != Meaning::TenBits) unmask(file, stored.masks, normalized);
    else if (hasMasks && stored.masks != tenBitMasks) repackTenBits(file, stored.masks);
    if (file.format.channels == 3) addAlpha(file, normalized);
    if (stored.order != ChannelOrder::Rgba) reorderChannels(file, stored.order);
}

} // namespace texelscope
