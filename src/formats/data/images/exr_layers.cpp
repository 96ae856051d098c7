#include "formats/data/images/exr_layers.hpp"

#include "base/text.hpp"
#include "formats/data/decoding.hpp"

namespace texelscope {
namespace {

/// The layer's channels that have these names, in that order and in any letter case.
std::vector<std::string> channelsCalled(const ExrLayer& layer, std::string_view names) {
    std::vector<std::string> found;
    for (const std::string_view name : split(names, ' ')) {
        const auto channel = std::ranges::find(layer.channels, name, lowerCase);
        if (channel != layer.channels.end()) found.push_back(*channel);
    }
    return found;
}

bool hasColour(const ExrLayer& layer) { return !channelsCalled(layer, "r g red green blue").empty(); }

/// The file lists channels by the alphabet, which is no texel's order.
std::vector<std::string> texelChannels(const ExrLayer& layer) {
    const auto has = [&](std::string_view names) { return !channelsCalled(layer, names).empty(); };
    std::vector<std::string> channels = layer.channels;
    if (hasColour(layer) || std::ranges::count(channels, "B") != 0)
        channels = channelsCalled(layer, "r red g green b blue a alpha");
    else if (has("ry by")) channels = channelsCalled(layer, "y ry by a");
    else if (has("x")) channels = channelsCalled(layer, has("w") ? "x y z w" : "x y z a");
    else if (has("u v")) channels = channelsCalled(layer, "y u v w a");
    else if (has("y")) channels = channelsCalled(layer, "y a");
    else std::ranges::stable_partition(channels, [](const std::string& name) { return name != "A"; });
    if (channels.size() > 4) {
        refuse("it has the channels {}; list one to four in data.part, such as \"{},{}\"", quotedNames(channels),
               printable(layer.fullName(channels[0])), printable(layer.fullName(channels[1])));
    }
    return channels;
}

/// Colour counts for more than depth or a mask, and a renderer's final pass for more than its others.
int likenessToPicture(const ExrLayer& layer) {
    const std::string name = lowerCase(layer.name());
    const bool isFinal = name.ends_with("combined") || name.ends_with("beauty") || name.ends_with("rgba");
    const bool isBase = layer.prefix.empty() && layer.part == 0;
    const bool isPicture = hasColour(layer) || (isBase && !channelsCalled(layer, "y").empty());
    return (isPicture ? 4 : 0) + (isBase ? 2 : 0) + (isFinal ? 1 : 0);
}

/// The layer with just the channels of a list such as "N.X,N.Y", if it has them all.
std::optional<ExrLayer> withListedChannels(const ExrLayer& layer, std::string_view list) {
    ExrLayer chosen = layer;
    chosen.channels.clear();
    for (const std::string_view item : split(list, ',')) {
        const auto channel = std::ranges::find_if(layer.channels, [&](const std::string& name) {
            return trimmed(item) == layer.fullName(name) || trimmed(item) == layer.name() + "." + name;
        });
        if (channel == layer.channels.end()) return std::nullopt;
        if (std::ranges::count(chosen.channels, *channel) != 0) refuse("data.part lists {} twice", printable(item));
        chosen.channels.push_back(*channel);
    }
    if (chosen.channels.size() > 4)
        refuse("data.part lists {} channels; a texel has at most 4", chosen.channels.size());
    return chosen;
}

} // namespace

std::string ExrLayer::name() const {
    if (prefix.empty()) return partName.empty() ? "default" : partName;
    return partName.empty() || prefix.starts_with(partName) ? prefix : partName + "." + prefix;
}

std::string ExrLayer::fullName(std::string_view channel) const {
    return fmt::format("{}{}{}", prefix, prefix.empty() ? "" : ".", channel);
}

ExrLayer chooseLayer(std::span<const ExrLayer> layers, const std::string& wanted, std::vector<ReadNote>& notes) {
    if (layers.empty()) refuse("it has no channels with one value for each pixel; deep OpenEXR is not read");
    std::vector<std::string> names;
    names.reserve(layers.size());
    for (const ExrLayer& layer : layers) names.push_back(layer.name());
    const auto found = wanted.empty() ? std::ranges::max_element(layers, {}, likenessToPicture)
                                      : std::ranges::find(layers, wanted, &ExrLayer::name);
    if (found == layers.end()) {
        for (const ExrLayer& layer : layers) {
            if (const auto listed = withListedChannels(layer, wanted)) return *listed;
        }
        refuse("it has no layer or channel \"{}\"; data.part can be {}", printable(wanted), quotedNames(names));
    }
    ExrLayer chosen = *found;
    chosen.channels = texelChannels(*found);
    std::vector<std::string> others;
    for (const std::string& channel : found->channels) {
        if (std::ranges::count(chosen.channels, channel) == 0) others.push_back(found->fullName(channel));
    }
    if (!wanted.empty() && others.empty()) return chosen;
    std::erase(names, chosen.name());
    if (wanted.empty()) others.insert(others.end(), names.begin(), names.end());
    if (!others.empty()) {
        notes.push_back(
            {FieldId::DataPart, fmt::format("{} of the layer \"{}\" {} read; data.part chooses among the rest: {}",
                                            quotedNames(chosen.channels), printable(chosen.name()),
                                            chosen.channels.size() == 1 ? "was" : "were", quotedNames(others))});
    }
    return chosen;
}

} // namespace texelscope
