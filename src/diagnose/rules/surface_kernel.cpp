#include "diagnose/rules/surface_kernel.hpp"

#include "model/surface_run.hpp"
#include "scenario/edits/edits.hpp"
#include "scenario/surface/write_pass.hpp"

#include <cmath>

namespace texelscope {

SurfaceKernel writingKernel(const Scenario& scenario) {
    FieldId xField =
        scenario.surface.xStep || scenario.surface.xOffset == 0 ? FieldId::SurfaceXStep : FieldId::SurfaceXOffset;
    if (!scenario.surface.points.empty()) xField = FieldId::SurfacePoints;
    return {surfaceWritesOf(scenario), true, FieldId::SurfaceFunction, FieldId::SurfaceBoundaryMode, xField};
}

SurfaceKernel readingKernel(const Scenario& scenario) {
    return {surfaceReads(scenario.fetch, Coordinates(scenario)), false, FieldId::FetchFunction,
            FieldId::FetchBoundaryMode, scenario.fetch.points.empty() ? FieldId::FetchGridTo : FieldId::FetchPoints};
}

SurfaceAccesses accessesIn(const Scenario& edited, const SurfaceKernel& kernel) {
    return (kernel.writes ? writingKernel(edited) : readingKernel(edited)).accesses;
}

bool landsInside(const Scenario& edited, const SurfaceKernel& kernel) {
    const SurfaceAccesses accesses = accessesIn(edited, kernel);
    return misalignedAmong(accesses).count == 0 && outsideAmong(accesses, surfaceShape(edited)).count == 0;
}

std::size_t distinctPlaces(const SurfaceAccesses& listed) {
    std::vector<SurfacePlace> places(listed.size());
    for (std::size_t i = 0; i < places.size(); ++i) places[i] = listed.at(i);
    return distinctCount(std::move(places));
}

std::optional<Scenario> withAxisMoved(Scenario scenario, const SurfaceKernel& kernel, std::size_t axis,
                                      const AxisMove& move) {
    constexpr std::size_t mostListedPoints = 4096;
    constexpr std::int64_t farthest = 1 << 30;
    const SurfaceAccesses accesses = accessesIn(scenario, kernel);
    std::vector<std::int64_t> moved(accesses.axes[axis].size());
    std::ranges::transform(accesses.axes[axis], moved.begin(), move);
    if (distinctCount(moved) != distinctCount(accesses.axes[axis]) ||
        std::ranges::any_of(moved, [](std::int64_t value) { return std::abs(value) >= farthest; }))
        return std::nullopt;
    const std::int64_t step = moved.size() > 1 ? moved[1] - moved[0] : 1;
    const bool staysGrid = !accesses.list && std::ranges::adjacent_find(moved, [&](std::int64_t a, std::int64_t b) {
                                                 return b - a != step;
                                             }) == moved.end();

    if (kernel.writes) {
        Surface& surface = scenario.surface;
        if (accesses.list) {
            std::vector<SurfacePlace> places = surface.points.copy();
            for (std::size_t i = 0; i < places.size(); ++i) places[i][axis] = static_cast<std::int32_t>(moved[i]);
            surface.points = Shared<SurfacePlace>(std::move(places));
            return scenario;
        }
        if (!staysGrid || axis != 0) return std::nullopt;
        surface.xOffset = static_cast<int>(moved[0]);
        if (moved.size() > 1) surface.xStep = static_cast<int>(step);
        if (surface.xStep == static_cast<int>(sizeOf(accesses.type))) surface.xStep.reset();
        return scenario;
    }
    const auto arguments = argumentsOf(accesses.like);
    const auto k = static_cast<std::size_t>(std::ranges::find(arguments, axis, placeAxis) - arguments.begin());
    if (staysGrid) {
        const FullGrid grid = fullGrid(scenario);
        const double from = static_cast<double>(moved[0]) - std::floor(grid.offset[k] * static_cast<double>(step));
        scenario = withArgumentMapped(std::move(scenario), k, 1, 0);
        if (Grid& pinned = scenario.fetch.grid; pinned.from && pinned.to) {
            (*pinned.from)[k] = from;
            (*pinned.to)[k] = from + static_cast<double>(step) * static_cast<double>(moved.size());
        }
        return scenario;
    }
    if (!accesses.list && accesses.size() > mostListedPoints) return std::nullopt;
    std::vector<Point> points(accesses.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
        points[i] = pointOf(accesses.like, accesses.at(i));
        points[i][k] = static_cast<double>(move(accesses.at(i)[axis]));
    }
    scenario.fetch.points = Shared<Point>(std::move(points));
    return scenario;
}

std::size_t elementBytes(const Scenario& scenario, const SurfaceKernel& kernel) {
    return std::max(sizeOf(kernel.accesses.type), texelOf(scenario).bytes());
}

} // namespace texelscope
