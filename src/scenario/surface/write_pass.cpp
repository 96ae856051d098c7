#include "scenario/surface/write_pass.hpp"

#include "base/error.hpp"
#include "base/limits.hpp"
#include "scenario/data/patterns.hpp"

#include <algorithm>
#include <fmt/format.h>

namespace texelscope {
namespace {

Extent checkedWriteCount(const Scenario& scenario) {
    // Beyond this, layers would repeat, and writes that seem apart would overlap.
    constexpr std::size_t mostSlices = 65536;
    const Extent count = writeCount(scenario);
    if (texelCount(count) > limits::surfaceWrites || count[2] > mostSlices) {
        refuse("surface.count: {} writes are too many; the limits are {} in all and {} slices", describe(count),
               limits::surfaceWrites, mostSlices);
    }
    return count;
}

} // namespace

FetchType writtenType(const Scenario& scenario) { return scenario.surface.type.value_or(texelType(scenario)); }

int writeStep(const Scenario& scenario) {
    return scenario.surface.xStep.value_or(static_cast<int>(sizeOf(writtenType(scenario))));
}

Extent writeCount(const Scenario& scenario) {
    const SurfaceShape shape = surfaceShape(scenario);
    const std::size_t width = sizeOf(writtenType(scenario));
    const std::size_t step = std::max(width, static_cast<std::size_t>(writeStep(scenario)));
    const Extent filling{(std::max(shape.rowBytes, width) - width) / step + 1, shape.rows, shape.slices};
    const Extent wanted = atLeastOne(scenario.surface.count.value_or(filling));
    Extent count{1, 1, 1};
    for (const Argument& argument : argumentsOf(readLike(scenario.surface.function)))
        count[placeAxis(argument)] = wanted[placeAxis(argument)];
    return count;
}

SurfaceAccesses surfaceWritesOf(const Scenario& scenario) {
    const Surface& surface = scenario.surface;
    SurfaceAccesses writes{keyOf(surface.function), readLike(surface.function), writtenType(scenario),
                           surface.boundaryMode, !surface.points.empty()};
    for (const SurfacePlace& listed : surface.points.view()) {
        const SurfacePlace place = placeOf(writes.like, pointOf(writes.like, listed));
        for (std::size_t axis = 0; axis < place.size(); ++axis) writes.axes[axis].push_back(place[axis]);
    }
    if (writes.list) return writes;
    const Extent count = checkedWriteCount(scenario);
    for (std::size_t axis = 0; axis < count.size(); ++axis) {
        const std::int64_t start = axis == 0 ? surface.xOffset : 0;
        const std::int64_t step = axis == 0 ? writeStep(scenario) : 1;
        const std::int64_t last = start + static_cast<std::int64_t>(count[axis] - 1) * step;
        if (last > std::numeric_limits<std::int32_t>::max())
            refuse("surface.xStep: the last x would be {}, which an int cannot hold", last);
        for (std::size_t i = 0; i < count[axis]; ++i)
            writes.axes[axis].push_back(static_cast<std::int32_t>(start + static_cast<std::int64_t>(i) * step));
    }
    return writes;
}

bool needsOrder(const Scenario& scenario, const SurfaceAccesses& writes) {
    const SurfaceShape shape = surfaceShape(scenario);
    const bool clamps = writes.mode == BoundaryMode::Clamp && outsideAmong(writes, shape).count > 0;
    const bool ordered = writes.list || clamps || writeStep(scenario) == 0;
    if (ordered && writes.size() > limits::points) {
        refuse("surface.count: {} writes that may overlap are too many, since one thread makes them in order; the "
               "limit is {}",
               writes.size(), limits::points);
    }
    return ordered;
}

Buffer writtenValues(const Scenario& scenario) {
    const Surface& surface = scenario.surface;
    const FetchType type = writtenType(scenario);
    if (!surface.values.empty()) {
        std::vector<double> values;
        // Repeated until they make whole values, so that one number stands for every component.
        while (values.empty() || values.size() % componentsOf(type) != 0)
            values.insert(values.end(), surface.values.view().begin(), surface.values.view().end());
        for (const double value : values) {
            if (!holds(scalarOf(type), value))
                refuse("surface.values: {} does not fit the written type, {}; change it or surface.type", value,
                       keyOf(type));
        }
        return Buffer(packScalars(scalarOf(type), values));
    }
    const bool halves = texelOf(scenario).type == ScalarType::Float16 && scalarOf(type) == ScalarType::Uint16;
    const Data source{.type = halves ? ScalarType::Float16 : scalarOf(type),
                      .channels = static_cast<int>(componentsOf(type)),
                      .size =
                          surface.points.empty() ? checkedWriteCount(scenario) : Extent{surface.points.size(), 1, 1},
                      .pattern = surface.pattern};
    Bytes bytes(texelCount(source.size) * sizeOf(type));
    writePattern(source, bytes);
    return Buffer(std::move(bytes));
}

Call surfaceCreationCall(const Scenario& scenario) {
    const bool mipmapped = scenario.resource.type == ResourceType::MipmappedArray;
    return {"cudaCreateSurfaceObject", std::string(mipmapped ? "the array of level 0" : keyOf(scenario.resource.type))};
}

Call writeLaunchCall(const Scenario& scenario) {
    const Surface& surface = scenario.surface;
    return {"cudaLaunchKernel",
            fmt::format("{} of {}, {} writes, boundary {}", keyOf(surface.function), keyOf(writtenType(scenario)),
                        surface.points.empty() ? texelCount(writeCount(scenario)) : surface.points.size(),
                        keyOf(surface.boundaryMode))};
}

} // namespace texelscope
