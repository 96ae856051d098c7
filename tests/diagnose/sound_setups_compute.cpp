#include "diagnose/sound_setups.hpp"
#include "scenario/fetches/coordinates.hpp"

#include <cmath>
#include <functional>
#include <numbers>

namespace texelscope::test {

namespace {

Scenario withValues(Scenario s, ScalarType type, const std::function<double()>& next) {
    std::vector<double> values(texelCount(s.data.size) * dataFormat(s.data).channels);
    std::ranges::generate(values, next);
    s.data.values = Buffer(packScalars(type, values));
    return s;
}

/// Inputs from 0 to 1, in even steps or as data would give them, mapped to the first and last centres.
std::vector<Point> tableTaps(Dice& dice, const Extent& size, std::size_t axes) {
    const bool even = dice.oneIn(2);
    const auto count = dice.pick<std::size_t>({5, 11, 17, 64, 101, 256});
    std::vector<Point> taps(count);
    for (std::size_t i = 0; i < count; ++i) {
        for (std::size_t axis = 0; axis < axes; ++axis) {
            const double input = even ? static_cast<double>(i) / static_cast<double>(count - 1) : dice.between(0, 1);
            taps[i][axis] = input * (asPoint(size)[axis] - 1) + 0.5;
        }
    }
    return taps;
}

Scenario lookupTable(Dice& dice) {
    const std::size_t length = dice.pick<std::size_t>({2, 5, 9, 16, 33, 256, 1024, 4096});
    // Many programs make the array with a height of 1, and still call tex1D.
    Scenario s = someArray(dice, {length, dice.below(2), 0}, FilterMode::Linear, AddressMode::Clamp, {});
    s.fetch.function = Function::Tex1D;
    return withTaps(s, tableTaps(dice, s.data.size, 1));
}

Scenario colourCube(Dice& dice) {
    const auto side = dice.pick<std::size_t>({2, 9, 16, 17});
    const Scenario s = someTexture(dice, {side, side, side}, FilterMode::Linear, AddressMode::Clamp);
    return withTaps(s, tableTaps(dice, s.data.size, 3));
}

/// Several curves, each in a row or a layer of its own.
Scenario tableOfCurves(Dice& dice) {
    const std::size_t length = someSize(dice, 1)[0];
    const std::size_t curves = 1 + dice.below(6);
    const bool layered = dice.oneIn(2);
    const Scenario s =
        layered ? someArray(dice, {length, 0, curves}, FilterMode::Linear, AddressMode::Clamp, {.layered = true})
                : someTexture(dice, {length, curves, 0}, FilterMode::Linear, AddressMode::Clamp);
    std::vector<Point> taps = tableTaps(dice, s.data.size, 1);
    for (Point& tap : taps) tap[1] = static_cast<double>(dice.below(curves)) + (layered ? 0 : 0.5);
    return withTaps(s, taps);
}

/// Each cell and its neighbours along every axis, in a closed or a periodic domain.
Scenario stencil(Dice& dice) {
    const Extent size = someSize(dice, 1 + dice.below(3));
    const auto address = dice.pick({AddressMode::Clamp, AddressMode::Clamp, AddressMode::Wrap, AddressMode::Border});
    const Scenario s = someTexture(dice, size, FilterMode::Point, address);
    const double centre = s.texture.normalizedCoords || dice.oneIn(2) ? 0.5 : 0;
    std::vector<Point> taps;
    for (const Point& cell : somePixels(dice, size)) {
        const Point middle{cell[0] + centre, cell[1] + centre, cell[2] + centre};
        taps.push_back(middle);
        for (std::size_t axis = 0; axis < dimensionsOf(size); ++axis) {
            for (const double step : {-1, 1}) taps.emplace_back(middle)[axis] += step;
        }
    }
    return withTaps(s, taps);
}

/// Each cell looks back along a whirl's velocity.
Scenario advection(Dice& dice) {
    const Extent size = someSize(dice, 2 + dice.below(2));
    const Scenario s = someTexture(dice, size, FilterMode::Linear, dice.pick({AddressMode::Clamp, AddressMode::Wrap}));
    const double speed = dice.between(0.05, 2);
    std::vector<Point> taps = somePixels(dice, size);
    for (Point& tap : taps) {
        tap = {tap[0] + 0.5 - speed * std::sin(0.4 * tap[1] + 1), tap[1] + 0.5 + speed * std::sin(0.3 * tap[0] + 2),
               tap[2] + 0.5};
    }
    return withTaps(s, taps);
}

/// Rays enter at the front face, and step until they have left the box.
Scenario rayMarch(Dice& dice) {
    const Extent size = someSize(dice, 3);
    const Scenario s =
        someTexture(dice, size, FilterMode::Linear, dice.pick({AddressMode::Clamp, AddressMode::Border}));
    const Point box = asPoint(size);
    const double step = dice.pick({0.25, 0.5, 0.7, 1.0});
    const double spread = dice.pick({0.0, 0.2, 0.6});
    const bool jittered = dice.oneIn(2);
    std::vector<Point> taps;
    for (std::size_t rays = 1 + dice.below(8); rays > 0; --rays) {
        Point at{dice.between(1, box[0] - 1), dice.between(1, box[1] - 1),
                 step * (jittered ? dice.between(0, 1) : 0.5)};
        const Point slope{dice.between(-spread, spread), dice.between(-spread, spread), 1};
        while (at[0] >= 0 && at[0] <= box[0] && at[1] >= 0 && at[1] <= box[1] && at[2] <= box[2]) {
            taps.push_back(at);
            for (std::size_t axis = 0; axis < 3; ++axis) at[axis] += step * slope[axis];
        }
    }
    return withTaps(s, taps);
}

/// A pixel's sinusoid through a sinogram: filtered along the detector, and one row for each angle.
Scenario backProjection(Dice& dice) {
    const Extent size = someSize(dice, 2);
    const Scenario s = someTexture(dice, size, FilterMode::Linear, AddressMode::Border);
    const Point sides = asPoint(size);
    std::vector<Point> taps;
    for (std::size_t pixels = 1 + dice.below(4); pixels > 0; --pixels) {
        const double radius = dice.between(0.1, 0.7) * sides[0];
        const double phase = dice.between(0, 2 * std::numbers::pi);
        for (std::size_t row = 0; row < size[1]; ++row) {
            const double y = static_cast<double>(row) + 0.5;
            taps.push_back({sides[0] / 2 + radius * std::cos(phase + std::numbers::pi * y / sides[1]), y});
        }
    }
    return withTaps(s, taps);
}

Scenario environmentMap(Dice& dice) {
    const std::size_t side = std::size_t{2} << dice.below(5);
    Scenario s = someArray(dice, {side, side, facesPerCube}, FilterMode::Linear, AddressMode::Clamp, {.cubemap = true});
    s.texture.seamlessCubemap = dice.oneIn(2);
    // A direction need not have length 1.
    const double length = dice.pick({1.0, 1.0, 50.0});
    std::vector<Point> taps(8 + dice.below(100));
    for (Point& tap : taps) std::generate_n(tap.begin(), 3, [&] { return dice.between(-length, length); });
    return withTaps(s, taps);
}

/// Longitude wraps, and latitude does not.
Scenario panorama(Dice& dice) {
    const std::size_t height = 4 + dice.below(40);
    Scenario s = someTexture(dice, {2 * height, height, 0}, FilterMode::Linear, AddressMode::Wrap);
    s.texture.addressMode[1] = AddressMode::Clamp;
    const double start = dice.pick({0.0, -1.0});
    std::vector<Point> taps(8 + dice.below(100));
    for (Point& tap : taps)
        tap = {dice.between(start, start + 2) * asPoint(s.data.size)[1], dice.between(0, asPoint(s.data.size)[1])};
    return withTaps(s, taps);
}

/// Read in order, or through an index as a sparse matrix or a palette does.
Scenario withIndices(Dice& dice, const Scenario& s) {
    if (dice.oneIn(2)) return withSweep(s, {}, asPoint(s.data.size), s.data.size);
    std::vector<Point> taps(4 + dice.below(60));
    for (Point& tap : taps) tap[0] = static_cast<double>(dice.below(s.data.size[0]));
    return withTaps(s, taps);
}

Scenario someBuffer(Dice& dice) {
    const Extent size = someSize(dice, 1);
    Scenario s = someArray(dice, size, FilterMode::Point, AddressMode::Clamp, {.type = ResourceType::Linear});
    s.texture = {.readMode = s.texture.readMode};
    s.resource.offsetInBytes = dice.pick<std::size_t>({0, 0, 512, 4096});
    return s;
}

Scenario cachedBuffer(Dice& dice) { return withIndices(dice, someBuffer(dice)); }

Scenario doublesAsIntPairs(Dice& dice) {
    Scenario s = someBuffer(dice);
    const bool complex = dice.oneIn(2);
    s.texture = {};
    s.data = {.type = ScalarType::Float64, .channels = complex ? 2 : 1, .size = s.data.size};
    s.channel = {std::array{32, 32, complex ? 32 : 0, complex ? 32 : 0}, ChannelKind::Signed};
    s.fetch.type = complex ? FetchType::Int4 : FetchType::Int2;
    return withIndices(dice, withValues(s, ScalarType::Float64, [&] { return dice.between(-100, 100); }));
}

/// The host has no half type, so it keeps their bits in unsigned shorts.
Scenario halvesInShorts(Dice& dice) {
    const Extent size = someSize(dice, 1 + dice.below(2));
    Scenario s = someTexture(dice, size, dice.any<FilterMode>(), AddressMode::Clamp);
    s.upload = {};
    s.texture.readMode = ReadMode::ElementType;
    s.data.type = ScalarType::Float16;
    const ChannelFormat halves = matchingChannel(s);
    s.channel = {halves.bits, halves.kind};
    s.fetch.type = naturalFetchType(s);
    const double highest = dice.pick({1.0, 1.0, 20.0, 4000.0});
    const double lowest = dice.oneIn(3) ? -highest : 0;
    s = withValues(s, ScalarType::Float16, [&] { return dice.oneIn(10) ? 0 : dice.between(lowest, highest); });
    s.data.type = ScalarType::Uint16;
    return withSweep(s, {}, asPoint(size), size);
}

/// A default material or a mask of ones, of any size down to one texel.
Scenario constantData(Dice& dice) {
    const Extent size = dice.oneIn(2) ? Extent{1, dice.below(2), 0} : someSize(dice, 2);
    const auto filter = dice.any<FilterMode>();
    const Scenario s = someTexture(dice, size, filter, dice.pick({AddressMode::Clamp, AddressMode::Wrap}));
    // Several texels of 0 are exactly what a buffer that was never filled looks like.
    const double value = dice.pick({texelCount(size) == 1 ? 0.0 : 2.0, 1.0, 100.0});
    return withSweep(withValues(s, s.data.type, [&] { return value; }), {}, asPoint(size),
                     {7, size[1] > 0 ? 5U : 0U, 0});
}

/// One kernel fills an array through a surface, and the next reads it as a texture.
Scenario renderToTexture(Dice& dice) {
    const Extent size = someSize(dice, 2 + dice.below(2));
    Scenario s = someArray(dice, size, dice.any<FilterMode>(), AddressMode::Clamp, {.surfaceLoadStore = true});
    s.data.pattern = Pattern::Zeros;
    s.surface.function = size[2] > 0 ? SurfaceWrite::Surf3D : SurfaceWrite::Surf2D;
    s.surface.pattern = dice.pick({Pattern::Noise, Pattern::Card, Pattern::Rings});
    return withSweep(s, {}, asPoint(size), size);
}

constexpr auto idiomsOfComputing = std::to_array<Idiom>({
    {"lookup table", lookupTable},
    {"colour cube", colourCube},
    {"table of curves", tableOfCurves},
    {"stencil", stencil},
    {"advection", advection},
    {"ray march", rayMarch},
    {"back projection", backProjection},
    {"environment map", environmentMap},
    {"panorama", panorama},
    {"cached buffer", cachedBuffer},
    {"doubles as int pairs", doublesAsIntPairs},
    {"halves in shorts", halvesInShorts},
    {"constant data", constantData},
    {"render to texture", renderToTexture},
});

} // namespace

std::span<const Idiom> computeIdioms() { return idiomsOfComputing; }

} // namespace texelscope::test
