#include "scenario/fetches/coordinates.hpp"

#include "base/error.hpp"
#include "base/limits.hpp"
#include "scenario/fetches/launch.hpp"
#include "scenario/surface/surface_functions.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace texelscope {

namespace {

double roundedForKernel(const Argument& argument, double value) {
    if (!argument.isInteger()) return static_cast<float>(value);
    return std::isnan(value) ? 0
                             : std::clamp(std::floor(value), lowestOf(ScalarType::Int32), highestOf(ScalarType::Int32));
}

struct Range {
    double from;
    double to;
    std::size_t count;
};

/// dudx grows from one texel to seven, so that several levels show. The other gradients stay as they are.
Range gradientRange(const Scenario& scenario, const Argument& argument) {
    const double texel = oneTexelGradient(scenario, argument);
    return argument.axis == 0 && argument.step == 0 ? Range{0, 8 * texel, 4} : Range{texel, texel, 1};
}

/// Steps by whole accesses, so that each is aligned, and reaches past the edges unless that would trap.
Range automaticSurfaceRange(const Scenario& scenario, const Argument& argument, std::size_t k) {
    constexpr std::size_t mostAlongAnAxis = 1024;
    constexpr std::size_t pastEachEdge = 2;
    const SurfaceShape shape = surfaceShape(scenario);
    const std::size_t axis = placeAxis(argument);
    if (axis == 2) return {0, static_cast<double>(shape.slices), std::min<std::size_t>(shape.slices, 16)};
    const std::size_t unit = axis == 0 ? sizeOf(scenario.fetch.type) : 1;
    const std::size_t margin = scenario.fetch.boundaryMode == BoundaryMode::Trap ? 0 : pastEachEdge;
    const std::size_t places = std::max<std::size_t>(axis == 0 ? shape.rowBytes / unit : shape.rows, 1) + 2 * margin;
    const auto& stated = scenario.fetch.grid.count;
    const std::size_t count =
        stated ? std::max<std::size_t>((*stated)[k], 1) : places / divideUp(places, mostAlongAnAxis);
    const auto from = static_cast<double>(-static_cast<std::int64_t>(margin * unit));
    return {from, from + static_cast<double>(count * std::max<std::size_t>(places / count, 1) * unit), count};
}

Range automaticRange(const Scenario& scenario, std::span<const Argument> arguments, std::size_t k) {
    if (readsSurface(scenario)) return automaticSurfaceRange(scenario, arguments[k], k);
    const std::vector<Level> levels = textureLevels(scenario);
    const Extent size = heldSize(scenario);
    const auto whole = [](std::size_t count, std::size_t most) {
        return Range{0, static_cast<double>(count), std::min(count, most)};
    };
    switch (arguments[k].role) {
    case Role::Index: return {-2, static_cast<double>(size[0]) + 2, std::min<std::size_t>(size[0] + 4, 4096)};
    case Role::Layer: return whole(layerCount(scenario), 16);
    case Role::Lod: return {-0.5, static_cast<double>(levels.size()) - 0.5, levels.size()};
    case Role::Direction: return k < 2 ? Range{-2.5, 2.5, 240} : Range{2, -2, 2};
    case Role::Gradient: return gradientRange(scenario, arguments[k]);
    default: break;
    }
    const double side = readsNormalized(scenario) ? 1 : static_cast<double>(size[k]);
    if (k == 2) return {0, side, std::min<std::size_t>(size[2], 16)};
    // An even number of samples to a texel keeps them off the texel edges; stacks get fewer, as there are many.
    const std::size_t wanted = arguments.size() > 2 ? 256 : 512;
    const std::size_t perTexel = std::max<std::size_t>(wanted / (4 * size[k]) * 2, 1);
    return {-side / 2, 1.5 * side, std::min(2 * size[k] * perTexel, 2 * wanted)};
}

/// An automatic range with no more samples than there are threads.
Range rangeWithin(std::size_t threads, const Range& range, const Scenario& scenario, std::size_t k) {
    if (range.count <= threads) return range;
    const Argument& argument = argumentsOf(scenario.fetch.function)[k];
    if (readsSurface(scenario)) {
        // The step stays, so that each access is still aligned.
        const double step = (range.to - range.from) / static_cast<double>(range.count);
        return {range.from, range.from + step * static_cast<double>(threads), threads};
    }
    if (!argument.isSpatial() && argument.role != Role::Index) return {range.from, range.to, threads};
    // Such a launch is most likely meant as one thread for each texel.
    const std::size_t texels = heldSize(scenario)[k];
    return {0, readsNormalized(scenario) ? 1 : static_cast<double>(texels), std::min({threads, texels, range.count})};
}

/// Where the launch is stated and the count is not, the samples fit the launch, so that none is left unwritten.
std::vector<Range> automaticRanges(const Scenario& scenario) {
    const auto arguments = argumentsOf(scenario.fetch.function);
    std::vector<Range> ranges;
    FullGrid unfitted;
    for (std::size_t k = 0; k < arguments.size(); ++k)
        unfitted.count[k] = ranges.emplace_back(automaticRange(scenario, arguments, k)).count;
    if (scenario.fetch.grid.count || !scenario.kernel.grid) return ranges;
    const Launch launch = launchFor(scenario.kernel, unfitted.shape());
    if (!launchIsValid(launch)) return ranges;
    Extent threads{launch.threads(0), launch.threads(1), launch.threads(2)};
    for (std::size_t k = 0; k < ranges.size(); ++k) {
        // The third argument and those after it share z.
        std::size_t& left = threads[std::min<std::size_t>(k, 2)];
        ranges[k] = rangeWithin(left, ranges[k], scenario, k);
        left /= std::max<std::size_t>(ranges[k].count, 1);
    }
    return ranges;
}

Extent checkedShape(const FullGrid& grid) {
    const Extent shape = grid.shape();
    if (!grid.isWithinLimits()) {
        refuse("fetch.grid.count: {} samples are too many; the limits are {} in all, {} rows and {} slices",
               describe(shape), limits::samples, limits::sampleRows, limits::sampleRows);
    }
    return shape;
}

} // namespace

Function naturalFunction(const Scenario& scenario) {
    return functionFor(geometryOf(scenario), scenario.resource.type == ResourceType::MipmappedArray);
}

Function impliedFunction(const Scenario& scenario) {
    // In version 1 of the format, the points of mipmapped layers and cubes have no level unless the function is named.
    const GeometryInfo& geometry = info(geometryOf(scenario));
    return geometry.layered || geometry.cube ? functionFor(geometry.id, false) : naturalFunction(scenario);
}

FetchType naturalFetchType(const Scenario& scenario) {
    if (readsSurface(scenario)) return texelType(scenario);
    return fetchType(resultKind(scenario), info(scenario.fetch.function).gathers ? 4 : texelOf(scenario).channels);
}

std::size_t channelOfComponent(const Fetch& fetch, std::size_t component) {
    return info(fetch.function).gathers ? static_cast<std::size_t>(fetch.component) : component;
}

bool readsNormalized(const Scenario& scenario) {
    if (scenario.resource.type == ResourceType::Linear || readsSurface(scenario)) return false;
    return scenario.texture.normalizedCoords || hasMipLevels(scenario);
}

bool spreadsFetches(const Scenario& scenario) {
    return info(scenario.fetch.function).takesGradients() && scenario.texture.maxAnisotropy > 1 &&
           info(geometryOf(scenario)).addressedAxes == 2;
}

double texelsPerGradient(const Scenario& scenario, std::size_t axis) {
    const Extent size = textureLevels(scenario)[0].size;
    // A face runs from -1 to 1.
    if (info(geometryOf(scenario)).cube) return static_cast<double>(size[0]) / 2;
    return readsNormalized(scenario) ? static_cast<double>(size[axis]) : 1;
}

double oneTexelGradient(const Scenario& scenario, const Argument& argument) {
    return argument.axis == argument.step ? 1 / texelsPerGradient(scenario, argument.axis) : 0;
}

std::uint32_t argumentWord(const Argument& argument, double value) {
    const double rounded = roundedForKernel(argument, value);
    return argument.isInteger() ? static_cast<std::uint32_t>(static_cast<std::int32_t>(rounded))
                                : asWord(static_cast<float>(rounded));
}

std::string describeFetch(const Fetch& fetch, const Point& point) {
    std::vector<std::string> values;
    for (const Argument& argument : argumentsOf(fetch.function)) {
        values.push_back(formatWord(argument.isInteger() ? ChannelKind::Signed : ChannelKind::Float,
                                    argumentWord(argument, point[values.size()])));
    }
    std::string text = fmt::format("{}<{}>({}, {}", keyOf(fetch.function), keyOf(fetch.type),
                                   info(fetch.function).handleName(), argumentList(fetch.function, values));
    if (info(fetch.function).gathers) text += fmt::format(", {}", fetch.component);
    if (info(fetch.function).readsSurface()) text += fmt::format(", {}", keyOf(fetch.boundaryMode));
    return text + ")";
}

FullGrid fullGrid(const Scenario& scenario) {
    const Grid& grid = scenario.fetch.grid;
    const std::vector<Range> ranges = automaticRanges(scenario);
    FullGrid full{.offset = grid.offset};
    // The middle of a step of several bytes would be misaligned.
    if (readsSurface(scenario)) full.offset[0] = 0;
    for (std::size_t k = 0; k < ranges.size(); ++k) {
        const Range& automatic = ranges[k];
        full.from[k] = grid.from ? (*grid.from)[k] : automatic.from;
        full.to[k] = grid.to ? (*grid.to)[k] : automatic.to;
        full.count[k] = grid.count ? std::max<std::size_t>((*grid.count)[k], 1) : automatic.count;
    }
    return full;
}

Extent FullGrid::shape() const {
    Extent size{count[0], count[1], 1};
    for (const std::size_t further : std::span(count).subspan(2)) size[2] = saturatingProduct({size[2], further});
    return size;
}

bool FullGrid::isWithinLimits() const {
    const Extent size = shape();
    return texelCount(size) <= limits::samples && std::max(size[1], size[2]) <= limits::sampleRows;
}

double FullGrid::value(std::size_t k, std::size_t i) const {
    return from[k] + (static_cast<double>(i) + offset[k]) * (to[k] - from[k]) / static_cast<double>(count[k]);
}

Extent resultShape(const Scenario& scenario) {
    const Fetch& fetch = scenario.fetch;
    if (fetch.points.empty()) return fullGrid(scenario).shape();
    const Extent stated = atLeastOne(fetch.shape.value_or(Extent()));
    const bool fits = texelCount(stated) == fetch.points.size() && std::max(stated[1], stated[2]) <= limits::sampleRows;
    return fits ? stated : Extent{fetch.points.size(), 1, 1};
}

void checkSampleCount(const Scenario& scenario) {
    if (scenario.fetch.points.empty()) checkedShape(fullGrid(scenario));
}

Coordinates::Coordinates(const Scenario& scenario)
    : list_(!scenario.fetch.points.empty()), transform_(kernelTransform(scenario)) {
    const auto arguments = argumentsOf(scenario.fetch.function);
    if (list_) {
        shape_ = resultShape(scenario);
        for (std::size_t k = 0; k < maxArguments; ++k) axes_[k].resize(k < arguments.size() ? size() : 1);
        for (std::size_t i = 0; i < size(); ++i) {
            const Point& point = scenario.fetch.points[i];
            for (std::size_t k = 0; k < arguments.size(); ++k) axes_[k][i] = roundedForKernel(arguments[k], point[k]);
        }
        return;
    }
    const FullGrid grid = fullGrid(scenario);
    shape_ = checkedShape(grid);
    for (std::size_t k = 0; k < maxArguments; ++k) {
        axes_[k].resize(grid.count[k]);
        for (std::size_t i = 0; k < arguments.size() && i < grid.count[k]; ++i)
            axes_[k][i] = roundedForKernel(arguments[k], grid.value(k, i));
    }
}

Point Coordinates::beforeTransform(std::size_t sample) const {
    Point point{};
    for (std::size_t k = 0; k < maxArguments; ++k) {
        point[k] = axes_[k][sample % axes_[k].size()];
        if (!list_) sample /= axes_[k].size();
    }
    return point;
}

Point Coordinates::at(std::size_t sample) const {
    const Point before = beforeTransform(sample);
    Point point = before;
    for (std::size_t k = 0; k < transform_.moved; ++k) point[k] = transform_.apply(k, before);
    if (transform_.thirdIsLayer) point[2] = roundedForKernel({Role::Layer}, point[2]);
    return point;
}

ArgumentLayout Coordinates::layout() const {
    const auto ifList = [&](std::size_t side) { return static_cast<std::uint32_t>(list_ ? side : 0); };
    return {transform_.rows, static_cast<std::uint32_t>(transform_.moved), transform_.thirdIsLayer ? 1U : 0U,
            ifList(shape_[0]), ifList(shape_[1])};
}

std::vector<std::size_t> Coordinates::spread(std::size_t most) const {
    std::vector<std::size_t> samples(std::min(most, size()));
    for (std::size_t i = 0; i < samples.size(); ++i) {
        // A scattered place within each stride, since a fixed one could land on the same column every time.
        const std::size_t first = i * size() / samples.size();
        const std::size_t stride = (i + 1) * size() / samples.size() - first;
        samples[i] = first + (i * 2654435761U >> 7) % stride;
    }
    return samples;
}

} // namespace texelscope
