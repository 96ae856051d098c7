#include "formats/scenario_writer.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"
#include "scenario/coordinates.hpp"
#include "scenario/fields.hpp"
#include "scenario/spelling.hpp"

#include <algorithm>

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

std::string bulkToml(const Field& field, const Scenario& scenario, const std::filesystem::path& folder) {
    const Data& data = scenario.data;
    if (field.key == "data.files" && !data.files.empty()) {
        const std::filesystem::path base =
            std::filesystem::weakly_canonical(std::filesystem::absolute(folder.empty() ? "." : folder));
        return listToml(data.files.size(), 3, [&](std::size_t i) {
            return quotedToml(data.files[i].lexically_proximate(base).generic_string());
        });
    }
    if (field.key == "data.values" && data.files.empty() && !data.values.empty()) {
        const std::size_t row = data.size[0] * dataFormat(data).channels;
        return listToml(data.values.size() / bytesOf(data.type), row >= 4 && row <= 16 ? row : 12, [&](std::size_t i) {
            return numberToml(data.type, loadScalar(data.type, data.values.data(), i));
        });
    }
    if (field.key == "fetch.points" && !scenario.fetch.points.empty()) {
        const Fetch& fetch = scenario.fetch;
        return listToml(fetch.points.size(), 12 / argumentsOf(fetch.function).size(),
                        [&](std::size_t i) { return pointToml(fetch.function, fetch.points[i]); });
    }
    return {};
}

/// Keys that are written even at their defaults, since a reader looks for them.
bool alwaysWritten(const Field& field, const Scenario& scenario) {
    constexpr auto core = std::to_array<std::string_view>(
        {"data.type", "data.channels", "data.size", "resource.type", "texture.addressMode", "texture.filterMode",
         "texture.readMode", "texture.normalizedCoords", "fetch.function", "fetch.type"});
    // The reader infers these two where they are missing.
    if (field.key == "fetch.function" && scenario.fetch.function != naturalFunction(scenario)) return true;
    if (field.key == "fetch.type" && scenario.fetch.type != impliedFetchType(scenario)) return true;
    if (scenario.lab != Lab::Texture) return field.section() == keyOf(scenario.lab);
    return std::ranges::find(core, field.key) != core.end() ||
           (field.key == "data.pattern" && scenario.data.values.empty());
}

} // namespace

std::string writeScenario(const Scenario& scenario, const std::filesystem::path& folder, std::string_view prefix) {
    static const Scenario defaults;
    std::string text = prefix.empty() ? fmt::format("version = {}\n", formatVersion)
                                      : fmt::format("[{}]\nversion = {}\n", prefix, formatVersion);
    std::string_view section;
    for (const Field& field : allFields()) {
        if (field.same(scenario, defaults) && !alwaysWritten(field, scenario)) continue;
        const std::string value =
            field.kind == FieldKind::Bulk ? bulkToml(field, scenario, folder) : formatField(field, scenario);
        if (value.empty()) continue;
        if (field.section() != section)
            text += fmt::format("\n[{}{}{}]\n", prefix, prefix.empty() ? "" : ".", field.section());
        section = field.section();
        text += fmt::format("{} = {}\n", field.name(), value);
    }
    return text;
}

std::string shareableText(Scenario scenario) {
    scenario.data.files.clear();
    return writeScenario(scenario, {});
}

void saveScenario(const Scenario& scenario, const std::filesystem::path& path) {
    writeFileAtomically(path, writeScenario(scenario, path.parent_path()));
}

} // namespace texelscope
