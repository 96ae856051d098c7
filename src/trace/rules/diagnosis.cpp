#include "trace/rules/diagnosis.hpp"

#include "diagnose/wording.hpp"
#include "trace/rules/causes.hpp"
#include "trace/rules/texture_rules.hpp"

#include <tuple>

namespace texelscope {

namespace {

struct Group {
    Finding lead;
    Findings symptoms;
};
using Groups = std::vector<Group>;

/// It holds however the two are worded.
bool wouldPrintTwice(const Finding& first, const Finding& again) { return first.message == again.message; }

/// Both the read and the write of a race are seen, and one of them may show its cause.
bool namesCause(const Finding& race) { return race.hint == Hint::RowsOverlap || race.hint == Hint::NeedsAtomic; }

bool isSameVariable(const Finding& first, const Finding& again) {
    return first.member == again.member && !first.related.empty() && !again.related.empty() &&
           first.related[0].place == again.related[0].place;
}

/// One mistake shows at each of a stencil's taps, and in each copy of an inlined line.
bool absorb(Finding& first, const Finding& again, bool fromRules) {
    if (first.id != again.id || first.isFault() != again.isFault()) return false;
    // A capture of a program built without -g has no lines to tell two findings apart by.
    if (first.place.lines.empty() && again.place.lines.empty()) return wouldPrintTwice(first, again);
    if (first.id == FindingId::ValueUnset) return isSameVariable(first, again);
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

using TakeAside = std::function<bool(const Finding&)>;

void addGroups(Groups& groups, const Findings& findings, bool fromRules, const TakeAside& takeAside) {
    const std::size_t earlier = groups.size();
    bool leadWasKept = false;
    for (const Finding& finding : findings) {
        if (finding.cause) {
            if (leadWasKept) groups.back().symptoms.push_back(finding);
            continue;
        }
        leadWasKept = false;
        if (takeAside && takeAside(finding)) continue;
        const auto absorbs = [&](Group& group) { return absorb(group.lead, finding, fromRules); };
        const auto same = std::find_if(groups.begin() + static_cast<std::ptrdiff_t>(earlier), groups.end(), absorbs);
        leadWasKept = same == groups.end();
        if (leadWasKept) groups.push_back({finding});
        else if (namesCause(finding) && !namesCause(same->lead)) same->lead = finding;
        else std::ranges::copy(finding.memory, std::back_inserter(same->lead.memory));
    }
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
        // The read of a lost update has no cure of its own.
        if (std::string& message = groups[i].lead.message;
            cause->lead.hint == Hint::NeedsAtomic && groups[i].lead.id == cause->lead.id)
            message.resize(std::min(message.find(". "), message.size()));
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

/// A wrapper's own line is the same for all that it makes, so each line is followed by those that called it.
void addCallers(Finding& finding) {
    constexpr std::size_t mostCallers = 4;
    std::vector<Remark> all;
    const auto follow = [&](const Place& place, const char* message) {
        for (std::size_t i = 1; i < place.lines.size() && i <= mostCallers; ++i)
            all.push_back({placeAt(place.lines[i]), message, Remark::Role::Caller});
    };
    for (const Remark& remark : finding.related) {
        all.push_back(remark);
        follow(remark.place, "called from here");
    }
    follow(finding.place, "the finding's line is reached from here");
    finding.related = std::move(all);
}

} // namespace

Findings diagnoseTrace(const Trace& trace, const TakeAside& takeAside) {
    Groups groups;
    addGroups(groups, trace.findings, false, takeAside);
    const std::size_t seenInRun = groups.size();
    if (!trace.captured) addGroups(groups, textureFindings(trace), true, takeAside);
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
