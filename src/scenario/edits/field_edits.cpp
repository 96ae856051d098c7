#include "scenario/edits/field_edits.hpp"

#include "scenario/data/data_source.hpp"
#include "scenario/edits/coordinate_conversion.hpp"
#include "scenario/edits/edits.hpp"
#include "scenario/surface/surface_functions.hpp"

namespace texelscope {
namespace {

bool isMipmapped(const Scenario& scenario) { return scenario.resource.type == ResourceType::MipmappedArray; }

Data followedData(const Data& before, Data next, const Data& original) {
    next.size[0] = std::max<std::size_t>(next.size[0], 1);
    if (layoutOf(next) != layoutOf(before)) return withLayout(original, layoutOf(next));
    if (next.pattern != before.pattern && next.files.empty() && hasSource(next)) {
        next = detached(std::move(next));
        next.values = {};
    }
    return next;
}

bool isExactNarrowType(const Scenario& scenario) {
    return isNarrow(scenario.fetch.type) && scenario.fetch.type == texelType(scenario) &&
           resultKind(scenario) != ChannelKind::Float;
}

/// A surface returns a texel's own bits, a texture 32 for each channel and a gather four texels, so a type that suited
/// changes too.
Scenario withChosenFunction(const Scenario& scenario, Scenario next) {
    if (scenario.fetch.type == naturalFetchType(scenario)) next.fetch.type = naturalFetchType(next);
    return convertCoordinates(scenario, std::move(next));
}

/// A function or a type that suited the texture goes on suiting it.
Scenario followed(const Scenario& scenario, Scenario next, const Data& original) {
    next.data = followedData(scenario.data, std::move(next.data), original);
    next = withWholeLevels(std::move(next));
    if (scenario.fetch.type == next.fetch.type && scenario.fetch.type == naturalFetchType(scenario))
        next.fetch.type = naturalFetchType(next);
    else if (scenario.fetch.type == next.fetch.type && isExactNarrowType(scenario))
        next.fetch.type = resultKind(next) == ChannelKind::Float ? naturalFetchType(next) : texelType(next);
    if (scenario.surface.function == next.surface.function &&
        next.surface.function == surfaceWriteFor(geometryOf(scenario)))
        next = withWriteFunction(next, surfaceWriteFor(geometryOf(next)));
    const bool suited = scenario.fetch.function == naturalFunction(scenario) ||
                        scenario.fetch.function == impliedFunction(scenario) ||
                        scenario.fetch.function == surfaceReadFor(geometryOf(scenario)) ||
                        (isMipmapped(scenario) &&
                         scenario.fetch.function == functionLike(geometryOf(scenario), info(scenario.fetch.function)));
    const bool needsAnother = naturalFunction(next) != naturalFunction(scenario);
    return suited && needsAnother ? withMatchingFetch(scenario, std::move(next)) : next;
}

} // namespace

Scenario withField(const Scenario& scenario, FieldId id, const FieldValue& value, const Data& original) {
    constexpr int levelsToStartWith = 4;
    Scenario next = scenario;
    info(id).set(next, value);
    if (usesSurface(next) && !usesSurface(scenario) && canHaveSurface(next)) next.resource.surfaceLoadStore = true;
    if (next.fetch.function != scenario.fetch.function) return withChosenFunction(scenario, std::move(next));
    if (next.surface.function != scenario.surface.function) return withWriteFunction(next, next.surface.function);
    if (isMipmapped(next) && !isMipmapped(scenario) && next.resource.levels == 1)
        next.resource.levels = levelsToStartWith;
    return followed(scenario, std::move(next), original);
}

Shape shapeOf(const Scenario& scenario) {
    if (scenario.resource.layered) return Shape::Layers;
    if (scenario.data.size[2] != 0) return Shape::Volume;
    return scenario.data.size[1] == 0 ? Shape::Line : Shape::Plane;
}

Scenario withShape(const Scenario& scenario, Shape shape) {
    constexpr std::size_t mostNewRows = 8;
    constexpr std::size_t fewestSlices = 3;
    const auto [width, height, depth] = scenario.data.size;
    const bool hasSlices = shape == Shape::Volume || shape == Shape::Layers;
    if (hasSlices && depth != 0 && !scenario.resource.cubemap) return withLayers(scenario, shape == Shape::Layers);
    Scenario next = scenario;
    next.resource.layered = shape == Shape::Layers;
    next.resource.cubemap = false;
    const std::size_t rows = height != 0 ? height : std::min(width, mostNewRows);
    next.data.size = {width, shape == Shape::Line ? 0 : rows, hasSlices ? std::max(depth, fewestSlices) : 0};
    return followed(scenario, std::move(next), scenario.data);
}

} // namespace texelscope
