#include "diagnose/symptom.hpp"

#include "model/model.hpp"
#include "model/texel_statistics.hpp"

#include <cmath>

namespace texelscope {

Symptom symptomOf(const Statistics& statistics, ChannelKind kind) {
    const ComponentStatistics all = statistics.overall();
    if (all.nonFinite > 0) return Symptom::NonFinite;
    // Denormals print as 0.000000, which is what people then report.
    const bool tiny = kind == ChannelKind::Float && std::max(-all.min, all.max) < std::numeric_limits<float>::min();
    if (statistics.allZero() || tiny) return Symptom::AllZero;
    return statistics.allConstant() ? Symptom::AllConstant : Symptom::None;
}

Statistics sampledStatistics(const Scenario& working, const DeviceProfile& device, std::span<const std::size_t> picks) {
    const Sampler sampler(working);
    const Coordinates coordinates(working);
    const std::size_t components = componentsOf(working.fetch.type);
    const ChannelKind kind = kindOf(working.fetch.type);
    std::vector<std::uint32_t> words;
    for (const std::size_t pick : picks) {
        const Words result = sampler.fetch(coordinates.at(pick % coordinates.size()));
        for (std::size_t c = 0; c < components; ++c) words.push_back(afterKernel(working, result[c]));
    }
    Statistics statistics = measure(words, kind, components);
    const Symptom symptom = symptomOf(statistics, kind);
    if (picks.size() == coordinates.size() || symptom == Symptom::None || symptom == Symptom::NonFinite)
        return statistics;
    const Outcome whole = runModel(working, device);
    return whole.firstFailure() == nullptr ? whole.statistics : statistics;
}

Statistics texelStatistics(const Sampler& sampler, std::size_t first, std::size_t count) {
    const Statistics all = measureTexels(sampler.memory(), sampler.format(), sampler.levels().back().endTexel());
    const auto channels = std::span(all.components).subspan(first, count);
    return {all.samples, {channels.begin(), channels.end()}};
}

Statistics fetchedChannels(const Sampler& sampler) {
    const std::size_t channels = sampler.format().channels;
    const Fetch& fetch = sampler.scenario().fetch;
    return texelStatistics(sampler, std::min(channelOfComponent(fetch, 0), channels - 1),
                           info(fetch.function).gathers ? 1 : std::min(channels, componentsOf(fetch.type)));
}

Reads readsOf(const Evidence& evidence, const Sampler& sampler) {
    Reads reads;
    for (const std::size_t pick : evidence.picks()) {
        const Footprint footprint = sampler.footprint(evidence.coordinates.at(pick));
        bool outside = false;
        for (const Tap& tap : footprint.allTaps()) reads.onlyBorder = reads.onlyBorder && (!tap.used || tap.isBorder());
        for (const Tap& tap : footprint.allTaps()) reads.anyBorder = reads.anyBorder || (tap.used && tap.isBorder());
        // A direction always meets the cube.
        for (std::size_t a = 0; a < sampler.dimensions() && !sampler.isCube(); ++a) {
            const Axis axis = sampler.axis(footprint.level.level, a);
            const double scaled = footprint.steps[0][a].scaled;
            if (axis.mode != AddressMode::Clamp && axis.mode != AddressMode::Border) continue;
            const auto size = static_cast<double>(axis.size);
            outside = outside || scaled < 0 || scaled >= size;
            reads.farOutside = reads.farOutside || std::max(-scaled, scaled - size) > std::max(2.0, size / 4);
        }
        reads.onlyOutside = reads.onlyOutside && outside;
    }
    return reads;
}

} // namespace texelscope
