#include "labs/labs.hpp"
#include "scenario/fields.hpp"
#include "ui/shell/file_actions.hpp"
#include "ui/shell/panels.hpp"

namespace texelscope {

namespace {

/// Returns whether it was clicked. Hovering or focusing it previews the fix.
bool fixButton(Workbench& bench, const Fix& fix, bool first) {
    const bool clicked = button(fix.label, first);
    if (ImGui::IsItemHovered()) bench.preview = fix.result;
    if (ImGui::BeginItemTooltip()) {
        for (const Difference& change : differences(bench.scenario(), fix.result))
            monoText(fmt::format("{}: {} \u2192 {}", change.key, change.before, change.after));
        ImGui::EndTooltip();
    }
    return clicked;
}

void drawFinding(Workbench& bench, const Finding& finding, bool current) {
    ImGui::PushID(&finding);
    severityIcon(finding.severity);
    ImGui::SameLine();
    ImGui::BeginGroup();
    {
        const FontScope bold(fonts().bold);
        text(fmt::format("{}: {}", nameOf(finding.severity), finding.id), severityColour(finding.severity));
    }
    markItem("finding." + finding.id, finding.message);
    sameLineIfFits(buttonWidth(finding.field));
    if (ImGui::TextLink(finding.field.c_str())) bench.editor.reveal = finding.field;
    tooltip("Shows this field in the editor");
    if (finding.isFault() && !bench.options.present) {
        sameLineIfFits(buttonWidth(describe(finding.verdict)));
        text(describe(finding.verdict), palette().dim);
    }
    paragraph(capitalized(finding.message) + ".");
    for (const Fix& fix : finding.fixes) {
        const bool first = &fix == finding.fixes.data();
        if (!first) sameLineIfFits(buttonWidth(fix.label));
        // A fix made for an older scenario would undo the edits since.
        if (fixButton(bench, fix, first) && current) bench.apply(fix.result);
    }
    ImGui::EndGroup();
    ImGui::Dummy({0, em(0.1F)});
    ImGui::PopID();
}

void fixEverything(Workbench& bench) {
    inBackground(bench, "Cannot apply the fixes",
                 [scenario = bench.scenario(), device = bench.documentRun->device](Progress*) -> Action {
                     return [scenario, repaired = repairScenario(scenario, device)](Workbench& b) {
                         if (b.scenario() != scenario) return;
                         b.apply(repaired.result);
                         b.status = "Changed";
                         for (const Difference& change : differences(scenario, repaired.result))
                             b.status += fmt::format("{} {}", b.status.ends_with("Changed") ? "" : ",", change.key);
                     };
                 });
}

} // namespace

void drawFindingsTab(Workbench& bench) {
    if (!bench.documentRun || bench.resultHidden()) return;
    const EvaluationPtr run = bench.documentRun;
    const Findings& findings = run->findings;
    if (!bench.scenario().notes.empty() && bench.lessonStep() == nullptr)
        paragraph(bench.scenario().notes, palette().dim);
    if (!run->error.empty()) paragraph(capitalized(run->error), palette().warning);
    else if (!hasFaults(findings)) text("No errors or warnings.", palette().good);
    if (std::ranges::count_if(findings, [](const Finding& f) { return !f.fixes.empty(); }) > 1) {
        if (button("Fix all", true) && !bench.loading) fixEverything(bench);
        ImGui::SameLine();
        text("Each fix was run before it was offered. Hover over one to preview it.", palette().dim);
    }
    const bool current = run->scenario() == bench.scenario();
    for (const Finding& finding : findings) drawFinding(bench, finding, current);
}

} // namespace texelscope
