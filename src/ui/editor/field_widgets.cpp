#include "ui/editor/field_widgets.hpp"

#include "base/text.hpp"
#include "ui/widgets/typing.hpp"
#include "workspace/scenario/editing.hpp"

#include <cmath>

namespace texelscope {

namespace {

constexpr float labelEms = 6.2F;

void fieldTooltip(const Field& field, std::string_view unused, const Finding* finding) {
    if (ImGui::IsAnyItemActive() || !ImGui::BeginItemTooltip()) return;
    ImGui::PushTextWrapPos(em(22));
    if (!field.cudaName.empty()) monoText(field.cudaName, palette().accent);
    text(field.help);
    markItem("tooltip", fmt::format("{} {}", field.cudaName, field.help));
    if (!unused.empty()) text(fmt::format("No effect here. {}", unused), palette().dim);
    if (finding != nullptr) text(capitalized(finding->message) + ".", severityColour(finding->severity));
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

/// Lights the item that was just drawn, from behind, if a finding or the lesson points at it.
void lightItem(const Form& form, const Field& field, const Finding* finding) {
    const auto* step = form.workspace.lesson.stepContent<StepScenario>();
    const bool taught = step != nullptr && step->highlight == field.id;
    ImRect area(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
    markArea(std::string(field.key), area, finding != nullptr ? std::string(keyOf(finding->id)) : "");
    if (form.reveal == field.id)
        ImGui::ScrollToRect(ImGui::GetCurrentWindow(), {area.Min - ImVec2(0, em(2)), area.Max + ImVec2(0, em(3))});
    area.Expand({em(0.2F), em(0.08F)});
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    if (finding != nullptr)
        draw.AddRectFilled(area.Min, area.Max, packed(severityColour(finding->severity), 0.22F), em(0.2F));
    if (taught || finding != nullptr)
        draw.AddRect(area.Min, area.Max, packed(taught ? palette().accent : severityColour(finding->severity)),
                     em(0.2F), 0, em(taught ? 0.12F : 0.06F));
}

/// An empty box would be lost in a row that is lit.
bool outlinedCheckbox(const std::string& label, bool& on) {
    ImGui::PushStyleVar(ImGuiStyleVar_FrameBorderSize, 1);
    ImGui::PushStyleColor(ImGuiCol_Border, packed(palette().dim, 0.7F));
    const bool changed = ImGui::Checkbox(label.c_str(), &on);
    ImGui::PopStyleColor();
    ImGui::PopStyleVar();
    return changed;
}

bool choiceControl(const Field& field, const std::string& name, double& value, float width) {
    auto chosen = static_cast<std::size_t>(value);
    std::vector<std::string_view> keys;
    float natural = 0;
    for (const Choice& choice : field.choices()) natural += buttonWidth(keys.emplace_back(choice.key)) + 1;
    if (keys.size() <= 3 && natural <= width + em(0.8F)) {
        segmented(name, keys, chosen, width);
    } else {
        ImGui::SetNextItemWidth(width);
        const bool open =
            ImGui::BeginCombo(("##" + name).c_str(), std::string(keys[chosen]).c_str(), ImGuiComboFlags_HeightLarge);
        if (!open) markItem(name + ".open");
        for (std::size_t i = 0; open && i < keys.size(); ++i) {
            if (ImGui::Selectable(std::string(keys[i]).c_str(), i == chosen)) chosen = i;
            markItem(fmt::format("{}={}", name, keys[i]));
            const Choice& choice = field.choices()[i];
            if (!choice.help.empty())
                tooltip(choice.cudaName.empty() ? std::string(choice.help)
                                                : fmt::format("{}\n{}", choice.cudaName, choice.help));
        }
        if (open) ImGui::EndCombo();
    }
    return std::exchange(value, static_cast<double>(chosen)) != static_cast<double>(chosen);
}

bool numberControl(const Field& field, const std::string& name, double& value, float width) {
    const bool whole = field.kind == FieldKind::Integer;
    const auto speed =
        static_cast<float>(whole ? std::max(0.1, std::abs(value) / 200)
                                 : 0.01 * std::clamp(std::isfinite(value) ? std::abs(value) / 4 : 1, 1.0, 1e6));
    // Five digits would show the end of a long buffer rounded, and with an exponent.
    const char* realFormat = std::abs(value) < 1e5 ? "%.5g" : "%.9g";
    double edited = value;
    ImGui::SetNextItemWidth(width);
    const bool changed = ImGui::DragScalar(("##" + name).c_str(), ImGuiDataType_Double, &edited, speed, nullptr,
                                           nullptr, whole ? "%.0f" : realFormat);
    markItem(name + ".number");
    if (!changed || (!std::isfinite(edited) && !field.singlePrecision)) return false;
    value = whole ? std::clamp(std::round(edited), field.min, field.max) : edited;
    return true;
}

/// How many of an array field's values matter here.
std::size_t shownCount(const Field& field, const Scenario& scenario) {
    return field.perArgument ? argumentsOf(scenario.fetch.function).size() : field.count;
}

/// dPdx and dPdy each have a line of their own, under the coordinates.
std::size_t boxesPerLine(const Field& field, const Scenario& scenario) {
    const std::size_t count = shownCount(field, scenario);
    return field.perArgument ? info(scenario.fetch.function).position(Role::Gradient).value_or(count) : count;
}

bool startsLine(const Field& field, const Scenario& scenario, std::size_t i) {
    if (i == 0 || !field.perArgument) return i == 0;
    const Argument& argument = argumentsOf(scenario.fetch.function)[i];
    return argument.role == Role::Gradient && argument.axis == 0;
}

std::vector<std::string_view> headingsOf(const Field& field, const Scenario& scenario) {
    std::vector<std::string_view> names;
    if (field.perArgument)
        std::ranges::transform(argumentsOf(scenario.fetch.function), std::back_inserter(names), &Argument::name);
    else if (field.count > 1) names = split(field.parts, ' ');
    if (!names.empty()) names.resize(boxesPerLine(field, scenario));
    return names;
}

float boxWidth(float width, std::size_t boxes) {
    const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
    return std::floor((width + gap) / static_cast<float>(boxes) - gap);
}

bool valueControl(const Field& field, const Scenario& scenario, FieldValue& value, float width) {
    if (field.kind == FieldKind::Text) {
        ImGui::SetNextItemWidth(width);
        return textLine("##text", "", value.text);
    }
    const std::size_t count = shownCount(field, scenario);
    const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
    const float each = boxWidth(width, boxesPerLine(field, scenario));
    const float left = ImGui::GetCursorPosX();
    bool changed = false;
    for (std::size_t i = 0; i < count; ++i) {
        if (startsLine(field, scenario, i)) ImGui::SetCursorPosX(left);
        else ImGui::SameLine(0, gap);
        if (i > 0 && startsLine(field, scenario, i))
            labelBesideBoxes(argumentsOf(scenario.fetch.function)[i].step == 0 ? "dPdx" : "dPdy");
        const std::string name = field.count == 1 ? std::string(field.key) : fmt::format("{}[{}]", field.key, i);
        const bool edited = field.kind == FieldKind::Choice ? choiceControl(field, name, value.numbers[i], each)
                                                            : numberControl(field, name, value.numbers[i], each);
        changed = changed || edited;
    }
    return changed;
}

const Finding* faultAt(const Form& form, const Field& field) {
    return worstFault(form.workspace.findings(), [&](const Field& at) { return at.id == field.id; });
}

} // namespace

const Finding* worstFault(const Findings& findings, const std::function<bool(const Field&)>& among) {
    const Finding* worst = nullptr;
    for (const Finding& finding : findings) {
        if (finding.isFault() && among(info(finding.field)) && (worst == nullptr || finding.severity < worst->severity))
            worst = &finding;
    }
    return worst;
}

FieldRow::FieldRow(const Form& form, const Field& field, std::string_view label)
    : form_(form), field_(field), unused_(field.unused(form.workspace.scenario())), finding_(faultAt(form, field)),
      width_(std::max(ImGui::GetContentRegionAvail().x - em(labelEms), em(3))) {
    form.headings.clear();
    layers_.Split(ImGui::GetWindowDrawList(), 2);
    layers_.SetCurrentChannel(ImGui::GetWindowDrawList(), 1);
    ImGui::PushID(std::string(field.key).c_str());
    ImGui::PushStyleVar(ImGuiStyleVar_Alpha, unused_.empty() || finding_ != nullptr ? 1 : 0.45F);
    ImGui::BeginGroup();
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::AlignTextToFramePadding();
    text(label.empty() ? field.label : label);
    if (finding_ != nullptr && ImGui::GetItemRectSize().x < em(labelEms - 1.1F))
        drawSeverityIcon(finding_->severity, corner + ImVec2(em(labelEms - 0.65F), ImGui::GetFrameHeight() / 2));
    ImGui::SameLine(em(labelEms));
}

FieldRow::~FieldRow() {
    ImGui::EndGroup();
    ImGui::PopStyleVar();
    layers_.SetCurrentChannel(ImGui::GetWindowDrawList(), 0);
    lightItem(form_, field_, finding_);
    layers_.Merge(ImGui::GetWindowDrawList());
    fieldTooltip(field_, unused_, finding_);
    ImGui::PopID();
}

void columnHeadings(std::span<const std::string_view> names, float width, float gap) {
    const FontScope small(fonts().text, 0.8F);
    ImVec2 centre = ImGui::GetCursorScreenPos() + ImVec2(width / 2, em(0.1F));
    for (const std::string_view name : names) {
        const std::string label(name);
        ImGui::GetWindowDrawList()->AddText(ImFloor(centre - ImVec2(ImGui::CalcTextSize(label.c_str()).x / 2, 0)),
                                            packed(palette().dim, ImGui::GetStyle().Alpha), label.c_str());
        centre.x += width + gap;
    }
    ImGui::Dummy({width, em(0.75F)});
}

void labelBesideBoxes(const std::string& label) {
    const ImVec2 offset(-ImGui::CalcTextSize(label.c_str()).x - em(0.4F), ImGui::GetStyle().FramePadding.y);
    ImGui::GetWindowDrawList()->AddText(ImGui::GetCursorScreenPos() + offset, packed(palette().dim), label.c_str());
}

void fieldRow(const Form& form, const Field& field) {
    Workspace& workspace = form.workspace;
    const float toggleWidth = field.optional ? em(2.2F) : 0;
    const std::vector<std::string_view> headings = headingsOf(field, workspace.scenario());
    if (!headings.empty() && (headings != form.headings || toggleWidth != form.toggleWidth)) {
        const float width = std::max(ImGui::GetContentRegionAvail().x - em(labelEms), em(3)) - toggleWidth;
        ImGui::SetCursorPosX(ImGui::GetCursorPosX() + em(labelEms));
        columnHeadings(headings, boxWidth(width, headings.size()), ImGui::GetStyle().ItemInnerSpacing.x);
    }
    const FieldRow row(form, field);
    form.headings = headings;
    form.toggleWidth = toggleWidth;
    FieldValue value = field.get(workspace.scenario());
    if (field.kind == FieldKind::Flag) {
        bool on = value.numbers[0] != 0;
        if (outlinedCheckbox("##flag", on)) setField(workspace, field.id, {{on ? 1.0 : 0.0}});
        markItem(fmt::format("{}.flag", field.key));
        ImGui::SameLine();
        ImGui::Dummy({ImGui::GetContentRegionAvail().x, 0});
        return;
    }
    const bool automatic = field.optional && value.numbers.empty();
    if (automatic) value = field.effective(workspace.scenario());
    ImGui::PushStyleColor(ImGuiCol_Text, automatic ? palette().dim : palette().text);
    const bool changed = valueControl(field, workspace.scenario(), value, row.controlWidth() - toggleWidth);
    ImGui::PopStyleColor();
    if (changed) setField(workspace, field.id, value);
    if (!field.optional) return;

    ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
    ImGui::PushStyleColor(ImGuiCol_Button, automatic ? palette().accentFill : palette().control);
    {
        const float height = ImGui::GetFrameHeight();
        const FontScope small(fonts().text, 0.82F);
        if (ImGui::Button("auto", {-FLT_MIN, height})) setField(workspace, field.id, automatic ? value : FieldValue());
    }
    ImGui::PopStyleColor();
    markItem(fmt::format("{}.auto", field.key));
    tooltip("Automatic: follows the rest of the scenario.");
}

void compactFlag(const Form& form, const Field& field, bool besideLast) {
    const std::string_view unused = field.unused(form.workspace.scenario());
    const Finding* finding = faultAt(form, field);
    if (besideLast) sameLineIfFits(buttonWidth(field.label) + em(1.2F));
    bool on = field.get(form.workspace.scenario()).numbers[0] != 0;
    ImGui::PushStyleVar(ImGuiStyleVar_Alpha, unused.empty() || finding != nullptr ? 1 : 0.45F);
    if (outlinedCheckbox(std::string(field.label), on)) setField(form.workspace, field.id, {{on ? 1.0 : 0.0}});
    ImGui::PopStyleVar();
    lightItem(form, field, finding);
    fieldTooltip(field, unused, finding);
}

} // namespace texelscope
