#include "diagnose/rules/rules.hpp"
#include "diagnose/symptom.hpp"
#include "model/model.hpp"
#include "scenario/fields/fields.hpp"
#include "scenario/surface/surface_functions.hpp"
#include "scenario/surface/surface_hazard.hpp"
#include "scenario/surface/write_pass.hpp"

#include <cmath>
#include <fmt/ranges.h>
#include <ranges>

namespace texelscope {

namespace {

constexpr std::string_view onlyHidesIt =
    "This changes what the fetches ask for, so take it only if that is what you meant.";

/// Changes of one descriptor field under which the model shows no symptom.
std::vector<Fix> singleFieldCures(const Evidence& evidence) {
    std::vector<Fix> cures;
    for (const FieldId id : {FieldId::TextureAddressMode, FieldId::TextureFilterMode, FieldId::TextureNormalizedCoords,
                             FieldId::TextureReadMode, FieldId::TextureSrgb, FieldId::TextureMipmapFilterMode,
                             FieldId::TextureMinMipmapLevelClamp, FieldId::TextureMipmapLevelBias,
                             FieldId::TextureBorderColor, FieldId::KernelSquare}) {
        const Field& field = info(id);
        const std::size_t options =
            field.kind == FieldKind::Real ? 1 : std::max<std::size_t>(field.choices().size(), 2);
        for (std::size_t option = 0; option < options; ++option) {
            Scenario next = evidence.readable;
            field.set(next, {std::vector(field.count, static_cast<double>(option))});
            const auto working = accepted(next, evidence.device);
            if (field.same(next, evidence.readable) || !working || filtersIntegers(next) || readModeIsInvalid(next))
                continue;
            if (symptomOf(sampledStatistics(*working, evidence.device, evidence.picks()), kindOf(next.fetch.type)) !=
                Symptom::None)
                continue;
            cures.push_back({fmt::format("Set {} to {}", field.name(),
                                         field.choices().empty() ? formatField(field, next)
                                                                 : std::string(field.choices()[option].key)),
                             next, "", std::string(onlyHidesIt)});
            break;
        }
    }
    return cures;
}

/// Whether mending a fault in the coordinates, or in how they are read, would change these samples.
bool mendingTells(const Evidence& evidence, const Finding& fault, Symptom symptom) {
    if (fault.fixes.empty()) return false;
    const Scenario& mended = fault.fixes[0].result;
    const auto working = accepted(mended, evidence.device);
    if (!working) return false;
    // Half a texel changes any value a little, and seldom makes them all alike.
    if (fault.id != FindingId::HalfTexelOffset && evidence.changedBy(mended) > 0) return true;
    return symptomOf(sampledStatistics(*working, evidence.device, evidence.picks()), kindOf(mended.fetch.type)) !=
           symptom;
}

/// The earlier finding that accounts for a symptom.
const Finding* causeAmong(const Evidence& evidence, const Findings& findings, Symptom symptom) {
    for (const FindingId id :
         {FindingId::SurfaceValueUnconverted, FindingId::DataTypeMismatch, FindingId::FetchTypeMismatch}) {
        const Finding* found = findFinding(findings, id);
        if (found != nullptr && (id != FindingId::FetchTypeMismatch || found->severity == Severity::Error))
            return found;
    }
    if (symptom == Symptom::NonFinite) return nullptr;
    for (const FindingId id :
         {FindingId::CopyExtentMismatch, FindingId::CopyPitchMismatch, FindingId::SizeInBytesMismatch}) {
        if (const Finding* found = findFinding(findings, id); found != nullptr && found->isFault()) return found;
    }
    for (const FindingId id : {FindingId::CoordsNotNormalized, FindingId::CoordsLookNormalized,
                               FindingId::SizeAxesSwapped, FindingId::CoordsCountScalars, FindingId::IndexOutOfRange,
                               FindingId::LayerOutOfRange, FindingId::MipLevelClamped, FindingId::AddressModeIgnored,
                               FindingId::FetchFunctionMismatch, FindingId::HalfTexelOffset}) {
        const Finding* found = findFinding(findings, id);
        if (found != nullptr && !found->cause && mendingTells(evidence, *found, symptom)) return found;
    }
    return findFinding(findings, FindingId::TooFewThreads);
}

/// A symptom is CUDA's doing no more and no less than its cause is.
void placeUnder(const Finding& cause, Finding& symptom) {
    symptom.cause = cause.id;
    symptom.field = cause.field;
    symptom.verdict = cause.verdict;
}

/// Equal samples that were asked for are nobody's mistake.
void makeNote(Finding& finding) {
    finding = {FindingId::UniformTexels, Severity::Note, Verdict::AsTold, finding.field, finding.message};
}

Finding symptomFinding(Symptom symptom, const Statistics& statistics) {
    const ComponentStatistics all = statistics.overall();
    if (symptom == Symptom::NonFinite)
        return {.id = FindingId::NonFinite,
                .message = fmt::format("{} of {} values are NaN or infinite", all.nonFinite,
                                       statistics.samples * statistics.components.size())};
    if (symptom == Symptom::AllZero)
        return {.id = FindingId::AllZero,
                .message =
                    statistics.allZero() ? "every sample is 0" : "every sample is 0 or a denormal that prints as 0"};
    std::vector<std::string> values(statistics.components.size());
    std::ranges::transform(statistics.components, values.begin(),
                           [](const ComponentStatistics& c) { return number(c.min); });
    return {.id = FindingId::AllConstant,
            .message = values.size() == 1 ? fmt::format("every sample is {}", values[0])
                                          : fmt::format("every sample is ({})", fmt::join(values, ", "))};
}

/// Why a write pass leaves the array as it was; empty if it writes something.
std::string whyNothingIsWritten(const Scenario& scenario) {
    if (!canHaveSurface(scenario)) return "there is no surface";
    const SurfaceAccesses writes = surfaceWritesOf(scenario);
    if (!isDefinedOn(scenario, writes.like)) return fmt::format("{} is not meant for this array", writes.name);
    const bool dropped =
        writes.mode == BoundaryMode::Zero && outsideAmong(writes, surfaceShape(scenario)).count == writes.size();
    return dropped ? "every write lies outside the array" : "";
}

/// For a symptom that the texels show after a write pass.
void explainByWrites(const Scenario& scenario, Symptom symptom, Finding& finding) {
    if (const std::string why = whyNothingIsWritten(scenario); why.empty()) {
        finding.field = scenario.surface.values.empty() ? FieldId::SurfacePattern : FieldId::SurfaceValues;
        finding.message += ", because of what the texels hold after the surface writes";
    } else {
        finding.field = canHaveSurface(scenario) ? FieldId::SurfaceFunction : FieldId::ResourceType;
        finding.message += fmt::format(", because the data is so and nothing was written over it: {}", why);
    }
    // Clearing an array is a common use of a surface, and writes that fail have their own finding.
    if (symptom != Symptom::NonFinite) makeNote(finding);
}

bool showsInTexels(const Statistics& texels, Symptom symptom) {
    if (symptom == Symptom::NonFinite) return texels.overall().nonFinite > 0;
    if (symptomOf(texels, ChannelKind::Float) == Symptom::AllZero) return symptom == Symptom::AllZero;
    return symptom == Symptom::AllConstant && (texels.allConstant() || texels.samples == 1);
}

void explainByData(const Evidence& evidence, const Sampler& sampler, Symptom symptom, Finding& finding) {
    const Scenario& scenario = evidence.scenario;
    finding.field = scenario.data.values.empty() ? FieldId::DataPattern : FieldId::DataValues;
    if (!scenario.data.files.empty()) finding.field = FieldId::DataFiles;
    if (symptom == Symptom::NonFinite) {
        finding.message +=
            ", because the data holds such values. A filter spreads one to every sample that touches it. "
            "Replace them before the upload";
        return;
    }
    const Statistics texels = texelStatistics(sampler, 0, sampler.format().channels);
    if (!showsInTexels(texels, symptom)) {
        const bool gathers = info(scenario.fetch.function).gathers;
        finding.field = gathers ? FieldId::FetchComponent : FieldId::FetchType;
        finding.message += ", because the fetch returns only channels in which all the texels are alike. Their other "
                           "channels differ: fetch those too";
        const FetchType whole = naturalFetchType(evidence.readable);
        if (!gathers) {
            finding.fixes.push_back(
                fixBy(fmt::format("Fetch as {}", keyOf(whole)), scenario, [&](Scenario& s) { s.fetch.type = whole; }));
        }
    } else if (texels.samples == 1) {
        finding.message += ", because the texture has only one texel";
    } else {
        finding.message += symptom == Symptom::AllZero
                               ? ", because every texel is. Check that the host buffer is filled before it is copied"
                               : ", because every texel holds the same value";
    }
    if (symptom == Symptom::AllConstant || texels.samples == 1) makeNote(finding);
}

void explainByCause(const Finding& cause, Symptom symptom, Finding& finding) {
    placeUnder(cause, finding);
    const bool denormals =
        cause.id == FindingId::FetchTypeMismatch && symptom == Symptom::AllZero && cause.field == FieldId::FetchType;
    finding.message += fmt::format(", because {} ({})",
                                   denormals ? "small integers' bits are denormals when read as floats"
                                             : fmt::format("of the fault in {}", keyOf(cause.field)),
                                   keyOf(cause.id));
}

bool fetchesOnlyAtOrigin(const Evidence& evidence) {
    const Axes axes = spatialAxes(evidence.readable, evidence.coordinates);
    return evidence.picks().size() > 1 && !axes.empty() &&
           std::ranges::all_of(axes, [](const AxisValues& axis) { return axis.lowest() == 0 && axis.highest() == 0; });
}

void explainByPlaces(const Evidence& evidence, const Reads& reads, Symptom symptom, Finding& finding) {
    finding.field = evidence.coordinateField();
    const bool outside = reads.onlyOutside && (reads.onlyBorder || evidence.picks().size() > 1);
    if (symptom == Symptom::NonFinite) {
        finding.message += reads.anyBorder && !evidence.scenario.kernel.square ? ", because the border colour is"
                                                                               : ", though no texel is";
    } else if (reads.onlyBorder && info(evidence.readable.fetch.function).takesIndex()) {
        finding.message += ", because every index lies outside the texture, where tex1Dfetch returns 0";
    } else if (reads.onlyBorder) {
        finding.message +=
            fmt::format(", because every fetch {}, where the border colour is returned. borderColor sets "
                        "that value",
                        outside ? "lies outside the texture" : "falls just past the last texel");
    } else if (outside) {
        finding.message += reads.anyBorder
                               ? ", because every fetch lies outside the texture"
                               : ", because every fetch lies outside the texture and is clamped to its edge";
    } else if (fetchesOnlyAtOrigin(evidence)) {
        finding.message += ", because every fetch is at 0. A division of integers, such as x / width, gives that: "
                           "convert to float before you divide";
    } else {
        finding.message += ": the texels that these fetches read give that";
    }
    if (symptom != Symptom::NonFinite && !(outside && reads.farOutside && evidence.userChoseRange())) {
        makeNote(finding);
        return;
    }
    finding.fixes = singleFieldCures(evidence);
    if (!finding.fixes.empty()) {
        finding.message += fmt::format(". On the model, each of these alone clears it: {}",
                                       fmt::join(finding.fixes | std::views::transform(&Fix::label), "; "));
    }
    if (symptom == Symptom::NonFinite) return;
    finding.message += ". Check how the kernel computes its coordinates";
    Fix& whole =
        finding.fixes.emplace_back("Sample the whole texture instead", evidence.readable, "", std::string(onlyHidesIt));
    whole.result.fetch.points = {};
    whole.result.fetch.grid = {};
}

void explain(const Evidence& evidence, const Sampler& sampler, Symptom symptom, Finding& finding,
             const Findings& causes) {
    const Reads reads = evidence.knowsCoordinates() ? readsOf(evidence, sampler) : Reads{false, false};
    const Finding* cause = causeAmong(evidence, causes, symptom);
    const bool causeSpoilsTexels = cause != nullptr && (cause->id == FindingId::DataTypeMismatch ||
                                                        cause->id == FindingId::SurfaceValueUnconverted);
    const bool inTexels = !causeSpoilsTexels && !reads.onlyBorder && showsInTexels(fetchedChannels(sampler), symptom);
    if (inTexels && writesSurface(evidence.scenario)) explainByWrites(evidence.scenario, symptom, finding);
    else if (inTexels) explainByData(evidence, sampler, symptom, finding);
    else if (cause != nullptr) explainByCause(*cause, symptom, finding);
    else explainByPlaces(evidence, reads, symptom, finding);
}

std::optional<Finding> nothingIsRead(const Evidence& evidence, const Findings& causes) {
    const auto allZero = [](const Finding* cause, FieldId field, std::string_view why) {
        Finding finding{FindingId::AllZero, Severity::Warning, Verdict::Silent, field,
                        fmt::format("every sample is 0, because {}", why)};
        if (cause != nullptr) placeUnder(*cause, finding);
        return finding;
    };
    const auto first = std::ranges::find(causes, Verdict::Rejected, &Finding::verdict);
    const Finding* rejected = first != causes.end() ? &*first : nullptr;
    if (!evidence.setup.hasTexture) {
        return allZero(
            rejected, FieldId::ResourceType,
            "the texture object was never created. The handle stays 0, and a fetch through it returns 0 with no error");
    }
    if (const Finding* launch = findFinding(causes, FindingId::LaunchInvalid))
        return allZero(launch, FieldId::KernelBlock, "the kernel never ran");
    if (evidence.knowsFunction() && evidence.readable.fetch.function != evidence.scenario.fetch.function) {
        return allZero(findFinding(causes, FindingId::FetchFunctionMismatch), FieldId::FetchFunction,
                       fmt::format("{} cannot read {}", keyOf(evidence.scenario.fetch.function),
                                   describe(geometryOf(evidence.scenario))));
    }
    if (evidence.plan.pitch < evidence.plan.rowBytes &&
        copyFault(evidence.plan, evidence.plan.copies[0]) != CopyFault::None) {
        // The border colour does not come from the memory that stayed empty.
        const bool showsBorder = evidence.sampler() != nullptr && readsOf(evidence, *evidence.sampler()).anyBorder &&
                                 evidence.scenario.texture.borderColor != Texture().borderColor;
        if (!showsBorder) return allZero(rejected, FieldId::ResourcePitchInBytes, "the copy failed");
    }
    return std::nullopt;
}

} // namespace

void checkSymptoms(const Evidence& evidence, const Statistics* statistics, Findings& findings) {
    const std::optional<Finding> blocked = nothingIsRead(evidence, findings);
    const Sampler* sampler = evidence.sampler();
    if (blocked) findings.push_back(*blocked);
    if (sampler == nullptr || !evidence.scenario.kernel.source.empty()) return;

    const ChannelKind kind = kindOf(evidence.scenario.fetch.type);
    Statistics seen;
    if (!evidence.knowsCoordinates()) seen = fetchedChannels(*sampler);
    else if (statistics != nullptr && !blocked) seen = *statistics;
    else if (!blocked && (!evidence.plan.fillsEverything || evidence.scenario.kernel.grid))
        seen = runModel(evidence.scenario, evidence.device).statistics;
    else seen = sampledStatistics(sampler->scenario(), evidence.device, evidence.picks());
    const Symptom symptom = symptomOf(seen, kind);
    if (symptom == Symptom::None || (!evidence.knowsCoordinates() && symptom != Symptom::AllZero)) return;

    Finding finding = symptomFinding(symptom, seen);
    explain(evidence, *sampler, symptom, finding, findings);
    if (blocked) {
        // What lies behind the first fault is worth saying only if no other finding says it.
        if (!finding.isFault() || finding.cause) return;
        finding.message = "once it can be read, " + finding.message;
    }
    findings.push_back(std::move(finding));
}

} // namespace texelscope
