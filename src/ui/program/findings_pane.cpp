#include "ui/program/findings_pane.hpp"

#include "patch/guesses/guesses.hpp"
#include "program/wording.hpp"
#include "ui/widgets/finding_widgets.hpp"

#include <fmt/ranges.h>

namespace texelscope {

namespace {

using PatchState = ProgramDocument::PatchState;

void drawDiff(const std::vector<std::string>& rows) {
    const FontScope mono(fonts().mono, 0.88F);
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 0);
    ImGui::BeginGroup();
    for (const std::string& row : rows) paragraph(printable(row), row[0] == '+' ? palette().good : palette().error);
    ImGui::EndGroup();
    ImGui::PopStyleVar();
}

/// `name` starts its landmarks. Returns whether it was clicked.
bool drawProvenPatch(const ProvenPatch& proven, const std::string& name, bool isSafe) {
    ImGui::PushID(name.c_str());
    const bool applies = button(asLabel(proven.patch.label), isSafe);
    ImGui::PopID();
    markItem(name + ".apply", proven.patch.label);
    tooltip("Changes the text here and runs it. The file changes when you save, and Undo takes it back");
    const std::vector<std::string> rows = proven.revision.changedRows();
    drawDiff(rows);
    markItem(name + ".diff", fmt::to_string(fmt::join(rows, "\n")));
    caption(printable(proven.gives));
    markItem(name + ".effect", proven.gives);
    if (const std::string caution(trimmed(proven.cost + " " + proven.followUp)); !caution.empty()) {
        paragraph(printable(caution), palette().warning);
        markItem(name + ".caution", caution);
    }
    return applies;
}

void drawOffer(ProgramDocument& program, const PatchOffer& offer) {
    if (offer.isChoice)
        paragraph(offer.patches.size() > 1 ? "These give different results. Choose the one that you meant:"
                                           : "This cures it, but may not be what you meant:");
    std::optional<SourceTexts> chosen;
    for (std::size_t number = 0; const ProvenPatch& proven : offer.patches) {
        if (drawProvenPatch(proven, offer.isChoice ? fmt::format("choice.{}", ++number) : "patch", !offer.isChoice))
            chosen = proven.revision.texts();
    }
    if (chosen) program.replaceTexts(*chosen);
}

void drawPatch(const ProgramScene& scene, std::size_t index) {
    const Finding& finding = scene.result.findings[index];
    const PatchState state = scene.program.patchState(index);
    if (state == PatchState::Found) {
        drawOffer(scene.program, scene.program.offerFor(index));
        return;
    }
    if (finding.advice.find('\n') != std::string::npos) {
        const FontScope mono(fonts().mono, 0.88F);
        paragraph(finding.advice);
    } else if (!finding.advice.empty()) {
        paragraph("Advice: " + finding.advice);
        markItem("finding.advice", finding.advice);
    }
    if (state == PatchState::Searching) caption("Looking for a patch...");
    if (wantsPatch(finding) && !scene.program.whyNoAutomaticRuns().empty() && button("Look for a patch..."))
        askToAllowWrites(scene.workspace);
    // Another mistake may keep this one's patch from being proven.
    for (std::size_t other = 0; state == PatchState::None && other < scene.result.findings.size(); ++other) {
        if (scene.program.patchState(other) != PatchState::Found) continue;
        const std::string line = scene.nameOf(scene.result.findings[other].place.line());
        if (button(asLabel(fmt::format("Start with the patch for {}", line)))) scene.pickFinding(other);
        markItem("patch.other");
        break;
    }
}

/// The first at fault, or for a finding about a whole texture, one that fetches there.
std::optional<ThreadChoice> threadOf(const Finding& finding, const Trace& trace) {
    const opening::AtFault atFault{finding.place.line()};
    const auto extentOf = [](const auto& index) { return Extent{index[0], index[1], index[2]}; };
    if (finding.threads && finding.threads->launch != 0)
        return ThreadChoice{finding.threads->launch, extentOf(finding.threads->thread), finding.threads->block,
                            atFault};
    const auto isConcerned = [&](const TracedSite& site) {
        const auto index = static_cast<std::size_t>(&site - trace.sites.data());
        return !site.fetches.empty() && (finding.site ? index == *finding.site : site.texture == finding.texture);
    };
    const auto site = std::ranges::find_if(trace.sites, isConcerned);
    if (site == trace.sites.end()) return std::nullopt;
    const KeptFetch& fetch = site->fetches[0];
    return ThreadChoice{fetch.launch, extentOf(fetch.thread), fetch.block, opening::AtFault{site->when.place.line()}};
}

void drawDebugButton(const ProgramScene& scene, const Finding& finding) {
    const std::optional<ThreadChoice> thread = scene.result.run ? threadOf(finding, scene.result.trace) : std::nullopt;
    ImGui::BeginDisabled(!thread);
    if (button("Debug this thread##finding")) scene.debugThread(*thread);
    ImGui::EndDisabled();
    tooltip(thread             ? "Opens the thread's steps at the one at fault"
            : scene.result.run ? "No thread of a kernel is at fault here"
                               : "That takes a program that has run here");
}

void drawDetails(const ProgramScene& scene, const ShownFinding& shown, std::size_t index) {
    const Finding& finding = *shown.finding;
    paragraph(sentencesOf(finding));
    markItem("finding.text", finding.message);
    drawPatch(scene, index);
    if (const auto& threads = finding.threads)
        caption(fmt::format("First in thread ({}) of block ({}) of {}{}.", fmt::join(threads->thread, ", "),
                            fmt::join(threads->block, ", "), printable(threads->kernel),
                            threads->count > 1 ? fmt::format(", and in {} more", threads->count - 1) : ""));
    const FontScope small(fonts().text, 0.9F);
    for (std::size_t i = 0; i < finding.related.size(); ++i) {
        scene.lineLink(fmt::format("related.{}", i), finding.related[i].place.line());
        ImGui::SameLine();
        paragraph(printable(finding.related[i].message), palette().dim);
    }
    drawEffects(shown, [&](const SourceLine& line) { return scene.nameOf(line); });
    drawDebugButton(scene, finding);
    ImGui::SameLine();
    if (explainLink(fmt::format("Explain {}", keyOf(finding.id)), finding.id))
        scene.workspace.dialogue.explained = finding.id;
}

void drawRow(const ProgramScene& scene, const ShownFinding& shown, std::size_t index) {
    const Finding& finding = *shown.finding;
    const bool isPicked = scene.pick.finding == index;
    severityIcon(shown.severity());
    ImGui::SameLine();
    const std::string place = finding.place.line().line != 0 ? " at " + scene.nameOf(finding.place.line()) : "";
    const std::string head = capitalized(nameOf(shown.severity())) + place;
    {
        const FontScope bold(fonts().bold);
        ImGui::PushStyleColor(ImGuiCol_Text, severityColour(shown.severity()));
        if (ImGui::Selectable(asLabel(head).c_str(), isPicked)) scene.pickFinding(index);
        ImGui::PopStyleColor();
        markItem(fmt::format("finding.{}", keyOf(finding.id)), head);
    }
    if (!isPicked) {
        ImGui::SameLine();
        clippedText(sentencesOf(finding), palette().dim);
        return;
    }
    ImGui::Indent(em(1.3F));
    drawDetails(scene, shown, index);
    ImGui::Unindent(em(1.3F));
}

void drawVerdict(const ProgramScene& scene) {
    ProgramDocument& program = scene.program;
    const Findings& findings = scene.result.findings;
    if (!program.latest()->error.empty()) {
        paragraph(capitalized(program.latest()->error) + ".", palette().warning);
        markItem("program.error", program.latest()->error);
    } else if (std::ranges::none_of(findings, &Finding::isFault)) {
        const AllClear verdict = allClearOf(scene.result);
        paragraph(verdict.text, verdict.isWhole ? palette().good : palette().warning);
        markItem(verdict.isWhole ? "program.sound" : "program.doubt", verdict.text);
        if (scene.result.run && scene.result.detail.launches != 0 && !scene.pick.debugged)
            caption("If a value is still wrong, open Memory and click it.");
    } else if (const std::string failure = describeFailure(scene.result); !failure.empty()) {
        paragraph(failure, palette().warning);
        markItem("program.failure", failure);
    }
    if (!program.isCurrent() && !program.isRunning())
        caption("The text has changed since this run. Run it again for patches.");
    else if (program.hasOverrides())
        caption("These are for the changed descriptors. Patches return once those are written or reset.");
    std::size_t patches = 0;
    for (std::size_t i = 0; i < findings.size(); ++i)
        patches += program.patchState(i) == PatchState::Found && program.offerFor(i).isAutomatic() ? 1 : 0;
    if (patches < 2) return;
    ImGui::BeginDisabled(program.pendingTask().has_value());
    if (button("Fix all")) program.requestTask(ProgramTask::FixAll);
    ImGui::EndDisabled();
    tooltip("Applies one proven patch after another, until none is left. It leaves the choices to you");
}

} // namespace

void FindingsPane::draw(const ProgramScene& scene) {
    if (!scene.program.latest()) {
        paragraph(scene.program.isRunning() ? "Compiling..." : "Findings appear here once the program has run.",
                  palette().dim);
        return;
    }
    drawVerdict(scene);
    std::size_t described = 0;
    for (const ShownFinding& shown : outline(scene.result.findings)) {
        const auto i = static_cast<std::size_t>(shown.finding - scene.result.findings.data());
        described += onlyDescribes(*shown.finding) ? 1 : 0;
        if (onlyDescribes(*shown.finding) && !allNotes_) continue;
        if (scene.pick.finding == i && std::exchange(scrolledTo_, i) != i)
            ImGui::SetScrollY(i == 0 ? 0 : ImGui::GetCursorPosY() - em(2));
        ImGui::PushID(static_cast<int>(i));
        drawRow(scene, shown, i);
        ImGui::PopID();
    }
    if (described != 0)
        ImGui::Checkbox(fmt::format("Show {} on the textures###notes", counted(described, "note")).c_str(), &allNotes_);
}

} // namespace texelscope
