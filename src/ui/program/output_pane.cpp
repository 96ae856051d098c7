#include "ui/program/output_pane.hpp"

namespace texelscope {

namespace {

std::vector<std::string_view> printedLines(std::string_view output) {
    if (output.ends_with('\n')) output.remove_suffix(1);
    return output.empty() ? std::vector<std::string_view>() : split(output, '\n');
}

void drawRealRun(const ProgramDocument& program) {
    if (program.pendingTask() == ProgramTask::RunOnGpu || program.pendingTask() == ProgramTask::RunOnGpuAtRisk)
        caption("Building with nvcc, and running on the GPU...");
    if (!program.realRun()) return;
    paragraph(program.realRun()->summary,
              program.realRun()->verdict == RealRun::Verdict::Same ? palette().good : palette().warning);
    markItem("output.gpu", program.realRun()->summary);
}

} // namespace

void OutputPane::listRows() {
    rows_.clear();
    changed_ = 0;
    if (!latest_ || !latest_->result.run) return;
    const std::vector<std::string_view> now = printedLines(latest_->result.run->output);
    const std::vector<std::string_view> old =
        earlier_ && earlier_->result.run ? printedLines(earlier_->result.run->output) : now;
    for (std::size_t i = 0; i < std::max(now.size(), old.size()); ++i) {
        const bool isSame = i < now.size() && i < old.size() && now[i] == old[i];
        changed_ += isSame ? 0 : 1;
        if (!isSame && i < old.size() && showsOld_) rows_.push_back({old[i], Row::Kind::Old});
        if (i < now.size()) rows_.push_back({now[i], isSame ? Row::Kind::Same : Row::Kind::New});
    }
    for (const std::string_view line : printedLines(latest_->result.run->errors))
        rows_.push_back({line, Row::Kind::Errors});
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
            const std::array colours{palette().text, palette().dim, palette().good, palette().warning};
            text(fmt::format("{}{}", changed_ != 0 ? std::array{"  ", "- ", "+ ", "  "}[kind] : "",
                             printable(row.text.substr(0, longest))),
                 colours[kind]);
        }
    }
    if (rows_.empty()) text("(nothing)", palette().dim);
    ImGui::EndChild();
    ImGui::PopStyleVar();
    constexpr std::size_t mostMarked = 4096;
    markItem("output", scene.result.run->output.substr(0, mostMarked));
}

} // namespace texelscope
