#include "ui/tabs/findings_tab.hpp"

#include "ui/widgets/widgets.hpp"
#include "workspace/editing.hpp"

namespace texelscope {

/// Returns whether it was clicked. Hovering or focusing it previews the fix.
bool FindingsTab::fixButton(const Scenario& scenario, const Fix& fix, bool first) {
    const bool clicked = button(fix.label, first);
    if (ImGui::IsItemHovered()) preview_ = fix.result;
    if (ImGui::BeginItemTooltip()) {
        for (const Difference& change : differences(scenario, fix.result))
            monoText(fmt::format("{}: {} \u2192 {}", change.key, change.before, change.after));
        ImGui::EndTooltip();
    }
    return clicked;
}

void FindingsTab::drawFinding(Workspace& workspace, const Finding& finding, bool brief) {
    ImGui::PushID(&finding);
    severityIcon(finding.severity);
    ImGui::SameLine();
    ImGui::BeginGroup();
    {
        const FontScope bold(fonts().bold);
        text(fmt::format("{}: {}", nameOf(finding.severity), keyOf(finding.id)), severityColour(finding.severity));
    }
    markItem(fmt::format("finding.{}", keyOf(finding.id)), finding.message);
    const std::string field(keyOf(finding.field));
    sameLineIfFits(buttonWidth(field));
    if (ImGui::TextLink(field.c_str())) workspace.cues.reveal = finding.field;
    tooltip("Shows this field in the editor");
    if (finding.isFault() && !brief) {
        sameLineIfFits(buttonWidth(describe(finding.verdict)));
        text(describe(finding.verdict), palette().dim);
    }
    paragraph(capitalized(finding.message) + ".");
    for (const Fix& fix : finding.fixes) {
        const bool first = &fix == finding.fixes.data();
        if (!first) sameLineIfFits(buttonWidth(fix.label));
        // A fix made for an older scenario would undo the edits since.
        if (fixButton(workspace.scenario(), fix, first) && workspace.runIsCurrent())
            workspace.document.apply(fix.result);
    }
    ImGui::EndGroup();
    ImGui::Dummy({0, em(0.1F)});
    ImGui::PopID();
}

void FindingsTab::draw(Workspace& workspace, bool brief) {
    if (!workspace.runs.ofDocument() || workspace.lesson.hidesResult()) return;
    const EvaluationPtr run = workspace.runs.ofDocument();
    const Findings& findings = run->findings;
    if (!workspace.scenario().notes.empty() && workspace.lesson.step() == nullptr)
        paragraph(workspace.scenario().notes, palette().dim);
    if (!run->error.empty()) paragraph(capitalized(run->error), palette().warning);
    else if (!hasFaults(findings)) text("No errors or warnings.", palette().good);
    if (std::ranges::count_if(findings, [](const Finding& f) { return !f.fixes.empty(); }) > 1) {
        if (button("Fix all", true) && !workspace.tasks.progress()) fixEverything(workspace);
        ImGui::SameLine();
        text("Each fix was run before it was offered. Hover over one to preview it.", palette().dim);
    }
    for (const Finding& finding : findings) drawFinding(workspace, finding, brief);
}

} // namespace texelscope
