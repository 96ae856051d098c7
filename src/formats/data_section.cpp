#include "formats/data_section.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/data/data_files.hpp"
#include "scenario/data_source.hpp"

namespace texelscope {
namespace {

void flatten(const ScenarioKeys& keys, const toml::node& node, ScalarType type, std::vector<double>& values) {
    if (const toml::array* list = node.as_array()) {
        for (const toml::node& item : *list) flatten(keys, item, type, values);
        return;
    }
    values.push_back(keys.number(node, FieldId::DataValues));
    if (!holds(type, values.back())) {
        keys.fail(node, FieldId::DataValues,
                  fmt::format("value number {}, {}, does not fit {}, which holds {}{} to {}", values.size(),
                              values.back(), keyOf(type),
                              kindOf(type) == ChannelKind::Float ? "" : "whole numbers from ", lowestOf(type),
                              highestOf(type)));
    }
}

void readValues(const ScenarioKeys& keys, const toml::node& node, Data& data, bool countGivesSize) {
    std::vector<double> values;
    flatten(keys, node, data.type, values);
    if (values.empty()) keys.fail(node, FieldId::DataValues, "the list is empty");
    if (countGivesSize) data.size = {divideUp(values.size(), dataFormat(data).channels), 0, 0};
    data.values = Buffer(packScalars(data.type, values));
}

/// Only those given here: what a lesson's earlier step said was about other files.
ReadOptions givenReadOptions(const ScenarioKeys& keys) {
    Scenario holder;
    for (const FieldId id : readOptionFields) {
        const toml::node* node = keys.given(id);
        if (node == nullptr) continue;
        if (keys.given(FieldId::DataFiles) == nullptr)
            keys.fail(*node, id, "this says how files are read, so it needs data.files beside it");
        info(id).set(holder, keys.valueOf(info(id), *node));
    }
    return holder.data.readOptions;
}

void readFiles(const ScenarioKeys& keys, const toml::node& node, const ReadOptions& options, Data& data,
               Progress* progress) {
    std::vector<std::filesystem::path> paths;
    const auto add = [&](const toml::node& item) {
        if (!item.is_string()) keys.fail(item, FieldId::DataFiles, "expected file names in quotes");
        paths.push_back(keys.origin().parent_path() / item.value_or(std::string()));
    };
    if (node.is_array()) std::ranges::for_each(*node.as_array(), add);
    else add(node);
    DataLayout stated;
    if (keys.given(FieldId::DataType) != nullptr) stated.type = data.type;
    if (keys.given(FieldId::DataChannels) != nullptr) stated.channels = dataFormat(data).channels;
    if (keys.given(FieldId::DataSize) != nullptr) stated.size = data.size;
    try {
        const Pattern pattern = data.pattern;
        data = loadDataFiles(paths, stated, progress, options);
        data.pattern = pattern;
    } catch (const UserError& error) {
        keys.fail(node, FieldId::DataFiles, error.what());
    }
}

/// A lesson's step may change the layout of data that an earlier one loaded, which cuts the same bytes anew.
Data editedSource(const Data& base, const Data& edited) {
    const bool onlyReshapes =
        dataFormat(edited) == dataFormat(base) && texelCount(edited.size) == texelCount(base.size);
    return onlyReshapes ? converted(base, {{.size = edited.size}}) : detached(edited);
}

Conversion readConversion(const ScenarioKeys& keys, const toml::node& step) {
    constexpr auto known = std::to_array<std::string_view>(
        {"data.convert.type", "data.convert.channels", "data.convert.size", "data.convert.keep"});
    if (!step.is_table()) keys.fail(step, FieldId::DataConvert, "expected a step such as {type = \"float32\"}");
    Conversion conversion;
    for (const auto& [name, node] : *step.as_table()) {
        // Each part is spelt, and checked, as the [data] key of its name, but its faults are data.convert's.
        const auto readAs = [&](FieldId id) {
            Scenario holder;
            Field part = info(id);
            part.id = FieldId::DataConvert;
            part.set(holder, keys.valueOf(part, node));
            return layoutOf(holder.data);
        };
        const std::string_view path = knownKey(keys.origin(), node, fmt::format("data.convert.{}", name.str()), known);
        const std::string_view key = path.substr(path.rfind('.') + 1);
        if (key == "type") conversion.to.type = readAs(FieldId::DataType).type;
        if (key == "channels") conversion.to.channels = readAs(FieldId::DataChannels).channels;
        if (key == "size") conversion.to.size = readAs(FieldId::DataSize).size;
        if (key == "keep") conversion.keep = node.value<std::uint32_t>().value_or(0);
    }
    if (conversion.keep == 0U)
        keys.fail(step, FieldId::DataConvert, "keep must be a whole number of texels, at least 1");
    if (conversion.to.size && (*conversion.to.size)[0] == 0)
        keys.fail(step, FieldId::DataConvert, "the width must be at least 1");
    return conversion;
}

void readConversions(const ScenarioKeys& keys, const toml::node& node, Data& data) {
    const auto apply = [&](const toml::node& step) {
        const Conversion conversion = readConversion(keys, step);
        try {
            data = converted(data, conversion);
        } catch (const UserError& error) {
            keys.fail(step, FieldId::DataConvert, error.what());
        }
        if (conversion.keep && *conversion.keep < texelCount(data.size))
            keys.fail(step, FieldId::DataConvert,
                      fmt::format("keep = {} is less than size {}", *conversion.keep, describe(data.size)));
    };
    const toml::array* steps = node.as_array();
    if (steps == nullptr) apply(node);
    else if (steps->size() <= limits::conversions) std::ranges::for_each(*steps, apply);
    else
        keys.fail(node, FieldId::DataConvert,
                  fmt::format("{} steps are over the limit of {}", steps->size(), limits::conversions));
}

void checkValueCount(const ScenarioKeys& keys, const Scenario& scenario) {
    const Data& data = scenario.data;
    if (data.values.empty()) return;
    const std::size_t count = data.values.size() / bytesOf(data.type);
    const std::size_t channels = dataFormat(data).channels;
    const auto endsHere = [&](const Level& level) { return saturatingProduct({level.endTexel(), channels}) == count; };
    if (std::ranges::any_of(possibleLevels(scenario), endsHere)) return;

    const bool mipmapped = scenario.resource.type == ResourceType::MipmappedArray;
    const std::string problem =
        fmt::format("{} given, but size {} with {} needs {}{}{}", counted(count, "value"), describe(data.size),
                    counted(channels, "channel"), saturatingProduct({texelCount(data.size), channels}),
                    mipmapped ? ", or every mip level in turn" : "", readNotesAsAside(data));
    for (const FieldId id : {FieldId::DataValues, FieldId::DataFiles}) {
        if (const toml::node* node = keys.given(id)) keys.fail(*node, id, problem);
    }
    refuse("{}: data.values: {}", keys.origin().string(), problem);
}

} // namespace

void readDataSection(const ScenarioKeys& keys, Scenario& scenario, const Data* base, Progress* progress) {
    Data& data = scenario.data;
    const toml::node* values = keys.given(FieldId::DataValues);
    const toml::node* files = keys.given(FieldId::DataFiles);
    const toml::node* size = keys.given(FieldId::DataSize);
    if (size != nullptr && data.size[0] == 0) keys.fail(*size, FieldId::DataSize, "the width must be at least 1");
    if (values != nullptr && files != nullptr)
        keys.fail(*files, FieldId::DataFiles, "give either values or files, not both");
    const ReadOptions options = givenReadOptions(keys);

    if (values != nullptr || keys.given(FieldId::DataPattern) != nullptr) {
        data = detached(data);
        data.values = {};
    }
    if (values != nullptr) readValues(keys, *values, data, base == nullptr && size == nullptr);
    else if (files != nullptr) readFiles(keys, *files, options, data, progress);
    else if (base != nullptr && hasSource(data)) data = editedSource(*base, data);

    if (const toml::node* steps = keys.given(FieldId::DataConvert)) {
        if (data.values.size() < saturatingProduct({texelCount(data.size), dataFormat(data).bytes()}))
            checkValueCount(keys, scenario);
        readConversions(keys, *steps, data);
    }
    checkValueCount(keys, scenario);
}

} // namespace texelscope
