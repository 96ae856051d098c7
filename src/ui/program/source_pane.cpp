#include "ui/program/source_pane.hpp"

#include "program/wording.hpp"
#include "ui/program/run_bar.hpp"
#include "workspace/program/line_shift.hpp"

namespace texelscope {

namespace {

/// Follows lines between the text that ran and the text as it has been edited since.
struct LineMap {
    const std::string& file;
    LineShift shift;

    [[nodiscard]] std::uint32_t shownAt(const SourceLine& line) const {
        return line.file == file ? shift.forward(line.line) : 0;
    }
    [[nodiscard]] SourceLine inRun(std::uint32_t line) const { return {file, shift.back(line)}; }
};

void addValues(LineMarks& marks, const ThreadSession& session, const LineMap& map) {
    const ThreadState& state = session.state();
    for (const auto& [line, values] : session.lineValues()) marks[map.shownAt(line)].values = printable(values.text);
    LineMark& current = marks[map.shownAt(session.run()->lineOf(state))];
    current.isCurrent = true;
    current.values.clear();
    for (const Value& value : valuesSetIn(state))
        current.values += (current.values.empty() ? "" : ", ") + printable(assignmentTextOf(*session.run(), value));
    for (const NamedAccess& access : accessesIn(*session.run(), state)) {
        if (access.kind != step_log::Kind::Read && current.values.size() < 200)
            current.values += fmt::format("{}{} = {}", current.values.empty() ? "" : ", ", printable(access.place),
                                          valueTextOf(*session.run(), access));
    }
}

LineMarks marksOf(const ProgramScene& scene, const ThreadSession& session, const LineMap& map) {
    LineMarks marks;
    std::map<std::uint32_t, std::uint64_t> counts;
    for (const TracedSite& site : scene.result.trace.sites) counts[map.shownAt(site.when.place.line())] += site.count;
    for (const auto& [line, count] : counts) marks[line].count = count != 0 ? shortCount(count) : "";
    for (const Finding& finding : scene.result.findings) {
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
    if (session.isOpen()) addValues(marks, session, map);
    marks.erase(0);
    return marks;
}

std::string encodingLabel(const EncodingInfo& encoding) {
    return encoding.script.empty() ? std::string(encoding.key) : fmt::format("{} ({})", encoding.key, encoding.script);
}

/// A submenu of encodings. Returns the one that was chosen.
std::optional<Encoding> drawEncodingList(const char* title, Encoding current, bool listsMarked, bool enabled) {
    if (!ImGui::BeginMenu(title, enabled)) {
        markItem(title);
        return std::nullopt;
    }
    std::optional<Encoding> chosen;
    for (const EncodingInfo& encoding : allEncodings()) {
        if ((listsMarked || encoding.mark.empty()) &&
            menuItem(encodingLabel(encoding), nullptr, encoding.id == current))
            chosen = encoding.id;
    }
    ImGui::EndMenu();
    return chosen;
}

void drawEncodingButton(Workspace& workspace, const std::string& file) {
    const ProgramText& files = workspace.program()->text();
    const EncodingInfo& encoding = encodingInfo(files.encodingOf(file));
    ImGui::BeginDisabled(workspace.program()->isRecording());
    if (ImGui::Button(fmt::format("{}###encoding", encoding.key).c_str())) ImGui::OpenPopup("encodings");
    ImGui::EndDisabled();
    markItem("program.encoding", std::string(encoding.key));
    tooltip(fmt::format("The file's encoding is {}. Change it if the text looks garbled", encodingLabel(encoding)));
    if (!ImGui::BeginPopup("encodings")) return;
    const bool isInDoubt = files.hasFile(file) && !isUnicode(files.original(file).bytes);
    const std::optional<Encoding> toRead =
        drawEncodingList("Read again as", isInDoubt ? files.original(file).encoding : encoding.id, false, isInDoubt);
    if (!isInDoubt) tooltip("This text is Unicode, so there is only one way to read it");
    const std::optional<Encoding> toSave = drawEncodingList("Save as", encoding.id, true, true);
    ImGui::EndPopup();
    if (toRead) attempt(workspace, [&](Workspace& w) { readAgainAs(w, file, *toRead); });
    if (toSave) attempt(workspace, [&](Workspace& w) { saveInEncoding(w, file, *toSave); });
}

} // namespace

void SourcePane::chooseFile(const ProgramScene& scene) {
    const ProgramText& files = scene.program.text();
    if (scene.pick.revealsLine && files.texts().contains(scene.pick.line.file)) file_ = scene.pick.line.file;
    if (!files.texts().contains(file_))
        file_ = scene.program.isRecording() ? files.texts().begin()->first : scene.program.options().build.files[0];
}

void SourcePane::drawFileList(const ProgramText& files, float width) {
    const auto labelOf = [&](const std::string& name) {
        return asLabel(std::filesystem::path(name).filename().string()) + (files.isModified(name) ? " *" : "");
    };
    ImGui::SetNextItemWidth(width);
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

void SourcePane::draw(const ProgramScene& scene, const ThreadSession& session) {
    ProgramDocument& program = scene.program;
    drawRunBar(scene);
    if (program.text().texts().empty()) {
        paragraph(scene.result.trace.captured
                      ? "There is no source to show. Build with -g, and a capture finds each call's line."
                      : "The source files are no longer where they were.",
                  palette().dim);
        return;
    }
    chooseFile(scene);
    const float encodingWidth = buttonWidth(encodingInfo(program.text().encodingOf(file_)).key);
    const float buttonsWidth = encodingWidth + buttonWidth("Find") + ImGui::GetStyle().ItemSpacing.x;
    if (program.text().texts().size() > 1) {
        sameLineIfFits(buttonsWidth + em(8));
        drawFileList(program.text(), -buttonsWidth - ImGui::GetStyle().ItemSpacing.x);
        ImGui::SameLine();
    } else {
        sameLineIfFits(buttonsWidth);
    }
    if (button("Find")) editors_[file_].openSearch();
    tooltip("Finds text (Ctrl+F), or goes to a line (Ctrl+J)");
    ImGui::SameLine();
    drawEncodingButton(scene.workspace, file_);
    const std::string now = program.text().texts().at(file_);
    const SourceTexts& ran = scene.result.sources.texts();
    const LineMap map{file_, {ran.contains(file_) ? ran.at(file_) : now, now}};
    CodeEditor& editor = editors_[file_];
    if (std::exchange(scene.pick.revealsLine, false)) editor.reveal(map.shownAt(scene.pick.line));
    ImGui::PushID(file_.c_str());
    CodeEditor::Input input =
        editor.draw(now, marksOf(scene, session, map), map.shownAt(scene.pick.line), program.isRecording());
    ImGui::PopID();
    if (input.clickedLine != 0 && !session.isOpen()) scene.pickLine(map.inRun(input.clickedLine));
    else if (input.clickedLine != 0) scene.pick.line = map.inRun(input.clickedLine);
    if (input.isInMargin && session.isOpen())
        ThreadSession::go(scene, stepToLine(*session.run(), session.state(), scene.pick.line),
                          "The thread never runs that line.");
    if (input.edited) program.type(file_, std::move(*input.edited));
    if (!input.isActive) program.finishTyping();
}

} // namespace texelscope
