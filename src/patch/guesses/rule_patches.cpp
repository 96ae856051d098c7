// A texture rule's fix is a changed scenario. This says the same change in the source.

#include "base/error.hpp"
#include "diagnose/diagnose.hpp"
#include "patch/guesses/subject.hpp"
#include "scenario/data/shape.hpp"
#include "scenario/tables/fetch_type.hpp"
#include "trace/scenarios.hpp"

namespace texelscope::patching {

namespace {

/// Whether the fix leaves alone all that no patch here can change.
bool isExpressible(const Scenario& before, Scenario after) {
    after.texture = before.texture;
    after.channel = before.channel;
    after.fetch = before.fetch;
    return after == before;
}

/// Variables that take the value keep their type, so this suits a fetch whose result is converted.
Edits formEdits(const Subject& subject, const Finding& finding, const Fetch& before, const Fetch& after) {
    Edits edits;
    for (const CallSyntax& call : fetchCalls(subject, finding)) {
        if (after.function != before.function)
            edits.push_back(call.name.replacedBy(std::string(keyOf(after.function))));
        if (after.type != before.type && call.templateArguments)
            edits.push_back(call.templateArguments->replacedBy(std::string(cudaNameOf(after.type))));
    }
    return edits;
}

/// C++ converts the value of another fetch type by itself, which is all that such a fix asks for.
bool needsMore(const Scenario& before, const Fix& fix) {
    Scenario retyped = before;
    retyped.fetch.type = fix.result.fetch.type;
    return !fix.followUp.empty() && fix.result != retyped;
}

/// A fix that needs more gives other values than the rest. It may be the one that was meant, even where no patch can
/// say it.
std::string followUpOf(const Scenario& before, const Fix& fix, std::span<const Fix* const> all) {
    if (needsMore(before, fix)) return fix.followUp;
    const auto rival = std::ranges::find_if(all, [&](const Fix* other) { return needsMore(before, *other); });
    return rival == all.end() ? "" : fmt::format("The other cure, \"{}\", gives other values.", (*rival)->label);
}

void addFix(const Subject& subject, const Finding& finding, const Scenario& before, const Fix& fix,
            const std::string& followUp, Patches& patches) {
    const Scenario& after = fix.result;
    const TracedTexture& texture = subject.trace().textures[*finding.texture];
    Edits edits = formEdits(subject, finding, before.fetch, after.fetch);
    const auto add = [&](const std::optional<Edits>& more) {
        if (more) edits.insert(edits.end(), more->begin(), more->end());
        return more.has_value();
    };
    if (givenChannel(after) != givenChannel(before) && !add(channelEdits(subject, texture, givenChannel(after))))
        return;
    if (!add(coordinateEdits(subject, finding, before, after))) return;
    for (Edits way : wrapperEdits(subject, texture, after.texture)) {
        way.insert(way.end(), edits.begin(), edits.end());
        patches.push_back({.label = fix.label,
                           .edits = std::move(way),
                           .followUp = followUp,
                           .guessesType = after.fetch.type != before.fetch.type,
                           .settings = after.texture});
    }
    for (Edits way :
         after.texture == before.texture ? std::vector<Edits>(1) : settingEdits(subject, texture, after.texture)) {
        way.insert(way.end(), edits.begin(), edits.end());
        patches.push_back({.label = fix.label,
                           .edits = std::move(way),
                           .followUp = followUp,
                           .guessesType = after.fetch.type != before.fetch.type});
    }
}

} // namespace

std::vector<CallSyntax> fetchCalls(const Subject& subject, const Finding& finding) {
    std::vector<SourceLine> lines{finding.place.line()};
    for (const Remark& remark : finding.related) {
        if (remark.role == Remark::Role::Repeat) lines.push_back(remark.place.line());
    }
    const std::string name = functionName(subject.trace().sites[*finding.site]);
    std::vector<CallSyntax> calls;
    for (const SourceLine& line : lines) {
        for (const CallSyntax& call : callsIn(subject.statementsAt(line), name)) {
            if (call.name[0] == name && !call.arguments.empty()) calls.push_back(call);
        }
    }
    return calls;
}

void addRulePatches(const Subject& subject, const Finding& finding, Patches& patches) {
    if (!finding.site || !finding.isFault()) return;
    const Scenario scenario = judgedScenarioOf(subject.trace(), subject.trace().sites[*finding.site]);
    const Findings ruled = diagnoseTexture(scenario);
    const Finding* own = findFinding(ruled, finding.id);
    if (own == nullptr) return;
    std::vector<const Fix*> fixes;
    for (const Fix& fix : own->fixes) {
        if (fix.tradeOff.empty() && isExpressible(scenario, fix.result)) fixes.push_back(&fix);
    }
    const auto keepsCoordinates = [&](const Fix* fix) { return fix->result.fetch.points == scenario.fetch.points; };
    // One member of a descriptor is a smaller change than arithmetic in a kernel, but a filter was chosen on purpose.
    if (finding.id == FindingId::HalfTexelOffset) std::erase_if(fixes, keepsCoordinates);
    std::ranges::stable_partition(fixes, keepsCoordinates);
    for (const Fix* fix : fixes) addFix(subject, finding, scenario, *fix, followUpOf(scenario, *fix, fixes), patches);
}

} // namespace texelscope::patching
