#include "ui/widgets/run_widgets.hpp"

#include "ui/widgets/widgets.hpp"

namespace texelscope {

std::string_view originOf(const Evaluation& run) { return run.backend == Backend::Cuda ? "GPU" : "CPU model"; }

void drawTimings(std::span<const Timing> timings, const Evaluation& run) {
    if (timings.empty()) {
        paragraph(run.backend == Backend::Cuda ? "Nothing ran that could be timed."
                                               : "Times are measured, never modelled, so they need a GPU.",
                  palette().dim);
        return;
    }
    const double slowest = std::ranges::max(timings, {}, &Timing::milliseconds).milliseconds;
    for (const Timing& timing : timings) {
        const float start = ImGui::GetCursorPosX();
        ImGui::AlignTextToFramePadding();
        text(timing.method);
        ImGui::SameLine();
        ImGui::SetCursorPosX(start + em(4));
        ImGui::ProgressBar(static_cast<float>(timing.milliseconds / slowest), {em(5), 0}, "");
        ImGui::SameLine();
        text(fmt::format("{:.1f} \u00B5s, {} values", timing.milliseconds * 1000, timing.agrees ? "same" : "different"),
             timing.agrees ? palette().text : palette().warning);
        markItem("timing." + timing.method);
    }
    text(fmt::format("Median of 21 launches on {}", run.device.name), palette().dim);
}

} // namespace texelscope
