#include "scenario/edits/edits.hpp"

#include "scenario/data/data_source.hpp"
#include "scenario/edits/coordinate_conversion.hpp"
#include "scenario/surface/surface_functions.hpp"

#include "scenario/fetches/places.hpp"
#include <algorithm>
#include <cmath>

namespace texelscope {

namespace {

void pinGrid(Scenario& scenario) {
    const FullGrid full = fullGrid(scenario);
    Grid& grid = scenario.fetch.grid;
    grid.from = full.from;
    grid.to = full.to;
    if (grid.count) return;
    // The counts of arguments that the function lacks stay 0, as when a file leaves them out.
    Counts count{};
    std::copy_n(full.count.begin(), argumentsOf(scenario.fetch.function).size(), count.begin());
    grid.count = count;
}

} // namespace

Scenario withFunction(const Scenario& scenario, Function function) {
    Scenario next = scenario;
    next.fetch.function = function;
    return function == scenario.fetch.function ? next : convertCoordinates(scenario, next);
}

Scenario withMatchingFetch(const Scenario& before, Scenario next) {
    const FunctionInfo& old = info(before.fetch.function);
    const bool keepsGradients = old.takesGradients() && next.resource.type == ResourceType::MipmappedArray;
    next.fetch.function = keepsGradients ? functionLike(geometryOf(next), old) : naturalFunction(next);
    if (old.readsSurface() && canHaveSurface(next)) next.fetch.function = surfaceReadFor(geometryOf(next));
    if (before.surface.function == surfaceWriteFor(geometryOf(before)))
        next = withWriteFunction(next, surfaceWriteFor(geometryOf(next)));
    return convertCoordinates(before, withWholeLevels(std::move(next)));
}

Scenario withWriteFunction(Scenario scenario, SurfaceWrite function) {
    scenario.surface.function = function;
    std::vector<SurfacePlace> places = scenario.surface.points.copy();
    for (SurfacePlace& place : places) place = placeOf(readLike(function), pointOf(readLike(function), place));
    scenario.surface.points = Shared<SurfacePlace>(std::move(places));
    return scenario;
}

Scenario withLayers(const Scenario& scenario, bool layered) {
    Scenario next = scenario;
    next.resource.layered = layered;
    if (!layered) next.data = withLayout(next.data, {.size = atLeastOne(next.data.size)});
    return withMatchingFetch(scenario, next);
}

Scenario withArgumentMapped(Scenario scenario, std::size_t k, double scale, double shift) {
    if (scenario.fetch.points.empty()) {
        pinGrid(scenario);
        for (auto* end : {&scenario.fetch.grid.from, &scenario.fetch.grid.to}) {
            if (*end) (**end)[k] = (**end)[k] * scale + shift;
        }
        return scenario;
    }
    std::vector<Point> points = scenario.fetch.points.copy();
    for (Point& point : points) point[k] = point[k] * scale + shift;
    scenario.fetch.points = Shared<Point>(std::move(points));
    return scenario;
}

Scenario withNormalization(const Scenario& scenario, bool normalized) {
    Scenario next = scenario;
    next.texture.normalizedCoords = normalized;
    return hasAutomaticRange(scenario) ? next : convertCoordinates(scenario, next);
}

Scenario withWholeLevels(Scenario scenario) {
    Data& data = scenario.data;
    const StorageFormat storage = hostStorage(data);
    const std::size_t kept = bytesOfLevels(storage, givenLevels(scenario));
    if (kept != data.values.size()) data = converted(data, {.keep = kept / storage.blockBytes});
    return scenario;
}

Scenario withPointList(Scenario scenario, std::size_t most) {
    const Coordinates coordinates(scenario);
    std::vector<Point> points;
    for (const std::size_t sample : coordinates.spread(most)) points.push_back(coordinates.at(sample));
    scenario.fetch.shape.reset();
    scenario.fetch.points = Shared<Point>(std::move(points));
    return scenario;
}

Scenario withData(const Scenario& scenario, Data data) {
    Scenario next;
    next.title = data.files.empty() ? scenario.title : data.files[0].filename().string();
    next.data = std::move(data);
    next.resource.layered = next.data.size[2] != 0 && (next.data.files.size() > 1 || next.data.size[1] == 0);
    next.texture.addressMode = scenario.texture.addressMode;
    next.texture.stated = scenario.texture.stated;
    next.texture.normalizedCoords = scenario.texture.normalizedCoords;
    if (resultKind(next) == ChannelKind::Float) next.texture.filterMode = scenario.texture.filterMode;
    next.fetch.function = naturalFunction(next);
    next.fetch.type = fetchType(resultKind(next), texelOf(next).channels);
    return next;
}

} // namespace texelscope
