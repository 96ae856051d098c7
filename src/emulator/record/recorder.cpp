#include "emulator/record/recorder.hpp"

namespace texelscope::emulator {

namespace {

/// Tells apart the facts of one type that are not the same mistake, so that none is counted as another.
struct Variant {
    std::size_t operator()(const seen::FaultyTransfer& fact) const {
        return static_cast<std::size_t>(fact.fault->kind);
    }
    std::size_t operator()(const seen::SurfaceAccessFault& fact) const { return static_cast<std::size_t>(fact.fault); }
    std::size_t operator()(const seen::GlobalRace& fact) const { return fact.losesUpdate ? 1 : 0; }
    std::size_t operator()(const seen::PaddingAccess& fact) const {
        return (fact.staysWithinPackedRows() ? 2U : 0U) + (fact.isUnfilled ? 1U : 0U);
    }
    template <class Known> std::size_t operator()([[maybe_unused]] const Known& fact) const {
        if constexpr (requires { fact.reason; }) return static_cast<std::size_t>(fact.reason);
        return 0;
    }
};

} // namespace

void Recorder::beginCall(std::string name, Place place) {
    ++step_;
    callName_ = std::move(name);
    callPlace_ = std::move(place);
}

std::size_t Recorder::observe(Observation observation) {
    const Fact& fact = observation.fact;
    const auto [entry, isNew] = observed_.try_emplace(
        {fact.index(), std::visit(Variant(), fact), observation.when.place.addresses}, trace.observations.size());
    if (isNew) {
        observation.when.step = step_;
        trace.observations.push_back(std::move(observation));
    } else {
        ++trace.observations[entry->second].when.times;
    }
    return entry->second;
}

std::optional<std::size_t> Recorder::addTexture(TracedTexture texture) {
    constexpr std::size_t mostTextures = 1024;
    std::vector<TracedTexture>& textures = trace.textures;
    const auto like = std::ranges::find_if(textures, [&](const TracedTexture& other) {
        return other.when.place == texture.when.place && other.setup == texture.setup &&
               other.allocatedAt == texture.allocatedAt;
    });
    if (like != textures.end()) {
        ++like->when.times;
        return like - textures.begin();
    }
    if (textures.size() >= mostTextures) return std::nullopt;
    texture.when.step = step_;
    textures.push_back(std::move(texture));
    return textures.size() - 1;
}

} // namespace texelscope::emulator
