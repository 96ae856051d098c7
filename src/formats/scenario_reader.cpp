#include "formats/scenario_reader.hpp"

#include "base/assets.hpp"
#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/data/data_files.hpp"
#include "formats/toml_document.hpp"
#include "scenario/coordinates.hpp"
#include "scenario/fields.hpp"

#include <cmath>
#include <fmt/ranges.h>

namespace texelscope {

namespace {

class TableReader {
public:
    TableReader(const std::filesystem::path& origin, const Scenario* base, Progress* progress)
        : origin_(origin), whole_(base == nullptr), progress_(progress),
          result_{base != nullptr ? *base : Scenario(), {}} {}

    LoadedScenario read(const toml::table& table) {
        collect(table, "");
        for (const auto& [key, node] : nodes_) {
            const Field& field = fieldOf(key);
            if (field.kind != FieldKind::Bulk) field.set(result_.scenario, valueOf(field, *node));
        }
        readData();
        readFetch();
        return std::move(result_);
    }

    SourceLines lines(const toml::table& table) {
        collect(table, "");
        return std::move(result_.lines);
    }

private:
    [[noreturn]] void fail(const toml::node& node, std::string_view key, std::string_view problem) const {
        refuseAt(origin_, node, key, problem);
    }

    [[nodiscard]] const toml::node* given(std::string_view key) const {
        const auto found = nodes_.find(key);
        return found == nodes_.end() ? nullptr : found->second;
    }

    void collect(const toml::table& table, std::string_view section) {
        static const std::vector<std::string_view> known = [] {
            std::vector<std::string_view> keys{"version"};
            for (const Field& field : allFields()) {
                if (!field.section().empty() && std::ranges::find(keys, field.section()) == keys.end())
                    keys.push_back(field.section());
                keys.push_back(field.key);
            }
            return keys;
        }();
        for (const auto& [name, node] : table) {
            const std::string_view key =
                knownKey(origin_, node, fmt::format("{}{}{}", section, section.empty() ? "" : ".", name.str()), known);
            if (!result_.lines.emplace(key, node.source().begin.line).second) fail(node, key, "given twice");
            if (findField(key) != nullptr) nodes_[key] = &node;
            else if (node.is_table()) collect(*node.as_table(), key);
            else if (key != "version") fail(node, key, fmt::format("expected a section, written [{}]", key));
        }
    }

    [[nodiscard]] double number(const toml::node& node, std::string_view key) const {
        if (const auto* integer = node.as_integer()) return static_cast<double>(integer->get());
        if (const auto* real = node.as_floating_point()) return real->get();
        // `run --json` prints non-finite samples as strings, and people paste them back.
        if (const auto parsed = parseNumber(node.value_or(std::string_view()))) return *parsed;
        fail(node, key, "expected a number");
    }

    [[nodiscard]] double choice(const Field& field, const toml::node& node) const {
        const std::string text = lowerCase(trimmed(node.value_or(std::string_view())));
        std::vector<std::string_view> keys;
        for (const Choice& option : field.choices) {
            if (!text.empty() && (text == lowerCase(option.key) || text == lowerCase(option.cudaName)))
                return static_cast<double>(keys.size());
            keys.push_back(option.key);
        }
        const std::string found =
            node.is_string() ? fmt::format("\"{}\" is not allowed", printable(node.value_or(std::string_view())))
                             : "expected a name in quotes";
        fail(node, field.key, fmt::format("{}; the allowed values are {}", found, fmt::join(keys, ", ")));
    }

    [[nodiscard]] double flag(const Field& field, const toml::node& node) const {
        const std::string text = lowerCase(node.value_or(std::string_view()));
        if (node.value_exact<bool>() == true || node.value_exact<std::int64_t>() == 1 || text == "true") return 1;
        if (node.value_exact<bool>() == false || node.value_exact<std::int64_t>() == 0 || text == "false") return 0;
        fail(node, field.key, "the allowed values are true, false, 1 and 0");
    }

    [[nodiscard]] double element(const Field& field, const toml::node& node) const {
        if (field.kind == FieldKind::Choice) return choice(field, node);
        if (field.kind == FieldKind::Flag) return flag(field, node);
        const double value = number(node, field.key);
        if (field.kind == FieldKind::Integer &&
            !(value == std::trunc(value) && value >= field.min && value <= field.max)) {
            fail(node, field.key,
                 fmt::format("{} is not allowed; expected a whole number from {:.0f} to {:.0f}", value, field.min,
                             field.max));
        }
        if (field.section() == "fetch.grid" && !std::isfinite(value))
            fail(node, field.key, "expected a finite number; use fetch.points for others");
        return value;
    }

    [[nodiscard]] FieldValue valueOf(const Field& field, const toml::node& node) const {
        if (field.kind == FieldKind::Text) {
            if (!node.is_string()) fail(node, field.key, "expected text in quotes");
            return {.text = node.value_or(std::string())};
        }
        const toml::array* list = node.as_array();
        if (field.optional && lowerCase(node.value_or(std::string_view())) == "auto") return {};
        if (list == nullptr) {
            const bool everyAxis = field.key == "texture.addressMode" || field.key == "texture.borderColor" ||
                                   field.section() == "fetch.grid";
            return {std::vector(everyAxis ? field.count : 1, element(field, node))};
        }
        if (list->empty() || list->size() > field.count) {
            fail(node, field.key,
                 fmt::format("expected {}{}, not {}", field.count > 1 ? "up to " : "", counted(field.count, "value"),
                             list->size()));
        }
        FieldValue value;
        for (const toml::node& item : *list) value.numbers.push_back(element(field, item));
        if (field.key == "fetch.grid.offset") value.numbers.resize(field.count, 0.5);
        if (field.key == "upload.extent") value.numbers.resize(field.count, 1);
        return value;
    }

    void flatten(const toml::node& node, std::vector<double>& values) const {
        if (const toml::array* list = node.as_array()) {
            for (const toml::node& item : *list) flatten(item, values);
            return;
        }
        const ScalarType type = result_.scenario.data.type;
        values.push_back(number(node, "data.values"));
        if (!holds(type, values.back())) {
            fail(node, "data.values",
                 fmt::format("value number {}, {}, does not fit {}, which holds {}{} to {}", values.size(),
                             values.back(), keyOf(type),
                             kindOf(type) == ChannelKind::Float ? "" : "whole numbers from ", lowestOf(type),
                             highestOf(type)));
        }
    }

    void readValues(const toml::node& node) {
        Data& data = result_.scenario.data;
        std::vector<double> values;
        flatten(node, values);
        if (values.empty()) fail(node, "data.values", "the list is empty");
        if (whole_ && given("data.size") == nullptr)
            data.size = {divideUp(values.size(), dataFormat(data).channels), 0, 0};
        data.values = Buffer(packScalars(data.type, values));
    }

    void readFiles(const toml::node& node) {
        Data& data = result_.scenario.data;
        std::vector<std::filesystem::path> paths;
        const auto add = [&](const toml::node& item) {
            if (!item.is_string()) fail(item, "data.files", "expected file names in quotes");
            paths.push_back(origin_.parent_path() / item.value_or(std::string()));
        };
        if (node.is_array()) std::ranges::for_each(*node.as_array(), add);
        else add(node);
        DataRequest request;
        if (given("data.type") != nullptr) request.type = data.type;
        if (given("data.channels") != nullptr) request.channels = dataFormat(data).channels;
        if (given("data.size") != nullptr) request.size = data.size;
        try {
            const Pattern pattern = data.pattern;
            data = loadDataFiles(paths, request, progress_);
            data.pattern = pattern;
        } catch (const UserError& error) {
            fail(node, "data.files", error.what());
        }
    }

    void readData() {
        Data& data = result_.scenario.data;
        const toml::node* values = given("data.values");
        const toml::node* files = given("data.files");
        const toml::node* size = given("data.size");
        if (size != nullptr && data.size[0] == 0) fail(*size, "data.size", "the width must be at least 1");
        if (values != nullptr && files != nullptr) fail(*files, "data.files", "give either values or files, not both");
        if (values != nullptr || given("data.pattern") != nullptr) {
            data.values = {};
            data.files.clear();
        }
        if (values != nullptr) readValues(*values);
        if (files != nullptr) readFiles(*files);
        if (data.values.empty()) return;

        const std::size_t count = data.values.size() / bytesOf(data.type);
        const std::size_t channels = dataFormat(data).channels;
        Scenario fullChain = result_.scenario;
        fullChain.resource.type = ResourceType::MipmappedArray;
        fullChain.resource.levels = 64;
        const bool fits = std::ranges::any_of(hostLevels(fullChain), [&](const Level& level) {
            return saturatingProduct({level.endTexel(), channels}) == count;
        });
        const bool mipmapped = result_.scenario.resource.type == ResourceType::MipmappedArray;
        const std::size_t needed = saturatingProduct({texelCount(data.size), channels});
        if (mipmapped ? fits : count == needed) return;
        const std::string problem =
            fmt::format("{} given, but size {} with {} needs {}{}", counted(count, "value"), describe(data.size),
                        counted(channels, "channel"), needed, mipmapped ? ", or every mip level in turn" : "");
        const toml::node* place = values != nullptr ? values : files;
        if (place == nullptr) refuse("{}: data.values: {}", origin_.string(), problem);
        fail(*place, values != nullptr ? "data.values" : "data.files", problem);
    }

    [[nodiscard]] Point readPoint(const toml::node& node) const {
        const Function function = result_.scenario.fetch.function;
        const auto arguments = argumentsOf(function);
        const toml::array* list = node.as_array();
        if ((list != nullptr ? list->size() : 1) != arguments.size()) {
            fail(node, "fetch.points",
                 fmt::format("{} takes {} for each point", keyOf(function), counted(arguments.size(), "number")));
        }
        Point point{};
        for (std::size_t k = 0; k < arguments.size(); ++k) {
            point[k] = number(list != nullptr ? (*list)[k] : node, "fetch.points");
            if (!arguments[k].isInteger()) continue;
            // C++ converts a float argument to int by dropping the fraction.
            point[k] = std::trunc(point[k]) + 0.0;
            if (!holds(ScalarType::Int32, point[k])) {
                fail(node, "fetch.points",
                     fmt::format("{} of {} is an int, which cannot hold {}", arguments[k].name, keyOf(function),
                                 point[k]));
            }
        }
        return point;
    }

    void readFetch() {
        Scenario& scenario = result_.scenario;
        if (whole_ && result_.lines.size() <= result_.lines.count("version"))
            refuse("{}: there is no scenario in it", origin_.string());
        if (whole_ && given("fetch.function") == nullptr) scenario.fetch.function = naturalFunction(scenario);
        if (whole_ && given("fetch.type") == nullptr) scenario.fetch.type = impliedFetchType(scenario);
        if (const toml::node* node = given("fetch.points")) {
            const toml::array* list = node->as_array();
            if (list == nullptr || list->size() > limits::points)
                fail(*node, "fetch.points", fmt::format("expected a list of at most {} points", limits::points));
            std::vector<Point> points;
            for (const toml::node& item : *list) points.push_back(readPoint(item));
            scenario.fetch.points = Shared<Point>(std::move(points));
        }
        if (const toml::node* node = given("fetch.grid.count")) {
            try {
                checkSampleCount(scenario);
            } catch (const UserError& error) {
                refuse("{}:{}: {}", origin_.string(), node->source().begin.line, error.what());
            }
        }
    }

    const std::filesystem::path& origin_;
    bool whole_;
    Progress* progress_;
    LoadedScenario result_;
    std::map<std::string_view, const toml::node*> nodes_;
};

} // namespace

LoadedScenario readScenarioTable(const toml::table& table, const std::filesystem::path& origin, const Scenario* base,
                                 Progress* progress) {
    return TableReader(origin, base, progress).read(table);
}

LoadedScenario readScenario(std::string text, const std::filesystem::path& origin, Progress* progress) {
    return readScenarioTable(parseDocument(std::move(text), origin), origin, nullptr, progress);
}

LoadedScenario loadScenario(const std::filesystem::path& path, Progress* progress) {
    return readScenario(readFile(path, limits::documentBytes), path, progress);
}

SourceLines sourceLines(const std::filesystem::path& path) {
    return TableReader(path, nullptr, nullptr).lines(parseDocument(readFile(path, limits::documentBytes), path));
}

std::vector<std::string> presetNames() {
    std::vector<std::string> names;
    for (const Asset& preset : assetsIn("presets/"))
        names.push_back(std::filesystem::path(preset.name).stem().string());
    return names;
}

Scenario loadPreset(std::string_view name) {
    const std::string file = fmt::format("presets/{}.toml", name);
    const std::string_view text = asset(file);
    if (text.empty()) {
        const std::vector<std::string> names = presetNames();
        refuse("no preset is called {}; the nearest is {}", printable(name),
               nearest(name, std::vector<std::string_view>(names.begin(), names.end())));
    }
    return readScenario(std::string(text), file).scenario;
}

} // namespace texelscope
