#include "ui/tabs/upload_tab.hpp"

#include "engine/follow_up.hpp"
#include "model/setup.hpp"
#include "ui/views/view_support.hpp"
#include "ui/widgets/run_widgets.hpp"
#include <fmt/ranges.h>

namespace texelscope {

namespace {

constexpr std::size_t mostSlicesShown = 12;

void drawSliceCoverage(const Plan& plan, std::size_t slice, float side) {
    const Extent size{plan.storage.rowBytes(plan.levels[0].size[0]), plan.storage.rows(plan.levels[0].size[1]), 1};
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::Dummy({side, side});
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddRectFilled(corner, corner + ImVec2(side, side), packed(palette().canvas));
    std::string label = "unfilled";
    for (std::size_t i = 0; i < plan.copies.size() && plan.copies[i].level == 0; ++i) {
        const Copy& copy = plan.copies[i];
        // A copy by byte count runs on from row to row.
        const SourceBox box = sourceOf(copiesRows(copy.call) ? copy : plan.plainCopy(0), plan.storage);
        const Extent start = landingOf(copy, plan.storage);
        const Extent extent{box.rowBytes, box.rows, box.slices};
        if (copyFault(plan, copy) != CopyFault::None || box.empty() || slice < start[2] ||
            slice >= start[2] + extent[2])
            continue;
        const auto place = [&](std::size_t x, std::size_t y) {
            return corner + ImVec2(static_cast<float>(x) / static_cast<float>(size[0]),
                                   static_cast<float>(y) / static_cast<float>(size[1])) *
                                side;
        };
        draw.AddRectFilled(place(start[0], start[1]), place(start[0] + extent[0], start[1] + extent[1]),
                           packed(categoryColour(i + 2)));
        label = fmt::format("copy {}", i + 1);
    }
    draw.AddRect(corner, corner + ImVec2(side, side), packed(palette().dim));
    const FontScope small(fonts().text, 0.82F);
    drawTag(corner + ImVec2(side / 2, em(0.2F)), {0.5F, 0}, fmt::format("z {}", slice));
    drawTag(corner + ImVec2(side / 2, side - em(0.2F)), {0.5F, 1}, label);
    markItem(fmt::format("upload.slice{}", slice), label);
}

} // namespace

void UploadTab::drawLayerTimings(const Evaluation& run) {
    if (!run.gpu) {
        drawTimings({}, run);
        return;
    }
    const auto* answer = timings_.ask(run.scenario(), timeLayeredAndVolume);
    if (answer == nullptr || answer->key != run.scenario()) text("Timing...", palette().dim);
    else if (answer->value) drawTimings(*answer->value, run);
    else paragraph(capitalized(answer->error), palette().warning);
}

void UploadTab::draw(const Scene& scene) {
    if (scene.samples().empty()) return;
    const Evaluation& run = scene.samples().evaluation();
    const Plan plan = planFor(run.scenario(), run.device);
    const Launch launch = launchFor(run.scenario().kernel, run.outcome.shape);
    paragraph(fmt::format("The launch is {} blocks of {} threads, for {} samples.", fmt::join(launch.grid, " x "),
                          fmt::join(launch.block, " x "), describe(run.outcome.shape)),
              palette().dim);
    if (plan.padsHost) {
        paragraph(fmt::format("The host's rows lie {} bytes apart, and the first starts at byte {}.",
                              plan.hostRows.pitch, plan.hostRows.first),
                  palette().dim);
    }
    if (!isArray(run.scenario().resource)) {
        const Call copy = copyCall(plan, plan.copies[0]);
        paragraph(fmt::format("{} copies into this memory: {}. The Memory tab shows the bytes that the texture finds.",
                              copy.name, copy.arguments),
                  palette().dim);
        return;
    }
    const float side = std::clamp(ImGui::GetContentRegionAvail().y - em(0.3F), em(3.6F), em(5.5F));
    const std::size_t slices = plan.levels[0].size[2];
    for (std::size_t slice = 0; slice < std::min(slices, mostSlicesShown); ++slice) {
        if (slice > 0) sameLineIfFits(side);
        drawSliceCoverage(plan, slice, side);
    }
    if (slices > mostSlicesShown) text(fmt::format("and {} more slices", slices - mostSlicesShown), palette().dim);
    if (run.scenario().data.size[2] == 0) return;
    sameLineIfFits(em(20));
    ImGui::BeginGroup();
    heading("The same reads, layered and 3D");
    drawLayerTimings(run);
    ImGui::EndGroup();
}

} // namespace texelscope
