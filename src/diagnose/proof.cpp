#include "diagnose/proof.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "diagnose/meaning.hpp"
#include "diagnose/wording.hpp"
#include "scenario/edits/edits.hpp"

namespace texelscope {

namespace {

constexpr int longestChain = 3;
constexpr std::size_t mostOffered = 3;

bool sameFault(const Finding& a, const Finding& b) { return a.id == b.id && a.field == b.field; }
bool keepsMeaning(const Fix& fix) { return fix.tradeOff.empty(); }

/// A finding's candidates, each with what it gives up, and those that give up nothing first.
std::vector<Fix> weighed(const Scenario& scenario, const Finding& finding) {
    std::vector<Fix> fixes;
    for (Fix fix : finding.fixes) {
        try {
            fix.result = withWholeLevels(std::move(fix.result));
            weighAgainst(finding.meant ? *finding.meant : scenario, fix);
            fixes.push_back(std::move(fix));
        } catch (const UserError&) {
            continue; // the edit is over one of the product's limits
        }
    }
    std::ranges::stable_partition(fixes, keepsMeaning);
    return fixes;
}

Fix followedBy(const Fix& first, const Fix& next) {
    return {fmt::format("{}, {}{}", first.label, lowerCase(next.label.substr(0, 1)), next.label.substr(1)), next.result,
            joinSentences(first.followUp, next.followUp), joinSentences(first.tradeOff, next.tradeOff)};
}

std::optional<Fix> proven(Fix candidate, const Finding& target, const Findings& before, const Examiner& examine,
                          int depth) {
    Findings after;
    try {
        after = examine(candidate.result);
    } catch (const UserError&) {
        return std::nullopt; // the edit is over one of the product's limits
    }
    if (std::ranges::any_of(after, [&](const Finding& f) { return sameFault(f, target); })) return std::nullopt;
    const auto fresh = std::ranges::find_if(after, [&](const Finding& f) {
        const Finding* known = findFinding(before, f.id);
        const bool nowFails = known != nullptr && !f.cause && mayFail(f.verdict) && !mayFail(known->verdict);
        return f.isFault() && (known == nullptr || !known->isFault() || nowFails);
    });
    if (fresh == after.end()) return candidate;
    // A new symptom is mended at its cause, which was there all along.
    const Finding* cause = causeOf(after, *fresh);
    // To go on from a symptom's offer would fix one thing by asking for another.
    if (depth == longestChain || (cause == nullptr && isSymptom(fresh->id))) return std::nullopt;
    for (const Fix& next : weighed(candidate.result, cause != nullptr ? *cause : *fresh)) {
        if (auto fix = proven(followedBy(candidate, next), target, before, examine, depth + 1)) return fix;
    }
    return std::nullopt;
}

std::vector<Fix> provenFixes(const Scenario& scenario, const Finding& finding, const Findings& before,
                             const Examiner& examine) {
    std::vector<Fix> holding;
    for (const Fix& candidate : weighed(scenario, finding)) {
        if (holding.size() == mostOffered) break;
        auto fix = proven(candidate, finding, before, examine, 0);
        if (fix && std::ranges::find(holding, fix->result, &Fix::result) == holding.end())
            holding.push_back(std::move(*fix));
    }
    // A chain may have given something up on its way.
    std::ranges::stable_partition(holding, keepsMeaning);
    return holding;
}

} // namespace

void proveFixes(const Scenario& scenario, Findings& findings, const Examiner& examine) {
    for (Finding& finding : findings) finding.fixes = provenFixes(scenario, finding, findings, examine);
}

Repair repair(const Scenario& scenario, const Examiner& examine) {
    Repair done{scenario, {}, examine(scenario)};
    constexpr std::size_t mostSteps = 32;
    for (std::size_t i = 0; i < done.remaining.size() && done.steps.size() < mostSteps;) {
        Finding& finding = done.remaining[i++];
        finding.fixes = provenFixes(done.result, finding, done.remaining, examine);
        const Fix* fix = finding.automaticFix();
        if (fix == nullptr || causeOf(done.remaining, finding) != nullptr) continue;
        done.steps.push_back(fmt::format("{} [{}]", describe(*fix), keyOf(finding.id)));
        done.result = fix->result;
        done.remaining = examine(done.result);
        i = 0;
    }
    return done;
}

} // namespace texelscope
