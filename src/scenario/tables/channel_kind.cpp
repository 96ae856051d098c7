#include "scenario/tables/channel_kind.hpp"

#include "scenario/tables/choice_table.hpp"

#include <algorithm>

namespace texelscope {
namespace {

// clang-format off
constexpr auto channelKinds = [] {
    using enum ChannelKind;
    using enum KindFamily;
    return std::to_array<KindInfo>({
        {Signed, "signed", "cudaChannelFormatKindSigned", "Signed integers"},
        {Unsigned, "unsigned", "cudaChannelFormatKindUnsigned", "Unsigned integers"},
        {Float, "float", "cudaChannelFormatKindFloat", "16-bit or 32-bit floats"},
        {None, "none", "cudaChannelFormatKindNone", "What cudaCreateChannelDesc<T>() gives for a type it does not know"},
        {Unorm8x1, "unorm8x1", "cudaChannelFormatKindUnsignedNormalized8X1", "1 x uint8, read as 0 to 1", Normalized, {8}},
        {Unorm8x2, "unorm8x2", "cudaChannelFormatKindUnsignedNormalized8X2", "2 x uint8, read as 0 to 1", Normalized, {8, 8}},
        {Unorm8x4, "unorm8x4", "cudaChannelFormatKindUnsignedNormalized8X4", "4 x uint8, read as 0 to 1", Normalized, {8, 8, 8, 8}},
        {Unorm16x1, "unorm16x1", "cudaChannelFormatKindUnsignedNormalized16X1", "1 x uint16, read as 0 to 1", Normalized, {16}},
        {Unorm16x2, "unorm16x2", "cudaChannelFormatKindUnsignedNormalized16X2", "2 x uint16, read as 0 to 1", Normalized, {16, 16}},
        {Unorm16x4, "unorm16x4", "cudaChannelFormatKindUnsignedNormalized16X4", "4 x uint16, read as 0 to 1", Normalized, {16, 16, 16, 16}},
        {Snorm8x1, "snorm8x1", "cudaChannelFormatKindSignedNormalized8X1", "1 x int8, read as -1 to 1", Normalized, {8}, true},
        {Snorm8x2, "snorm8x2", "cudaChannelFormatKindSignedNormalized8X2", "2 x int8, read as -1 to 1", Normalized, {8, 8}, true},
        {Snorm8x4, "snorm8x4", "cudaChannelFormatKindSignedNormalized8X4", "4 x int8, read as -1 to 1", Normalized, {8, 8, 8, 8}, true},
        {Snorm16x1, "snorm16x1", "cudaChannelFormatKindSignedNormalized16X1", "1 x int16, read as -1 to 1", Normalized, {16}, true},
        {Snorm16x2, "snorm16x2", "cudaChannelFormatKindSignedNormalized16X2", "2 x int16, read as -1 to 1", Normalized, {16, 16}, true},
        {Snorm16x4, "snorm16x4", "cudaChannelFormatKindSignedNormalized16X4", "4 x int16, read as -1 to 1", Normalized, {16, 16, 16, 16}, true},
        {Bc1, "bc1", "cudaChannelFormatKindUnsignedBlockCompressed1", "BC1 blocks", Blocks, {8, 8, 8, 8}, false, Compression::Bc1},
        {Bc1Srgb, "bc1Srgb", "cudaChannelFormatKindUnsignedBlockCompressed1SRGB", "BC1 blocks of sRGB colours", Blocks, {8, 8, 8, 8}, false, Compression::Bc1, true},
        {Bc2, "bc2", "cudaChannelFormatKindUnsignedBlockCompressed2", "BC2 blocks", Blocks, {8, 8, 8, 8}, false, Compression::Bc2},
        {Bc2Srgb, "bc2Srgb", "cudaChannelFormatKindUnsignedBlockCompressed2SRGB", "BC2 blocks of sRGB colours", Blocks, {8, 8, 8, 8}, false, Compression::Bc2, true},
        {Bc3, "bc3", "cudaChannelFormatKindUnsignedBlockCompressed3", "BC3 blocks", Blocks, {8, 8, 8, 8}, false, Compression::Bc3},
        {Bc3Srgb, "bc3Srgb", "cudaChannelFormatKindUnsignedBlockCompressed3SRGB", "BC3 blocks of sRGB colours", Blocks, {8, 8, 8, 8}, false, Compression::Bc3, true},
        {Bc4, "bc4", "cudaChannelFormatKindUnsignedBlockCompressed4", "BC4 blocks", Blocks, {8}, false, Compression::Bc4},
        {Bc4Signed, "bc4Signed", "cudaChannelFormatKindSignedBlockCompressed4", "Signed BC4 blocks", Blocks, {8}, true, Compression::Bc4Signed},
        {Bc5, "bc5", "cudaChannelFormatKindUnsignedBlockCompressed5", "BC5 blocks", Blocks, {8, 8}, false, Compression::Bc5},
        {Bc5Signed, "bc5Signed", "cudaChannelFormatKindSignedBlockCompressed5", "Signed BC5 blocks", Blocks, {8, 8}, true, Compression::Bc5Signed},
        {Bc6h, "bc6h", "cudaChannelFormatKindUnsignedBlockCompressed6H", "BC6H blocks", Blocks, {16, 16, 16}, false, Compression::Bc6h},
        {Bc6hSigned, "bc6hSigned", "cudaChannelFormatKindSignedBlockCompressed6H", "Signed BC6H blocks", Blocks, {16, 16, 16}, true, Compression::Bc6hSigned},
        {Bc7, "bc7", "cudaChannelFormatKindUnsignedBlockCompressed7", "BC7 blocks", Blocks, {8, 8, 8, 8}, false, Compression::Bc7},
        {Bc7Srgb, "bc7Srgb", "cudaChannelFormatKindUnsignedBlockCompressed7SRGB", "BC7 blocks of sRGB colours", Blocks, {8, 8, 8, 8}, false, Compression::Bc7, true},
        {Unorm1010102, "unorm1010102", "cudaChannelFormatKindUnsignedNormalized1010102", "10, 10, 10 and 2 bits of a uint32, read as 0 to 1", TenBits, {10, 10, 10, 2}},
    });
}();

constexpr auto compressions = [] {
    using enum Compression;
    return std::to_array<CompressionInfo>({
        //                                                                        bytes channels bits signed float
        {None,       "none",       "", "One texel after another"},
        {Bc1,        "bc1",        "", "RGB and 1-bit alpha, 4 bits a texel (DXT1)",  8, 4,  8},
        {Bc2,        "bc2",        "", "RGB and 4-bit alpha, 8 bits a texel (DXT3)", 16, 4,  8},
        {Bc3,        "bc3",        "", "RGB and smooth alpha, 8 bits a texel (DXT5)", 16, 4, 8},
        {Bc4,        "bc4",        "", "One channel from 0 to 1, 4 bits a texel",     8, 1, 16},
        {Bc4Signed,  "bc4Signed",  "", "One channel from -1 to 1, 4 bits a texel",    8, 1, 16, true},
        {Bc5,        "bc5",        "", "Two channels from 0 to 1, 8 bits a texel",   16, 2, 16},
        {Bc5Signed,  "bc5Signed",  "", "Two channels from -1 to 1, 8 bits a texel",  16, 2, 16, true},
        {Bc6h,       "bc6h",       "", "RGB of float16 from 0 up, 8 bits a texel",   16, 3, 16, false, true},
        {Bc6hSigned, "bc6hSigned", "", "RGB of float16, 8 bits a texel",             16, 3, 16, true,  true},
        {Bc7,        "bc7",        "", "RGBA of high quality, 8 bits a texel",       16, 4,  8},
    });
}();
// clang-format on

} // namespace

template <> std::span<const Choice> choicesOf<ChannelKind>() { return choicesIn<channelKinds>(); }
template <> std::span<const Choice> choicesOf<Compression>() { return choicesIn<compressions>(); }

const KindInfo& info(ChannelKind kind) { return rowOf(channelKinds, kind); }
const CompressionInfo& info(Compression compression) { return rowOf(compressions, compression); }

ChannelKind kindOfBlocks(Compression compression, bool sRGB) {
    const auto twin = std::ranges::find_if(
        channelKinds, [&](const KindInfo& kind) { return kind.compression == compression && kind.sRGB == sRGB; });
    return (twin != channelKinds.end() ? twin : std::ranges::find(channelKinds, compression, &KindInfo::compression))
        ->id;
}

int cudaNumberOf(ChannelKind kind) {
    const int skippedNv12 = info(kind).family == KindFamily::Plain ? 0 : 1;
    return static_cast<int>(kind) + skippedNv12;
}

} // namespace texelscope
