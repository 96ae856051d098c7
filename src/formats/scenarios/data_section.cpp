#include "formats/scenarios/data_section.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/data/data_files.hpp"
#include "scenario/compression/recompression.hpp"
#include "scenario/data/data_source.hpp"
#include "scenario/edits/edits.hpp"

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

/// Blocks have a type and channels of their own, and are listed as bytes.
void listAsBytes(const ScenarioKeys& keys, Data& data) {
    const toml::node* type = keys.given(FieldId::DataType);
    if (type != nullptr && data.type != ScalarType::Uint8 && keys.given(FieldId::DataValues) != nullptr)
        keys.fail(*type, FieldId::DataType,
                  "the values of compressed data are the blocks' bytes, so this must be uint8");
    data.type = ScalarType::Uint8;
    data.channels = 1;
}

void readValues(const ScenarioKeys& keys, const toml::node& node, Data& data, bool countGivesSize) {
    std::vector<double> values;
    flatten(keys, node, data.type, values);
    if (values.empty()) keys.fail(node, FieldId::DataValues, "the list is empty");
    if (countGivesSize && isCompressed(data))
        keys.fail(node, FieldId::DataValues, "blocks need data.size, in texels, beside them");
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

void checkSpacing(const ScenarioKeys& keys, const toml::node& node) {
    for (const double step : keys.valueOf(info(FieldId::DataSpacing), node).numbers) {
        if (step <= 0)
            keys.fail(node, FieldId::DataSpacing, fmt::format("{} is not allowed; expected a distance above 0", step));
    }
}

/// A DDS or KTX file settles what the scenario leaves out.
void takeShape(const ScenarioKeys& keys, const TextureShape& shape, Scenario& scenario) {
    const Scenario suited = withTextureShape(scenario, shape);
    for (const FieldId id : textureFileFields) {
        if (keys.given(id) == nullptr) info(id).set(scenario, info(id).get(suited));
    }
}

/// Returns whether they are DDS or KTX files.
bool readFiles(const ScenarioKeys& keys, const toml::node& node, const ReadOptions& options, Scenario& scenario,
               Progress* progress) {
    Data& data = scenario.data;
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
        const bool encodes = keys.given(FieldId::DataCompression) != nullptr;
        const Compression wanted = data.compression;
        const bool bytes =
            stated.type.value_or(ScalarType::Uint8) == ScalarType::Uint8 && stated.channels.value_or(1) == 1;
        LoadedData loaded =
            loadDataAndShape(paths, stated, progress, options, encodes && bytes ? wanted : Compression::None);
        loaded.data.pattern = data.pattern;
        data = std::move(loaded.data);
        // The values are recompressed with the file's own levels, whatever the resource makes of them.
        if (encodes) data = recompressed(loaded.shape ? withTextureShape(scenario, *loaded.shape) : scenario, wanted);
        if (loaded.shape) takeShape(keys, *loaded.shape, scenario);
        return loaded.shape.has_value();
    } catch (const UserError& error) {
        keys.fail(node, FieldId::DataFiles, error.what());
    }
}

/// A lesson's step may change the layout of data that an earlier one loaded, which cuts the same bytes anew.
Data editedSource(const Data& base, const Data& edited) {
    if (isCompressed(base)) return converted(base, {{.size = edited.size}});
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

std::size_t firstLevelBytes(const Data& data) { return hostStorage(data).bytes(atLeastOne(data.size)); }

void readConversions(const ScenarioKeys& keys, const toml::node& node, Data& data) {
    const auto apply = [&](const toml::node& step) {
        const Conversion conversion = readConversion(keys, step);
        try {
            data = converted(data, conversion);
        } catch (const UserError& error) {
            keys.fail(step, FieldId::DataConvert, error.what());
        }
        if (conversion.keep && *conversion.keep < firstLevelBytes(data) / hostStorage(data).blockBytes)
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
    if (bytesOfLevels(hostStorage(data), givenLevels(scenario)) == data.values.size()) return;

    const bool mipmapped = scenario.resource.type == ResourceType::MipmappedArray;
    const std::string problem =
        fmt::format("{} given, but size {} with {} needs {}{}{}", counted(count, "value"), describe(data.size),
                    isCompressed(data) ? describe(hostStorage(data)) : counted(channels, "channel"),
                    isCompressed(data) ? firstLevelBytes(data) : saturatingProduct({texelCount(data.size), channels}),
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
    const std::optional<Spacing> spacing = data.spacing;

    if (values != nullptr || keys.given(FieldId::DataPattern) != nullptr) {
        data.spacingOfFiles = evenSpacing;
        data = detached(data);
        data.values = {};
    }
    if (files == nullptr && isCompressed(data)) listAsBytes(keys, data);
    bool fromTextureFile = false;
    if (values != nullptr) {
        readValues(keys, *values, data, base == nullptr && size == nullptr);
    } else if (files != nullptr) {
        fromTextureFile = readFiles(keys, *files, options, scenario, progress);
    } else if (base != nullptr && !data.values.empty() && data.compression != base->compression) {
        const Compression wanted = data.compression;
        data = converted(*base, {{.size = data.size}});
        data = recompressed(scenario, wanted);
    } else if (base != nullptr && hasSource(data)) {
        data = editedSource(*base, data);
    }

    if (const toml::node* steps = keys.given(FieldId::DataConvert)) {
        if (data.values.size() < firstLevelBytes(data)) checkValueCount(keys, scenario);
        readConversions(keys, *steps, data);
    }
    if (const toml::node* node = keys.given(FieldId::DataSpacing)) {
        checkSpacing(keys, *node);
        data.spacing = spacing;
    }
    // The scenario may ask for a resource without the file's mip levels.
    if (fromTextureFile) scenario = withWholeLevels(std::move(scenario));
    checkValueCount(keys, scenario);
}

} // namespace texelscope
