#include "diagnose/rules/rules.hpp"
#include "scenario/fetches/places.hpp"
#include "scenario/surface/surface_functions.hpp"

#include <cmath>
#include <fmt/ranges.h>

namespace texelscope {

namespace {

void addNote(Findings& findings, FindingId id, FieldId field, std::string message, Verdict verdict = Verdict::AsTold) {
    findings.push_back({id, Severity::Note, verdict, field, std::move(message)});
}

void noteBlendedSlices(const Evidence& evidence, Findings& findings) {
    const Sampler* sampler = evidence.sampler();
    if (sampler == nullptr || sampler->dimensions() != 3 || !sampler->filters() || !evidence.knowsCoordinates()) return;
    const auto blended = std::ranges::count_if(evidence.picks(), [&](std::size_t pick) {
        return sampler->footprint(evidence.coordinates.at(pick)).steps[0][2].fraction > 0;
    });
    if (blended == 0) return;
    addNote(
        findings, FindingId::SlicesBlend, FieldId::ResourceLayered,
        fmt::format("{} of {} mix two slices, as a 3D array filters along z too. If the slices are separate images, "
                    "make the array layered: layers never blend",
                    blended, evidence.describePicks()));
}

void noteEffectiveValues(const Evidence& evidence, Findings& findings) {
    const Scenario& scenario = evidence.readable;
    const Texture& texture = scenario.texture;
    const bool mipmapped = scenario.resource.type == ResourceType::MipmappedArray;
    const auto add = [&](FieldId field, std::string message) {
        addNote(findings, FindingId::EffectiveValue, field, std::move(message), Verdict::Silent);
    };
    const auto arguments = argumentsOf(scenario.fetch.function);
    for (std::size_t k = 0; k < arguments.size() && findFinding(findings, FindingId::AddressModeIgnored) == nullptr;
         ++k) {
        if (!arguments[k].isSpatial() || effectiveAddressMode(scenario, k) == texture.addressMode[k]) continue;
        add(FieldId::TextureAddressMode,
            fmt::format("the address mode is {}{}, but clamp is in effect, since coordinates are not normalized",
                        keyOf(texture.addressMode[k]),
                        statesAddressMode(texture, k) ? "" : ", as in any zeroed descriptor"));
        break;
    }
    if (readsNormalized(scenario) != texture.normalizedCoords) {
        add(FieldId::TextureNormalizedCoords,
            mipmapped ? "texel coordinates are requested, but a mipmapped array always takes normalized ones"
                      : "normalized coordinates are requested, but tex1Dfetch always takes an index");
    }
    if (texture.sRGB && !channelCodec(scenario, 0).sRGB)
        add(FieldId::TextureSrgb,
            storageOf(scenario).family == KindFamily::Blocks
                ? "sRGB is requested, but among blocks it acts only on BC1, BC2, BC3 and BC7"
                : "sRGB is requested, but it acts only on 8-bit unsigned texels read as normalizedFloat");
    if (mipmapped && std::ssize(evidence.plan.levels) != scenario.resource.levels) {
        add(FieldId::ResourceLevels, fmt::format("{} levels are requested, but this size gives {}",
                                                 scenario.resource.levels, evidence.plan.levels.size()));
    }
    const bool usesBorder = std::ranges::find(texture.addressMode, AddressMode::Border) != texture.addressMode.end();
    if (usesBorder && evidence.sampler() != nullptr && scenario.resource.type != ResourceType::Linear) {
        const double requested = texture.borderColor[0];
        const double effective =
            wordValue(resultKind(scenario), unfiltered(evidence.sampler()->codec(0), evidence.sampler()->border()[0]));
        if (std::abs(requested - effective) > 0.01 * std::max(1.0, std::abs(requested))) {
            add(FieldId::TextureBorderColor,
                fmt::format("a border of {} is requested, but in this format it reads {}{}", number(requested),
                            number(effective, 10),
                            resultKind(scenario) == ChannelKind::Float ? ""
                                                                       : ": an integer result takes the float's bits"));
        }
    }
}

} // namespace

void addNotes(const Evidence& evidence, Findings& findings) {
    const Scenario& scenario = evidence.scenario;
    for (const ReadNote& note : scenario.data.readNotes)
        addNote(findings, FindingId::DataReadAs, note.field, note.message);
    if (scenario.fetch.functionAssumed || scenario.fetch.coordinatesAssumed) {
        addNote(findings, FindingId::FetchAssumed,
                scenario.fetch.functionAssumed ? FieldId::FetchFunctionAssumed : FieldId::FetchCoordinatesAssumed,
                fmt::format("the {} assumed, not seen, so no finding rests on them",
                            scenario.fetch.functionAssumed ? "fetch and its coordinates are" : "coordinates are"));
    }
    if (!evidence.setup.hasTexture || evidence.readable.fetch.function != scenario.fetch.function) return;
    if (readsSurface(scenario)) return;
    noteSamplingHabits(evidence, findings);
    notePrecision(evidence, findings);
    noteBlendedSlices(evidence, findings);
    noteEffectiveValues(evidence, findings);
    const StorageFormat& storage = evidence.plan.storage;
    const std::size_t channels =
        storage.family == KindFamily::Blocks ? info(storage.compression).channels : storage.texel.channels;
    if (evidence.knowsFunction() && !info(scenario.fetch.function).gathers &&
        componentsOf(scenario.fetch.type) < channels) {
        addNote(findings, FindingId::ChannelsDropped, FieldId::FetchType,
                fmt::format("{} returns only the first {} of {} channels. Fetch a wider type to get the rest",
                            keyOf(scenario.fetch.type), componentsOf(scenario.fetch.type), channels));
    }
}

} // namespace texelscope
