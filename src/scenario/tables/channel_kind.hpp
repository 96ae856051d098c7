#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace texelscope {

/// cudaChannelFormatKind, but for NV12. The first three also say what a value or a result is.
enum class ChannelKind : std::uint8_t {
    Signed,
    Unsigned,
    Float,
    None,
    Unorm8x1,
    Unorm8x2,
    Unorm8x4,
    Unorm16x1,
    Unorm16x2,
    Unorm16x4,
    Snorm8x1,
    Snorm8x2,
    Snorm8x4,
    Snorm16x1,
    Snorm16x2,
    Snorm16x4,
    Bc1,
    Bc1Srgb,
    Bc2,
    Bc2Srgb,
    Bc3,
    Bc3Srgb,
    Bc4,
    Bc4Signed,
    Bc5,
    Bc5Signed,
    Bc6h,
    Bc6hSigned,
    Bc7,
    Bc7Srgb,
    Unorm1010102
};

/// How a host buffer's texels are packed into blocks of 4 x 4.
enum class Compression : std::uint8_t { None, Bc1, Bc2, Bc3, Bc4, Bc4Signed, Bc5, Bc5Signed, Bc6h, Bc6hSigned, Bc7 };

enum class KindFamily : std::uint8_t {
    Plain,      ///< the descriptor's bits choose the format
    Normalized, ///< integers that must be read as normalizedFloat
    Blocks,
    TenBits, ///< 10, 10, 10 and 2 bits in one word
};

struct KindInfo {
    ChannelKind id;
    std::string_view key;
    std::string_view cudaName;
    std::string_view help;
    KindFamily family = KindFamily::Plain;
    std::array<int, 4> bits{}; ///< the only ones that CUDA takes with it, unless it is plain
    bool isSigned = false;
    Compression compression = Compression::None;
    bool sRGB = false;

    [[nodiscard]] bool needsArray() const { return family == KindFamily::Normalized || family == KindFamily::Blocks; }
};

struct CompressionInfo {
    Compression id;
    std::string_view key;
    std::string_view cudaName;
    std::string_view help;
    std::size_t blockBytes = 0;
    std::size_t channels = 0;
    std::size_t decodedBits = 0; ///< of each channel, as the texture unit filters it
    bool isSigned = false;
    bool isFloat = false;
};

const KindInfo& info(ChannelKind kind);
const CompressionInfo& info(Compression compression);

/// The kind that describes these blocks: its sRGB twin where that is wanted and exists.
ChannelKind kindOfBlocks(Compression compression, bool sRGB);

/// Its value in CUDA's enumeration.
int cudaNumberOf(ChannelKind kind);

} // namespace texelscope
