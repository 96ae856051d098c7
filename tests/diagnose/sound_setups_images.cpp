#include "diagnose/sound_setups.hpp"
#include "scenario/fetches/coordinates.hpp"

#include <cmath>
#include <numbers>

namespace texelscope::test {

namespace {

AddressMode someEdge(Dice& dice) {
    return dice.pick(
        {AddressMode::Clamp, AddressMode::Clamp, AddressMode::Clamp, AddressMode::Mirror, AddressMode::Wrap});
}

Scenario someImage(Dice& dice, FilterMode filter, AddressMode address) {
    const Extent size = someSize(dice, dice.pick<std::size_t>({1, 2, 2, 2, 2, 3}));
    return someTexture(dice, size, filter, address);
}

Scenario somePicture(Dice& dice, FilterMode filter, AddressMode address) {
    const Extent size = someSize(dice, 2);
    return someTexture(dice, size, filter, address);
}

Point centreOf(Point pixel) {
    for (std::size_t axis = 0; axis < 3; ++axis) pixel[axis] += 0.5;
    return pixel;
}

/// One factor for every axis, or a fixed size such as a network's input.
Extent someOutputSize(Dice& dice, Extent size) {
    const double factor = dice.pick({0.25, 1 / 3.0, 0.5, 2 / 3.0, 0.75, 1.25, 1.5, 2.0, 0.0, 0.0, 0.0});
    for (std::size_t axis = 0, axes = dimensionsOf(size); axis < axes; ++axis) {
        const auto scaled = static_cast<std::size_t>(factor * static_cast<double>(size[axis]));
        size[axis] = factor == 0 ? 3 + dice.below(axes == 3 ? 14 : 60) : std::max<std::size_t>(scaled, 2);
    }
    return size;
}

Scenario plainCopy(Dice& dice) {
    const auto filter = dice.any<FilterMode>();
    Scenario s = someImage(dice, filter, someEdge(dice));
    // With no filter, whole coordinates are as good as centres, and nothing needs an address mode.
    const bool whole = filter == FilterMode::Point && !s.texture.normalizedCoords && dice.oneIn(2);
    if (dice.oneIn(3)) s.texture.addressMode = {};
    s = withSweep(s, {}, asPoint(s.data.size), s.data.size);
    if (whole) s.fetch.grid.offset = {};
    return s;
}

Scenario resize(Dice& dice) {
    const Scenario s = someImage(dice, dice.oneIn(4) ? FilterMode::Point : FilterMode::Linear, AddressMode::Clamp);
    const Extent output = someOutputSize(dice, s.data.size);
    if (!dice.oneIn(3)) return withSweep(s, {}, asPoint(s.data.size), output);
    std::vector<Point> taps = somePixels(dice, output);
    for (Point& tap : taps) {
        for (std::size_t axis = 0; axis < dimensionsOf(output); ++axis)
            tap[axis] = (tap[axis] + 0.5) * asPoint(s.data.size)[axis] / asPoint(output)[axis];
    }
    return withTaps(s, taps);
}

/// The first and last pixels land on the first and last centres.
Scenario resizeWithAlignedCorners(Dice& dice) {
    const Scenario s = someImage(dice, FilterMode::Linear, AddressMode::Clamp);
    const Extent output = someOutputSize(dice, s.data.size);
    Point from{};
    Point to{};
    for (std::size_t axis = 0; axis < dimensionsOf(output); ++axis) {
        const double step = (asPoint(s.data.size)[axis] - 1) / (asPoint(output)[axis] - 1);
        from[axis] = 0.5 - step / 2;
        to[axis] = from[axis] + step * asPoint(output)[axis];
    }
    return withSweep(s, from, to, output);
}

/// One linear fetch averages each pair, square or cube. An odd side loses its last texel, or repeats it.
Scenario halving(Dice& dice) {
    const Scenario s = someImage(dice, FilterMode::Linear, AddressMode::Clamp);
    const bool onlyAlongX = dice.oneIn(4);
    const std::size_t roundUp = dice.below(2);
    Extent output = s.data.size;
    Point step = forEachArgument(1.0);
    Point to = asPoint(output);
    for (std::size_t axis = 0; axis < (onlyAlongX ? 1 : dimensionsOf(s.data.size)); ++axis) {
        output[axis] = (output[axis] + roundUp) / 2;
        step[axis] = 2;
        to[axis] = 2 * asPoint(output)[axis];
    }
    if (dice.oneIn(2)) return withSweep(s, {}, to, output);
    std::vector<Point> taps = somePixels(dice, output);
    for (Point& tap : taps) std::ranges::transform(centreOf(tap), step, tap.begin(), std::multiplies{});
    return withTaps(s, taps);
}

/// Four linear fetches average sixteen texels.
Scenario quartering(Dice& dice) {
    const Extent output{2 + dice.below(14), 2 + dice.below(14), 0};
    const Scenario s = someTexture(dice, {4 * output[0], 4 * output[1], 0}, FilterMode::Linear, AddressMode::Clamp);
    std::vector<Point> taps;
    for (const Point& pixel : somePixels(dice, output)) {
        for (const double y : {1, 3}) {
            for (const double x : {1, 3}) taps.push_back({4 * pixel[0] + x, 4 * pixel[1] + y});
        }
    }
    return withTaps(s, taps);
}

Scenario withTapsAlongAnAxis(Dice& dice, const Scenario& s, const std::vector<double>& offsets) {
    const std::size_t axis = dice.below(dimensionsOf(s.data.size));
    std::vector<Point> taps;
    for (const Point& pixel : somePixels(dice, s.data.size)) {
        for (const double offset : offsets) taps.emplace_back(centreOf(pixel))[axis] += offset;
    }
    return withTaps(s, taps);
}

std::vector<double> wholeOffsets(Dice& dice) {
    const int radius = dice.pick({1, 2, 3});
    std::vector<double> offsets;
    for (int offset = -radius; offset <= radius; ++offset) offsets.push_back(offset);
    return offsets;
}

Scenario separableBlur(Dice& dice) {
    const auto filter = dice.any<FilterMode>();
    const Scenario s = someImage(dice, filter, someEdge(dice));
    return withTapsAlongAnAxis(dice, s, wholeOffsets(dice));
}

/// Each linear fetch does the work of two taps: Gaussians of 9 and 5, and a box of 5.
Scenario blurWithPairedTaps(Dice& dice) {
    const Scenario s = someImage(dice, FilterMode::Linear, someEdge(dice));
    return withTapsAlongAnAxis(
        dice, s,
        dice.pick<std::vector<double>>(
            {{-42 / 13.0, -18 / 13.0, 0, 18 / 13.0, 42 / 13.0}, {-1.2, 0, 1.2}, {-1.5, 0, 1.5}}));
}

Scenario zeroPadding(Dice& dice) {
    const Scenario s = someImage(dice, dice.any<FilterMode>(), AddressMode::Border);
    if (dice.oneIn(2)) return withTapsAlongAnAxis(dice, s, wholeOffsets(dice));
    const std::size_t margin = 1 + dice.below(3);
    Point from{};
    Point to = asPoint(s.data.size);
    Extent output = s.data.size;
    for (std::size_t axis = 0; axis < dimensionsOf(output); ++axis) {
        from[axis] -= static_cast<double>(margin);
        to[axis] += static_cast<double>(margin);
        output[axis] += 2 * margin;
    }
    return withSweep(s, from, to, output);
}

/// Where a cubic's taps lie along one axis: four centres, or the two linear fetches that stand for a B-spline's four.
std::vector<double> cubicTaps(double at, bool paired) {
    const double centre = std::floor(at - 0.5) + 0.5;
    if (!paired) return {centre - 1, centre, centre + 1, centre + 2};
    const double t = at - centre;
    const std::array weights{std::pow(1 - t, 3), 4 - 6 * t * t + 3 * t * t * t, 1 + 3 * t * (1 + t - t * t), t * t * t};
    return {centre - 1 + weights[1] / (weights[0] + weights[1]), centre + 1 + weights[3] / (weights[2] + weights[3])};
}

Scenario bicubic(Dice& dice) {
    const bool paired = dice.oneIn(2);
    const Scenario s = somePicture(dice, paired ? FilterMode::Linear : FilterMode::Point, AddressMode::Clamp);
    const Extent output = someOutputSize(dice, s.data.size);
    std::vector<Point> taps;
    for (const Point& pixel : somePixels(dice, output)) {
        const auto along = [&](std::size_t axis) {
            return cubicTaps((pixel[axis] + 0.5) * asPoint(s.data.size)[axis] / asPoint(output)[axis], paired);
        };
        for (const double y : along(1)) {
            for (const double x : along(0)) taps.push_back({x, y});
        }
    }
    return withTaps(s, taps);
}

/// A coarse view of the whole picture, with each pixel's place relative to the middle moved by `warp`.
template <class Warp> Scenario warped(Dice& dice, Warp warp) {
    const Scenario s = somePicture(dice, FilterMode::Linear, dice.oneIn(2) ? AddressMode::Border : someEdge(dice));
    const Point size = asPoint(s.data.size);
    const std::size_t stride = 1 + std::max(s.data.size[0], s.data.size[1]) / 24;
    std::vector<Point> taps;
    for (std::size_t y = 0; y < s.data.size[1]; y += stride) {
        for (std::size_t x = 0; x < s.data.size[0]; x += stride) {
            const Point centre = centreOf(asPoint({x, y, 0}));
            const Point moved = warp(centre[0] - size[0] / 2, centre[1] - size[1] / 2, std::hypot(size[0], size[1]));
            taps.push_back({moved[0] + size[0] / 2, moved[1] + size[1] / 2});
        }
    }
    return withTaps(s, taps);
}

Scenario rotation(Dice& dice) {
    const double degrees = dice.pick({1.0, 5.0, 30.0, 45.0, 180.0, dice.between(-80, 80), dice.between(100, 170)});
    const double angle = degrees * std::numbers::pi / 180;
    return warped(dice, [&](double x, double y, double /*diagonal*/) {
        return Point{x * std::cos(angle) - y * std::sin(angle), x * std::sin(angle) + y * std::cos(angle)};
    });
}

Scenario lensCorrection(Dice& dice) {
    const double strength = dice.between(-0.8, 0.8);
    return warped(dice, [&](double x, double y, double diagonal) {
        const double scale = 1 + strength * (x * x + y * y) / (diagonal * diagonal);
        return Point{x * scale, y * scale};
    });
}

/// A rectangle, as it is or resized.
Scenario crop(Dice& dice) {
    const Scenario s = someImage(dice, dice.any<FilterMode>(), AddressMode::Clamp);
    Extent first{};
    Extent count{};
    Point to{};
    for (std::size_t axis = 0; axis < dimensionsOf(s.data.size); ++axis) {
        count[axis] = 2 + dice.below(s.data.size[axis] - 1);
        first[axis] = dice.oneIn(3) ? 0 : dice.below(s.data.size[axis] - count[axis] + 1);
        to[axis] = static_cast<double>(first[axis] + count[axis]);
    }
    return withSweep(s, asPoint(first), to, dice.oneIn(3) ? someOutputSize(dice, count) : count);
}

Scenario flipOrTranspose(Dice& dice) {
    const Scenario s = somePicture(dice, dice.any<FilterMode>(), AddressMode::Clamp);
    const Point size = asPoint(s.data.size);
    if (dice.oneIn(2)) return withSweep(s, {0, size[1]}, {size[0], 0}, s.data.size);
    std::vector<Point> taps = somePixels(dice, {s.data.size[1], s.data.size[0], 0});
    for (Point& tap : taps) tap = centreOf({tap[1], tap[0]});
    return withTaps(s, taps);
}

/// Registration moves a picture by a part of a texel.
Scenario subpixelShift(Dice& dice) {
    const Scenario s = somePicture(dice, FilterMode::Linear, dice.pick({AddressMode::Clamp, AddressMode::Border}));
    const Point shift{dice.between(-0.4, 0.4), dice.between(0.6, 1.4)};
    const Point size = asPoint(s.data.size);
    return withSweep(s, shift, {size[0] + shift[0], size[1] + shift[1]}, s.data.size);
}

Scenario tiling(Dice& dice) {
    const auto filter = dice.any<FilterMode>();
    const Scenario s = somePicture(dice, filter, dice.pick({AddressMode::Wrap, AddressMode::Mirror}));
    const double tiles = dice.pick({2.0, 2.5, 3.0});
    const Point size = asPoint(s.data.size);
    return withSweep(s, {}, {tiles * size[0], tiles * size[1]}, {31 + 6 * dice.below(3), 31 + 6 * dice.below(3), 0});
}

/// A batch of pictures in layers, each resized.
Scenario batchInLayers(Dice& dice) {
    const Extent size = someSize(dice, 3);
    const Scenario s = someArray(dice, size, FilterMode::Linear, AddressMode::Clamp, {.layered = true});
    Extent output = someOutputSize(dice, size);
    output[2] = size[2];
    return withSweep(s, {}, asPoint(size), output);
}

/// The four texels about each place, for a blend in the kernel or a shadow test.
Scenario gathering(Dice& dice) {
    const Extent size = someSize(dice, 2);
    Scenario s = someArray(dice, size, FilterMode::Point, AddressMode::Clamp, {.textureGather = true});
    s.fetch.function = Function::Tex2Dgather;
    s.fetch.type = naturalFetchType(s);
    s.fetch.component = static_cast<int>(dice.below(dataFormat(s.data).channels));
    const double corner = dice.oneIn(2) ? 1 : dice.between(0.5, 1);
    std::vector<Point> taps = somePixels(dice, size);
    for (Point& tap : taps) tap = {tap[0] + corner, tap[1] + corner};
    return withTaps(s, taps);
}

/// A floor that recedes, with its level given or left to the gradients.
Scenario trilinear(Dice& dice) {
    const int levels = dice.pick({5, 6, 7});
    const std::size_t side = std::size_t{1} << (levels - 1);
    Scenario s = someArray(dice, {side, side, 0}, FilterMode::Linear, AddressMode::Wrap,
                           {.type = ResourceType::MipmappedArray, .levels = levels});
    s.texture.mipmapFilterMode = dice.any<FilterMode>();
    s.texture.maxMipmapLevelClamp = static_cast<float>(levels - 1);
    const bool byGradients = dice.oneIn(2);
    if (byGradients) s.fetch.function = Function::Tex2DGrad;
    std::vector<Point> taps;
    for (const Point& pixel : somePixels(dice, {12, 12, 0})) {
        const double texels = 12 / (12.5 - pixel[1] * 0.9);
        const double step = texels / static_cast<double>(side);
        taps.push_back({(pixel[0] - 5.5) * texels, 12 * texels, byGradients ? step : std::log2(texels), 0, 0, step});
    }
    return withTaps(s, taps);
}

constexpr auto idiomsOfImages = std::to_array<Idiom>({
    {"plain copy", plainCopy},
    {"resize", resize},
    {"resize with aligned corners", resizeWithAlignedCorners},
    {"halving", halving},
    {"quartering", quartering},
    {"separable blur", separableBlur},
    {"blur with paired taps", blurWithPairedTaps},
    {"zero padding", zeroPadding},
    {"bicubic", bicubic},
    {"rotation", rotation},
    {"lens correction", lensCorrection},
    {"crop", crop},
    {"flip or transpose", flipOrTranspose},
    {"subpixel shift", subpixelShift},
    {"tiling", tiling},
    {"batch in layers", batchInLayers},
    {"gathering", gathering},
    {"trilinear", trilinear},
});

} // namespace

std::span<const Idiom> imageIdioms() { return idiomsOfImages; }

} // namespace texelscope::test
