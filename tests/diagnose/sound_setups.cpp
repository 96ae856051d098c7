#include "diagnose/sound_setups.hpp"

#include "scenario/fetches/coordinates.hpp"

namespace texelscope::test {

namespace {

void chooseTexels(Dice& dice, Scenario& s) {
    const bool filtered = s.texture.filterMode == FilterMode::Linear;
    s.data.type = dice.pick({ScalarType::Float32, ScalarType::Float32, ScalarType::Float16, ScalarType::Uint8,
                             ScalarType::Uint8, ScalarType::Uint16, ScalarType::Int16});
    if (!filtered && dice.oneIn(6)) s.data.type = dice.pick({ScalarType::Int32, ScalarType::Uint32, ScalarType::Int8});
    if (info(s.data.type).normalizable && (filtered || dice.oneIn(2))) s.texture.readMode = ReadMode::NormalizedFloat;
    s.data.channels = dice.pick({1, 1, 2, 4, 4});
    s.data.pattern = dice.pick({Pattern::Noise, Pattern::Noise, Pattern::Noise, Pattern::Card, Pattern::Rings,
                                Pattern::Gradient, Pattern::Ramp, Pattern::Checker});
}

/// Rows of a bitmap are padded, and slices often come one file at a time.
void chooseUpload(Dice& dice, Scenario& s) {
    if (s.data.size[1] == 0 || s.resource.type == ResourceType::MipmappedArray) return;
    if (dice.oneIn(6)) s.upload.hostPitch = divideUp(s.data.size[0] * dataFormat(s.data).bytes(), std::size_t{64}) * 64;
    if (!isArray(s.resource) || !dice.oneIn(3)) return;
    s.upload.method = s.data.size[2] > 0 ? CopyMethod::PerSlice : CopyMethod::Rows;
}

/// Blocks of a usual size, and enough of them.
Scenario withRoundedUpLaunch(Dice& dice, Scenario s) {
    const Extent shape = resultShape(s);
    const Extent block = shape[1] > 1 ? dice.pick<Extent>({{16, 16, 1}, {32, 8, 1}, {8, 8, 1}})
                                      : Extent{dice.pick<std::size_t>({64, 128, 256}), 1, 1};
    s.kernel.block = block;
    s.kernel.grid = {divideUp(shape[0], block[0]), divideUp(shape[1], block[1]), shape[2]};
    return s;
}

Point inTextureUnits(const Scenario& s, Point point) {
    if (!s.texture.normalizedCoords) return point;
    const auto arguments = argumentsOf(s.fetch.function);
    for (std::size_t k = 0; k < arguments.size() && arguments[k].isSpatial(); ++k)
        point[k] /= static_cast<double>(s.data.size[k]);
    return point;
}

} // namespace

SoundSetup soundSetup(std::uint64_t seed) {
    const std::size_t images = imageIdioms().size();
    const std::size_t turn = seed % (images + computeIdioms().size());
    const Idiom& idiom = turn < images ? imageIdioms()[turn] : computeIdioms()[turn - images];
    Dice dice(seed);
    const Scenario made = idiom.make(dice);
    return {idiom.name, dice.oneIn(3) ? withRoundedUpLaunch(dice, made) : made};
}

Extent someSize(Dice& dice, std::size_t dimensions) {
    if (dimensions == 2 && dice.oneIn(16)) return dice.pick<Extent>({{320, 240, 0}, {256, 256, 0}, {90, 160, 0}});
    const std::size_t most = dimensions == 1 ? 300 : 96 / (dimensions * dimensions - 2);
    Extent size{};
    for (std::size_t axis = 0; axis < dimensions; ++axis)
        size[axis] = dice.oneIn(3) ? std::size_t{4} << dice.below(9 - 2 * dimensions) : 4 + dice.below(most);
    if (dimensions > 1 && dice.oneIn(4)) size[1] = size[0];
    return size;
}

std::size_t dimensionsOf(const Extent& size) {
    return size.size() - static_cast<std::size_t>(std::ranges::count(size, 0U));
}

Scenario someArray(Dice& dice, const Extent& size, FilterMode filter, AddressMode address, const Resource& resource) {
    Scenario s;
    s.data.size = size;
    s.resource = resource;
    s.texture.filterMode = filter;
    // Programs set the modes of the axes that they use, and leave the rest zeroed.
    const std::size_t axes = dimensionsOf(size) - (resource.layered || resource.cubemap ? 1 : 0);
    std::fill_n(s.texture.addressMode.begin(), axes, address);
    s.texture.normalizedCoords = address == AddressMode::Wrap || address == AddressMode::Mirror ||
                                 resource.type == ResourceType::MipmappedArray || dice.oneIn(2);
    chooseTexels(dice, s);
    chooseUpload(dice, s);
    s.fetch.function = naturalFunction(s);
    s.fetch.type = naturalFetchType(s);
    return s;
}

Scenario someTexture(Dice& dice, const Extent& size, FilterMode filter, AddressMode address) {
    const bool pitched = dimensionsOf(size) == 2 && dice.oneIn(3);
    return someArray(dice, size, filter, address, {.type = pitched ? ResourceType::Pitch2D : ResourceType::Array});
}

std::vector<Point> somePixels(Dice& dice, const Extent& size) {
    const Extent whole = atLeastOne(size);
    Extent count = whole;
    if (texelCount(whole) > 150) count = dice.pick<Extent>({{64, 1, 1}, {1, 64, 1}, {8, 8, 1}, {4, 4, 4}, {16, 4, 1}});
    if (dimensionsOf(size) == 1) count = {std::min<std::size_t>(whole[0], 64), 1, 1};
    Extent first{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        count[axis] = std::min(count[axis], whole[axis]);
        const std::size_t last = whole[axis] - count[axis];
        first[axis] = dice.pick<std::size_t>({0, last, dice.below(last + 1)});
    }
    std::vector<Point> pixels(texelCount(count));
    for (std::size_t i = 0; i < pixels.size(); ++i)
        pixels[i] =
            asPoint({first[0] + i % count[0], first[1] + i / count[0] % count[1], first[2] + i / count[0] / count[1]});
    return pixels;
}

Scenario withTaps(Scenario scenario, std::vector<Point> taps) {
    const std::size_t arguments = argumentsOf(scenario.fetch.function).size();
    for (Point& tap : taps) {
        tap = inTextureUnits(scenario, tap);
        for (std::size_t k = 0; k < tap.size(); ++k) tap[k] = k < arguments ? static_cast<float>(tap[k]) : 0.0F;
    }
    scenario.fetch.points = Shared<Point>(std::move(taps));
    return scenario;
}

Scenario withSweep(Scenario scenario, Point from, Point to, const Extent& count) {
    Counts counts = forEachArgument<std::size_t>(1);
    std::ranges::copy(atLeastOne(count), counts.begin());
    const auto unused = static_cast<std::ptrdiff_t>(argumentsOf(scenario.fetch.function).size());
    for (Point* end : {&from, &to}) std::fill(end->begin() + unused, end->end(), 0);
    scenario.fetch.grid = {inTextureUnits(scenario, from), inTextureUnits(scenario, to), counts};
    return scenario;
}

} // namespace texelscope::test
