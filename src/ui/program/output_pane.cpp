#include "ui/program/output_pane.hpp"

#include "program/printed_lines.hpp"

namespace texelscope {

namespace {

void drawRealRun(const ProgramDocument& program) {
    if (program.pendingTask() == ProgramTask::RunOnGpu || program.pendingTask() == ProgramTask::RunOnGpuAtRisk)
        caption("Building with nvcc, and running on the GPU...");
    if (!program.realRun()) return;
    paragraph(program.realRun()->summary,
              program.realRun()->verdict == RealRun::Verdict::Same ? palette().good : palette().warning);
    markItem("output.gpu", program.realRun()->summary);
}

} // namespace

void OutputPane::addRow(Row row) {
    // With more, a row's place in pixels no longer fits a float.
    constexpr std::size_t rowsAtEachEnd = 100'000;
    rows_.push_back(row);
    if (rows_.size() <= 3 * rowsAtEachEnd) return;
    const auto gap = rows_.begin() + rowsAtEachEnd;
    *gap = {"(Lines are left out here. `texelscope check` prints them all.)", Row::Kind::Gap};
    rows_.erase(gap + 1, rows_.end() - rowsAtEachEnd);
}

void OutputPane::listRows() {
    rows_.clear();
    changed_ = 0;
    if (!latest_ || !latest_->result.run) return;
    const auto next = [](std::string_view& text) {
        return text.empty() ? std::nullopt : std::optional(takeLine(text));
    };
    std::string_view now = latest_->result.run->output;
    std::string_view old = earlier_ && earlier_->result.run ? earlier_->result.run->output : now;
    while (!now.empty() || !old.empty()) {
        const std::optional<std::string_view> line = next(now);
        const std::optional<std::string_view> before = next(old);
        const bool isSame = line == before;
        changed_ += isSame ? 0 : 1;
        if (!isSame && before && showsOld_) addRow({*before, Row::Kind::Old});
        if (line) addRow({*line, isSame ? Row::Kind::Same : Row::Kind::New});
    }
    for (std::string_view errors = latest_->result.run->errors; !errors.empty();)
        addRow({takeLine(errors), Row::Kind::Errors});
}

void OutputPane::draw(const ProgramScene& scene) {
    if (latest_ != scene.program.latest() || earlier_ != scene.program.earlier()) {
        latest_ = scene.program.latest();
        earlier_ = scene.program.earlier();
        listRows();
    }
    ImGui::AlignTextToFramePadding();
    heading("What it printed");
    if (scene.program.isRecording()) caption("A trace does not keep the output.");
    if (!scene.result.run) return;
    if (changed_ != 0) {
        sameLineIfFits(buttonWidth("Show before"));
        if (toggleButton("Show before", showsOld_,
                         "Lines with - are the earlier run's, and those with + have taken their place"))
            listRows();
        markItem("output.changed", std::to_string(changed_));
    }
    drawRealRun(scene.program);
    const FontScope mono(fonts().mono, 0.9F);
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 0);
    ImGui::BeginChild("printed", {0, 0}, 0, ImGuiWindowFlags_HorizontalScrollbar);
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(rows_.size()));
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
            constexpr std::size_t longest = 2000;
            const Row& row = rows_[static_cast<std::size_t>(i)];
            const auto kind = static_cast<std::size_t>(row.kind);
            const std::array colours{palette().text, palette().dim, palette().good, palette().warning, palette().dim};
            text(fmt::format("{}{}", changed_ != 0 ? std::array{"  ", "- ", "+ ", "  ", "  "}[kind] : "",
                             printable(row.text.substr(0, longest))),
                 colours[kind]);
        }
    }
    if (rows_.empty()) text("(nothing)", palette().dim);
    ImGui::EndChild();
    ImGui::PopStyleVar();
    constexpr std::size_t mostMarked = 4096;
    markItem("output.rows", std::to_string(rows_.size()));
    markItem("output", scene.result.run->output.substr(0, mostMarked));
}

} // namespace texelscope
