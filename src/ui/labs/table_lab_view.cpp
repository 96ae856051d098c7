#include "labs/table/table_lab.hpp"
#include "ui/labs/lab_widgets.hpp"

#include <cmath>

namespace texelscope {

namespace {

void drawBuffers(LabPick& pick, const Evaluation& run) {
    const TableLab& table = run.scenario().table;
    const lab::Table settings = labSettings(table);
    int element = static_cast<int>(std::min(pick.element.value_or(16), static_cast<std::size_t>(table.length - 1)));
    ImGui::AlignTextToFramePadding();
    text("out[i][k] sums table[i][j][k] over j. Show");
    ImGui::SameLine();
    ImGui::SetNextItemWidth(em(9));
    if (ImGui::SliderInt("##element", &element, 0, table.length - 1, "k = %d", ImGuiSliderFlags_AlwaysClamp))
        pick.element = static_cast<std::size_t>(element);

    const FontScope mono(fonts().mono);
    const float gap = ImGui::GetStyle().ItemSpacing.x;
    const float width = std::clamp(
        (ImGui::GetContentRegionAvail().x - em(10.8F)) / static_cast<float>(table.columns) - gap, em(2), em(8));
    const float height = std::floor(
        std::clamp((ImGui::GetContentRegionAvail().y - em(12)) / static_cast<float>(table.rows), em(1.6F), em(3.4F)));
    for (int i = 0; i < table.rows; ++i) {
        for (int j = 0; j < table.columns; ++j) {
            const int buffer = i * table.columns + j;
            const int length = settings.lengthOf(buffer);
            labCell(fmt::format("table.{}.{}", i, j),
                    element < length ? fmt::format("{:g}", std::round(settings.valueOf(buffer, element) * 1e4) / 1e4)
                                     : "past end",
                    {width, height}, categoryColour(static_cast<std::size_t>(j)), element < length ? 0.28F : 0.1F);
            const ImVec2 foot(ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y);
            ImGui::GetWindowDrawList()->AddRectFilled(
                foot - ImVec2(0, em(0.16F)),
                foot + ImVec2(width * static_cast<float>(length) / static_cast<float>(table.length), 0),
                packed(categoryColour(static_cast<std::size_t>(j))));
            tooltip(fmt::format("table[{}][{}] has {} elements", i, j, length));
            ImGui::SameLine();
        }
        const std::size_t index =
            static_cast<std::size_t>(i) * static_cast<std::size_t>(table.length) + static_cast<std::size_t>(element);
        labCell(fmt::format("table.sum{}", i),
                index < run.lab->values.size() ? fmt::format("= {:.15g}", run.lab->values[index]) : "= ?",
                {em(10.6F), height}, palette().control, 1);
    }
}

} // namespace

void drawTableLab(const Evaluation& run, LabPick& pick) {
    drawBuffers(pick, run);
    if (run.scenario().table.doubles && !run.lab->values.empty())
        paragraph("Each value has a tiny fraction that a float would lose. The sums' last digits show that every bit "
                  "of the doubles came through.",
                  palette().dim);
    ImGui::Spacing();
    if (run.backend != Backend::Cuda) {
        caption("With a GPU, this lab also times each way of reading, and gives the kernel's local memory.");
        return;
    }
    heading("Time for each way");
    drawTimings(run.lab->timings, run);
    ImGui::Spacing();
    heading("Local memory for the kernel's own array of handles");
    const auto& local = run.lab->localBytes;
    if (local.size() == 2)
        paragraph(fmt::format("{} bytes a thread with a compile-time index, and {} with a run-time one, as "
                              "cudaFuncGetAttributes reports on {}.",
                              local[0], local[1], run.device.name));
}

} // namespace texelscope
