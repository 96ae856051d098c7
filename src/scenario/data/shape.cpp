#include "scenario/data/shape.hpp"

#include <algorithm>
#include <fmt/format.h>

namespace texelscope {

TexelFormat dataFormat(const Data& data) { return {data.type, static_cast<std::size_t>(data.channels)}; }

StorageFormat hostStorage(const Data& data) {
    return isCompressed(data) ? storageFormat(data.compression) : StorageFormat{dataFormat(data)};
}

ChannelFormat matchingChannel(const Scenario& scenario) {
    if (!isCompressed(scenario.data)) return channelFormat(dataFormat(scenario.data));
    const ChannelKind kind = kindOfBlocks(scenario.data.compression, scenario.texture.sRGB);
    return {info(kind).bits, kind};
}

std::optional<ReadMode> readModeOf(ChannelKind kind) {
    if (info(kind).family == KindFamily::Plain) return std::nullopt;
    const bool asElements = info(kind).family == KindFamily::TenBits || info(info(kind).compression).isFloat;
    return asElements ? ReadMode::ElementType : ReadMode::NormalizedFloat;
}

ChannelFormat writtenChannel(const Scenario& scenario) {
    const ChannelFormat matching = matchingChannel(scenario);
    const KindInfo& kind = info(scenario.channel.kind.value_or(matching.kind));
    return {scenario.channel.bits.value_or(kind.family == KindFamily::Plain ? matching.bits : kind.bits), kind.id};
}

ChannelFormat givenChannel(const Scenario& scenario) {
    return scenario.channel.assigned ? writtenChannel(scenario) : ChannelFormat{};
}

StorageFormat storageOf(const Scenario& scenario) {
    return storageFormat(writtenChannel(scenario)).value_or(hostStorage(scenario.data));
}

ChannelKind resultKind(const Scenario& scenario) {
    const StorageFormat storage = storageOf(scenario);
    if (storage.family != KindFamily::Plain) return ChannelKind::Float;
    const ScalarType type = storage.texel.type;
    const bool normalizes = scenario.texture.readMode == ReadMode::NormalizedFloat && info(type).normalizable;
    return normalizes ? ChannelKind::Float : kindOf(type);
}

bool isArray(const Resource& resource) {
    return resource.type == ResourceType::Array || resource.type == ResourceType::MipmappedArray;
}

Geometry geometryOf(const Scenario& scenario) {
    const Resource& resource = scenario.resource;
    const Extent& size = scenario.data.size;
    if (resource.type == ResourceType::Linear) return Geometry::Linear;
    if (resource.type == ResourceType::Pitch2D) return Geometry::Pitched;
    if (resource.cubemap) return resource.layered ? Geometry::LayeredCubemap : Geometry::Cubemap;
    if (resource.layered) return size[1] == 0 ? Geometry::Layered1D : Geometry::Layered2D;
    if (size[2] != 0) return Geometry::Array3D;
    return size[1] == 0 ? Geometry::Array1D : Geometry::Array2D;
}

std::string describe(const Extent& size) {
    if (size[2] != 0) return fmt::format("{} x {} x {}", size[0], size[1], size[2]);
    return size[1] != 0 ? fmt::format("{} x {}", size[0], size[1]) : fmt::format("{}", size[0]);
}

std::size_t bytesOfLevels(const StorageFormat& storage, std::span<const Level> levels) {
    std::size_t total = 0;
    for (const Level& level : levels) total = std::min(total + storage.bytes(level.size), tooLarge);
    return total;
}

Extent atLeastOne(const Extent& size) {
    return {std::max<std::size_t>(size[0], 1), std::max<std::size_t>(size[1], 1), std::max<std::size_t>(size[2], 1)};
}

std::size_t texelCount(const Extent& size) { return Level{atLeastOne(size)}.texels(); }

std::vector<Level> hostLevels(const Scenario& scenario) {
    std::vector<Level> levels{{atLeastOne(scenario.data.size)}};
    if (scenario.resource.type != ResourceType::MipmappedArray) return levels;
    const bool depthShrinks = geometryOf(scenario) == Geometry::Array3D;
    while (std::ssize(levels) < scenario.resource.levels) {
        const Level last = levels.back();
        const Extent half = atLeastOne({last.size[0] / 2, last.size[1] / 2, last.size[2] / (depthShrinks ? 2 : 1)});
        if (half == last.size) break;
        levels.push_back({half, last.endTexel()});
    }
    return levels;
}

std::vector<Level> possibleLevels(Scenario scenario) {
    scenario.resource.levels = std::numeric_limits<int>::max();
    return hostLevels(scenario);
}

std::vector<Level> givenLevels(const Scenario& scenario) {
    std::vector<Level> levels = possibleLevels(scenario);
    while (!levels.empty() && bytesOfLevels(hostStorage(scenario.data), levels) > scenario.data.values.size())
        levels.pop_back();
    return levels;
}

std::size_t layerCount(const Scenario& scenario) {
    const std::size_t slices = textureLevels(scenario)[0].size[2];
    return std::max<std::size_t>(slices / (scenario.resource.cubemap ? facesPerCube : 1), 1);
}

bool hasMipLevels(const Scenario& scenario) {
    return scenario.resource.type == ResourceType::MipmappedArray && hostLevels(scenario).size() > 1;
}

Extent heldSize(const Scenario& scenario) {
    const Extent size = atLeastOne(scenario.data.size);
    if (scenario.resource.type == ResourceType::Pitch2D) return {size[0], saturatingProduct({size[1], size[2]}), 1};
    if (scenario.resource.type != ResourceType::Linear) return size;
    const StorageFormat storage = storageOf(scenario);
    const std::size_t blocks = divideUp(hostStorage(scenario.data).bytes(size), storage.blockBytes);
    return {saturatingProduct({blocks, storage.blockSide}), 1, 1};
}

bool hasNoEnd(const Scenario& scenario) {
    return scenario.resource.type == ResourceType::Linear && scenario.resource.sizeInBytes == 0U &&
           storageOf(scenario).blockBytes == 1;
}

std::vector<Level> textureLevels(const Scenario& scenario) {
    const Resource& resource = scenario.resource;
    if (isArray(resource)) return hostLevels(scenario);
    if (resource.type == ResourceType::Pitch2D || !resource.sizeInBytes || hasNoEnd(scenario))
        return {{heldSize(scenario)}};
    const StorageFormat storage = storageOf(scenario);
    return {{{std::max<std::size_t>(*resource.sizeInBytes / storage.blockBytes, 1) * storage.blockSide, 1, 1}}};
}

} // namespace texelscope
