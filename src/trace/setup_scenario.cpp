#include "scenario/fetches/coordinates.hpp"
#include "trace/scenarios.hpp"

namespace texelscope {

namespace {

/// For a descriptor that CUDA refuses: what it most plausibly meant.
TexelFormat likeliestFormat(const ChannelFormat& channel) {
    const auto channels = std::ranges::count_if(channel.bits, [](int bits) { return bits != 0; });
    const ScalarType wide =
        channels == 0 ? ScalarType::Float32 : scalarType(channel.kind, 32).value_or(ScalarType::Float32);
    return {scalarType(channel.kind, channel.bits[0]).value_or(wide),
            std::max<std::size_t>(static_cast<std::size_t>(channels), 1)};
}

TexelFormat hostFormat(const ChannelFormat& channel) {
    const std::optional<StorageFormat> storage = storageFormat(channel);
    if (!storage) return likeliestFormat(channel);
    if (storage->isPlain()) return storage->texel;
    return {storage->family == KindFamily::Blocks ? ScalarType::Uint8 : ScalarType::Uint32, 1};
}

} // namespace

Scenario scenarioOf(const TextureSetup& setup) {
    const TexelFormat format = hostFormat(setup.channel);
    Scenario scenario{.data = {.type = format.type,
                               .channels = static_cast<int>(format.channels),
                               .size = setup.size,
                               .compression = info(setup.channel.kind).compression,
                               .pattern = Pattern::Zeros},
                      .channel = {setup.channel.bits, setup.channel.kind},
                      .resource = setup.resource,
                      .texture = setup.texture,
                      .fetch = {.functionAssumed = true, .coordinatesAssumed = true}};
    scenario.fetch.function = impliedFunction(scenario);
    scenario.fetch.type = naturalFetchType(scenario);
    return scenario;
}

void assumeCoordinates(Scenario& scenario) {
    const auto arguments = argumentsOf(scenario.fetch.function);
    const Extent size = textureLevels(scenario)[0].size;
    scenario.fetch.coordinatesAssumed = true;
    FullGrid grid = fullGrid(scenario);
    for (std::size_t k = 0; k < arguments.size(); ++k) {
        if (!arguments[k].isSpatial() && arguments[k].role != Role::Index) continue;
        grid.from[k] = 0;
        grid.to[k] = readsNormalized(scenario) && arguments[k].isSpatial() ? 1 : static_cast<double>(size[k]);
        const std::size_t side = arguments.size() > 2 ? 512 : 4096;
        if (k < 2) grid.count[k] = std::min(size[k], arguments.size() == 1 ? std::size_t{1} << 20 : side);
    }
    scenario.fetch.grid = {grid.from, grid.to, grid.count};
}

} // namespace texelscope
