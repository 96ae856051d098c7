#include "ui/labs/lab_widgets.hpp"

namespace texelscope {

void drawLabHeading(Workbench& bench, std::string_view title, const Evaluation& run) {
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
        if (run.request.faultsAllowed || run.request.backend == BackendChoice::Cpu || !gpuInfo().usable) return;
        if (button("Fault for real")) bench.sparesCard = false;
        ImGui::SameLine();
        ImGui::AlignTextToFramePadding();
        paragraph(
            "After a real fault, this card's driver cannot both draw and run CUDA until it is reset, so the window "
            "would go on with the CPU model.",
            palette().dim);
    }
}

std::string labValue(const LabResult& result, std::size_t index) {
    return index < result.values.size() && result.isDefined(index) ? shortNumber(result.values[index]) : "?";
}

bool labCell(const std::string& name, const std::string& label, ImVec2 size, const ImVec4& colour, float strength,
             bool outlined) {
    const bool clicked = ImGui::InvisibleButton(name.c_str(), size);
    markItem(name, label);
    if (!ImGui::IsItemVisible()) return false;
    const ImRect area(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddRectFilled(area.Min, area.Max, packed(colour, strength), em(0.15F));
    if (outlined) draw.AddRect(area.Min, area.Max, packed(palette().text), em(0.15F), 0, em(0.1F));
    const ImVec2 extent = ImGui::CalcTextSize(label.c_str());
    if (extent.x <= size.x) draw.AddText(ImFloor(area.GetCenter() - extent / 2), packed(palette().text), label.c_str());
    return clicked;
}

} // namespace texelscope
