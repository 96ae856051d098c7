#include "formats/scenarios/scenario_reader.hpp"

#include "base/assets.hpp"
#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/data/point_file.hpp"
#include "formats/scenarios/data_section.hpp"
#include "formats/scenarios/surface_section.hpp"
#include "scenario/fetches/coordinates.hpp"

#include <cmath>
#include <fmt/ranges.h>

namespace texelscope {

namespace {

Point readPoint(const ScenarioKeys& keys, const toml::node& node, Function function) {
    const auto arguments = argumentsOf(function);
    const toml::array* list = node.as_array();
    if ((list != nullptr ? list->size() : 1) != arguments.size()) {
        keys.fail(node, FieldId::FetchPoints,
                  fmt::format("{} takes {} for each point", keyOf(function), counted(arguments.size(), "number")));
    }
    Point point{};
    for (std::size_t k = 0; k < arguments.size(); ++k) {
        point[k] = keys.number(list != nullptr ? (*list)[k] : node, FieldId::FetchPoints);
        if (!arguments[k].isInteger()) continue;
        // C++ converts a float argument to int by dropping the fraction.
        point[k] = std::trunc(point[k]) + 0.0;
        if (!holds(ScalarType::Int32, point[k])) {
            keys.fail(
                node, FieldId::FetchPoints,
                fmt::format("{} of {} is an int, which cannot hold {}", arguments[k].name, keyOf(function), point[k]));
        }
    }
    return point;
}

void readPointFile(const ScenarioKeys& keys, const toml::node& node, Fetch& fetch) {
    const std::optional<Extent> stated = fetch.shape;
    try {
        fetch = withPointFile(fetch, keys.origin().parent_path() / node.value_or(std::string()));
    } catch (const UserError& error) {
        keys.fail(node, FieldId::FetchPoints, error.what());
    }
    if (keys.given(FieldId::FetchShape) != nullptr) fetch.shape = stated;
}

void readCoordinates(const ScenarioKeys& keys, Scenario& scenario) {
    if (const toml::node* file = keys.given(FieldId::FetchPoints); file != nullptr && file->is_string()) {
        readPointFile(keys, *file, scenario.fetch);
    } else if (const toml::node* node = keys.given(FieldId::FetchPoints)) {
        const toml::array* list = node->as_array();
        if (list == nullptr || list->size() > limits::points)
            keys.fail(*node, FieldId::FetchPoints,
                      fmt::format("expected a list of at most {} points, or an .npy file's name", limits::points));
        std::vector<Point> points;
        for (const toml::node& item : *list) points.push_back(readPoint(keys, item, scenario.fetch.function));
        scenario.fetch.points = Shared<Point>(std::move(points));
    }
    if (const toml::node* node = keys.given(FieldId::FetchGridCount)) {
        try {
            checkSampleCount(scenario);
        } catch (const UserError& error) {
            refuse("{}:{}: {}", keys.origin().string(), node->source().begin.line, error.what());
        }
    }
}

/// Moves the view, which only the window uses, out of a scenario's document.
toml::table takeView(toml::table& document) {
    toml::table taken;
    for (auto entry = document.begin(); entry != document.end();) {
        if (comparableKey(entry->first.str()) != "view") {
            ++entry;
            continue;
        }
        taken.insert("view", std::move(entry->second));
        entry = document.erase(entry);
    }
    return taken;
}

toml::table documentWithoutView(const std::filesystem::path& path) {
    toml::table document = parseDocument(readFile(path, limits::documentBytes), path);
    takeView(document);
    return document;
}

} // namespace

Scenario readVariantTable(const toml::table& table, const std::filesystem::path& origin, const Scenario& base) {
    return readScenarioTable(table, origin, table.contains("version") ? nullptr : &base).scenario;
}

LoadedScenario readScenarioTable(const toml::table& table, const std::filesystem::path& origin, const Scenario* base,
                                 Progress* progress) {
    const ScenarioKeys keys(table, origin);
    Scenario scenario = base != nullptr ? *base : Scenario();
    for (const Field& field : allFields()) {
        const toml::node* node = keys.given(field.id);
        if (node != nullptr && field.kind != FieldKind::Bulk) field.set(scenario, keys.valueOf(field, *node));
    }
    if (const toml::node* modes = keys.given(FieldId::TextureAddressMode))
        scenario.texture.stated.addressModes = modes->is_array() ? modes->as_array()->size() : 3;
    readDataSection(keys, scenario, base != nullptr ? &base->data : nullptr, progress);
    if (base == nullptr) {
        if (keys.lines().size() <= keys.lines().count("version"))
            refuse("{}: there is no scenario in it", origin.string());
        if (keys.given(FieldId::FetchFunction) == nullptr) scenario.fetch.function = impliedFunction(scenario);
        if (keys.given(FieldId::FetchType) == nullptr) scenario.fetch.type = naturalFetchType(scenario);
    }
    readSurfaceSection(keys, scenario, base == nullptr);
    readCoordinates(keys, scenario);
    return {std::move(scenario), keys.lines()};
}

LoadedScenario readScenario(std::string text, const std::filesystem::path& origin, Progress* progress) {
    toml::table document = parseDocument(std::move(text), origin);
    const toml::table view = takeView(document);
    LoadedScenario loaded = readScenarioTable(document, origin, nullptr, progress);
    // Every command refuses what the window would.
    if (!view.empty()) readViewTable(*view.get("view"), origin, loaded.scenario);
    return loaded;
}

LoadedScenario loadScenario(const std::filesystem::path& path, Progress* progress) {
    return readScenario(readFile(path, limits::documentBytes), path, progress);
}

SourceLines sourceLines(const std::filesystem::path& path) {
    return ScenarioKeys(documentWithoutView(path), path).lines();
}

std::uintmax_t dataFileBytes(const std::filesystem::path& path) {
    const toml::table table = documentWithoutView(path);
    const toml::node* files = ScenarioKeys(table, path).given(FieldId::DataFiles);
    std::uintmax_t bytes = 0;
    const auto add = [&](const toml::node& name) {
        std::error_code error;
        const std::uintmax_t size =
            std::filesystem::file_size(path.parent_path() / name.value_or(std::string()), error);
        bytes += error ? 0 : size;
    };
    if (files != nullptr && files->is_array()) std::ranges::for_each(*files->as_array(), add);
    else if (files != nullptr) add(*files);
    return bytes;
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
