#include "ui/editor/editor.hpp"

#include "scenario/edits/field_edits.hpp"
#include "ui/editor/group_summary.hpp"
#include "ui/editor/mode_buttons.hpp"
#include "workspace/files/opening.hpp"
#include "workspace/scenario/editing.hpp"

namespace texelscope {
namespace {

/// Shows the worst finding inside it, and while it is folded, what it holds. Returns whether it is open.
bool sectionHeader(const char* title, const std::string& summary, const Finding* worst) {
    bool open = false;
    {
        const FontScope bold(fonts().bold);
        ImGui::PushStyleColor(ImGuiCol_Header, ImLerp(palette().panel, palette().control, 0.45F));
        open = ImGui::CollapsingHeader(title);
        ImGui::PopStyleColor();
    }
    markItem(fmt::format("section.{}", title), open ? "" : summary);
    const ImRect area(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
    if (worst != nullptr) drawSeverityIcon(worst->severity, {area.Max.x - em(0.8F), area.GetCenter().y});
    if (open) return true;
    const FontScope small(fonts().text, 0.86F);
    const ImVec2 start(area.Min.x + std::max(em(6.3F), ImGui::CalcTextSize(title).x + em(3.7F)),
                       area.GetCenter().y - ImGui::GetFontSize() / 2);
    const ImVec2 end(area.Max.x - em(worst != nullptr ? 1.5F : 0.3F), area.Max.y);
    ImGui::PushStyleColor(ImGuiCol_Text, palette().dim);
    ImGui::RenderTextEllipsis(ImGui::GetWindowDrawList(), ImFloor(start), end, end.x, summary.c_str(), nullptr,
                              nullptr);
    ImGui::PopStyleColor();
    return false;
}

/// The descriptor's rows lead in this order, whatever their order in a file.
constexpr std::array leadingFields{FieldId::ResourceLayered,    FieldId::TextureFilterMode,
                                   FieldId::TextureAddressMode, FieldId::TextureNormalizedCoords,
                                   FieldId::TextureSrgb,        FieldId::TextureReadMode};

/// At the foot of the pane, where it moves no control.
void drawFailure(const Workspace& workspace) {
    const EvaluationPtr& run = workspace.runs.ofDocument();
    const Call* failure = run && !workspace.findings().empty() ? run->firstFailure() : nullptr;
    if (failure == nullptr) return;
    const FontScope small(fonts().mono, 0.86F);
    clippedText(failure->name + " failed:", palette().error);
    clippedText(failure->status, palette().error);
    markItem("editor.failure",
             fmt::format("{} {} {}", keyOf(workspace.findings()[0].field), failure->name, failure->status));
}

void shapeRow(const Form& form) {
    constexpr auto names = std::to_array<std::string_view>({"1D", "2D", "3D", "layers"});
    const Scenario& scenario = form.workspace.scenario();
    auto shape = static_cast<std::size_t>(shapeOf(scenario));
    Field described = info(FieldId::ResourceLayered);
    described.cudaName = "cudaExtent, cudaArrayLayered";
    described.help =
        "In 3D, z is a coordinate that the filter blends. Layers are separate pictures, which never blend.";
    const FieldRow row(form, described, "Shape");
    if (segmented("shape", names, shape, row.controlWidth())) setShape(form.workspace, static_cast<Shape>(shape));
}

void drawFolderList(Workspace& workspace) {
    constexpr std::size_t mostRows = 6;
    if (workspace.folderScenarios.empty()) return;
    ImGui::SetNextItemOpen(true, ImGuiCond_Once);
    if (!sectionHeader("Textures", "", nullptr)) return;
    const auto rows = static_cast<float>(std::min(workspace.folderScenarios.size(), mostRows));
    ImGui::BeginChild("folder", {0, ImGui::GetTextLineHeightWithSpacing() * rows});
    for (const std::filesystem::path& path : workspace.folderScenarios) {
        if (ImGui::Selectable(asLabel(path.stem().string()).c_str(), path == workspace.scenarioDocument.path()))
            openPaths(workspace, {path});
        markItem("folder." + path.stem().string());
    }
    ImGui::EndChild();
}

} // namespace

void Editor::drawField(const Form& form, const Field& field, bool afterCompact) {
    switch (field.id) {
    case FieldId::DataValues: lists_.drawContents(form); break;
    case FieldId::DataConvert: drawConversions(form); break;
    case FieldId::FetchPoints: lists_.drawCoordinates(form); break;
    case FieldId::SurfacePoints: lists_.drawWritePlaces(form); break;
    case FieldId::SurfaceValues: lists_.drawWriteValues(form); break;
    case FieldId::ResourceLayered: shapeRow(form); break;
    case FieldId::TextureFilterMode: filterRow(form); break;
    case FieldId::TextureAddressMode: addressRows(form); break;
    default:
        if (field.compact) compactFlag(form, field, afterCompact);
        else fieldRow(form, field);
    }
}

void Editor::drawGroup(const Form& form, FieldGroup group) {
    std::vector<const Field*> fields;
    for (const Field& field : allFields()) {
        if (field.group == group && field.shown(field, form.workspace.scenario())) fields.push_back(&field);
    }
    std::ranges::stable_sort(fields, {},
                             [](const Field* field) { return std::ranges::find(leadingFields, field->id); });
    for (std::size_t i = 0; i < fields.size(); ++i) drawField(form, *fields[i], i > 0 && fields[i - 1]->compact);
    if (group == FieldGroup::Transform && form.workspace.scenario().fetch.transform != Transform() &&
        button("Remove the transform"))
        setTransform(form.workspace, {});
}

void Editor::drawOnly(Workspace& workspace, std::vector<FieldId> fields) {
    const auto applies = [&](const Field& field) {
        return info(field.group).lab == workspace.scenario().lab && field.shown(field, workspace.scenario());
    };
    std::erase_if(fields, [&](FieldId id) { return !applies(info(id)); });
    if (fields.empty() && workspace.scenario().lab == Lab::Texture)
        fields = {FieldId::TextureFilterMode, FieldId::TextureAddressMode};
    for (const Field& field : fields.empty() ? allFields() : std::span<const Field>()) {
        if (applies(field)) fields.push_back(field.id);
    }
    const Form form{workspace};
    for (const FieldId id : fields) drawField(form, info(id), false);
}

void Editor::draw(Workspace& workspace) {
    // Only a document's first faults open their groups, so that a later one shifts nothing under the pointer.
    if (workspace.runIsCurrent() && !std::exchange(hasSeenFindings_, true)) {
        for (const Finding& finding : workspace.findings()) {
            if (finding.isFault() && !finding.cause) open_.insert(info(finding.field).group);
        }
    }
    const Form form{workspace, std::exchange(reveal_, std::nullopt)};
    if (form.reveal) open_.insert(info(*form.reveal).group);
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, std::round(em(0.18F)));
    // The scrollbar's room is kept, or it would shift the controls as it comes.
    ImGui::PushStyleColor(ImGuiCol_ScrollbarGrab, scrolls_ ? palette().controlHover : ImVec4());
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(0.25F), 0});
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() - em(0.25F));
    ImGui::BeginChild("groups", {ImGui::GetContentRegionAvail().x + em(0.55F), -em(1.9F)},
                      ImGuiChildFlags_NavFlattened | ImGuiChildFlags_AlwaysUseWindowPadding,
                      ImGuiWindowFlags_AlwaysVerticalScrollbar);
    ImGui::PopStyleVar();
    ImGui::PopStyleColor();
    scrolls_ = ImGui::GetScrollMaxY() > 0;
    if (!std::exchange(hasBeenDrawn_, true)) ImGui::SetScrollY(0);
    ImGui::PushClipRect(ImGui::GetWindowPos(), ImGui::GetWindowPos() + ImGui::GetWindowSize(), false);
    drawFolderList(workspace);
    for (const GroupInfo& group : allGroups()) {
        if (group.lab && group.lab != workspace.scenario().lab) continue;
        if (!group.folds) {
            heading(group.title);
            drawGroup(form, group.id);
            ImGui::Dummy({0, em(0.2F)});
            continue;
        }
        ImGui::SetNextItemOpen(open_.contains(group.id));
        const Finding* worst = worstFault(workspace.findings(), [&](const Field& at) { return at.group == group.id; });
        if (sectionHeader(group.title, summaryOf(group.id, workspace.scenario()), worst)) {
            open_.insert(group.id);
            drawGroup(form, group.id);
        } else {
            open_.erase(group.id);
        }
    }
    ImGui::PopClipRect();
    ImGui::EndChild();
    drawFailure(workspace);
    ImGui::PopStyleVar();
}

} // namespace texelscope
