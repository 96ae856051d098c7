#pragma once

#include "base/numbers.hpp"
#include "scenario/tables/choices.hpp"
#include "scenario/tables/fetch_type.hpp"

#include <array>
#include <optional>
#include <string>

namespace texelscope {

/// The type of one value in a host buffer or a texel.
struct ScalarInfo {
    ScalarType id;
    std::string_view key;
    std::string_view cudaName;
    ChannelKind kind;
    std::size_t bytes;
    double lowest; ///< of the finite values
    double highest;
    bool inTextures;   ///< CUDA has texels of it
    bool normalizable; ///< cudaReadModeNormalizedFloat applies to it
    std::string_view help;
};

const ScalarInfo& info(ScalarType type);
inline std::size_t bytesOf(ScalarType type) { return info(type).bytes; }
inline ChannelKind kindOf(ScalarType type) { return info(type).kind; }
inline double lowestOf(ScalarType type) { return info(type).lowest; }
inline double highestOf(ScalarType type) { return info(type).highest; }
std::optional<ScalarType> scalarType(ChannelKind kind, int bits);

/// cudaChannelFormatDesc.
struct ChannelFormat {
    std::array<int, 4> bits{};
    ChannelKind kind = ChannelKind::Signed;
    bool operator==(const ChannelFormat&) const = default;
};

/// What one texel holds, once it is decoded.
struct TexelFormat {
    ScalarType type = ScalarType::Float32;
    std::size_t channels = 1;

    [[nodiscard]] std::size_t bytes() const { return bytesOf(type) * channels; }
    bool operator==(const TexelFormat&) const = default;
};

/// How texels lie in memory. Allocations and copies are measured by this, and fetches by its `texel`.
struct StorageFormat {
    TexelFormat texel;
    std::size_t blockSide = 1; ///< texels are stored in squares of this side
    std::size_t blockBytes = texel.bytes();
    KindFamily family = KindFamily::Plain;
    Compression compression = Compression::None;

    /// Whether the stored bytes are the texels, with no decoding.
    [[nodiscard]] bool isPlain() const { return family == KindFamily::Plain || family == KindFamily::Normalized; }

    [[nodiscard]] std::size_t rowBytes(std::size_t width) const {
        return saturatingProduct({divideUp(width, blockSide), blockBytes});
    }
    [[nodiscard]] std::size_t rows(std::size_t height) const { return divideUp(height, blockSide); }
    [[nodiscard]] std::size_t bytes(const std::array<std::size_t, 3>& size) const {
        return saturatingProduct({rowBytes(size[0]), rows(size[1]), size[2]});
    }
    bool operator==(const StorageFormat&) const = default;
};

/// The descriptor that says exactly this format, whether or not CUDA has it.
ChannelFormat channelFormat(TexelFormat format);
/// Nothing where CUDA has no such format.
std::optional<StorageFormat> storageFormat(const ChannelFormat& channel);
/// Of blocks, so not for Compression::None.
StorageFormat storageFormat(Compression compression);
std::string describe(TexelFormat format);
std::string describe(const StorageFormat& storage);

} // namespace texelscope
