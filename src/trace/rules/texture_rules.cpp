#include "trace/rules/texture_rules.hpp"

#include "base/error.hpp"
#include "diagnose/axis_values.hpp"
#include "diagnose/diagnose.hpp"
#include "diagnose/outline.hpp"
#include "scenario/fetches/places.hpp"
#include "scenario/fields/fields.hpp"
#include "scenario/plan/call.hpp"
#include "trace/scenarios.hpp"

#include <map>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <set>

namespace texelscope {

namespace {

/// These speak of a scenario's file, or of parts of it that a trace only fills in.
bool isAboutScenario(const Finding& finding) {
    const Section section = sectionOf(finding.field);
    return has(finding.id, Trait::AboutFile) || section == Section::Upload || section == Section::Kernel;
}

std::string memberOf(FieldId field) {
    const bool isMember = sectionOf(field) == Section::Texture || field == FieldId::ResourcePitchInBytes ||
                          field == FieldId::ResourceSizeInBytes;
    return isMember ? std::string(info(field).name()) : "";
}

Remark allocationRemark(const Place& place) {
    return {place, "its memory is allocated here", Remark::Role::TextureAllocation};
}

std::string fixesText(const Finding& finding) {
    constexpr std::size_t mostShown = 2;
    std::string text;
    for (const Fix& fix : std::span(finding.fixes).first(std::min(finding.fixes.size(), mostShown))) {
        const std::string sentences = describe(fix);
        text += fmt::format("{}{}{}", text.empty() ? "" : " Or: ", sentences, sentences.ends_with('.') ? "" : ".");
    }
    return text;
}

Findings refusalsOf(const TracedTexture& texture) {
    Findings found;
    Scenario scenario = scenarioOf(texture.setup);
    scenario.fetch.grid.count = forEachArgument<std::size_t>(1);
    for (const Finding& finding : examineTexture(scenario, {})) {
        if (finding.verdict != Verdict::Rejected || isSymptom(finding.id) || isAboutScenario(finding)) continue;
        Finding& added = found.emplace_back(placedFinding(finding, texture.when));
        // The host's type is not known here, and the rules' fixes would be made for a guess at it.
        added.fixes.clear();
        added.advice.clear();
        added.message = found.size() == 1
                            ? fmt::format("{} fails with {}: {}", texture.call, texture.status, finding.message)
                            : fmt::format("{} would also fail: {}", texture.call, finding.message);
        added.stopsWork = true;
        if (isArray(texture.setup.resource)) added.related = {allocationRemark(texture.allocatedAt)};
        added.times = texture.when.times;
    }
    return found;
}

/// One site and what the rules say of it.
class SiteReport {
public:
    SiteReport(const Trace& trace, const TracedSite& site)
        : trace_(trace), site_(site), texture_(trace.textures[site.texture]), scenario_(judgedScenarioOf(trace, site)) {
    }

    [[nodiscard]] Findings findings() const {
        Findings found;
        const bool wrongType = addHostTypeFinding(found);
        if (const auto slip = arithmeticSlip()) {
            found.push_back(atSite(*slip));
            return found;
        }
        const Findings ruled = diagnoseTexture(scenario_);
        for (const ShownFinding& shown : outline(ruled)) {
            const Finding& finding = *shown.finding;
            if (!applies(finding) || (wrongType && isSymptom(finding.id))) continue;
            Finding& added = found.emplace_back(atSite(finding));
            added.severity = severityOf(finding);
            // CUDA took this texture, so a rule that says otherwise speaks of the copy that a scenario would make.
            added.mayFollow = isSymptom(finding.id) || finding.verdict == Verdict::Rejected;
            if (!added.isFault() || finding.verdict == Verdict::Rejected) continue;
            for (const Finding* symptom : shown.symptoms) {
                if (applies(*symptom)) found.emplace_back(placedFinding(*symptom, site_.when)).cause = finding.id;
            }
        }
        return found;
    }

private:
    [[nodiscard]] bool isOnlySite() const {
        return std::ranges::count(trace_.sites, site_.texture, &TracedSite::texture) == 1;
    }

    [[nodiscard]] bool applies(const Finding& finding) const {
        if (isAboutScenario(finding) || (finding.verdict == Verdict::Rejected && texture_.status != successStatus))
            return false;
        // A program makes a surface for each level that it writes, and its races are seen as they happen.
        if (finding.id == FindingId::SurfaceLevelsStale || finding.id == FindingId::SurfaceWritesOverlap) return false;
        if (finding.id == FindingId::HalfTexelOffset && tapsLieEvenly()) return false;
        if (finding.id == FindingId::PartNeverRead) return isOnlySite();
        const bool judgesValues = isSymptom(finding.id) || finding.id == FindingId::UniformTexels;
        if (judgesValues && scenario_.data.values.empty()) return false;
        // A scenario for writes reads them back through a texture that the program never made.
        return !site_.writes || sectionOf(finding.field) == Section::Surface ||
               finding.id == FindingId::SurfaceFlagMissing;
    }

    /// Whether the kernel's threads each take several taps, which together lie evenly about the texture's middle, as
    /// those at the corners of an output pixel do.
    [[nodiscard]] bool tapsLieEvenly() const {
        std::map<std::size_t, std::pair<double, double>> ends;
        std::set<Point> firstThreadsTaps;
        for (const TracedSite& site : trace_.sites) {
            if (site.texture != site_.texture || site.kernel != site_.kernel || site.function != site_.function)
                continue;
            for (const KeptFetch& fetch : site.fetches) {
                const KeptFetch& first = site_.fetches[0];
                const Point point = pointOf(site.function, fetch);
                if (fetch.launch == first.launch && fetch.block == first.block && fetch.thread == first.thread)
                    firstThreadsTaps.insert(point);
                for (std::size_t k = 0; k < argumentsOf(site.function).size(); ++k) {
                    auto& [lowest, highest] = ends.try_emplace(k, point[k], point[k]).first->second;
                    lowest = std::min(lowest, point[k]);
                    highest = std::max(highest, point[k]);
                }
            }
        }
        // A loop over many pixels in one thread is no filter.
        constexpr std::size_t mostTaps = 8;
        const auto liesEvenly = [&](const AxisValues& axis) {
            const double scale = texelsPerUnit(scenario_, axis.k);
            const auto [lowest, highest] = ends[axis.k];
            std::set<double> taps;
            for (const Point& tap : firstThreadsTaps) taps.insert(tap[axis.k]);
            return axis.size <= 1 || axis.allOnCentres(scale) ||
                   (taps.size() == 2 && std::abs((lowest + highest) * scale - axis.size) < halfTexel / 2);
        };
        return firstThreadsTaps.size() <= mostTaps &&
               std::ranges::all_of(spatialAxes(scenario_, Coordinates(scenario_)), liesEvenly);
    }

    /// Whether the picture is moved by some fraction of a texel, which only happens to be a half along one axis.
    [[nodiscard]] bool shiftsFreely() const {
        bool anyBetween = false;
        bool anyOnEdges = false;
        for (const AxisValues& axis : spatialAxes(scenario_, Coordinates(scenario_))) {
            const double scale = texelsPerUnit(scenario_, axis.k);
            if (axis.allOnEdges(scale) && axis.lowest() >= 0 && axis.highest() * scale <= axis.size) return false;
            anyOnEdges = anyOnEdges || axis.allOnEdges(scale);
            anyBetween = anyBetween || !(axis.allOnEdges(scale) || axis.allOnCentres(scale));
        }
        return anyBetween && anyOnEdges;
    }

    /// Whether normalized coordinates repeat the texture on purpose: they come to its texels' centres, as no positions
    /// do.
    [[nodiscard]] bool tilesExactly() const {
        return std::ranges::all_of(spatialAxes(scenario_, Coordinates(scenario_)), [](const AxisValues& axis) {
            return axis.allOnCentres(axis.size) && !axis.stepsByTexels();
        });
    }

    /// A program shows more than a scenario does, and so some findings weigh more or less in it.
    [[nodiscard]] Severity severityOf(const Finding& finding) const {
        if (finding.id == FindingId::DataTypeMismatch && site_.isReinterpreted) return Severity::Note;
        if (finding.id == FindingId::SurfaceXStopsShort && isOnlySite()) return Severity::Warning;
        if (finding.id == FindingId::HalfTexelOffset && shiftsFreely()) return Severity::Note;
        if (finding.id == FindingId::CoordsNotNormalized && tilesExactly()) return Severity::Note;
        if (!isSymptom(finding.id)) return finding.severity;
        // Fields start as zeros, NaN marks missing data, and one launch of many may well miss the texture.
        const bool holdsNothing =
            std::ranges::all_of(scenario_.data.values.view(), [](std::byte b) { return b == std::byte{0}; });
        const bool isUsual =
            finding.id == FindingId::NonFinite || holdsNothing || site_.when.times > 1 || !isOnlySite();
        return isUsual ? Severity::Note : finding.severity;
    }

    [[nodiscard]] Culprits culpritsOf(const Finding& finding) const {
        const auto isAffected = [&](const KeptFetch& fetch) {
            return !finding.affects || affectsAnyArgument(finding.affects, pointOf(site_.function, fetch));
        };
        const auto found = std::ranges::find_if(site_.fetches, isAffected);
        const KeptFetch& first = found != site_.fetches.end() ? *found : site_.fetches[0];
        Culprits culprits{
            site_.kernel, first.block, {first.thread[0], first.thread[1], first.thread[2]}, 0, first.launch};
        if (site_.fetches.size() < site_.count) return culprits;
        std::set<std::pair<Index3, std::array<std::uint16_t, 4>>> threads;
        for (const KeptFetch& fetch : site_.fetches) {
            if (fetch.launch == first.launch && isAffected(fetch)) threads.emplace(fetch.block, fetch.thread);
        }
        culprits.count = threads.size();
        return culprits;
    }

    [[nodiscard]] Finding atSite(const Finding& finding) const {
        Finding found = placedFinding(finding, site_.when);
        if (finding.affects) found.threads = culpritsOf(finding);

        if (!texture_.allocatedAt.addresses.empty()) found.memory = {texture_.allocatedAt.addresses};
        found.related.push_back(creationRemark(texture_.when.place));
        const Section section = sectionOf(finding.field);
        const bool aboutData = section == Section::Data || section == Section::Channel || section == Section::Resource;
        if (aboutData && !texture_.allocatedAt.empty()) found.related.push_back(allocationRemark(texture_.allocatedAt));
        if (finding.id == FindingId::DataTypeMismatch || isSymptom(finding.id))
            found.related.push_back({site_.source.place, "the data is copied here"});
        return found;
    }

    /// Coordinates that only C++'s integer arithmetic makes, and nobody types into a scenario.
    [[nodiscard]] std::optional<Finding> arithmeticSlip() const {
        if (info(site_.function).readsSurface()) return std::nullopt;
        Axes axes = spatialAxes(scenario_, Coordinates(scenario_));
        constexpr double wrapped = 4294967296;
        constexpr double nearlyWrapped = wrapped - 65536;
        for (const AxisValues& axis : axes) {
            if (axis.highest() < nearlyWrapped || axis.highest() > wrapped) continue;
            return Finding{.id = FindingId::IndexOutOfRange,
                           .message =
                               fmt::format("{}, because an unsigned number goes below 0 and wraps around. threadIdx "
                                           "and blockIdx are unsigned, so convert to int before you subtract",
                                           axis.range()),
                           .affects = [k = axis.k](std::size_t which, double value) {
                               return which == k && value >= nearlyWrapped;
                           }};
        }
        constexpr std::uint64_t fewestToTell = 16;
        std::erase_if(axes, [](const AxisValues& axis) { return axis.size <= 2; });
        const auto isTruncated = [](const AxisValues& axis) {
            return axis.lowest() >= -1 && axis.highest() <= 1 && axis.allWhole(1) &&
                   std::ranges::count(axis.values, 0.0) > 0;
        };
        if (!readsNormalized(scenario_) || hasMipLevels(scenario_) || site_.count < fewestToTell || !isOnlySite() ||
            axes.empty() || !std::ranges::all_of(axes, isTruncated))
            return std::nullopt;
        return Finding{.id = FindingId::CoordsNotNormalized,
                       .message = fmt::format("{}, and is always whole, so every fetch lands on the texture's corner. "
                                              "A division of two integers drops the fraction: write (x + 0.5f) / width",
                                              axes[0].range()),
                       .affects = everySample};
    }

    /// A scenario holds the texture's real bytes, so it cannot show host values of another size than the texels'.
    bool addHostTypeFinding(Findings& found) const {
        const StorageFormat storage = storageOf(scenario_);
        if (!site_.source.type || !storage.isPlain() || info(site_.function).readsSurface()) return false;
        const ScalarType host = *site_.source.type;
        const ScalarType told = storage.texel.type;
        if (bytesOf(host) == bytesOf(told)) return false;
        const bool doublesAsInts =
            host == ScalarType::Float64 && kindOf(told) != ChannelKind::Float && bytesOf(told) == 4;
        // Bytes and words carry any type, so those count only where there is just one for each channel.
        const bool oneForEach =
            site_.source.bytes == texelCount(texture_.setup.size) * storage.texel.channels * bytesOf(host);
        if (kindOf(host) == ChannelKind::Float ? doublesAsInts : !oneForEach) return false;
        const Finding finding{
            .id = FindingId::DataTypeMismatch,
            .severity = Severity::Error,
            .field = FieldId::ChannelBits,
            .message = fmt::format("the host's values are {}, but the channel descriptor says {}. A copy moves "
                                   "bytes and converts nothing, so the texels are cut from them in the wrong "
                                   "places. Convert the values first, or describe them as they are",
                                   keyOf(host), describe(storage.texel))};
        found.emplace_back(atSite(finding)).severity = severityOf(finding);
        return true;
    }

    const Trace& trace_;
    const TracedSite& site_;
    const TracedTexture& texture_;
    Scenario scenario_;
};

Findings findingsAt(const Trace& trace, const TracedSite& site) {
    try {
        return SiteReport(trace, site).findings();
    } catch (const UserError& error) {
        return {{.id = FindingId::LimitReached,
                 .severity = Severity::Note,
                 .message = fmt::format("the texture rules were not run on this line: {}", error.what()),
                 .place = site.when.place,
                 .step = site.when.step}};
    }
}

Findings whyRefused(const TracedTexture& texture) {
    std::string reason = "no rule can say why";
    try {
        if (Findings found = refusalsOf(texture); !found.empty()) return found;
    } catch (const UserError& error) {
        reason = error.what();
    }
    return {{.id = FindingId::CudaError,
             .severity = Severity::Error,
             .message = fmt::format("{} fails with {}: {}", texture.call, texture.status, reason),
             .place = texture.when.place,
             .stopsWork = true,
             .step = texture.when.step}};
}

} // namespace

Finding placedFinding(Finding finding, const Occasion& when) {
    finding.place = when.place;
    finding.step = when.step;
    finding.advice = fixesText(finding);
    finding.member = memberOf(finding.field);
    finding.cause.reset();
    return finding;
}

Remark creationRemark(const Place& place) {
    return {place, "the texture or surface is made here", Remark::Role::TextureCreation};
}

Findings textureFindings(const Trace& trace) {
    std::vector<Findings> parts(trace.sites.size());
    tbb::parallel_for(std::size_t{0}, parts.size(), [&](std::size_t i) {
        // The rules hold locks while they work in parallel, so a waiting thread must not start on another site.
        tbb::this_task_arena::isolate([&] { parts[i] = findingsAt(trace, trace.sites[i]); });
        for (Finding& finding : parts[i]) {
            finding.texture = trace.sites[i].texture;
            finding.site = i;
        }
    });
    for (std::size_t i = 0; i < trace.textures.size(); ++i) {
        if (trace.textures[i].status == successStatus) continue;
        for (Finding& finding : parts.emplace_back(whyRefused(trace.textures[i]))) finding.texture = i;
    }
    Findings all;
    for (Findings& part : parts) std::ranges::move(part, std::back_inserter(all));
    return all;
}

} // namespace texelscope
