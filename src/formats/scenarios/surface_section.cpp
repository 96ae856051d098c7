#include "formats/scenarios/surface_section.hpp"

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "scenario/surface/surface_functions.hpp"
#include "scenario/surface/surface_hazard.hpp"
#include "scenario/surface/write_pass.hpp"

#include <algorithm>
#include <fmt/format.h>

namespace texelscope {
namespace {

SurfacePlace readPlace(const ScenarioKeys& keys, const toml::node& node, SurfaceWrite function) {
    const auto arguments = argumentsOf(readLike(function));
    const toml::array* list = node.as_array();
    if ((list != nullptr ? list->size() : 1) != arguments.size())
        keys.fail(node, FieldId::SurfacePoints,
                  fmt::format("{} takes {} for each point", keyOf(function), counted(arguments.size(), "number")));
    Point point{};
    for (std::size_t k = 0; k < arguments.size(); ++k) {
        point[k] = keys.number(list != nullptr ? (*list)[k] : node, FieldId::SurfacePoints);
        if (!holds(ScalarType::Int32, point[k]))
            keys.fail(
                node, FieldId::SurfacePoints,
                fmt::format("{} of {} is an int, which cannot hold {}", arguments[k].name, keyOf(function), point[k]));
    }
    return placeOf(readLike(function), point);
}

void appendWrittenValues(const ScenarioKeys& keys, const toml::node& node, std::vector<double>& values) {
    if (const toml::array* list = node.as_array()) {
        for (const toml::node& item : *list) appendWrittenValues(keys, item, values);
        return;
    }
    if (values.size() == limits::points)
        keys.fail(node, FieldId::SurfaceValues, fmt::format("expected at most {} values", limits::points));
    values.push_back(keys.number(node, FieldId::SurfaceValues));
}

} // namespace

void readSurfaceSection(const ScenarioKeys& keys, Scenario& scenario, bool infersFunction) {
    Surface& surface = scenario.surface;
    const bool anyKey = std::ranges::any_of(allFields(), [&](const Field& field) {
        return field.group == FieldGroup::Surface && keys.given(field.id) != nullptr;
    });
    if (infersFunction && anyKey && keys.given(FieldId::SurfaceFunction) == nullptr)
        surface.function = surfaceWriteFor(geometryOf(scenario));

    if (const toml::node* node = keys.given(FieldId::SurfacePoints)) {
        const toml::array* list = node->as_array();
        if (list == nullptr || list->size() > limits::points)
            keys.fail(*node, FieldId::SurfacePoints,
                      fmt::format("expected a list of at most {} points", limits::points));
        std::vector<SurfacePlace> places;
        for (const toml::node& item : *list) places.push_back(readPlace(keys, item, surface.function));
        surface.points = Shared<SurfacePlace>(std::move(places));
    }
    if (const toml::node* node = keys.given(FieldId::SurfaceValues)) {
        std::vector<double> values;
        appendWrittenValues(keys, *node, values);
        surface.values = Shared<double>(std::move(values));
        if (surface.values.empty() || !writesSurface(scenario) || !isDefinedOn(scenario, readLike(surface.function)))
            return;
        try {
            writtenValues(scenario);
        } catch (const UserError& error) {
            refuse("{}:{}: {}", keys.origin().string(), node->source().begin.line, error.what());
        }
    }
}

} // namespace texelscope
