#include "diagnose/proof.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "scenario/edits.hpp"

namespace texelscope {

namespace {

constexpr int longestChain = 3;

bool sameFault(const Finding& a, const Finding& b) { return a.id == b.id && a.field == b.field; }

std::optional<Fix> proven(Fix candidate, const Finding& target, const Findings& before, const Examiner& examine,
                          int depth) {
    candidate.result = withWholeLevels(std::move(candidate.result));
    Findings after;
    try {
        after = examine(candidate.result);
    } catch (const UserError&) {
        return std::nullopt; // the edit is over one of the product's limits
    }
    if (std::ranges::any_of(after, [&](const Finding& f) { return sameFault(f, target); })) return std::nullopt;
    const auto fresh = std::ranges::find_if(
        after, [&](const Finding& f) { return f.isFault() && findFinding(before, f.id) == nullptr; });
    if (fresh == after.end()) return candidate;
    // A new symptom has no fix of its own; its cause, which was there all along, has.
    const auto mendable =
        fresh->fixes.empty()
            ? std::ranges::find_if(after, [&](const Finding& f) { return f.field == fresh->field && !f.fixes.empty(); })
            : fresh;
    if (depth == longestChain || mendable == after.end()) return std::nullopt;
    for (const Fix& next : mendable->fixes) {
        const Fix longer{
            fmt::format("{}, {}{}", candidate.label, lowerCase(next.label.substr(0, 1)), next.label.substr(1)),
            next.result};
        if (auto fix = proven(longer, target, before, examine, depth + 1)) return fix;
    }
    return std::nullopt;
}

void proveFixesOf(Finding& finding, const Findings& before, const Examiner& examine, std::size_t most) {
    std::vector<Fix> holding;
    for (const Fix& candidate : finding.fixes) {
        if (holding.size() == most) break;
        auto fix = proven(candidate, finding, before, examine, 0);
        if (fix && std::ranges::find(holding, fix->result, &Fix::result) == holding.end())
            holding.push_back(std::move(*fix));
    }
    finding.fixes = std::move(holding);
}

} // namespace

void proveFixes(Findings& findings, const Examiner& examine) {
    for (Finding& finding : findings) proveFixesOf(finding, findings, examine, 3);
}

Repair repair(const Scenario& scenario, const Examiner& examine) {
    Repair done{scenario, {}, examine(scenario)};
    constexpr std::size_t mostSteps = 32;
    for (std::size_t i = 0; i < done.remaining.size() && done.steps.size() < mostSteps;) {
        Finding& finding = done.remaining[i++];
        proveFixesOf(finding, done.remaining, examine, 1);
        if (finding.fixes.empty()) continue;
        done.steps.push_back(fmt::format("{} [{}]", finding.fixes[0].label, keyOf(finding.id)));
        done.result = finding.fixes[0].result;
        done.remaining = examine(done.result);
        i = 0;
    }
    return done;
}

} // namespace texelscope
