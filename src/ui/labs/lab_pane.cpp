#include "ui/labs/lab_pane.hpp"

#include "base/enum_table.hpp"
#include "ui/widgets/widgets.hpp"

#include <cmath>

namespace texelscope {
namespace {

struct LabView {
    Lab id;
    std::string_view title;
    void (*draw)(const Evaluation&, LabPick&);
    std::array<float, 2> ems; ///< the least room that it looks right in
};

constexpr auto labViews = std::to_array<LabView>({
    {Lab::Table, "A table of textures", drawTableLab, {26, 19}},
    {Lab::Pitched, "A pitched 2D array in a kernel", drawPitchedLab, {24, 20}},
    {Lab::Shared, "Shared memory and pointer types", drawSharedLab, {29, 24}},
});
static_assert(describesEveryValue(labViews, 1), "each value needs a row, in the same order");

void drawLabHeading(std::string_view title, const Evaluation& run, Consent& consent) {
    {
        const FontScope large(fonts().bold, 1.15F);
        text(title);
    }
    if (const Call* failure = run.firstFailure()) {
        severityIcon(Severity::Error);
        ImGui::SameLine();
        paragraph(fmt::format("{} returned {}{}", failure->name, failure->status,
                              run.backend == Backend::Cuda && failure->name.starts_with("cuda")
                                  ? ". It ran in a child process, so this window carries on."
                                  : "."),
                  palette().error);
        markItem("lab.failure", failure->status);
    } else if (run.lab->mayFault) {
        severityIcon(Severity::Warning);
        ImGui::SameLine();
        paragraph("The kernel reads an address that is not the device's. That is undefined, so the model gives no "
                  "values; a GPU usually reports an illegal address.",
                  palette().warning);
        markItem("lab.undefined");
        if (!run.sparedCard) return;
        if (button("Fault for real")) consent.sparesCard = false;
        ImGui::SameLine();
        ImGui::AlignTextToFramePadding();
        paragraph(
            "After a real fault, this card's driver cannot both draw and run CUDA until it is reset, so the window "
            "would go on with the CPU model.",
            palette().dim);
    }
}

} // namespace

void LabPane::keepIn(View& view) const {
    view.element = pick_.element;
    if (pick_.phase != LabPick().phase) view.barrier = pick_.phase;
    if (pick_.firstThread > 0) view.firstThread = pick_.firstThread;
}

void LabPane::restore(const View& view) {
    pick_ = {view.element, static_cast<int>(view.barrier.value_or(LabPick().phase)),
             static_cast<int>(view.firstThread.value_or(0))};
}

void LabPane::draw(const Evaluation* run, bool hidden, Consent& consent) {
    if (hidden) {
        drawTag(ImGui::GetWindowPos() + ImGui::GetWindowSize() / 2, {0.5F, 0.5F}, "Predict it, then reveal",
                palette().dim);
    } else if (run != nullptr && !run->error.empty()) {
        paragraph(capitalized(run->error), palette().warning);
    } else if (run != nullptr && run->lab) {
        const LabView& view = rowOf(labViews, run->scenario().lab);
        // A lab grows with its pane, in steps since each size costs a font.
        const ImVec2 room = ImGui::GetWindowSize() / ImVec2(em(view.ems[0]), em(view.ems[1]));
        const Magnifier fill(std::clamp(std::floor(std::min(room.x, room.y) * 8) / 8, 1.0F, 1.5F));
        drawLabHeading(view.title, *run, consent);
        view.draw(*run, pick_);
    }
}

} // namespace texelscope
