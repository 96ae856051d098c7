#include "formats/data/textures/opengl_pixels.hpp"
#include "formats/data/textures/texture_file.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <zlib.h>
#include <zstd.h>

namespace texelscope {
namespace {

constexpr std::string_view ktx1Signature = "\xABKTX 11\xBB\r\n\x1A\n";
constexpr std::string_view ktx2Signature = "\xABKTX 20\xBB\r\n\x1A\n";

/// Formats that no CUDA array holds, by their first and last number.
struct ForeignFormat {
    std::string_view name;
    std::uint32_t first;
    std::uint32_t last;
};
constexpr auto foreignInOpenGl = std::to_array<ForeignFormat>({{"ETC1", 0x8D64, 0x8D64},
                                                               {"ETC2 or EAC", 0x9270, 0x9279},
                                                               {"ASTC", 0x93B0, 0x93E9},
                                                               {"PVRTC", 0x8C00, 0x8C03},
                                                               {"PVRTC", 0x9137, 0x9138}});
constexpr auto foreignInVulkan = std::to_array<ForeignFormat>({{"Basis Universal", 0, 0},
                                                               {"ETC2 or EAC", 147, 156},
                                                               {"ASTC", 157, 184},
                                                               {"PVRTC", 1000054000, 1000054007},
                                                               {"ASTC", 1000066000, 1000066013},
                                                               {"ASTC", 1000288000, 1000288029}});

[[noreturn]] void refuseKtxFormat(std::span<const ForeignFormat> foreign, std::uint32_t number,
                                  const std::string& spelt) {
    for (const ForeignFormat& format : foreign) {
        if (number >= format.first && number <= format.last)
            refuse("its pixels are compressed as {}, which Texelscope does not read, as no CUDA array holds it; "
                   "transcode it to BC7 or RGBA",
                   format.name);
    }
    refuse("its pixels have {}, which Texelscope does not read; save it as BC1 to BC7 or as RGBA", spelt);
}

/// The size, the layers, the faces and the levels, which both versions list in this order.
void takeKtxCounts(std::string_view& rest, std::endian order, TextureHeader& header) {
    for (std::size_t& side : header.size) side = takeNumber(rest, 4, order);
    header.layers = takeNumber(rest, 4, order);
    header.faces = std::max<std::size_t>(takeNumber(rest, 4, order), 1);
    header.levels = std::max<std::size_t>(takeNumber(rest, 4, order), 1);
}

PixelFormat ktx1Format(const OpenGlPixels& pixels) {
    if (const std::optional<PixelFormat> format = pixelFormatOf(pixels)) return *format;
    const std::string stored =
        pixels.type == 0 ? "" : fmt::format(", stored as {:#x} of type {:#x}", pixels.format, pixels.type);
    refuseKtxFormat(foreignInOpenGl, pixels.internalFormat,
                    fmt::format("OpenGL format {:#x}{}", pixels.internalFormat, stored));
}

DecodedFile decodeKtx1(std::string_view rest) {
    constexpr std::uint64_t orderMark = 0x04030201;
    constexpr std::size_t rowAlignment = 4;
    const std::endian order = takeNumber(rest, 4) == orderMark ? std::endian::little : std::endian::big;
    const auto take = [&] { return static_cast<std::uint32_t>(takeNumber(rest, 4, order)); };
    const std::uint32_t type = take();
    const std::uint32_t typeBytes = take();
    const std::uint32_t format = take();
    TextureHeader header{ktx1Format({type, format, take()})};
    take();
    takeKtxCounts(rest, order, header);
    const std::size_t keyBytes = take();
    takeBytes(rest, keyBytes);

    const std::vector<Level> levels = levelsOf(header);
    const StorageFormat storage = header.format.storage();
    requireBytes(bytesOfLevels(storage, levels), rest.size());
    // Rows should be padded, and the padding counted. Some writers do neither, and some only the first.
    const auto rowsOf = [&](const Level& level) { return storage.rows(level.size[1]) * level.size[2]; };
    std::size_t paddedBytes = 0;
    for (const Level& level : levels)
        paddedBytes += sizeof(std::uint32_t) + rowsOf(level) * roundUp(storage.rowBytes(level.size[0]), rowAlignment);
    const bool padded = paddedBytes <= rest.size();
    Bytes stored;
    for (const Level& level : levels) {
        const std::size_t rowBytes = storage.rowBytes(level.size[0]);
        const std::size_t rows = rowsOf(level);
        // A cubemap that is no array states the length of one face.
        const std::size_t stated = take() * (header.layers == 0 ? header.faces : 1);
        const std::size_t pitch = padded ? roundUp(rowBytes, rowAlignment) : rowBytes;
        if (stated != rows * pitch && stated != rows * rowBytes)
            refuse("it is damaged: a level of {} is stated as {} bytes, but needs {}", describe(level.size), stated,
                   rows * pitch);
        for (std::size_t row = 0; row < rows; ++row) appendBytes(stored, takeBytes(rest, pitch).substr(0, rowBytes));
        rest.remove_prefix(std::min(roundUp(rows * pitch, rowAlignment) - rows * pitch, rest.size()));
    }
    // Writers get glTypeSize wrong, so it counts only where no type is named.
    if (type != 0) toNativeOrder(stored, bytesOf(header.format.texel.type), order);
    else if (typeBytes == 2 || typeBytes == 4) toNativeOrder(stored, typeBytes, order);
    return finishTexture(header, std::move(stored));
}

enum class Supercompression : std::uint8_t { None, BasisLz, Zstandard, Zlib };

/// Grows the buffer only as bytes arrive, since the header may lie about how many will.
void appendZstandard(Bytes& stored, std::string_view packed, std::size_t end) {
    const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
    ZSTD_inBuffer in{packed.data(), packed.size(), 0};
    Bytes chunk(ZSTD_DStreamOutSize());
    for (bool more = true; more && stored.size() <= end;) {
        ZSTD_outBuffer out{chunk.data(), chunk.size(), 0};
        const std::size_t status = ZSTD_decompressStream(context.get(), &out, &in);
        if (ZSTD_isError(status) != 0) refuse("its Zstandard data is damaged: {}", ZSTD_getErrorName(status));
        stored.insert(stored.end(), chunk.begin(), chunk.begin() + static_cast<std::ptrdiff_t>(out.pos));
        more = in.pos < in.size || out.pos == out.size;
    }
}

void appendZlib(Bytes& stored, std::string_view packed, std::size_t end) {
    const std::size_t start = stored.size();
    uLongf length = std::min(end - start, packed.size() * bestDeflateRatio);
    stored.resize(start + length);
    if (uncompress(reinterpret_cast<Bytef*>(stored.data() + start), &length,
                   reinterpret_cast<const Bytef*>(packed.data()), packed.size()) != Z_OK)
        refuse("its zlib data is damaged");
    stored.resize(start + length);
}

DecodedFile decodeKtx2(std::string_view content) {
    constexpr std::size_t descriptorIndexBytes = 32;
    std::string_view rest = content.substr(ktx2Signature.size());
    const auto number = static_cast<std::uint32_t>(takeNumber(rest, 4));
    const PixelFormat* format = pixelFormatBy(&NumberedFormat::vulkan, number);
    if (format == nullptr) refuseKtxFormat(foreignInVulkan, number, fmt::format("Vulkan format {}", number));
    takeNumber(rest, 4);
    TextureHeader header{*format};
    takeKtxCounts(rest, std::endian::little, header);
    const std::uint64_t scheme = takeNumber(rest, 4);
    const auto is = [&](Supercompression known) { return scheme == static_cast<std::uint64_t>(known); };
    takeBytes(rest, descriptorIndexBytes);

    Bytes stored;
    for (const Level& level : levelsOf(header)) {
        const std::size_t offset = takeNumber(rest, 8);
        const std::size_t length = takeNumber(rest, 8);
        takeNumber(rest, 8);
        requireBytes(offset, content.size());
        requireBytes(length, content.size() - offset);
        const std::string_view packed = content.substr(offset, length);
        const std::size_t needed = format->storage().bytes(level.size);
        const std::size_t end = stored.size() + needed;
        if (is(Supercompression::None)) appendBytes(stored, packed);
        else if (is(Supercompression::Zstandard)) appendZstandard(stored, packed, end);
        else if (is(Supercompression::Zlib)) appendZlib(stored, packed, end);
        else
            refuse("it has supercompression scheme {}, which Texelscope does not read; use Zstandard, zlib or none",
                   scheme);
        if (stored.size() != end)
            refuse("it is damaged: a level of {} does not hold the {} bytes that it needs", describe(level.size),
                   needed);
    }
    return finishTexture(header, std::move(stored));
}

} // namespace

DecodedFile decodeKtx(const EncodedFile& input) {
    requireBytes(ktx1Signature.size(), input.content.size());
    if (input.content.starts_with(ktx1Signature)) return decodeKtx1(input.content.substr(ktx1Signature.size()));
    if (input.content.starts_with(ktx2Signature)) return decodeKtx2(input.content);
    refuse("its signature is neither that of KTX 1 nor that of KTX 2; it is damaged or of a later version");
}

} // namespace texelscope
