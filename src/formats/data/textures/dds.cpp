#include "base/text.hpp"
#include "formats/data/textures/texture_file.hpp"

#include <algorithm>
#include <array>

namespace texelscope {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t ddsHeaderBytes = 124;
constexpr std::uint32_t hasDepthFlag = 0x800000;
constexpr std::uint32_t hasAlphaFlags = 0x3;
constexpr std::uint32_t hasFourCcFlag = 0x4;
constexpr std::uint32_t isYuvFlag = 0x200;
constexpr std::uint32_t isSignedFlag = 0x80000;
constexpr std::uint32_t isCubeCap = 0x200;
constexpr std::uint32_t allFacesCaps = 0xFC00;
constexpr std::uint32_t isVolumeCap = 0x200000;
/// Some writers put Direct3D 9's number beside the masks. Those below this one are of unsigned colours.
constexpr std::uint32_t endOfMaskedFormats = 36;
constexpr std::uint32_t d3dA2r10g10b10 = 35;
constexpr std::uint32_t dx10CubeFlag = 0x4;
constexpr std::uint32_t dx10Line = 2;
constexpr std::uint32_t dx10Volume = 4;

struct FourCc {
    std::string_view code; ///< letters, or a number of Direct3D 9
    std::uint32_t dxgi;
};

constexpr auto fourCcs = std::to_array<FourCc>({{"DXT1", 71},
                                                {"DXT2", 74},
                                                {"DXT3", 74},
                                                {"DXT4", 77},
                                                {"DXT5", 77},
                                                {"ATI1", 80},
                                                {"BC4U", 80},
                                                {"BC4S", 81},
                                                {"ATI2", 83},
                                                {"BC5U", 83},
                                                {"BC5S", 84},
                                                {"\x24\0\0\0"sv, 11},
                                                {"\x6E\0\0\0"sv, 13},
                                                {"\x6F\0\0\0"sv, 54},
                                                {"\x70\0\0\0"sv, 34},
                                                {"\x71\0\0\0"sv, 10},
                                                {"\x72\0\0\0"sv, 41},
                                                {"\x73\0\0\0"sv, 16},
                                                {"\x74\0\0\0"sv, 2}});

std::uint32_t takeDword(std::string_view& rest) { return static_cast<std::uint32_t>(takeNumber(rest, 4)); }

PixelFormat dxgiFormat(std::uint32_t number) {
    if (const PixelFormat* format = pixelFormatBy(&NumberedFormat::dxgi, number)) return *format;
    constexpr std::uint32_t firstAstc = 133;
    constexpr std::uint32_t lastAstc = 187;
    refuse("its pixels have DXGI format {}{}, which Texelscope does not read; save it as BC1 to BC7 or as RGBA", number,
           number >= firstAstc && number <= lastAstc ? " (ASTC)" : "");
}

PixelFormat fourCcFormat(std::string_view code) {
    const auto found = std::ranges::find(fourCcs, code, &FourCc::code);
    if (found != fourCcs.end()) return dxgiFormat(found->dxgi);
    refuse("its pixels have the format \"{}\", which Texelscope does not read; save it as BC1 to BC7 or as RGBA",
           printable(code));
}

PixelFormat maskedFormat(std::uint32_t flags, std::uint32_t bits, ChannelMasks masks) {
    const bool isSigned = (flags & isSignedFlag) != 0;
    if ((flags & hasAlphaFlags) == 0 && !isSigned) masks[3] = 0;
    // Some writers repeat a grey's mask for green and blue.
    if (masks[0] == masks[1] && masks[0] == masks[2]) masks[1] = masks[2] = 0;
    std::array<std::uint32_t, 4> present{};
    const auto channels =
        static_cast<std::size_t>(std::ranges::remove_copy(masks, present.begin(), 0U).out - present.begin());
    const auto isPlain = [&](std::array<std::uint32_t, 4> inOrder, std::size_t width) {
        std::ranges::fill(std::span(inOrder).subspan(channels), 0);
        return channels != 0 && bits == channels * width && present == inOrder;
    };
    if ((flags & isYuvFlag) != 0) refuse("its pixels are YUV, which Texelscope does not read; save it as RGBA");
    if (isPlain({0xFF, 0xFF00, 0xFF0000, 0xFF000000}, 8))
        return {{isSigned ? ScalarType::Int8 : ScalarType::Uint8, channels}, Meaning::Normalized};
    if (isPlain({0xFFFF, 0xFFFF0000}, 16))
        return {{isSigned ? ScalarType::Int16 : ScalarType::Uint16, channels}, Meaning::Normalized};
    const auto hasWidth = [](int width) {
        return [width](std::uint32_t mask) { return std::popcount(mask) == width; };
    };
    if (!isSigned && bits == 32 && std::ranges::all_of(std::span(masks).first(3), hasWidth(10)) &&
        (masks[3] == 0 || hasWidth(2)(masks[3])))
        return {{ScalarType::Uint32, 1}, Meaning::TenBits, Compression::None, masks};
    const bool fitsBytes = std::ranges::all_of(masks, [](std::uint32_t mask) { return std::popcount(mask) <= 8; });
    if (isSigned || !fitsBytes || bits == 0 || bits > 32 || bits % 8 != 0 || masks[0] == 0 || masks[1] == 0 ||
        masks[2] == 0) {
        refuse("its pixels of {} bits have the masks {:#x}, {:#x}, {:#x} and {:#x}, which Texelscope does not read; "
               "save it as BC1 to BC7 or as RGBA",
               bits, masks[0], masks[1], masks[2], masks[3]);
    }
    return {{ScalarType::Uint8, bits / 8}, Meaning::Normalized, Compression::None, masks};
}

struct DdsHeader : TextureHeader {
    bool hasD3dxMasks = false;
};

/// D3DX writes the 10:10:10:2 masks with red and blue exchanged, and Microsoft's readers expect that of every file.
/// The tools that write them rightly sign the header, or give the format's number too.
bool hasD3dxMasks(const PixelFormat& format, std::string_view reserved, std::uint32_t number) {
    const auto isSignedBy = [&](std::string_view tool) { return reserved.find(tool) != std::string_view::npos; };
    return format.meaning == Meaning::TenBits && format.masks[0] == tenBitMasks[2] &&
           format.masks[2] == tenBitMasks[0] && number != d3dA2r10g10b10 && !isSignedBy("NVTT") && !isSignedBy("GIMP");
}

/// What the levels would take if the texture were this deep. The header's claims are not checked yet.
std::size_t bytesAtDepth(const TextureHeader& header, std::size_t depth) {
    constexpr std::size_t mostLevels = 32;
    std::vector<Level> levels;
    levels.reserve(mostLevels);
    for (std::size_t level = 0; level < std::min(header.levels, mostLevels); ++level)
        levels.push_back({atLeastOne({header.size[0] >> level, header.size[1] >> level, depth >> level})});
    return bytesOfLevels(header.format.storage(), levels);
}

/// Writers leave out the marks of a volume, and leave a stale depth in flat files. The length tells them apart.
bool holdsSlices(const TextureHeader& header, std::size_t depth, bool flagged, std::size_t pixelBytes) {
    if (depth == 1 || header.images() > 1 || header.size[1] == 0) return false;
    return flagged ? pixelBytes > bytesAtDepth(header, 1) : pixelBytes == bytesAtDepth(header, depth);
}

DdsHeader takeDdsHeader(std::string_view& rest) {
    requireBytes(4 + ddsHeaderBytes, rest.size());
    const std::string_view start = takeBytes(rest, 4 + ddsHeaderBytes);
    const auto at = [&](std::size_t offset) {
        std::string_view field = start.substr(offset);
        return takeDword(field);
    };
    if (at(4) != ddsHeaderBytes)
        refuse("its header is damaged: it gives its own length as {}, not {}", at(4), ddsHeaderBytes);
    const std::size_t height = at(12);
    const std::size_t width = at(16);
    const std::size_t depth = std::max(at(24), 1U);
    const std::uint32_t pixelFlags = at(80);
    const std::string_view fourCc = (pixelFlags & hasFourCcFlag) != 0 ? start.substr(84, 4) : "";
    const std::uint32_t caps = at(112);
    DdsHeader header{{.size = {width, height, 0}, .levels = std::max(at(28), 1U)}};
    bool isVolume = (caps & isVolumeCap) != 0;
    if (fourCc == "DX10") {
        header.format = dxgiFormat(takeDword(rest));
        const std::uint32_t dimension = takeDword(rest);
        if ((takeDword(rest) & dx10CubeFlag) != 0) header.faces = facesPerCube;
        if (const std::size_t layers = takeDword(rest); layers > 1) header.layers = layers;
        takeDword(rest);
        if (dimension == dx10Line) header.size[1] = 0;
        isVolume = dimension == dx10Volume;
    } else {
        const ChannelMasks masks{at(92), at(96), at(100), at(104)};
        if (fourCc.empty()) header.format = maskedFormat(pixelFlags, at(88), masks);
        else if (at(84) < endOfMaskedFormats && masks[0] != 0 && at(88) <= 32)
            header.format = maskedFormat(hasAlphaFlags, at(88), masks);
        else header.format = fourCcFormat(fourCc);
        header.hasD3dxMasks = hasD3dxMasks(header.format, start.substr(32, 44), at(84));
        if (header.hasD3dxMasks) std::swap(header.format.masks[0], header.format.masks[2]);
        if ((caps & isCubeCap) != 0) header.faces = static_cast<std::size_t>(std::popcount(caps & allFacesCaps));
    }
    if (isVolume || holdsSlices(header, depth, (at(8) & hasDepthFlag) != 0, rest.size())) header.size[2] = depth;
    return header;
}

} // namespace

DecodedFile decodeDds(const EncodedFile& input) {
    std::string_view rest = input.content;
    const DdsHeader header = takeDdsHeader(rest);
    const std::vector<Level> levels = levelsOf(header);
    const StorageFormat storage = header.format.storage();
    const std::size_t total = bytesOfLevels(storage, levels);
    requireBytes(total, rest.size());

    // The file has each image with all its levels, and CUDA each level with all its images.
    const std::size_t chainBytes = total / header.images();
    Bytes stored;
    stored.reserve(total);
    std::size_t inChain = 0;
    for (const Level& level : levels) {
        const std::size_t imageBytes = storage.bytes(level.size) / header.images();
        for (std::size_t image = 0; image < header.images(); ++image)
            appendBytes(stored, rest.substr(image * chainBytes + inChain, imageBytes));
        inChain += imageBytes;
    }
    DecodedFile file = finishTexture(header, std::move(stored));
    if (header.hasD3dxMasks)
        file.note(FieldId::DataFiles, "the 10:10:10:2 masks are those that D3DX writes with red and blue exchanged, so "
                                      "red was taken from the low bits");
    if (rest.size() > total)
        file.note(FieldId::DataSize, "the header accounts for {} of its {} bytes of pixels, and the rest were left out",
                  total, rest.size());
    return file;
}

} // namespace texelscope
