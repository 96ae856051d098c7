#include "scenario/fetches/places.hpp"

#include "scenario/surface/surface_functions.hpp"

namespace texelscope {
namespace {

/// Linear memory ignores the flag, so there it counts only where the coordinates agree with it.
bool meansNormalized(const Scenario& scenario) {
    if (scenario.resource.type != ResourceType::Linear) return readsNormalized(scenario);
    const Fetch& fetch = scenario.fetch;
    if (!scenario.texture.normalizedCoords || hasAutomaticRange(scenario)) return false;
    if (fetch.points.empty()) return fullGrid(scenario).to[0] <= 1;
    // The ends stand for the list, since this is asked for each of its points.
    return std::max({fetch.points[0][0], fetch.points[fetch.points.size() / 2][0],
                     fetch.points[fetch.points.size() - 1][0]}) <= 1;
}

} // namespace

std::size_t placeArguments(const Scenario& scenario) {
    if (info(scenario.fetch.function).takes(Role::Direction)) return 0;
    return static_cast<std::size_t>(std::ranges::count_if(
        argumentsOf(scenario.fetch.function), [](const Argument& a) { return a.isSpatial() || a.isInteger(); }));
}

bool countsThrough(const Scenario& scenario) {
    return placeArguments(scenario) == 1 && !readsSurface(scenario) &&
           (info(scenario.fetch.function).takesIndex() || scenario.resource.type == ResourceType::Linear);
}

Extent placeSize(const Scenario& scenario) {
    const Extent size = atLeastOne(scenario.data.size);
    if (countsThrough(scenario))
        return {scenario.resource.type == ResourceType::Linear ? heldSize(scenario)[0] : texelCount(size), 1, 1};
    if (scenario.resource.type == ResourceType::Pitch2D && placeArguments(scenario) == 2) return heldSize(scenario);
    // The layers of a 1D layered array serve as rows.
    return placeArguments(scenario) == 2 && size[1] == 1 ? Extent{size[0], size[2], 1} : size;
}

double texelsPerUnit(const Scenario& scenario, std::size_t k) {
    const Argument& argument = argumentsOf(scenario.fetch.function)[k];
    if (argument.role == Role::Byte) return 1 / static_cast<double>(texelOf(scenario).bytes());
    return argument.isSpatial() && meansNormalized(scenario) ? static_cast<double>(placeSize(scenario)[k]) : 1;
}

bool hasAutomaticRange(const Scenario& scenario) {
    return scenario.fetch.points.empty() && !scenario.fetch.grid.from && !scenario.fetch.grid.to;
}

bool statesAddressMode(const Texture& texture, std::size_t axis) {
    // A list that names a later axis names this one too.
    return axis < texture.stated.addressModes || std::ranges::any_of(
                                                     std::span(texture.addressMode).subspan(axis),
                                                     [](AddressMode mode) { return mode != AddressMode::Wrap; });
}

} // namespace texelscope
