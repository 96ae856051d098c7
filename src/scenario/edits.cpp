#include "scenario/edits.hpp"

#include <algorithm>
#include <cmath>

namespace texelscope {

namespace {

void pinGrid(Scenario& scenario) {
    const FullGrid full = fullGrid(scenario);
    scenario.fetch.grid = {full.from, full.to, full.count, full.offset};
}

/// Where a new argument comes from: old argument `source` times `scale` plus `shift`.
struct Carried {
    std::optional<std::size_t> source;
    double scale = 1;
    double shift = 0;
};

/// X, y, or the stack of slices and layers; arguments of one class can stand in for each other.
int classOf(Role role) {
    if (role == Role::Index) return static_cast<int>(Role::X);
    return static_cast<int>(role == Role::Layer ? Role::Z : role);
}

/// Texels to a unit of this argument.
double unitOf(const Scenario& scenario, const Argument& argument) {
    if (!argument.isSpatial() || !readsNormalized(scenario)) return 1;
    return static_cast<double>(textureLevels(scenario)[0].size[static_cast<std::size_t>(argument.role)]);
}

Carried carry(const Scenario& before, const Scenario& after, std::size_t k) {
    const auto old = argumentsOf(before.fetch.function);
    const Argument& now = argumentsOf(after.fetch.function)[k];
    const double unit = unitOf(after, now);
    for (std::size_t j = 0; j < old.size(); ++j) {
        if (classOf(old[j].role) != classOf(now.role) || (now.role == Role::Direction && j != k)) continue;
        return {j, unitOf(before, old[j]) / unit, old[j].isInteger() && !now.isInteger() ? 0.5 / unit : 0};
    }
    // tex2D(x, layer) on 1D layers, and the reverse, mean the row by their second argument.
    const auto all = argumentsOf(after.fetch.function);
    const bool stackGoesElsewhere = all.size() > 2 && std::ranges::any_of(all, [](const Argument& argument) {
                                        return classOf(argument.role) == classOf(Role::Layer);
                                    });
    if (k == 1 && old.size() == 2 && !stackGoesElsewhere && (now.role == Role::Layer || old[1].role == Role::Layer) &&
        now.role != Role::Lod && old[1].role != Role::Lod) {
        return {1, unitOf(before, old[1]) / unit, now.isInteger() ? 0 : 0.5 / unit};
    }
    if (now.role == Role::Direction)
        return {k < old.size() ? std::optional(k) : std::nullopt, 1, k < old.size() ? 0.0 : 1.0};
    return {std::nullopt, 0, now.isSpatial() ? 0.5 / unit : 0};
}

Scenario carryCoordinates(const Scenario& before, Scenario after) {
    const auto arguments = argumentsOf(after.fetch.function);
    const FullGrid old = fullGrid(before);
    FullGrid grid{.offset = Grid().offset};
    std::vector<Point> points(before.fetch.points.size());
    for (std::size_t k = 0; k < arguments.size(); ++k) {
        const Carried carried = carry(before, after, k);
        const auto moved = [&](const Point& point) {
            return (carried.source ? point[*carried.source] * carried.scale : 0) + carried.shift;
        };
        for (std::size_t i = 0; i < points.size(); ++i) {
            const double value = moved(before.fetch.points[i]);
            points[i][k] = arguments[k].isInteger()
                               ? wordValue(ChannelKind::Signed, argumentWord(arguments[k], value + 1e-4))
                               : value;
        }
        grid.from[k] = moved(old.from);
        grid.to[k] = moved(old.to);
        if (!carried.source) continue;
        grid.count[k] = old.count[*carried.source];
        grid.offset[k] = old.offset[*carried.source];
        // An integer argument was floored from the middle of its cell, so it needs no further half.
        if (argumentsOf(before.fetch.function)[*carried.source].isInteger() && grid.offset[k] > 0) {
            grid.from[k] -= carried.shift;
            grid.to[k] -= carried.shift;
        }
    }
    after.fetch.points = Shared<Point>(std::move(points));
    const bool pinned = before.fetch.grid.from || before.fetch.grid.to;
    after.fetch.grid = pinned ? Grid{grid.from, grid.to, grid.count, grid.offset} : Grid{};
    return after;
}

} // namespace

Scenario withFunction(const Scenario& scenario, Function function) {
    Scenario next = scenario;
    next.fetch.function = function;
    return function == scenario.fetch.function ? next : carryCoordinates(scenario, next);
}

Scenario withMatchingFetch(const Scenario& before, Scenario next) {
    next.fetch.function = naturalFunction(next);
    return carryCoordinates(before, withWholeLevels(std::move(next)));
}

Scenario withLayers(const Scenario& scenario, bool layered) {
    Scenario next = scenario;
    next.resource.layered = layered;
    if (!layered) next.data.size = atLeastOne(next.data.size);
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
    const bool automatic = scenario.fetch.points.empty() && !scenario.fetch.grid.from && !scenario.fetch.grid.to;
    return automatic ? next : carryCoordinates(scenario, next);
}

Scenario withWholeLevels(Scenario scenario) {
    Data& data = scenario.data;
    Scenario fullChain = scenario;
    fullChain.resource.levels = 64;
    std::size_t kept = 0;
    for (const Level& level : hostLevels(fullChain)) {
        const std::size_t bytes = level.endByte(dataFormat(data));
        if (bytes <= data.values.size()) kept = bytes;
    }
    if (kept == data.values.size()) return scenario;
    data.values = Buffer(Bytes(data.values.data(), data.values.data() + kept));
    data.files.clear();
    return scenario;
}

Scenario withPointList(Scenario scenario, std::size_t most) {
    const Coordinates coordinates(scenario);
    std::vector<Point> points;
    for (const std::size_t sample : coordinates.spread(most)) points.push_back(coordinates.at(sample));
    scenario.fetch.points = Shared<Point>(std::move(points));
    return scenario;
}

Scenario withData(const Scenario& scenario, Data data) {
    Scenario next;
    next.title = data.files.empty() ? scenario.title : data.files[0].filename().string();
    next.data = std::move(data);
    next.resource.layered = next.data.size[2] != 0 && (next.data.files.size() > 1 || next.data.size[1] == 0);
    next.texture.addressMode = scenario.texture.addressMode;
    next.texture.normalizedCoords = scenario.texture.normalizedCoords;
    if (resultKind(next) == ChannelKind::Float) next.texture.filterMode = scenario.texture.filterMode;
    next.fetch.function = naturalFunction(next);
    next.fetch.type = fetchType(resultKind(next), dataFormat(next.data).channels);
    return next;
}

} // namespace texelscope
