#include "ui/tabs/findings_tab.hpp"

#include "base/text.hpp"
#include "formats/scenarios/scenario_reader.hpp"
#include "ui/widgets/finding_widgets.hpp"
#include "ui/widgets/widgets.hpp"
#include "workspace/scenario/editing.hpp"

namespace texelscope {
namespace {

bool hasSentences(const Fix& fix) { return !fix.tradeOff.empty() || !fix.followUp.empty(); }

/// Beside the button if a readable column is left there, and otherwise under it.
void drawFixSentences(const Fix& fix) {
    sameLineIfFits(em(16));
    ImGui::BeginGroup();
    ImGui::AlignTextToFramePadding();
    if (!fix.tradeOff.empty()) {
        paragraph("Cost: " + fix.tradeOff, palette().warning);
        markItem("cost." + fix.label, fix.tradeOff);
    }
    if (!fix.followUp.empty()) {
        paragraph(fix.followUp);
        markItem("followUp." + fix.label, fix.followUp);
    }
    ImGui::EndGroup();
}

/// They stay together: after the buttons if they all fit there.
void drawFindingLinks(Workspace& workspace, const Finding& finding, bool brief, bool rowIsOpen) {
    const std::string field(keyOf(finding.field));
    const std::string_view verdict = finding.isFault() && !brief ? describe(finding.verdict) : "";
    if (rowIsOpen) sameLineIfFits(buttonWidth("Explain") + buttonWidth(field) + buttonWidth(verdict));
    if (explainLink("Explain", finding.id)) workspace.dialogue.explained = finding.id;
    sameLineIfFits(buttonWidth(field));
    if (ImGui::TextLink(field.c_str())) workspace.cues.reveal = finding.field;
    markItem(fmt::format("link.{}", keyOf(finding.id)));
    if (verdict.empty()) return;
    sameLineIfFits(buttonWidth(verdict));
    text(verdict, palette().dim);
}

void drawFindingSentences(const ShownFinding& shown) {
    {
        const FontScope bold(fonts().bold);
        text(capitalized(nameOf(shown.severity())), severityColour(shown.severity()));
    }
    ImGui::SameLine();
    paragraph(sentencesOf(*shown.finding));
    markItem(fmt::format("finding.{}", keyOf(shown.finding->id)), shown.finding->message);
    drawEffects(shown);
}

void drawFixNotes(ScenarioDocument& document) {
    if (document.fixNotes().empty()) return;
    const bool dismissed = button("Dismiss");
    ImGui::SameLine();
    ImGui::BeginGroup();
    ImGui::AlignTextToFramePadding();
    std::string all;
    for (const std::string& note : document.fixNotes()) {
        paragraph("Applied: " + note, palette().accent);
        all += note + '\n';
    }
    ImGui::EndGroup();
    markItem("fix.notes", all);
    if (dismissed) document.dismissFixNotes();
}

/// Whether a note is what the user came for: it tells how their file was read, or a lesson or its preset is open.
bool isPointOf(const Workspace& workspace, const Finding& note) {
    static const std::map<FindingId, std::string> presetTitles = [] {
        std::map<FindingId, std::string> titles;
        for (const FindingInfo& finding : allFindingIds()) {
            if (!finding.example.empty()) titles[finding.id] = loadPreset(finding.example).title;
        }
        return titles;
    }();
    const auto preset = presetTitles.find(note.id);
    return note.id == FindingId::DataReadAs || note.id == FindingId::KeyIgnored || workspace.lesson.step() != nullptr ||
           (preset != presetTitles.end() && preset->second == workspace.scenario().title);
}

void drawFixAll(Workspace& workspace, std::span<const ShownFinding> shown) {
    if (std::ranges::count_if(shown, [](const ShownFinding& s) { return s.automaticFix() != nullptr; }) < 2) return;
    if (button("Fix all", true) && !workspace.tasks.progress()) fixEverything(workspace);
    ImGui::SameLine();
    paragraph("Applies the fixes that have no cost. Hover over any fix to preview it.", palette().dim);
}

} // namespace

/// Returns whether it was clicked. Hovering or focusing it previews the fix.
bool FindingsTab::fixButton(const Scenario& scenario, const Fix& fix, bool primary) {
    const bool clicked = button(fix.label, primary);
    if (ImGui::IsItemHovered()) preview_ = fix.result;
    if (ImGui::BeginItemTooltip()) {
        for (const Difference& change : differences(scenario, fix.result))
            monoText(fmt::format("{}: {} \u2192 {}", change.key, change.before, change.after));
        ImGui::EndTooltip();
    }
    return clicked;
}

/// A fix that has sentences takes a row of its own, so that it is clear whose they are.
/// Returns whether more may follow on the last row.
bool FindingsTab::drawFixes(Workspace& workspace, const ShownFinding& shown) {
    bool rowIsOpen = false;
    for (const Fix& fix : shown.fixable().fixes) {
        if (rowIsOpen && !hasSentences(fix)) sameLineIfFits(buttonWidth(fix.label));
        // A fix made for an older scenario would undo the edits since.
        if (fixButton(workspace.scenario(), fix, &fix == shown.automaticFix()) && workspace.runIsCurrent())
            applyFix(workspace, fix);
        if (hasSentences(fix)) drawFixSentences(fix);
        rowIsOpen = !hasSentences(fix);
    }
    return rowIsOpen;
}

void FindingsTab::drawFinding(Workspace& workspace, const ShownFinding& shown, bool brief) {
    ImGui::PushID(shown.finding);
    severityIcon(shown.severity());
    ImGui::SameLine();
    ImGui::BeginGroup();
    drawFindingSentences(shown);
    const bool rowIsOpen = drawFixes(workspace, shown);
    drawFindingLinks(workspace, *shown.finding, brief, rowIsOpen);
    ImGui::EndGroup();
    ImGui::Dummy({0, em(0.1F)});
    ImGui::PopID();
}

void FindingsTab::draw(Workspace& workspace, bool brief) {
    if (!workspace.runs.ofDocument() || workspace.lesson.hidesResult()) return;
    const EvaluationPtr run = workspace.runs.ofDocument();
    const std::vector<ShownFinding> shown = outline(run->findings);
    // The button that was clicked may have been far down, and its follow-up is at the top.
    const std::size_t notes = workspace.scenarioDocument.fixNotes().size();
    if (notes > std::exchange(notesShown_, notes)) ImGui::SetScrollY(0);
    drawFixNotes(workspace.scenarioDocument);
    if (!workspace.scenario().notes.empty() && workspace.lesson.step() == nullptr)
        paragraph(workspace.scenario().notes, palette().dim);
    if (!run->error.empty()) paragraph(capitalized(run->error), palette().warning);
    else if (!hasFaults(run->findings)) text("No errors or warnings.", palette().good);
    drawFixAll(workspace, shown);
    const auto isFolded = [&](const ShownFinding& entry) {
        return !entry.isFault() && !isPointOf(workspace, *entry.finding);
    };
    for (const ShownFinding& entry : shown) {
        if (!isFolded(entry)) drawFinding(workspace, entry, brief);
    }
    const auto folded = static_cast<std::size_t>(std::ranges::count_if(shown, isFolded));
    if (folded == 0) return;
    if (folded == shown.size() && run->error.empty()) ImGui::SameLine();
    if (ImGui::TextLink(fmt::format("{} {}###notes", showsNotes_ ? "Hide" : "Show", counted(folded, "note")).c_str()))
        showsNotes_ = !showsNotes_;
    markItem("findings.notes", showsNotes_ ? "shown" : "folded");
    for (const ShownFinding& entry : shown) {
        if (showsNotes_ && isFolded(entry)) drawFinding(workspace, entry, brief);
    }
}

} // namespace texelscope
