#include "patch/repair.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "patch/guesses/guesses.hpp"

namespace texelscope {

namespace {

/// Takes the first choice that the plan has an answer for.
std::optional<std::pair<Finding, ProvenPatch>> takeChoice(const std::vector<OpenChoice>& open, RepairPlan& plan) {
    for (const auto& [finding, offer] : open) {
        const auto choice = std::ranges::find(plan.choices, finding.id, &PatchChoice::id);
        if (choice == plan.choices.end()) continue;
        if (choice->number > offer.patches.size())
            refuse("--choose {}={}: this finding has only {}", keyOf(finding.id), choice->number,
                   counted(offer.patches.size(), "option"));
        std::pair taken(finding, offer.patches[choice->number - 1]);
        plan.choices.erase(choice);
        return taken;
    }
    return std::nullopt;
}

/// Choices come last, so that they are numbered as they are listed when none is given.
std::optional<std::pair<Finding, ProvenPatch>> nextPatch(ProgramRepair& repair, RepairPlan& plan) {
    repair.choices.clear();
    for (const Finding& finding : repair.last->result().findings) {
        if (!wantsPatch(finding) || std::ranges::count(plan.skipped, finding.id) > 0) continue;
        PatchOffer offer = provePatches(*repair.last, finding);
        if (offer.isAutomatic()) return std::pair(finding, std::move(offer.patches[0]));
        if (offer.isChoice) repair.choices.push_back({finding, std::move(offer)});
    }
    return takeChoice(repair.choices, plan);
}

} // namespace

ProgramRepair repairProgram(std::shared_ptr<const Trial> first, RepairPlan plan) {
    constexpr std::size_t mostSteps = 16;
    ProgramRepair repair{{}, Revision(first->result().sources.texts()), std::move(first)};
    while (repair.steps.size() < mostSteps) {
        const auto next = nextPatch(repair, plan);
        if (!next) break;
        const auto& [finding, proven] = *next;
        repair.steps.push_back(
            {repair.revision.originalOf(finding.place.line()), finding.id, proven.patch.label, proven.followUp});
        repair.revision.apply(proven.patch);
        repair.last = proven.trial;
        repair.choices.clear();
    }
    if (!plan.choices.empty())
        refuse("--choose {}: no finding with this id offers a choice of patches here", keyOf(plan.choices[0].id));
    return repair;
}

} // namespace texelscope
