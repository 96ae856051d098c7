#include "formats/scenarios/scenario_writer.hpp"

#include "base/error.hpp"
#include "base/limits.hpp"
#include "formats/data/point_file.hpp"
#include "formats/data/textures/texture_shape.hpp"
#include "scenario/data/data_source.hpp"
#include "scenario/fetches/coordinates.hpp"
#include "scenario/fields/fields.hpp"
#include "scenario/fields/spelling.hpp"

#include "scenario/fetches/places.hpp"
#include <algorithm>
#include <fmt/ranges.h>

namespace texelscope {

namespace {

template <class Item> std::string listToml(std::size_t count, std::size_t perLine, Item item) {
    const bool wraps = count > perLine;
    std::string text = "[";
    for (std::size_t i = 0; i < count; ++i) {
        if (i > 0) text += ',';
        if (wraps && i % perLine == 0) text += "\n  ";
        else if (i > 0) text += ' ';
        text += item(i);
        if (text.size() > limits::documentBytes - limits::mebibyte) {
            refuse("{} values are too many for a scenario file; keep them in a data file", count);
        }
    }
    return text + (wraps ? ",\n]" : "]");
}

std::string pathToml(const std::filesystem::path& file, const std::filesystem::path& folder) {
    const std::filesystem::path base =
        std::filesystem::weakly_canonical(std::filesystem::absolute(folder.empty() ? "." : folder));
    return quotedToml(file.lexically_proximate(base).generic_string());
}

std::string filesToml(const Data& data, const std::filesystem::path& folder) {
    if (data.files.empty()) return {};
    return listToml(data.files.size(), 3, [&](std::size_t i) { return pathToml(data.files[i], folder); });
}

std::string valuesToml(const Data& data) {
    if (hasSource(data) || data.values.empty()) return {};
    const std::size_t row =
        isCompressed(data) ? hostStorage(data).blockBytes : data.size[0] * dataFormat(data).channels;
    return listToml(data.values.size() / bytesOf(data.type), row >= 4 && row <= 16 ? row : 12,
                    [&](std::size_t i) { return numberToml(data.type, loadScalar(data.type, data.values.data(), i)); });
}

/// The type, channels or size of a layout; empty where that part is not stated.
std::string layoutToml(const DataLayout& layout, FieldId part) {
    const bool stated = (part == FieldId::DataType && layout.type) ||
                        (part == FieldId::DataChannels && layout.channels) ||
                        (part == FieldId::DataSize && layout.size);
    return stated ? formatField(info(part), {.data = withLayout({}, layout)}) : "";
}

std::string conversionToml(const Conversion& step) {
    std::vector<std::string> parts;
    for (const FieldId part : {FieldId::DataType, FieldId::DataChannels, FieldId::DataSize}) {
        if (const std::string value = layoutToml(step.to, part); !value.empty())
            parts.push_back(fmt::format("{} = {}", info(part).name(), value));
    }
    if (step.keep) parts.push_back(fmt::format("keep = {}", *step.keep));
    return fmt::format("{{{}}}", fmt::join(parts, ", "));
}

/// Whether a key is written even at its default.
/// Writing out a wrap that nobody chose would make it look chosen.
std::string statedModesToml(const Texture& texture) {
    std::vector<std::string> modes;
    for (std::size_t axis = 0; axis < texture.addressMode.size() && statesAddressMode(texture, axis); ++axis)
        modes.push_back(fmt::format("\"{}\"", keyOf(texture.addressMode[axis])));
    return modes.empty() ? "" : fmt::format("[{}]", fmt::join(modes, ", "));
}

bool alwaysWritten(const Field& field, const Scenario& scenario) {
    // A DDS or KTX file would settle these otherwise.
    const bool settled = field.id == FieldId::DataCompression || std::ranges::count(textureFileFields, field.id) != 0;
    if (settled && !scenario.data.files.empty() && isTextureFile(scenario.data.files[0])) return true;
    switch (field.id) {
    // The reader infers these three where they are missing.
    case FieldId::FetchFunction:
        if (scenario.fetch.function != impliedFunction(scenario)) return true;
        break;
    case FieldId::FetchType:
        if (scenario.fetch.type != naturalFetchType(scenario)) return true;
        break;
    case FieldId::SurfaceFunction: return scenario.surface != Surface();
    case FieldId::DataPattern: return scenario.lab == Lab::Texture && scenario.data.values.empty();
    default: break;
    }
    return scenario.lab == Lab::Texture ? field.core : info(field.group).lab == scenario.lab;
}

} // namespace

std::string writtenValue(const Field& field, const Scenario& scenario, const std::filesystem::path& folder) {
    static const Scenario defaults;
    const Data& data = scenario.data;
    const Fetch& fetch = scenario.fetch;
    switch (field.id) {
    case FieldId::DataType:
    case FieldId::DataChannels:
    case FieldId::DataSize:
        // In a file these describe the source, which the conversions then change.
        if (hasSource(data)) return layoutToml(data.stated, field.id);
        break;
    case FieldId::DataValues: return valuesToml(data);
    case FieldId::TextureAddressMode:
        if (!statesAddressMode(scenario.texture, 2)) return statedModesToml(scenario.texture);
        break;
    case FieldId::DataFiles: return filesToml(data, folder);
    case FieldId::DataConvert:
        if (data.convert.empty()) return {};
        return listToml(data.convert.size(), 3, [&](std::size_t i) { return conversionToml(data.convert[i]); });
    case FieldId::FetchShape:
        // The file's own shape would apply otherwise.
        if (!fetch.shape && pointsAreInFile(fetch)) return "\"auto\"";
        break;
    case FieldId::FetchPoints:
        if (fetch.points.empty()) return {};
        if (pointsAreInFile(fetch)) return pathToml(fetch.pointFile.path, folder);
        return listToml(fetch.points.size(), std::max<std::size_t>(12 / argumentsOf(fetch.function).size(), 1),
                        [&](std::size_t i) { return pointToml(fetch.function, fetch.points[i]); });
    default: break;
    }
    return field.same(scenario, defaults) && !alwaysWritten(field, scenario) ? "" : formatField(field, scenario);
}

std::string writeScenario(const Scenario& scenario, const std::filesystem::path& folder, std::string_view prefix) {
    std::string text = prefix.empty() ? fmt::format("version = {}\n", formatVersion)
                                      : fmt::format("[{}]\nversion = {}\n", prefix, formatVersion);
    std::string_view section;
    for (const Field& field : allFields()) {
        const std::string value = writtenValue(field, scenario, folder);
        if (value.empty()) continue;
        if (field.section() != section)
            text += fmt::format("\n[{}{}{}]\n", prefix, prefix.empty() ? "" : ".", field.section());
        section = field.section();
        text += fmt::format("{} = {}\n", field.name(), value);
    }
    return text;
}

std::string shareableText(Scenario scenario) {
    if (!scenario.data.files.empty()) scenario.data = detached(scenario.data);
    scenario.fetch.pointFile = {};
    return writeScenario(scenario, {});
}

} // namespace texelscope
