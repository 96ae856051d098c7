#include "formats/data/decoding.hpp"
#include "formats/data/stated_spacing.hpp"

namespace texelscope {
namespace {

enum class BmpCompression : std::uint8_t { None, Runs8, Runs4, Masks, Jpeg, Png, MasksWithAlpha };

struct BmpHeader {
    std::size_t pixelsAt = 0;
    std::size_t width = 0;
    std::size_t height = 0;
    bool topRowFirst = false;
    std::size_t bits = 0;
    BmpCompression compression = BmpCompression::None;
    std::array<std::uint32_t, 4> masks{0xFF0000, 0xFF00, 0xFF, 0}; ///< of R, G, B and A in a pixel or a palette's entry
    std::vector<std::uint32_t> palette;
    Spacing spacing = evenSpacing;

    [[nodiscard]] bool isRunLengthCoded() const {
        return compression == BmpCompression::Runs8 || compression == BmpCompression::Runs4;
    }
    /// A palette of greys is the format's only way to hold one channel.
    [[nodiscard]] std::size_t channels() const {
        const auto isGrey = [](std::uint32_t colour) { return colour == (colour & 0xFF) * 0x010101; };
        if (!palette.empty() && std::ranges::all_of(palette, isGrey)) return 1;
        return masks[3] != 0 ? 4 : 3;
    }
};

std::uint32_t littleEndian(std::string_view bytes, std::size_t at, std::size_t count) {
    requireBytes(at + count, bytes.size());
    std::uint32_t value = 0;
    for (std::size_t i = count; i-- > 0;) value = value << 8 | static_cast<std::uint8_t>(bytes[at + i]);
    return value;
}

void readBmpColours(std::string_view content, std::size_t infoBytes, BmpHeader& header) {
    constexpr std::size_t infoAt = 14;
    constexpr std::size_t masksAt = 54;
    if (header.compression == BmpCompression::Masks || header.compression == BmpCompression::MasksWithAlpha) {
        const bool hasAlphaMask =
            infoAt + infoBytes > masksAt + 12 || header.compression == BmpCompression::MasksWithAlpha;
        for (std::size_t i = 0; i < (hasAlphaMask ? 4U : 3U); ++i)
            header.masks[i] = littleEndian(content, masksAt + 4 * i, 4);
    } else if (header.bits == 16) {
        header.masks = {0x7C00, 0x03E0, 0x001F, 0};
    } else if (header.bits == 32) {
        header.masks[3] = 0xFF000000;
    } else if (header.bits <= 8) {
        const std::size_t entryBytes = infoBytes == 12 ? 3 : 4;
        const std::size_t end = std::min(header.pixelsAt, infoAt + infoBytes + (entryBytes << header.bits));
        for (std::size_t at = infoAt + infoBytes; at + entryBytes <= end; at += entryBytes)
            header.palette.push_back(littleEndian(content, at, 3));
    }
}

BmpHeader readBmpHeader(std::string_view content) {
    const auto word = [&](std::size_t at) { return littleEndian(content, at, 4); };
    const auto half = [&](std::size_t at) { return littleEndian(content, at, 2); };
    const std::size_t infoBytes = word(14);
    // OS/2's header has sides of 16 bits, and ends before the compression.
    const bool isShort = infoBytes == 12;
    const std::int64_t height = isShort ? std::int64_t{half(20)} : std::int64_t{static_cast<std::int32_t>(word(22))};
    const std::uint32_t compression = infoBytes < 20 ? 0 : word(30);
    BmpHeader header{.pixelsAt = word(10),
                     .width = isShort ? half(18) : word(18),
                     .height = static_cast<std::size_t>(std::abs(height)),
                     .topRowFirst = height < 0,
                     .bits = half(isShort ? 24 : 28),
                     .compression = static_cast<BmpCompression>(compression & 0xFF)};
    if (infoBytes >= 32) header.spacing = spacingFromDensity(word(38), word(42));
    const auto bitsAmong = [&](std::initializer_list<std::size_t> allowed) {
        return std::ranges::count(allowed, header.bits) != 0;
    };
    bool known = false;
    switch (header.compression) {
    case BmpCompression::None: known = bitsAmong({1, 2, 4, 8, 16, 24, 32}); break;
    case BmpCompression::Runs8: known = header.bits == 8; break;
    case BmpCompression::Runs4: known = header.bits == 4; break;
    case BmpCompression::Masks:
    case BmpCompression::MasksWithAlpha: known = bitsAmong({16, 32}); break;
    default: break;
    }
    if (!known || compression > 0xFF)
        refuse("a BMP with compression {} and {} bits in a pixel is not read; save it as PNG", compression,
               header.bits);
    if (header.width == 0 || header.height == 0)
        refuse("its header claims {} x {} pixels", header.width, header.height);
    readBmpColours(content, infoBytes, header);
    return header;
}

/// `y` counts rows as they are stored. A channel of other than 8 bits is stretched to 8.
void storeBmpPixel(DecodedFile& file, const BmpHeader& header, std::size_t x, std::size_t y, std::uint32_t pixel) {
    if (header.bits <= 8) {
        if (pixel >= header.palette.size()) refuse("it is damaged: its palette has no colour {}", pixel);
        pixel = header.palette[pixel];
    }
    const std::size_t texel = (header.topRowFirst ? y : header.height - 1 - y) * header.width + x;
    for (std::size_t c = 0; c < file.format.channels; ++c) {
        const std::uint64_t mask = header.masks[c];
        if (mask != 0)
            file.bytes[texel * file.format.channels + c] =
                static_cast<std::byte>(((pixel & mask) * 255 + mask / 2) / mask);
    }
}

DecodedFile readCodedBmp(const BmpHeader& header, std::string_view rest, Progress* progress) {
    enum Escape : std::uint8_t { EndOfRow, EndOfImage, Jump };
    DecodedFile file = allocateImage({ScalarType::Uint8, header.channels()}, header.width, header.height);
    std::size_t x = 0;
    std::size_t y = 0;
    // Pixels past the end of a row are padding.
    const auto put = [&](std::string_view indices, std::size_t count) {
        for (std::size_t i = 0; i < count && x < header.width; ++i) {
            const std::size_t place = i % (indices.size() * 8 / header.bits);
            storeBmpPixel(file, header, x++, y, packedValue(std::as_bytes(std::span(indices)), place, header.bits));
        }
    };
    while (y < header.height) {
        report(progress, y, header.height);
        if (const std::size_t run = takeByte(rest); run != 0) {
            put(takeBytes(rest, 1), run);
            continue;
        }
        const std::size_t code = takeByte(rest);
        if (code == EndOfImage) break;
        if (code == EndOfRow) {
            x = 0;
            ++y;
        } else if (code == Jump) {
            x += takeByte(rest);
            y += takeByte(rest);
        } else {
            put(takeBytes(rest, roundUp(divideUp(code * header.bits, 8), 2)), code);
        }
    }
    return file;
}

/// By the format the fourth byte is unused and 0, but many programs keep alpha in it.
void dropUnusedAlpha(DecodedFile& file) {
    const std::size_t texels = texelCount(file.size);
    for (std::size_t i = 0; i < texels; ++i) {
        if (file.bytes[4 * i + 3] != std::byte{0}) return;
    }
    for (std::size_t i = 0; i < texels; ++i) std::memmove(&file.bytes[3 * i], &file.bytes[4 * i], 3);
    file.bytes.resize(3 * texels);
    file.format.channels = 3;
}

DecodedFile readPlainBmp(const BmpHeader& header, std::string_view pixels, Progress* progress) {
    const std::size_t rowBytes = divideUp(header.width * header.bits, 8);
    const std::size_t pitch = roundUp(rowBytes, 4);
    requireBytes(saturatingProduct({pitch, header.height - 1}) + rowBytes, pixels.size());
    DecodedFile file = allocateImage({ScalarType::Uint8, header.channels()}, header.width, header.height);
    for (std::size_t y = 0; y < header.height; ++y) {
        report(progress, y, header.height);
        const std::string_view row = pixels.substr(y * pitch, rowBytes);
        for (std::size_t x = 0; x < header.width; ++x) {
            const std::uint32_t pixel = header.bits <= 8 ? packedValue(std::as_bytes(std::span(row)), x, header.bits)
                                                         : littleEndian(row, x * header.bits / 8, header.bits / 8);
            storeBmpPixel(file, header, x, y, pixel);
        }
    }
    if (header.bits == 32 && header.compression == BmpCompression::None) dropUnusedAlpha(file);
    return file;
}

} // namespace

DecodedFile decodeBmp(const EncodedFile& input) {
    const BmpHeader header = readBmpHeader(input.content);
    requireBytes(header.pixelsAt, input.content.size());
    const std::string_view pixels = input.content.substr(header.pixelsAt);
    DecodedFile file = header.isRunLengthCoded() ? readCodedBmp(header, pixels, input.progress)
                                                 : readPlainBmp(header, pixels, input.progress);
    file.spacing = header.spacing;
    return file;
}

} // namespace texelscope
