#include "scenario/shape.hpp"

#include <algorithm>
#include <fmt/format.h>

namespace texelscope {

TexelFormat dataFormat(const Data& data) { return {data.type, static_cast<std::size_t>(data.channels)}; }

ChannelFormat channelFormat(TexelFormat format) {
    ChannelFormat channel{.kind = kindOf(format.type)};
    std::fill_n(channel.bits.begin(), std::min<std::size_t>(format.channels, 4),
                static_cast<int>(bytesOf(format.type)) * 8);
    return channel;
}

ChannelFormat writtenChannel(const Scenario& scenario) {
    const ChannelFormat matching = channelFormat(dataFormat(scenario.data));
    return {scenario.channel.bits.value_or(matching.bits), scenario.channel.kind.value_or(matching.kind)};
}

ChannelFormat givenChannel(const Scenario& scenario) {
    return scenario.channel.assigned ? writtenChannel(scenario) : ChannelFormat{};
}

std::optional<TexelFormat> texelFormat(const ChannelFormat& channel) {
    const auto type = scalarType(channel.kind, channel.bits[0]);
    if (!type || *type == ScalarType::Float64) return std::nullopt;
    for (const std::size_t channels : {1U, 2U, 4U}) {
        if (channelFormat({*type, channels}) == channel) return TexelFormat{*type, channels};
    }
    return std::nullopt;
}

TexelFormat storedFormat(const Scenario& scenario) {
    return texelFormat(writtenChannel(scenario)).value_or(dataFormat(scenario.data));
}

ChannelKind resultKind(const Scenario& scenario) {
    const ScalarType type = storedFormat(scenario).type;
    return scenario.texture.readMode == ReadMode::NormalizedFloat && bytesOf(type) <= 2 ? ChannelKind::Float
                                                                                        : kindOf(type);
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

std::string_view describe(Geometry geometry) {
    constexpr auto names =
        std::to_array<std::string_view>({"linear memory", "pitched memory", "a 1D array", "a 2D array", "a 3D array",
                                         "a 1D layered array", "a 2D layered array", "a cubemap", "a layered cubemap"});
    return names[static_cast<std::size_t>(geometry)];
}

std::string describe(const Extent& size) {
    if (size[2] != 0) return fmt::format("{} x {} x {}", size[0], size[1], size[2]);
    return size[1] != 0 ? fmt::format("{} x {}", size[0], size[1]) : fmt::format("{}", size[0]);
}

std::string describe(TexelFormat format) {
    return format.channels == 1 ? std::string(keyOf(format.type))
                                : fmt::format("{} x {}", format.channels, keyOf(format.type));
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

bool hasMipLevels(const Scenario& scenario) {
    return scenario.resource.type == ResourceType::MipmappedArray && hostLevels(scenario).size() > 1;
}

std::vector<Level> textureLevels(const Scenario& scenario) {
    const Extent size = atLeastOne(scenario.data.size);
    if (scenario.resource.type == ResourceType::Pitch2D) return {{{size[0], saturatingProduct({size[1], size[2]}), 1}}};
    if (scenario.resource.type != ResourceType::Linear) return hostLevels(scenario);
    const std::size_t bytes = saturatingProduct({texelCount(size), dataFormat(scenario.data).bytes()});
    return {{{divideUp(bytes, storedFormat(scenario).bytes()), 1, 1}}};
}

} // namespace texelscope
