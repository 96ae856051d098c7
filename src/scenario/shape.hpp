#pragma once

#include "scenario/scalar.hpp"
#include "scenario/scenario.hpp"

namespace texelscope {

/// cudaChannelFormatDesc.
struct ChannelFormat {
    std::array<int, 4> bits{};
    ChannelKind kind = ChannelKind::Signed;
    bool operator==(const ChannelFormat&) const = default;
};

struct TexelFormat {
    ScalarType type = ScalarType::Float32;
    std::size_t channels = 1;

    [[nodiscard]] std::size_t bytes() const { return bytesOf(type) * channels; }
    bool operator==(const TexelFormat&) const = default;
};

TexelFormat dataFormat(const Data& data);
ChannelFormat channelFormat(TexelFormat format);

/// The descriptor that the user wrote, whether or not it reaches CUDA.
ChannelFormat writtenChannel(const Scenario& scenario);

/// The descriptor that CUDA is given.
ChannelFormat givenChannel(const Scenario& scenario);

/// Nothing where CUDA has no such format.
std::optional<TexelFormat> texelFormat(const ChannelFormat& channel);

/// How the bytes are cut into texels: by the channel descriptor, or by the data's own type where that is unusable.
TexelFormat storedFormat(const Scenario& scenario);

/// Whether a fetch yields float, signed or unsigned words.
ChannelKind resultKind(const Scenario& scenario);

enum class Geometry : std::uint8_t {
    Linear,
    Pitched,
    Array1D,
    Array2D,
    Array3D,
    Layered1D,
    Layered2D,
    Cubemap,
    LayeredCubemap
};

bool isArray(const Resource& resource);
Geometry geometryOf(const Scenario& scenario);
std::string_view describe(Geometry geometry);
std::string describe(const Extent& size);
std::string describe(TexelFormat format);

/// One mip level. No side is 0, and slices are z, layers or cube faces.
struct Level {
    Extent size{1, 1, 1};
    std::size_t firstTexel = 0; ///< among all levels, laid end to end

    [[nodiscard]] std::size_t texels() const { return saturatingProduct({size[0], size[1], size[2]}); }
    /// What this level and those before it take together.
    [[nodiscard]] std::size_t endTexel() const { return firstTexel + texels(); }
    [[nodiscard]] std::size_t endByte(TexelFormat format) const {
        return saturatingProduct({endTexel(), format.bytes()});
    }
    [[nodiscard]] std::size_t index(std::size_t x, std::size_t y, std::size_t z) const {
        return firstTexel + (z * size[1] + y) * size[0] + x;
    }
    bool operator==(const Level&) const = default;
};

Extent atLeastOne(const Extent& size);
std::size_t texelCount(const Extent& size);

/// The host data's levels. CUDA silently limits their number to what the size allows, and so does this.
std::vector<Level> hostLevels(const Scenario& scenario);

bool hasMipLevels(const Scenario& scenario);

/// The levels as a fetch sees them: linear memory is one row, and pitched memory one slice.
std::vector<Level> textureLevels(const Scenario& scenario);

} // namespace texelscope
