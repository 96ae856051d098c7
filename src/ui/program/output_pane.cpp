#include "ui/program/output_pane.hpp"

#include "base/line_diff.hpp"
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
    const auto linesOf = [](std::string_view text) {
        std::vector<std::string_view> lines;
        while (!text.empty()) lines.push_back(takeLine(text));
        return lines;
    };
    const std::string& output = latest_->result.run->output;
    const bool differs = earlier_ && earlier_->result.run && earlier_->result.run->output != output;
    std::string_view rest = output;
    if (differs) {
        const std::vector<std::string_view> old = linesOf(earlier_->result.run->output);
        const std::vector<std::string_view> now = linesOf(output);
        std::size_t taken = 0;
        for (const LineChange& change : changesBetween(old, now)) {
            for (; taken < change.newFirst; ++taken) addRow({takeLine(rest)});
            for (std::size_t i = 0; i < std::max(change.oldCount, change.newCount); ++i, ++changed_) {
                if (i < change.oldCount && showsOld_) addRow({old[change.oldFirst + i], Row::Kind::Old});
                if (i < change.newCount) addRow({takeLine(rest), Row::Kind::New});
            }
            taken += change.newCount;
        }
    }
    while (!rest.empty()) addRow({takeLine(rest)});
    for (std::string_view errors = latest_->result.run->errors; !errors.empty();)
        addRow({takeLine(errors), Row::Kind::Errors});
}

void OutputPane::update(const ProgramScene& scene) {
    if (latest_ == scene.program.latest() && earlier_ == scene.program.earlier()) return;
    latest_ = scene.program.latest();
    earlier_ = scene.program.earlier();
    listRows();
}

float OutputPane::heightWanted(const ProgramScene& scene) const {
    const bool hasRealRun = scene.program.realRun() || scene.program.pendingTask();
    return em(hasRealRun ? 6.5F : 3.5F) + em(0.9F) * static_cast<float>(std::max<std::size_t>(rows_.size(), 1));
}

void OutputPane::draw(const ProgramScene& scene) {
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
