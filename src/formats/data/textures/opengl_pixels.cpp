#include "formats/data/textures/opengl_pixels.hpp"

#include <algorithm>
#include <numeric>

namespace texelscope {
namespace {

struct OpenGlLayout {
    std::uint32_t number;
    std::size_t channels;
    bool holdsIntegers = false;
    ChannelOrder order = ChannelOrder::Rgba;
};

struct OpenGlScalar {
    std::uint32_t number;
    ScalarType type;
};

/// All of a pixel's channels in one word.
struct OpenGlPacking {
    std::uint32_t number;
    std::array<unsigned, 4> widths; ///< from the first channel on
    bool startsLow = false;         ///< the types whose names end in _REV
    std::optional<Meaning> floats;
};

// clang-format off
constexpr auto openGlLayouts = std::to_array<OpenGlLayout>({
    {0x1902, 1},                           // DEPTH_COMPONENT
    {0x1903, 1},                           // RED
    {0x1904, 1},                           // GREEN
    {0x1905, 1},                           // BLUE
    {0x1906, 1},                           // ALPHA
    {0x1909, 1},                           // LUMINANCE
    {0x190A, 2},                           // LUMINANCE_ALPHA
    {0x8227, 2},                           // RG
    {0x1907, 3},                           // RGB
    {0x8C40, 3},                           // SRGB
    {0x1908, 4},                           // RGBA
    {0x8C42, 4},                           // SRGB_ALPHA
    {0x80E0, 3, false, ChannelOrder::Bgra}, // BGR
    {0x80E1, 4, false, ChannelOrder::Bgra}, // BGRA
    {0x8000, 4, false, ChannelOrder::Abgr}, // ABGR_EXT
    {0x8D94, 1, true},                     // RED_INTEGER
    {0x8D95, 1, true},                     // GREEN_INTEGER
    {0x8D96, 1, true},                     // BLUE_INTEGER
    {0x8D97, 1, true},                     // ALPHA_INTEGER
    {0x8228, 2, true},                     // RG_INTEGER
    {0x8D98, 3, true},                     // RGB_INTEGER
    {0x8D99, 4, true},                     // RGBA_INTEGER
    {0x8D9A, 3, true, ChannelOrder::Bgra},  // BGR_INTEGER
    {0x8D9B, 4, true, ChannelOrder::Bgra},  // BGRA_INTEGER
});

constexpr auto openGlScalars = std::to_array<OpenGlScalar>({
    {0x1400, ScalarType::Int8},
    {0x1401, ScalarType::Uint8},
    {0x1402, ScalarType::Int16},
    {0x1403, ScalarType::Uint16},
    {0x1404, ScalarType::Int32},
    {0x1405, ScalarType::Uint32},
    {0x1406, ScalarType::Float32},
    {0x140B, ScalarType::Float16},
    {0x8D61, ScalarType::Float16}, // OpenGL ES 2's number for it
});

constexpr auto openGlPackings = std::to_array<OpenGlPacking>({
    {0x8032, {3, 3, 2}},       {0x8362, {3, 3, 2}, true},
    {0x8363, {5, 6, 5}},       {0x8364, {5, 6, 5}, true},
    {0x8033, {4, 4, 4, 4}},    {0x8365, {4, 4, 4, 4}, true},
    {0x8034, {5, 5, 5, 1}},    {0x8366, {5, 5, 5, 1}, true},
    {0x8035, {8, 8, 8, 8}},    {0x8367, {8, 8, 8, 8}, true},
    {0x8036, {10, 10, 10, 2}}, {0x8368, {10, 10, 10, 2}, true},
    {0x8C3B, {11, 11, 10}, true, Meaning::SmallFloats},
    {0x8C3E, {9, 9, 9, 5}, true, Meaning::SharedExponent},
});
// clang-format on

template <class Row, std::size_t Count>
const Row* rowNumbered(const std::array<Row, Count>& rows, std::uint32_t number) {
    const auto found = std::ranges::find(rows, number, &Row::number);
    return found == rows.end() ? nullptr : &*found;
}

/// Some writers leave the format out, and the internal one then stands for it.
std::optional<OpenGlLayout> channelLayoutOf(const OpenGlPixels& pixels, const PixelFormat* sized) {
    for (const std::uint32_t number : {pixels.format, pixels.internalFormat}) {
        if (const OpenGlLayout* layout = rowNumbered(openGlLayouts, number)) return *layout;
    }
    if (sized == nullptr) return std::nullopt;
    if (sized->masks[0] != 0) return OpenGlLayout{0, sized->masks[3] != 0 ? 4U : 3U};
    return OpenGlLayout{0, sized->meaning == Meaning::TenBits ? 4 : sized->texel.channels};
}

/// What integers in the file stand for.
Meaning meaningOfIntegers(const OpenGlPixels& pixels, const OpenGlLayout& layout, const PixelFormat* sized) {
    // From SRGB to SLUMINANCE8.
    constexpr std::uint32_t firstSrgb = 0x8C40;
    constexpr std::uint32_t lastSrgb = 0x8C47;
    const bool keepsIntegers =
        sized != nullptr && sized->meaning == Meaning::AsStored && kindOf(sized->texel.type) != ChannelKind::Float;
    if (layout.holdsIntegers || keepsIntegers) return Meaning::AsStored;
    const bool isSrgb = (pixels.internalFormat >= firstSrgb && pixels.internalFormat <= lastSrgb) ||
                        (sized != nullptr && sized->meaning == Meaning::Srgb);
    return isSrgb ? Meaning::Srgb : Meaning::Normalized;
}

PixelFormat packedFormat(const OpenGlPacking& packing, const OpenGlLayout& layout, Meaning meaning) {
    const unsigned wordBits = std::accumulate(packing.widths.begin(), packing.widths.end(), 0U);
    const TexelFormat word{scalarType(ChannelKind::Unsigned, static_cast<int>(wordBits)).value(), 1};
    if (packing.floats) return {word, *packing.floats};
    ChannelMasks masks{};
    unsigned before = 0;
    for (std::size_t c = 0; c < masks.size() && packing.widths[c] != 0; ++c) {
        const unsigned width = packing.widths[c];
        masks[c] = ((1U << width) - 1) << (packing.startsLow ? before : wordBits - before - width);
        before += width;
    }
    const bool hasTenBits = packing.widths[0] == 10;
    if (layout.order == ChannelOrder::Bgra) std::swap(masks[0], masks[2]);
    if (layout.order == ChannelOrder::Abgr && masks[3] != 0) std::ranges::reverse(masks);
    if (layout.channels == 3) masks[3] = 0;
    const bool suitsCuda = hasTenBits && layout.order != ChannelOrder::Abgr && meaning != Meaning::AsStored;
    if (hasTenBits && meaning == Meaning::Srgb) meaning = Meaning::Normalized;
    return {word, suitsCuda ? Meaning::TenBits : meaning, Compression::None, masks};
}

} // namespace

std::optional<PixelFormat> pixelFormatOf(const OpenGlPixels& pixels) {
    const PixelFormat* sized = pixelFormatBy(&NumberedFormat::openGl, pixels.internalFormat);
    if (sized != nullptr && (pixels.type == 0 || sized->compression != Compression::None)) return *sized;
    const std::optional<OpenGlLayout> layout = channelLayoutOf(pixels, sized);
    if (!layout) return std::nullopt;
    Meaning meaning = meaningOfIntegers(pixels, *layout, sized);
    if (const OpenGlPacking* packing = rowNumbered(openGlPackings, pixels.type))
        return packedFormat(*packing, *layout, meaning);
    const OpenGlScalar* scalar = rowNumbered(openGlScalars, pixels.type);
    if (scalar == nullptr) return std::nullopt;
    // CUDA normalizes nothing wider than 16 bits, and converts sRGB only from bytes.
    if (!info(scalar->type).normalizable) meaning = Meaning::AsStored;
    if (meaning == Meaning::Srgb && scalar->type != ScalarType::Uint8) meaning = Meaning::Normalized;
    return PixelFormat{.texel = {scalar->type, layout->channels}, .meaning = meaning, .order = layout->order};
}

} // namespace texelscope
