#include "trace/diagnosis.hpp"

#include "scenario/plan/call.hpp"

#include <tuple>

namespace texelscope {

namespace {

struct Group {
    ProgramFinding lead;
    std::vector<ProgramFinding> symptoms;
};
using Groups = std::vector<Group>;

bool mentions(const ProgramFinding& finding, const SourceLine& line) {
    return finding.place.line() == line ||
           std::ranges::any_of(finding.related, [&](const Remark& remark) { return remark.place.line() == line; });
}

/// The compiler may copy a barrier, so two addresses need not be two barriers.
bool isOneBarrier(const ProgramFinding& finding) {
    return finding.id == FindingId::BarrierDivergent && finding.related.size() == 1 &&
           finding.related[0].place.line() == finding.place.line();
}

/// One mistake shows at each of a stencil's taps, and in each copy of an inlined line.
bool absorb(ProgramFinding& first, const ProgramFinding& again, bool fromRules) {
    if (first.id != again.id || first.isFault() != again.isFault()) return false;
    // A capture of a program built without -g has no lines to tell two findings apart by.
    if (first.place.lines.empty() && again.place.lines.empty()) return first.message == again.message;
    if (first.place.line() == again.place.line())
        return !fromRules || !first.stopsWork || first.message == again.message;
    const bool samePair = !first.related.empty() && !again.related.empty() && mentions(first, again.place.line()) &&
                          mentions(again, first.place.line());
    if (samePair) return true;
    if (!fromRules || first.related.empty() || again.related.empty() || first.related[0] != again.related[0])
        return false;
    if (!mentions(first, again.place.line())) first.related.push_back({placeAt(again.place.line()), happensHereToo});
    return true;
}

void addGroups(Groups& groups, const std::vector<ProgramFinding>& findings, bool fromRules) {
    const std::size_t earlier = groups.size();
    bool leadWasKept = false;
    for (const ProgramFinding& finding : findings) {
        if (finding.cause) {
            if (leadWasKept) groups.back().symptoms.push_back(finding);
            continue;
        }
        const auto absorbs = [&](Group& group) { return absorb(group.lead, finding, fromRules); };
        leadWasKept = !isOneBarrier(finding) && !std::ranges::any_of(std::span(groups).subspan(earlier), absorbs);
        if (leadWasKept) groups.push_back({finding});
    }
}

bool isAny(FindingId id, std::initializer_list<FindingId> ids) { return std::ranges::count(ids, id) > 0; }

bool explains(const ProgramFinding& cause, const ProgramFinding& effect) {
    if (!cause.isFault() || &cause == &effect) return false;
    const bool sameLine = mentions(cause, effect.place.line());
    if (effect.id == FindingId::SharedUnwritten)
        return cause.id == FindingId::SharedRace ? sameLine : cause.stopsWork && cause.step == effect.step;
    if (effect.id == FindingId::ProgramCrashed)
        return effect.mayFollow && cause.id == FindingId::OutOfBounds && sameLine;
    if (!effect.mayFollow || cause.step > effect.step) return false;
    const bool aboutContents =
        isSymptom(effect.id) || isAny(effect.id, {FindingId::MemoryUnfilled, FindingId::PaddingRead});
    if (cause.stopsWork) return cause.step < effect.step || !effect.stopsWork;
    if (cause.id == effect.id) return false;

    const auto sharesPlace = [&](const Remark& remark) {
        // With their callers, since one helper's line may allocate every block.
        const auto isSame = [&](const Remark& other) { return other.place.lines == remark.place.lines; };
        return !remark.place.lines.empty() &&
               (cause.place.lines == remark.place.lines || std::ranges::any_of(cause.related, isSame));
    };
    if (!aboutContents || !(sameLine || std::ranges::any_of(effect.related, sharesPlace))) return false;
    return isAny(cause.id, {FindingId::CopyExtentMismatch, FindingId::CopyPitchMismatch, FindingId::DataTypeMismatch,
                            FindingId::PitchIgnored, FindingId::MemoryUnfilled, FindingId::SurfaceXStopsShort,
                            FindingId::SizeInBytesMismatch, FindingId::OutOfBounds, FindingId::HostPointerOnDevice});
}

/// The run and the rules can both see a fault in a surface access. The rules say why, and the run says who.
void joinTwins(Groups& groups, std::size_t seenInRun) {
    for (std::size_t i = seenInRun; i-- > 0;) {
        const ProgramFinding& seen = groups[i].lead;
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
    const auto failed = std::ranges::find_if(trace.calls, [&](const TracedCall& call) {
        return call.when.step == group.lead.step && call.status != successStatus;
    });
    if (!group.lead.stopsWork || !group.symptoms.empty() || trace.calls.end() - failed < 2 ||
        failed[1].name != "cudaGetLastError" || group.lead.id == FindingId::LaunchInvalid)
        return false;
    const auto goesOn = [&](const TracedCall& call) {
        return call.status == successStatus &&
               (call.name == failed->name || failed->status == "cudaErrorMemoryAllocation");
    };
    return std::any_of(failed + 2, trace.calls.end(), goesOn);
}

void addCallers(ProgramFinding& finding) {
    constexpr std::size_t mostCallers = 2;
    for (std::size_t i = 1; i < finding.place.lines.size() && i <= mostCallers; ++i)
        finding.related.push_back({placeAt(finding.place.lines[i]), "reached from here"});
}

} // namespace

std::vector<ProgramFinding> diagnoseTrace(const Trace& trace) {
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
        group.lead.message += ". The program clears the error and goes on, so this may be meant";
    }
    std::ranges::stable_partition(groups, [](const Group& group) { return group.lead.isFault(); });

    std::vector<ProgramFinding> findings;
    for (Group& group : groups) {
        std::erase_if(group.lead.related, [](const Remark& remark) { return remark.place.lines.empty(); });
        if (group.lead.isFault()) addCallers(group.lead);
        findings.push_back(group.lead);
        for (ProgramFinding& symptom : group.symptoms) {
            symptom.cause = group.lead.id;
            findings.push_back(std::move(symptom));
        }
    }
    return findings;
}

} // namespace texelscope
