#include "emulator/record/recorder.hpp"

namespace texelscope::emulator {

namespace {

/// Tells apart the facts of one type that are not the same mistake, so that none is counted as another.
struct Variant {
    std::size_t operator()(const seen::FaultyTransfer& fact) const {
        return static_cast<std::size_t>(fact.fault->kind);
    }
    std::size_t operator()(const seen::SurfaceAccessFault& fact) const { return static_cast<std::size_t>(fact.fault); }
    std::size_t operator()(const seen::MissingWait& fact) const {
        const CallStack& earlier = fact.earlier.place.addresses;
        return 2 * (earlier.empty() ? 0 : earlier[0].offset) + (fact.changesNothing ? 1 : 0);
    }
    std::size_t operator()(const seen::PaddingAccess& fact) const {
        return (fact.staysWithinPackedRows() ? 2U : 0U) + (fact.isUnfilled ? 1U : 0U);
    }
    template <class Known> std::size_t operator()([[maybe_unused]] const Known& fact) const {
        if constexpr (requires { fact.reason; }) return static_cast<std::size_t>(fact.reason);
        return 0;
    }
};

} // namespace

bool differOnlyInSize(const TextureSetup& a, const TextureSetup& b) {
    return a.channel == b.channel && a.texture == b.texture && a.resource.type == b.resource.type &&
           a.resource.layered == b.resource.layered && a.resource.cubemap == b.resource.cubemap;
}

void Recorder::beginCall(std::string name, Place place) {
    ++step_;
    callName_ = std::move(name);
    callPlace_ = std::move(place);
    callMemory_.clear();
}

void Recorder::noteMemory(const Place& madeAt) {
    if (std::ranges::count(callMemory_, madeAt.addresses) == 0) callMemory_.push_back(madeAt.addresses);
}

std::size_t Recorder::observe(Observation observation) {
    const Fact& fact = observation.fact;
    const auto [entry, isNew] = observed_.try_emplace(
        {fact.index(), std::visit(Variant(), fact), observation.when.place.addresses}, trace.observations.size());
    if (isNew) {
        observation.when.step = step_;
        observation.memory = callMemory_;
        trace.observations.push_back(std::move(observation));
    } else {
        ++trace.observations[entry->second].when.times;
    }
    return entry->second;
}

std::optional<std::size_t> Recorder::addTexture(TracedTexture texture) {
    constexpr std::size_t mostTextures = 8192;
    std::vector<TracedTexture>& textures = trace.textures;
    std::vector<std::size_t>& neighbours = texturesByPlace_[texture.when.place.addresses];
    for (const std::size_t index : neighbours) {
        TracedTexture& other = textures[index];
        if (other.setup != texture.setup || other.allocatedAt != texture.allocatedAt) continue;
        ++other.when.times;
        return index;
    }
    const auto isAlike = [&](std::size_t index) { return differOnlyInSize(textures[index].setup, texture.setup); };
    if (textures.size() >= mostTextures &&
        (textures.size() >= 2 * mostTextures || std::ranges::any_of(neighbours, isAlike))) {
        observeInCall(seen::CheckCutShort{seen::CheckCutShort::Reason::Textures});
        return std::nullopt;
    }
    neighbours.push_back(textures.size());
    texture.when.step = step_;
    textures.push_back(std::move(texture));
    return textures.size() - 1;
}

} // namespace texelscope::emulator
