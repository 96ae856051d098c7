#include "diagnose/slips.hpp"

#include "diagnose/sound_setups.hpp"
#include "model/model.hpp"
#include "scenario/edits/edits.hpp"
#include "scenario/random/random_scenario.hpp"
#include "scenario/surface/surface_functions.hpp"
#include "scenario/surface/write_pass.hpp"
#include "support/support.hpp"

namespace texelscope::test {

namespace {

void slipInChannel(Dice& dice, Scenario& s) {
    if (dice.oneIn(4)) s.channel.assigned = false;
    else if (dice.oneIn(2)) s.channel.kind = dice.pick({ChannelKind::Signed, ChannelKind::Float, ChannelKind::None});
    else s.channel.bits = dice.pick<std::array<int, 4>>({{32}, {8}, {4}, {16, 16}, {8, 8, 8}, {8, 8, 8, 8}});
}

void slipInData(Dice& dice, Scenario& s) {
    if (!s.data.values.empty() || s.upload != Upload{}) return;
    if (dice.oneIn(3)) s.data.channels = 3;
    else if (dice.oneIn(2)) s.data.pattern = dice.pick({Pattern::Zeros, Pattern::Impulse, Pattern::Slices});
    else s.data.type = dice.any<ScalarType>();
}

/// Values at which plain formatting turns to exponents, and some that are no numbers.
void slipInMagnitude(Dice& dice, Scenario& s) {
    if (s.data.type != ScalarType::Float32 || isCompressed(s.data)) return;
    const double scale = dice.pick({1e-9, 1e-5, 1e9, 1e25, std::numeric_limits<double>::infinity()});
    const bool constant = dice.oneIn(3);
    std::vector<double> values(texelCount(s.data.size) * dataFormat(s.data).channels);
    for (double& value : values) value = !constant && dice.oneIn(2) ? dice.between(0, 1e-7) : scale;
    s.data.values = Buffer(packScalars(s.data.type, values));
}

void slipInResource(Dice& dice, Scenario& s) {
    Resource& resource = s.resource;
    if (resource.type == ResourceType::Linear) resource.sizeInBytes = s.data.size[0] * dice.below(3);
    else if (resource.type == ResourceType::Pitch2D) resource.pitchInBytes = s.data.size[0] * (1 + dice.below(16));
    else if (dice.oneIn(2)) resource.layered = !resource.layered;
    else resource.textureGather = !resource.textureGather;
    if (!isArray(resource) && dice.oneIn(4)) resource.offsetInBytes = 16 * dice.below(40);
}

void slipInCopy(Dice& dice, Scenario& s) {
    const Extent size = atLeastOne(s.data.size);
    const std::size_t rowBytes = hostStorage(s.data).rowBytes(size[0]);
    const auto width = dice.pick<std::size_t>({size[0], size[0] / 2, rowBytes, rowBytes + 32, 2 * rowBytes});
    switch (dice.below(6)) {
    case 0: s.upload.method = dice.any<CopyMethod>(); break;
    case 1: s.upload.extent = {width, dice.pick<std::size_t>({size[1], size[1] / 2}), s.data.size[2]}; break;
    case 2: s.upload.srcPitch = width; break;
    case 3: s.upload.dstPitch = width; break;
    case 4: s.upload.srcRows = size[1] - 1 + dice.below(3); break;
    default: s.upload.dstPos[dice.below(2)] = 1;
    }
}

void slipInDescriptor(Dice& dice, Scenario& s) {
    Texture& texture = s.texture;
    switch (dice.below(7)) {
    case 0: texture.normalizedCoords = !texture.normalizedCoords; break;
    case 1: texture.filterMode = FilterMode::Linear; break;
    case 2: texture.readMode = dice.any<ReadMode>(); break;
    case 3: texture.maxMipmapLevelClamp = 0; break;
    case 4: texture.borderColor.fill(dice.pick({1.0F, 255.0F, 1e12F})); [[fallthrough]];
    case 5: texture.addressMode.fill(AddressMode::Border); break;
    default: texture.addressMode.fill(dice.any<AddressMode>());
    }
}

void slipInFetch(Dice& dice, Scenario& s) {
    if (dice.oneIn(2)) s.fetch.type = dice.any<FetchType>();
    else
        s = withFunction(s, dice.pick({Function::Tex1Dfetch, Function::Tex1D, Function::Tex2D, Function::Tex3D,
                                       Function::Tex2DLayered, Function::Tex2DLod}));
}

void slipInCoordinates(Dice& dice, Scenario& s) {
    const std::size_t k = dice.below(std::min<std::size_t>(argumentsOf(s.fetch.function).size(), 3));
    const double size = asPoint(atLeastOne(s.data.size))[k];
    const double texel = readsNormalized(s) ? 1 / size : 1;
    if (dice.oneIn(2)) s = withArgumentMapped(s, k, dice.pick({size, 1 / size, 4.0, 0.25, 0.0, 1e7, 1e-7}), 0);
    else s = withArgumentMapped(s, k, 1, texel * dice.pick({-0.5, -0.5, 1.0, size, -2 * size}));
}

void slipInLaunch(Dice& dice, Scenario& s) {
    if (dice.oneIn(2)) s.kernel.block = dice.pick<Extent>({{64, 64, 1}, {2048, 1, 1}, {1, 1, 128}, {7, 1, 1}});
    if (dice.oneIn(2)) s.kernel.grid = {1, 1, 1};
    if (dice.oneIn(3)) s.kernel.guard = Guard::Greater;
    if (dice.oneIn(4)) s.kernel.square = true;
}

/// The product refuses some scenarios outright, such as one whose listed values no longer fit their type.
bool isUsable(const Scenario& s) {
    return errorOf([&] {
               if (writesSurface(s)) writtenValues(s);
               runModel(s);
           })
        .empty();
}

Scenario startingPoint(Dice& dice) {
    if (dice.oneIn(2)) return soundSetup(dice.nextSeed()).scenario;
    const std::string_view group = dice.oneIn(2) ? scenarioGroups()[dice.below(scenarioGroups().size())]
                                                 : dice.pick<std::string_view>({"validity", "upload", "surface"});
    const std::size_t points = 1 + dice.below(12);
    return randomScenario(group, dice.nextSeed(), points);
}

} // namespace

Scenario carelessScenario(std::uint64_t seed) {
    Dice dice(seed);
    Scenario s = startingPoint(dice);
    while (texelCount(s.data.size) > 4096 || texelCount(resultShape(s)) > 600) s = startingPoint(dice);
    for (std::size_t slips = dice.below(4); slips > 0; --slips) {
        Scenario next = s;
        dice.pick({slipInChannel, slipInData, slipInMagnitude, slipInResource, slipInCopy, slipInDescriptor,
                   slipInDescriptor, slipInFetch, slipInCoordinates, slipInCoordinates, slipInLaunch})(dice, next);
        if (isUsable(next)) s = std::move(next);
    }
    return s;
}

} // namespace texelscope::test
