#include "cli/fix_choices.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "diagnose/explanation.hpp"
#include "labs/labs.hpp"

#include <charconv>

namespace texelscope {
namespace {

Findings provenFindings(const Scenario& scenario, const DeviceProfile& device) {
    return scenario.lab == Lab::Texture ? diagnoseTexture(scenario, device)
                                        : diagnoseLab(scenario, device, modelLab(scenario, device));
}

Repair withAutomaticFixes(Repair done, const DeviceProfile& device) {
    Repair more = repairScenario(done.result, device);
    done.steps.insert(done.steps.end(), more.steps.begin(), more.steps.end());
    done.result = std::move(more.result);
    done.remaining = std::move(more.remaining);
    return done;
}

const Finding* fixableFinding(const Findings& findings, FindingId id) {
    const auto found = std::ranges::find_if(findings, [&](const Finding& f) { return f.id == id && !f.fixes.empty(); });
    return found == findings.end() ? nullptr : &*found;
}

const Fix& chosenFix(const Findings& findings, const FixChoice& choice) {
    const std::string_view key = keyOf(choice.id);
    if (findFinding(findings, choice.id) == nullptr) refuse("--choose {}: this scenario has no such finding", key);
    const Finding* finding = fixableFinding(findings, choice.id);
    if (finding == nullptr) refuse("--choose {}: this finding has no proven fix here", key);
    const std::size_t count = finding->fixes.size();
    if (choice.number > count)
        refuse("--choose {}={}: this finding has only {} {}", key, choice.number, count, count == 1 ? "fix" : "fixes");
    return finding->fixes[choice.number - 1];
}

/// A finding that outlasts the automatic fixes is numbered as `fix` lists it, after them. Any other is numbered as
/// `run` lists it, and the choice takes the place of its automatic fix.
Repair withChoice(Repair done, const FixChoice& choice, const DeviceProfile& device) {
    Repair after = withAutomaticFixes(done, device);
    if (fixableFinding(after.remaining, choice.id) != nullptr) done = std::move(after);
    else done.remaining = provenFindings(done.result, device);
    const Fix& fix = chosenFix(done.remaining, choice);
    done.steps.push_back(fmt::format("{} [{}]", describe(fix), keyOf(choice.id)));
    done.result = fix.result;
    return done;
}

} // namespace

FixChoice parseFixChoice(std::string_view argument) {
    const std::size_t equals = argument.find('=');
    FixChoice choice{.id = findingIdCalled(argument.substr(0, equals))};
    if (equals == std::string_view::npos) return choice;
    const std::string_view digits = argument.substr(equals + 1);
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), choice.number);
    if (error != std::errc() || end != digits.data() + digits.size() || choice.number == 0)
        refuse("--choose {}: after the = comes a fix's number, counted from 1", printable(argument));
    return choice;
}

Repair repairWithChoices(const Scenario& scenario, std::span<const FixChoice> choices, const DeviceProfile& device) {
    Repair done{.result = scenario};
    for (const FixChoice& choice : choices) done = withChoice(std::move(done), choice, device);
    return withAutomaticFixes(std::move(done), device);
}

} // namespace texelscope
