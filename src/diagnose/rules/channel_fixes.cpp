#include "diagnose/rules/channel_fixes.hpp"

#include "base/limits.hpp"
#include "diagnose/rules/rules.hpp"
#include "scenario/data/data_source.hpp"
#include "scenario/data/host_data.hpp"

#include <cmath>
#include <fmt/ranges.h>

namespace texelscope {
namespace {

constexpr std::string_view roundsValues = "This rounds each value to about 7 digits.";

bool isLoadable(const Evidence& evidence) { return evidence.plan.hostBytes <= limits::dataBytes / 8; }

Scenario withChannelOfData(Scenario scenario, bool halves = false) {
    const ChannelFormat matching = matchingChannel(scenario);
    scenario.channel.bits = matching.bits;
    scenario.channel.kind = halves ? ChannelKind::Float : matching.kind;
    return scenario;
}

Scenario withDataLayout(Scenario scenario, const DataLayout& layout) {
    scenario.data = withLayout(scenario.data, layout);
    return scenario;
}

/// A normalized kind asks for fractions, which the data's own sign and width can give too.
std::optional<Fix> fractionsOfDataSign(const Scenario& scenario) {
    if (info(writtenChannel(scenario).kind).family != KindFamily::Normalized || isCompressed(scenario.data) ||
        !info(scenario.data.type).normalizable || scenario.data.channels == 3)
        return std::nullopt;
    const auto told = storageFormat({info(writtenChannel(scenario).kind).bits, writtenChannel(scenario).kind});
    if (told && describesHost(scenario.data, *told)) return std::nullopt;
    Scenario next = withChannelOfData(scenario);
    next.texture.readMode = ReadMode::NormalizedFloat;
    return Fix{fmt::format("Describe the texels as {}, read as normalizedFloat", describe(dataFormat(scenario.data))),
               next};
}

std::vector<Fix> fixesForDoubles(const Evidence& evidence) {
    const Scenario& scenario = evidence.scenario;
    std::vector<Fix> fixes;
    if (isLoadable(evidence)) {
        fixes.push_back(convertData(scenario, ScalarType::Float32));
        if (scenario.data.channels == 3)
            fixes[0] = {fixes[0].label + ", and pad it to four channels",
                        withChannelOfData(withDataLayout(fixes[0].result, {.channels = 4}))};
        if (!survivesAs(evidence, ScalarType::Float32)) fixes[0].tradeOff = roundsValues;
    }
    if (scenario.data.channels <= 2) {
        fixes.push_back({"Carry each double as int2", withDoublesAsInts(scenario),
                         "Rebuild each one in the kernel with __hiloint2double(v.y, v.x)."});
    }
    return fixes;
}

} // namespace

bool holdsHalfBits(const Evidence& evidence) {
    const Scenario& scenario = evidence.scenario;
    const ChannelFormat written = writtenChannel(scenario);
    const ScalarType type = scenario.data.type;
    if (written.kind != ChannelKind::Float || written.bits[0] != 16 || bytesOf(type) != 2 ||
        kindOf(type) == ChannelKind::Float || isCompressed(scenario.data) || !isLoadable(evidence))
        return false;
    constexpr double smallestUsual = 1.0 / 1024;
    constexpr std::size_t valuesPerNan = 100;
    const Buffer host = hostBytes(scenario);
    const std::size_t count = host.size() / 2;
    double largest = 0;
    std::size_t nans = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const double half = loadScalar(ScalarType::Float16, host.data(), i);
        if (std::isnan(half)) ++nans;
        else largest = std::max(largest, std::abs(half));
    }
    return (largest == 0 || largest >= smallestUsual) && nans * valuesPerNan <= count;
}

bool survivesAs(const Evidence& evidence, ScalarType type) {
    if (!isLoadable(evidence)) return false;
    const Buffer host = hostBytes(evidence.scenario);
    const ScalarType own = evidence.scenario.data.type;
    std::array<std::byte, 8> scratch{};
    for (std::size_t i = 0; i < host.size() / bytesOf(own); ++i) {
        const double value = loadScalar(own, host.data(), i);
        storeScalar(type, scratch.data(), 0, value);
        const double kept = loadScalar(type, scratch.data(), 0);
        if (kept != value && !(std::isnan(value) && std::isnan(kept))) return false;
    }
    return true;
}

bool describesHost(const Data& data, const StorageFormat& told) {
    if (isCompressed(data) || told.family == KindFamily::Blocks) return data.compression == told.compression;
    if (told.isPlain()) return dataFormat(data) == told.texel;
    return kindOf(data.type) != ChannelKind::Float && dataFormat(data) == TexelFormat{data.type, 1} &&
           bytesOf(data.type) == told.blockBytes;
}

Fix convertData(const Scenario& scenario, ScalarType type) {
    Scenario next = scenario;
    next.data = converted(scenario.data, {{.type = type}});
    return {fmt::format("Convert the host data to {}", keyOf(type)), withChannelOfData(next)};
}

std::vector<Fix> channelFixes(const Evidence& evidence) {
    const Scenario& scenario = evidence.scenario;
    std::vector<Fix> fixes;
    const KindInfo& kind = info(writtenChannel(scenario).kind);
    const auto ofKind = storageFormat({kind.bits, kind.id});
    if (auto same = fractionsOfDataSign(scenario)) fixes.push_back(std::move(*same));
    if (ofKind && !storageFormat(writtenChannel(scenario)) && describesHost(scenario.data, *ofKind)) {
        fixes.push_back(fixBy(fmt::format("Set the bits to ({})", fmt::join(kind.bits, ", ")), scenario,
                              [&](Scenario& s) { s.channel.bits = kind.bits; }));
    }
    if (scenario.data.type == ScalarType::Float64) {
        std::ranges::move(fixesForDoubles(evidence), std::back_inserter(fixes));
    } else if (scenario.data.channels == 3) {
        if (evidence.plan.hostBytes > limits::dataBytes / 2) return fixes;
        const Scenario padded = withDataLayout(scenario, {.channels = 4});
        fixes.push_back({"Pad the data to four channels", withChannelOfData(padded, holdsHalfBits(evidence)),
                         "Each texel then takes four values on the host too; the fourth is 0."});
    } else {
        const Scenario matched = withChannelOfData(scenario, holdsHalfBits(evidence));
        const ChannelFormat right = writtenChannel(matched);
        fixes.push_back(
            {fmt::format("Set the channel to ({}), {}", fmt::join(right.bits, ", "), keyOf(right.kind)), matched});
    }
    return fixes;
}

std::optional<Fix> convertToFloats(const Evidence& evidence) {
    const Scenario& scenario = evidence.scenario;
    if (isCompressed(scenario.data) || !evidence.plan.storage.isPlain() || !isLoadable(evidence)) return std::nullopt;
    const ScalarType type = scenario.data.type;
    const bool alreadyFloats = type == ScalarType::Float16 || type == ScalarType::Float32;
    // Pitches and sizes in bytes were worked out for the old type.
    const bool statesBytes =
        scenario.resource.pitchInBytes || scenario.resource.sizeInBytes || scenario.upload != Upload();
    if (!alreadyFloats && statesBytes && bytesOf(type) != sizeof(float)) return std::nullopt;
    Fix fix = alreadyFloats ? Fix{fmt::format("Describe the texels as {}", keyOf(type)), withChannelOfData(scenario)}
                            : convertData(scenario, ScalarType::Float32);
    if (!alreadyFloats && !survivesAs(evidence, ScalarType::Float32)) fix.tradeOff = roundsValues;
    fix.result.texture.readMode = ReadMode::ElementType;
    fix.result.fetch.type = naturalFetchType(fix.result);
    if (componentsOf(scenario.fetch.type) < componentsOf(fix.result.fetch.type))
        fix.result.fetch.type = fetchType(ChannelKind::Float, componentsOf(scenario.fetch.type));
    return fix;
}

} // namespace texelscope
