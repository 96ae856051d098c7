#include "trace/rules/diagnosis.hpp"

#include "diagnose/wording.hpp"
#include "trace/rules/texture_rules.hpp"

#include <tuple>

namespace texelscope {

namespace {

struct Group {
    Finding lead;
    Findings symptoms;
};
using Groups = std::vector<Group>;

bool namesLine(const Finding& finding, const SourceLine& line) {
    return finding.place.line() == line ||
           std::ranges::any_of(finding.related, [&](const Remark& remark) { return remark.place.line() == line; });
}

/// It holds however the two are worded.
bool wouldPrintTwice(const Finding& first, const Finding& again) { return first.message == again.message; }

/// One mistake shows at each of a stencil's taps, and in each copy of an inlined line.
bool absorb(Finding& first, const Finding& again, bool fromRules) {
    if (first.id != again.id || first.isFault() != again.isFault()) return false;
    // A capture of a program built without -g has no lines to tell two findings apart by.
    if (first.place.lines.empty() && again.place.lines.empty()) return wouldPrintTwice(first, again);
    // One helper may make several textures, which CUDA refuses for different reasons.
    if (first.place.line() == again.place.line())
        return !fromRules || !first.stopsWork || wouldPrintTwice(first, again);
    const bool samePair = !first.related.empty() && !again.related.empty() && namesLine(first, again.place.line()) &&
                          namesLine(again, first.place.line());
    if (samePair) return true;
    if (!fromRules || first.related.empty() || again.related.empty() ||
        first.related[0].place != again.related[0].place || first.related[0].role != again.related[0].role)
        return false;
    if (!namesLine(first, again.place.line()))
        first.related.push_back({placeAt(again.place.line()), "the same happens here", Remark::Role::Repeat});
    return true;
}

void addGroups(Groups& groups, const Findings& findings, bool fromRules) {
    const std::size_t earlier = groups.size();
    bool leadWasKept = false;
    for (const Finding& finding : findings) {
        if (finding.cause) {
            if (leadWasKept) groups.back().symptoms.push_back(finding);
            continue;
        }
        const auto absorbs = [&](Group& group) { return absorb(group.lead, finding, fromRules); };
        leadWasKept = !std::ranges::any_of(std::span(groups).subspan(earlier), absorbs);
        if (leadWasKept) groups.push_back({finding});
    }
}

bool explains(const Finding& cause, const Finding& effect) {
    if (!cause.isFault() || &cause == &effect) return false;
    const bool sameLine = namesLine(cause, effect.place.line());
    if (effect.id == FindingId::SharedUnwritten)
        return cause.id == FindingId::SharedRace ? sameLine : cause.stopsWork && cause.step == effect.step;
    if (effect.id == FindingId::ProgramCrashed)
        return effect.mayFollow && cause.id == FindingId::OutOfBounds && sameLine;
    if (!effect.mayFollow || cause.step > effect.step) return false;
    if (cause.stopsWork) return cause.step < effect.step || !effect.stopsWork;
    if (cause.id == effect.id) return false;

    const auto sharesPlace = [&](const Remark& remark) {
        // With their callers, since one helper's line may allocate every block.
        const auto isSame = [&](const Remark& other) { return other.place.lines == remark.place.lines; };
        return !remark.place.lines.empty() &&
               (cause.place.lines == remark.place.lines || std::ranges::any_of(cause.related, isSame));
    };
    return has(effect.id, Trait::AboutContents) && has(cause.id, Trait::SpoilsContents) &&
           (sameLine || std::ranges::any_of(effect.related, sharesPlace));
}

/// The run and the rules can both see a fault in a surface access. The rules say why, and the run says who.
void joinTwins(Groups& groups, std::size_t seenInRun) {
    for (std::size_t i = seenInRun; i-- > 0;) {
        const Finding& seen = groups[i].lead;
        const auto twin = std::find_if(
            groups.begin() + static_cast<std::ptrdiff_t>(seenInRun), groups.end(), [&](const Group& group) {
                return group.lead.place.line() == seen.place.line() &&
                       (group.lead.id == seen.id ||
                        (seen.id == FindingId::SurfaceMisaligned && group.lead.id == FindingId::SurfaceXInElements));
            });
        if (twin == groups.end()) continue;
        twin->lead.threads = seen.threads;
        twin->lead.stopsWork = seen.stopsWork;
        groups.erase(groups.begin() + static_cast<std::ptrdiff_t>(i));
        --seenInRun;
    }
}

void placeUnderCauses(Groups& groups) {
    for (std::size_t i = 0; i < groups.size();) {
        const auto cause =
            std::ranges::find_if(groups, [&](const Group& other) { return explains(other.lead, groups[i].lead); });
        if (cause == groups.end()) {
            ++i;
            continue;
        }
        cause->symptoms.push_back(groups[i].lead);
        cause->symptoms.insert(cause->symptoms.end(), groups[i].symptoms.begin(), groups[i].symptoms.end());
        groups.erase(groups.begin() + static_cast<std::ptrdiff_t>(i));
    }
}

/// Whether the program only tried a call: it cleared the error at once, and then did without or made the call another
/// way.
bool wasHandled(const Trace& trace, const Group& group) {
    const auto failed = std::ranges::find_if(
        trace.calls, [&](const TracedCall& call) { return call.when.step == group.lead.step && call.failed(); });
    if (!group.lead.stopsWork || !group.symptoms.empty() || trace.calls.end() - failed < 2 ||
        failed[1].name != "cudaGetLastError" || group.lead.id == FindingId::LaunchInvalid)
        return false;
    const auto goesOn = [&](const TracedCall& call) {
        return !call.failed() && (call.name == failed->name || failed->status == outOfMemoryStatus);
    };
    return std::any_of(failed + 2, trace.calls.end(), goesOn);
}

void addCallers(Finding& finding) {
    constexpr std::size_t mostCallers = 2;
    for (std::size_t i = 1; i < finding.place.lines.size() && i <= mostCallers; ++i)
        finding.related.push_back({placeAt(finding.place.lines[i]), "reached from here"});
}

} // namespace

Findings diagnoseTrace(const Trace& trace) {
    Groups groups;
    addGroups(groups, trace.findings, false);
    const std::size_t seenInRun = groups.size();
    if (!trace.captured) addGroups(groups, textureFindings(trace), true);
    joinTwins(groups, seenInRun);
    std::ranges::stable_sort(groups, {}, [](const Group& group) {
        return std::tuple(!group.lead.isFault(), group.lead.step, group.lead.mayFollow, group.lead.place.line());
    });
    placeUnderCauses(groups);
    for (Group& group : groups) {
        if (group.lead.threads || !wasHandled(trace, group)) continue;
        group.lead.severity = Severity::Note;
        group.lead.message =
            withSentence(group.lead.message, "The program clears the error and goes on, so this may be meant");
    }
    std::ranges::stable_partition(groups, [](const Group& group) { return group.lead.isFault(); });

    Findings findings;
    for (Group& group : groups) {
        std::erase_if(group.lead.related, [](const Remark& remark) { return remark.place.lines.empty(); });
        if (group.lead.isFault()) addCallers(group.lead);
        const auto isLikeLead = [&](const Finding& other) { return other.id == group.lead.id && !other.cause; };
        const auto rank = static_cast<std::size_t>(std::ranges::count_if(findings, isLikeLead));
        findings.push_back(group.lead);
        for (Finding& symptom : group.symptoms) {
            symptom.cause = group.lead.id;
            symptom.causeRank = rank;
            findings.push_back(std::move(symptom));
        }
    }
    return findings;
}

} // namespace texelscope
