#include "ui/program/source_pane.hpp"

#include "program/wording.hpp"
#include "ui/program/run_bar.hpp"

namespace texelscope {

namespace {

/// Follows lines between the text that ran and the text as it has been edited since.
struct LineMap {
    const std::string& file;
    std::string_view ran;
    std::string_view now;

    [[nodiscard]] std::uint32_t shownAt(const SourceLine& line) const {
        return line.file == file ? lineAfterEdits(ran, now, line.line) : 0;
    }
    [[nodiscard]] SourceLine inRun(std::uint32_t line) const { return {file, lineAfterEdits(now, ran, line)}; }
};

LineMarks marksOf(const ProgramScene& scene, const LineMap& map) {
    LineMarks marks;
    std::map<std::uint32_t, std::uint64_t> counts;
    for (const TracedSite& site : scene.result.trace.sites) counts[map.shownAt(site.when.place.line())] += site.count;
    for (const auto& [line, count] : counts) marks[line].count = count != 0 ? shortCount(count) : "";
    for (const ProgramFinding& finding : scene.result.findings) {
        if (finding.cause || onlyDescribes(finding)) continue;
        LineMark& mark = marks[map.shownAt(finding.place.line())];
        if (mark.severity && *mark.severity <= finding.severity) continue;
        const std::string sentences = sentencesOf(finding);
        mark.severity = finding.severity;
        mark.message = sentences.substr(0, sentences.find(". "));
    }
    if (scene.pick.finding) {
        for (const Remark& remark : scene.result.findings[*scene.pick.finding].related) {
            LineMark& mark = marks[map.shownAt(remark.place.line())];
            mark.isRelated = true;
            if (mark.message.empty()) mark.message = printable(remark.message);
        }
    }
    marks.erase(0);
    return marks;
}

} // namespace

void SourcePane::chooseFile(const ProgramScene& scene) {
    const ProgramText& files = scene.session.text();
    if (scene.pick.revealsLine && files.texts().contains(scene.pick.line.file)) file_ = scene.pick.line.file;
    if (!files.texts().contains(file_))
        file_ = scene.session.isRecording() ? files.texts().begin()->first : scene.session.options().build.files[0];
    if (files.texts().size() == 1) return;
    const auto labelOf = [&](const std::string& name) {
        return asLabel(std::filesystem::path(name).filename().string()) + (files.isModified(name) ? " *" : "");
    };
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (!ImGui::BeginCombo("##file", labelOf(file_).c_str())) {
        markItem("program.file", labelOf(file_));
        return;
    }
    for (const auto& [name, content] : files.texts()) {
        ImGui::PushID(name.c_str());
        if (ImGui::Selectable(labelOf(name).c_str(), name == file_)) file_ = name;
        markItem("program.file=" + labelOf(name));
        tooltip(printable(name));
        ImGui::PopID();
    }
    ImGui::EndCombo();
}

void SourcePane::draw(const ProgramScene& scene) {
    ProgramSession& session = scene.session;
    drawRunBar(scene);
    if (session.text().texts().empty()) {
        paragraph(scene.result.trace.captured
                      ? "There is no source to show. Build with -g, and a capture finds each call's line."
                      : "The source files are no longer where they were.",
                  palette().dim);
        return;
    }
    chooseFile(scene);
    const std::string now = session.text().texts().at(file_);
    const SourceTexts& ran = scene.result.sources.texts();
    const LineMap map{file_, ran.contains(file_) ? ran.at(file_) : now, now};
    CodeEditor& editor = editors_[file_];
    if (std::exchange(scene.pick.revealsLine, false)) editor.reveal(map.shownAt(scene.pick.line));
    ImGui::PushID(file_.c_str());
    CodeEditor::Input input =
        editor.draw(now, marksOf(scene, map), map.shownAt(scene.pick.line), session.isRecording());
    ImGui::PopID();
    if (input.clickedLine != 0) scene.pickLine(map.inRun(input.clickedLine));
    if (input.edited) session.type(file_, std::move(*input.edited));
    if (!input.isActive) session.finishTyping();
}

} // namespace texelscope
