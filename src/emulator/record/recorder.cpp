#include "emulator/record/recorder.hpp"

namespace texelscope::emulator {

namespace {

/// One kind of fact must not use up the share of another, nor one reason that of another.
std::size_t variantOf(const Fact& fact) {
    const auto reasonOf = []<class Known>(const Known& known) -> std::size_t {
        if constexpr (requires { known.reason; }) return static_cast<std::size_t>(known.reason);
        if constexpr (std::is_same_v<Known, seen::FaultyTransfer>) return static_cast<std::size_t>(known.fault->kind);
        return 0;
    };
    return fact.index() + std::variant_size_v<Fact> * std::visit(reasonOf, fact);
}

} // namespace

void Recorder::beginCall(std::string name, Place place) {
    ++step_;
    callName_ = std::move(name);
    callPlace_ = std::move(place);
}

std::size_t Recorder::observe(Observation observation) {
    const std::size_t variant = variantOf(observation.fact);
    const Observation& kept = add(trace.observations, std::move(observation), variant);
    return static_cast<std::size_t>(&kept - trace.observations.data());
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
