#include "scenario/edits/coordinate_conversion.hpp"

#include "scenario/fetches/coordinates.hpp"
#include "scenario/surface/surface_functions.hpp"

#include "base/limits.hpp"
#include "scenario/fetches/places.hpp"
#include <algorithm>
#include <cmath>

namespace texelscope {
namespace {

constexpr double halfTexel = 0.5;
/// Scaling can leave a whole number a hair too small, and an int argument is rounded down.
constexpr double roundingSlack = 1e-4;

/// One argument of the new function, in terms of the old function's.
struct Converted {
    std::optional<std::size_t> source; ///< empty for an argument that is new, and so has one constant value
    double scale = 1;
    double shift = 0;

    [[nodiscard]] double valueFor(const Point& old) const { return (source ? old[*source] * scale : 0) + shift; }
};

/// An index is a place along x, and a layer a place along z.
Role axisNamedBy(Role role) {
    if (role == Role::Index || role == Role::Byte) return Role::X;
    if (role == Role::Row) return Role::Y;
    return role == Role::Layer || role == Role::Slice ? Role::Z : role;
}

std::optional<std::size_t> argumentOnSameAxis(const FunctionInfo& old, const FunctionInfo& now, std::size_t k) {
    const Role wanted = axisNamedBy(now.arguments()[k].role);
    for (std::size_t j = 0; j < old.arguments().size(); ++j) {
        // A direction has three arguments of one role, told apart by their places.
        if (axisNamedBy(old.arguments()[j].role) == wanted && (wanted != Role::Direction || j == k)) return j;
    }
    return std::nullopt;
}

/// Whether the second argument chooses among rows: the y of a flat image, or the layer of a 1D layered array.
bool secondArgumentIsRow(const FunctionInfo& function) {
    return function.geometry == Geometry::Array2D || function.geometry == Geometry::Layered1D;
}

Converted convertedGradient(const Scenario& before, const Scenario& after, const Argument& argument) {
    const auto old = argumentsOf(before.fetch.function);
    const auto same = std::ranges::find(old, argument.name, &Argument::name);
    if (same == old.end()) return {.shift = oneTexelGradient(after, argument)};
    return {static_cast<std::size_t>(same - old.begin()),
            texelsPerGradient(before, argument.axis) / texelsPerGradient(after, argument.axis)};
}

Converted converted(const Scenario& before, const Scenario& after, std::size_t k) {
    const FunctionInfo& old = info(before.fetch.function);
    const FunctionInfo& now = info(after.fetch.function);
    const Argument& argument = now.arguments()[k];
    if (argument.role == Role::Gradient) return convertedGradient(before, after, argument);
    const double toCentre = halfTexel / texelsPerUnit(after, k);

    std::optional<std::size_t> source = argumentOnSameAxis(old, now, k);
    if (!source && k == 1 && secondArgumentIsRow(old) && secondArgumentIsRow(now)) source = 1;
    if (source) {
        const bool becomesCoordinate = old.arguments()[*source].isInteger() && !argument.isInteger();
        return {source, texelsPerUnit(before, *source) / texelsPerUnit(after, k), becomesCoordinate ? toCentre : 0};
    }
    // No place in a flat texture is a direction, so the old numbers are kept, and a missing one is 1.
    if (argument.role == Role::Direction)
        return k < old.position(Role::Gradient).value_or(old.arguments().size()) ? Converted{k} : Converted{.shift = 1};
    return {.shift = argument.isSpatial() ? toCentre : 0};
}

Shared<Point> convertedPoints(const Scenario& before, Function function, std::span<const Converted> arguments) {
    std::vector<Point> points(before.fetch.points.size());
    for (std::size_t k = 0; k < arguments.size(); ++k) {
        const Argument& argument = argumentsOf(function)[k];
        for (std::size_t i = 0; i < points.size(); ++i) {
            const double value = arguments[k].valueFor(before.fetch.points[i]);
            points[i][k] = argument.isInteger()
                               ? wordValue(ChannelKind::Signed, argumentWord(argument, value + roundingSlack))
                               : value;
        }
    }
    return Shared<Point>(std::move(points));
}

/// A coordinate inside a texel becomes the first byte of the access that holds it.
Shared<Point> atTexelStarts(const Scenario& scenario) {
    const auto unit =
        static_cast<double>(std::max(sizeOf(scenario.fetch.type), std::bit_ceil(texelOf(scenario).bytes())));
    std::vector<Point> points = scenario.fetch.points.copy();
    for (Point& point : points) point[0] = std::floor(point[0] / unit) * unit + 0.0;
    return Shared<Point>(std::move(points));
}

double middleOfLayer(double value) { return std::floor(value) + halfTexel; }

/// What `valueAt` gives for every number below `count`, or 0 where it does not always give the same.
template <class ValueAt> double commonValue(std::size_t count, ValueAt valueAt) {
    const double first = valueAt(0);
    for (std::size_t i = 0; i < std::min(count, limits::sampleRows); ++i) {
        if (!(std::abs(valueAt(i) - first) < roundingSlack)) return 0;
    }
    return first;
}

Grid convertedGrid(const Scenario& before, std::span<const Converted> arguments) {
    const FullGrid old = fullGrid(before);
    FullGrid grid{.count = {}, .offset = Grid().offset};
    for (std::size_t k = 0; k < arguments.size(); ++k) {
        Converted argument = arguments[k];
        grid.count[k] = 1;
        if (const auto source = argument.source) {
            grid.count[k] = old.count[*source];
            grid.offset[k] = old.offset[*source];
            const Argument& was = argumentsOf(before.fetch.function)[*source];
            const auto toMiddle = [&](std::size_t i) {
                return middleOfLayer(old.value(*source, i)) - old.value(*source, i);
            };
            // Only the middle of a slice reads it alone. An index was rounded down from inside its cell, so it needs
            // no further half.
            if (was.role == Role::Layer && argument.shift != 0)
                argument.shift = commonValue(grid.count[k], toMiddle) * argument.scale;
            else if (was.isInteger() && grid.offset[k] > 0) argument.shift = 0;
        }
        grid.from[k] = argument.valueFor(old.from);
        grid.to[k] = argument.valueFor(old.to);
    }
    return {grid.from, grid.to, grid.count, grid.offset};
}

/// The range stays automatic, and is sampled as densely as before where the limits allow it.
Grid convertedAutomaticGrid(const Scenario& before, std::span<const Converted> arguments, Scenario after) {
    after.fetch.grid = {};
    const FullGrid old = fullGrid(before);
    FullGrid grid = fullGrid(after);
    Counts count{};
    Point offset = Grid().offset;
    for (std::size_t k = 0; k < arguments.size(); ++k) {
        const std::optional<std::size_t> source = arguments[k].source;
        count[k] = grid.count[k] = source ? old.count[*source] : grid.count[k];
        if (source) offset[k] = before.fetch.grid.offset[*source];
    }
    const bool keepsCount = before.fetch.grid.count && grid.isWithinLimits();
    return {.count = keepsCount ? std::optional(count) : std::nullopt, .offset = offset};
}

/// Where a slice of the grid lies along z before its transform, in texels.
double depthOfSlice(const Scenario& scenario, const FullGrid& grid, std::size_t slice) {
    const double value = grid.value(2, slice);
    return info(scenario.fetch.function).takes(Role::Layer) ? middleOfLayer(value) : value * texelsPerUnit(scenario, 2);
}

/// A layer enters a transform at its middle, which would move a tilted cut by up to half a texel. The shift makes up
/// for that.
Transform transformKeepingCut(const Scenario& before, const Scenario& after) {
    Transform transform = after.fetch.transform;
    const auto cutsSlices = [](const Scenario& s) { return placeArguments(s) == 3 && kernelTransform(s).moved == 3; };
    if (!cutsSlices(before) || !cutsSlices(after)) return transform;
    const FullGrid old = fullGrid(before);
    const FullGrid now = fullGrid(after);
    const Affine moves = transformInTexels(after);
    const Vector3 zAxis{0, 0, 1};
    const bool staysInSlice = moves.along(zAxis) == zAxis && moves.rows[2] == zAxis && moves.offset[2] == 0;
    if (staysInSlice || old.count[2] != now.count[2]) return transform;
    const double lost = commonValue(
        old.count[2], [&](std::size_t i) { return depthOfSlice(before, old, i) - depthOfSlice(after, now, i); });
    if (std::abs(lost) < roundingSlack || std::abs(lost) > halfTexel + roundingSlack) return transform;
    constexpr double stepsPerTexel = 1e6;
    transform.shift = plus(transform.shift, moves.along(zAxis), lost);
    for (double& part : transform.shift) part = std::round(part * stepsPerTexel) / stepsPerTexel + 0.0;
    return transform;
}

std::vector<Converted> convertedArguments(const Scenario& before, const Scenario& after) {
    std::vector<Converted> arguments(argumentsOf(after.fetch.function).size());
    for (std::size_t k = 0; k < arguments.size(); ++k) arguments[k] = converted(before, after, k);
    return arguments;
}

/// Whether one scenario names a texel by its row and column, and the other by counting through the rows.
bool changesCounting(const Scenario& before, const Scenario& after) {
    const auto byRows = [](const Scenario& s) {
        return placeArguments(s) > 1 && placeSize(s)[0] < texelCount(placeSize(s));
    };
    const auto through = [](const Scenario& s, const Scenario& other) {
        return placeArguments(s) == 1 && placeSize(s)[0] == texelCount(placeSize(other));
    };
    if (readsSurface(before) || readsSurface(after) || hasAutomaticRange(before)) return false;
    return (byRows(before) && through(after, before)) || (byRows(after) && through(before, after));
}

/// Gives the place arguments of `point` the texel that `old` names. A fraction along x is kept.
void recount(const Scenario& before, const Point& old, const Scenario& after, Point& point) {
    const Extent from = placeSize(before);
    const Extent to = placeSize(after);
    const double x =
        old[0] * texelsPerUnit(before, 0) + (argumentsOf(before.fetch.function)[0].isInteger() ? halfTexel : 0);
    double rest = 0;
    for (std::size_t k = placeArguments(before); k-- > 0;) {
        const double along = k == 0 ? x : old[k] * texelsPerUnit(before, k);
        rest = rest * static_cast<double>(from[k]) + std::floor(along + roundingSlack);
    }
    for (std::size_t k = 0; k < placeArguments(after); ++k) {
        const auto side = static_cast<double>(to[k]);
        const double beyond = k + 1 == placeArguments(after) ? 0 : std::floor(rest / side);
        const double texel = rest - beyond * side;
        const double inside = k == 0 ? x - std::floor(x + roundingSlack) : halfTexel;
        point[k] =
            argumentsOf(after.fetch.function)[k].isInteger() ? texel : (texel + inside) / texelsPerUnit(after, k);
        rest = beyond;
    }
}

/// Whether a grid reads each texel once, in order.
bool readsEachTexel(const Scenario& scenario) {
    if (!scenario.fetch.points.empty()) return false;
    const FullGrid grid = fullGrid(scenario);
    const Extent size = placeSize(scenario);
    for (std::size_t k = 0; k < placeArguments(scenario); ++k) {
        const double unit = texelsPerUnit(scenario, k);
        const double first = grid.from[k] * unit + grid.offset[k];
        const bool spansAll =
            std::abs((grid.to[k] - grid.from[k]) * unit - static_cast<double>(size[k])) < roundingSlack;
        if (grid.count[k] != size[k] || !spansAll || first < 0 || first >= 1) return false;
    }
    return texelCount(grid.shape()) == texelCount(size);
}

Grid gridOfEachTexel(const Scenario& scenario, std::span<const Converted> arguments) {
    FullGrid grid{.offset = Grid().offset};
    for (std::size_t k = 0; k < arguments.size(); ++k) {
        grid.from[k] = grid.to[k] = k < placeArguments(scenario) ? 0 : arguments[k].shift;
        if (k >= placeArguments(scenario)) continue;
        grid.count[k] = placeSize(scenario)[k];
        grid.to[k] = static_cast<double>(grid.count[k]) / texelsPerUnit(scenario, k);
    }
    return {grid.from, grid.to, grid.count, grid.offset};
}

/// No grid can hold the recounted places of any other grid, so they become a list. A large one is thinned.
void convertByRecounting(const Scenario& before, std::span<const Converted> arguments, Scenario& after) {
    if (readsEachTexel(before)) {
        after.fetch.grid = gridOfEachTexel(after, arguments);
        return;
    }
    const Coordinates coordinates(before);
    std::vector<Point> points;
    for (const std::size_t sample : coordinates.spread(limits::points)) {
        const Point old = coordinates.at(sample);
        Point& point = points.emplace_back();
        for (std::size_t k = 0; k < arguments.size(); ++k) point[k] = arguments[k].valueFor(old);
        recount(before, old, after, point);
    }
    after.fetch.points = Shared<Point>(std::move(points));
    after.fetch.grid = {};
}

} // namespace

Scenario convertCoordinates(const Scenario& before, Scenario after) {
    const bool crosses = readsSurface(before) != readsSurface(after);
    const std::vector<Converted> arguments = convertedArguments(before, after);
    if (changesCounting(before, after)) {
        convertByRecounting(before, arguments, after);
        return after;
    }
    after.fetch.points = convertedPoints(before, after.fetch.function, arguments);
    const bool rangeIsAutomatic = !before.fetch.grid.from && !before.fetch.grid.to;
    if (crosses && readsSurface(after)) after.fetch.points = atTexelStarts(after);
    // A range of bytes makes no useful range of coordinates, nor the other way round.
    if (crosses) after.fetch.grid = {};
    else if (rangeIsAutomatic) after.fetch.grid = convertedAutomaticGrid(before, arguments, after);
    else after.fetch.grid = convertedGrid(before, arguments);
    after.fetch.transform = transformKeepingCut(before, after);
    return after;
}

Point convertPoint(Scenario before, const Scenario& after, const Point& point) {
    before.fetch.points = Shared<Point>(std::vector{point});
    return convertCoordinates(before, after).fetch.points[0];
}

std::size_t convertSample(const Scenario& before, const Scenario& after, std::size_t sample) {
    if (!before.fetch.points.empty() || !after.fetch.points.empty()) return sample;
    const Counts old = fullGrid(before).count;
    const Counts now = fullGrid(after).count;
    Counts place{};
    for (std::size_t k = 0; k < maxArguments; ++k) {
        place[k] = sample % old[k];
        sample /= old[k];
    }
    const std::vector<Converted> arguments = convertedArguments(before, after);
    std::size_t found = 0;
    for (std::size_t k = arguments.size(); k-- > 0;) {
        const std::optional<std::size_t> source = arguments[k].source;
        // Both grids span the same ground, so the middle of the old cell lies at the same share of each.
        found = found * now[k] + (source ? (2 * place[*source] + 1) * now[k] / (2 * old[*source]) : 0);
    }
    return found;
}

} // namespace texelscope
