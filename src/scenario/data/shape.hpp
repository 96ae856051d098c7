#pragma once

#include "scenario/scenario.hpp"
#include "scenario/tables/geometry.hpp"
#include "scenario/tables/scalar.hpp"

namespace texelscope {

/// How the values are listed. For compressed data, that is as single bytes.
TexelFormat dataFormat(const Data& data);
inline bool isCompressed(const Data& data) { return data.compression != Compression::None; }
/// How the host buffer really holds its texels.
StorageFormat hostStorage(const Data& data);

/// The descriptor that says what the host buffer holds, whether or not CUDA has it.
ChannelFormat matchingChannel(const Scenario& scenario);

/// The only read mode that CUDA takes with a kind. A plain one has no such rule.
std::optional<ReadMode> readModeOf(ChannelKind kind);

/// The descriptor that the user wrote, whether or not it reaches CUDA.
ChannelFormat writtenChannel(const Scenario& scenario);

/// The descriptor that CUDA is given.
ChannelFormat givenChannel(const Scenario& scenario);

/// How the bytes are stored: as the channel descriptor says, or as the data's own type where that is unusable.
StorageFormat storageOf(const Scenario& scenario);
/// What a fetch finds in one texel of that storage.
inline TexelFormat texelOf(const Scenario& scenario) { return storageOf(scenario).texel; }

/// Whether a fetch yields float, signed or unsigned words.
ChannelKind resultKind(const Scenario& scenario);

bool isArray(const Resource& resource);
Geometry geometryOf(const Scenario& scenario);
std::string describe(const Extent& size);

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

/// What these levels take together, with no padding.
std::size_t bytesOfLevels(const StorageFormat& storage, std::span<const Level> levels);

Extent atLeastOne(const Extent& size);
std::size_t texelCount(const Extent& size);

/// The host data's levels. CUDA silently limits their number to what the size allows, and so does this.
std::vector<Level> hostLevels(const Scenario& scenario);

/// As many levels as the size allows, however few the resource asks for.
std::vector<Level> possibleLevels(Scenario scenario);

/// The possible levels that the data's values fill.
std::vector<Level> givenLevels(const Scenario& scenario);

/// At least 1. A layer of a cubemap is a whole cube.
std::size_t layerCount(const Scenario& scenario);

bool hasMipLevels(const Scenario& scenario);

/// Level 0 as the data fills it, whatever `sizeInBytes` says.
Extent heldSize(const Scenario& scenario);

/// With one-byte texels, a `sizeInBytes` of 0 gives a texture that reads on past its memory. With wider ones, it gives
/// one texel.
bool hasNoEnd(const Scenario& scenario);

/// The levels as a fetch sees them: linear memory is one row, and pitched memory one slice.
std::vector<Level> textureLevels(const Scenario& scenario);

} // namespace texelscope
