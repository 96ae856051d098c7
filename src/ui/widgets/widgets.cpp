#include "ui/widgets/widgets.hpp"

#include "base/text.hpp"

#include <cmath>

namespace texelscope {

namespace {

bool looksWhole(std::string_view number) { return number.find_first_of(".en") == std::string_view::npos; }

} // namespace

void text(std::string_view content, const ImVec4& colour) {
    ImGui::PushStyleColor(ImGuiCol_Text, colour);
    ImGui::TextUnformatted(std::string(content).c_str());
    ImGui::PopStyleColor();
}

std::string withDottedWordsWhole(std::string content, float width) {
    for (std::size_t start = 0; start < content.size();) {
        const std::size_t end = std::min(content.find('\n', start), content.size());
        const char* cut =
            ImGui::GetFont()->CalcWordWrapPosition(ImGui::GetFontSize(), &content[start], &content[end], width);
        auto at = static_cast<std::size_t>(cut - content.data());
        if (at > start && at < end && content[at - 1] == '.' && content[at] != ' ') {
            const std::size_t space = content.rfind(' ', at);
            if (space != std::string::npos && space > start) {
                content[space] = '\n';
                at = space;
            }
        }
        start = content.find_first_not_of(" \n", std::max(at, start + 1));
    }
    return content;
}

void paragraph(std::string_view content, const ImVec4& colour) {
    ImGui::PushTextWrapPos(0);
    text(withDottedWordsWhole(std::string(content), std::max(ImGui::GetContentRegionAvail().x, 1.0F)), colour);
    ImGui::PopTextWrapPos();
}

void clippedText(std::string_view content, const ImVec4& colour) {
    const std::string line(content.substr(0, content.find('\n')));
    const ImVec2 start = ImGui::GetCursorScreenPos() + ImVec2(0, ImGui::GetCurrentWindow()->DC.CurrLineTextBaseOffset);
    const ImVec2 size(std::max(ImGui::GetContentRegionAvail().x, 1.0F), ImGui::GetTextLineHeight());
    ImGui::PushStyleColor(ImGuiCol_Text, colour);
    ImGui::RenderTextEllipsis(ImGui::GetWindowDrawList(), start, start + size, start.x + size.x, line.data(),
                              line.data() + line.size(), nullptr);
    ImGui::PopStyleColor();
    ImGui::Dummy(size);
}

void caption(std::string_view content) {
    const FontScope small(fonts().text, 0.86F);
    paragraph(content, palette().dim);
}

void heading(std::string_view content) {
    const FontScope bold(fonts().bold);
    text(content);
}

void monoText(std::string_view content, const ImVec4& colour) {
    const FontScope mono(fonts().mono);
    text(content, colour);
}

void tooltip(std::string_view content) {
    if (content.empty() || !ImGui::BeginItemTooltip()) return;
    ImGui::PushTextWrapPos(em(22));
    text(content);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

std::string asLabel(std::string_view content) {
    std::string label = printable(content);
    for (std::size_t at = label.find("##"); at != std::string::npos; at = label.find("##", at)) label.insert(++at, " ");
    return label;
}

std::string shortNumber(double value) {
    if (std::isnan(value)) return "nan";
    if (value == std::trunc(value) && std::abs(value) < 1e10) return fmt::format("{:.0f}", value);
    int digits = 4;
    while (looksWhole(fmt::format("{:.{}g}", value, digits)) && digits < 9) ++digits;
    return fmt::format("{:.{}g}", value, digits);
}

std::string numberWithin(double value, float width) {
    const auto fits = [&](const std::string& label) { return ImGui::CalcTextSize(label.c_str()).x <= width; };
    std::vector<std::string> labels{shortNumber(value)};
    for (int digits = 3; digits >= 2 && value != std::trunc(value); --digits) {
        if (std::string label = fmt::format("{:.{}g}", value, digits); !looksWhole(label))
            labels.push_back(std::move(label));
    }
    if (std::abs(value) >= 10 && value != std::trunc(value)) labels.push_back(fmt::format("~{:.0f}", value));
    // Where one fraction would lose its leading 0, its neighbours do too.
    const bool isFraction = value != 0 && std::abs(value) < 1;
    if (const auto found = std::ranges::find_if(labels, fits); found != labels.end() && (!isFraction || fits("0.00")))
        return *found;
    for (std::string& label : labels) {
        if (isFraction && (label.starts_with("0.") || label.starts_with("-0."))) label.erase(label.find('0'), 1);
        if (fits(label)) return label;
    }
    return "";
}

bool button(const std::string& label, bool primary) {
    ImGui::PushStyleColor(ImGuiCol_Button, primary ? palette().accentFill : palette().control);
    const bool pressed = ImGui::Button(label.c_str());
    ImGui::PopStyleColor();
    markItem(label);
    return pressed;
}

bool toggleButton(const std::string& label, bool& on, std::string_view help) {
    const bool pressed = button(label, on);
    tooltip(help);
    on = on != pressed;
    return pressed;
}

bool menuItem(const std::string& label, const char* shortcut, bool selected, bool enabled) {
    const bool chosen = ImGui::MenuItem(asLabel(label).c_str(), shortcut, selected, enabled);
    markItem(label);
    return chosen;
}

float buttonWidth(std::string_view label) {
    return ImGui::CalcTextSize(std::string(label).c_str()).x + 2 * ImGui::GetStyle().FramePadding.x;
}

bool segmented(std::string_view name, std::span<const std::string_view> labels, std::size_t& chosen, float width) {
    float natural = 0;
    for (const std::string_view label : labels) natural += buttonWidth(label) + 1;
    const float extra = width > 0 ? (width + 1 - natural) / static_cast<float>(labels.size()) : 0;
    bool changed = false;
    ImGui::PushID(std::string(name).c_str());
    ImGui::BeginGroup();
    for (std::size_t i = 0; i < labels.size(); ++i) {
        if (i > 0) ImGui::SameLine(0, 1);
        ImGui::PushStyleColor(ImGuiCol_Button, i == chosen ? palette().accentFill : palette().control);
        ImGui::PushStyleColor(ImGuiCol_ButtonHovered, i == chosen ? palette().accentFill : palette().controlHover);
        const bool pressed = ImGui::Button(std::string(labels[i]).c_str(), {buttonWidth(labels[i]) + extra, 0});
        ImGui::PopStyleColor(2);
        markItem(fmt::format("{}={}", name, labels[i]));
        if (pressed && i != chosen) {
            chosen = i;
            changed = true;
        }
    }
    ImGui::EndGroup();
    ImGui::PopID();
    return changed;
}

void sameLineIfFits(float width) {
    ImGui::SameLine();
    if (ImGui::GetContentRegionAvail().x < width) ImGui::NewLine();
}

const ImVec4& severityColour(Severity severity) {
    if (severity == Severity::Note) return palette().accent;
    return severity == Severity::Error ? palette().error : palette().warning;
}

void drawSeverityIcon(Severity severity, ImVec2 centre) {
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const float r = em(0.38F);
    const float stroke = em(0.1F);
    const ImU32 colour = packed(severityColour(severity));
    const ImU32 ink = severity == Severity::Note ? colour : packed(palette().panel);
    const auto line = [&](ImVec2 from, ImVec2 to) {
        draw.AddLine(centre + from * r - ImVec2(0.5F, 0.5F), centre + to * r - ImVec2(0.5F, 0.5F), ink, stroke);
    };
    if (severity == Severity::Error) {
        draw.AddCircleFilled(centre, r, colour);
        line({-0.45F, -0.45F}, {0.45F, 0.45F});
        line({-0.45F, 0.45F}, {0.45F, -0.45F});
    } else if (severity == Severity::Warning) {
        draw.AddTriangleFilled(centre + ImVec2(0, -r * 1.05F), centre + ImVec2(r * 1.15F, r * 0.9F),
                               centre + ImVec2(-r * 1.15F, r * 0.9F), colour);
        line({0, -0.4F}, {0, 0.3F});
        line({0, 0.45F}, {0, 0.72F});
    } else {
        draw.AddCircle(centre, r, colour, 0, stroke * 0.8F);
        line({0, -0.1F}, {0, 0.55F});
        line({0, -0.55F}, {0, -0.3F});
    }
}

void severityIcon(Severity severity) {
    const float baseline = ImGui::GetCurrentWindow()->DC.CurrLineTextBaseOffset;
    ImGui::Dummy({em(), em()});
    drawSeverityIcon(severity, ImGui::GetItemRectMin() + ImVec2(em(0.5F), em(0.53F) + baseline));
}

void beginPane(const char* name, const ImRect& area, ImGuiWindowFlags flags) {
    ImGui::SetCursorScreenPos(ImFloor(area.Min));
    ImGui::PushStyleColor(ImGuiCol_ChildBg, palette().panel);
    ImGui::BeginChild(name, ImMax(ImFloor(area.GetSize()), {1, 1}),
                      ImGuiChildFlags_AlwaysUseWindowPadding | ImGuiChildFlags_NavFlattened, flags);
    ImGui::PopStyleColor();
    markArea(name, area);
}

float splitter(const char* name, const ImRect& area, ImGuiAxis axis) {
    ImGui::SetCursorScreenPos(area.Min);
    ImGui::InvisibleButton(name, ImMax(area.GetSize(), {1, 1}));
    markItem(name);
    if (!ImGui::IsItemHovered() && !ImGui::IsItemActive()) return 0;
    ImGui::SetMouseCursor(axis == ImGuiAxis_X ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
    ImGui::GetWindowDrawList()->AddRectFilled(area.Min, area.Max, packed(palette().accent, 0.5F));
    const ImVec2 moved = ImGui::IsItemActive() ? ImGui::GetIO().MouseDelta : ImVec2();
    return axis == ImGuiAxis_X ? moved.x : moved.y;
}

void drawTag(ImVec2 position, ImVec2 anchor, std::string_view content, const ImVec4& colour) {
    const std::string line(content);
    const ImVec2 padding(em(0.25F), em(0.05F));
    const ImVec2 size = ImGui::CalcTextSize(line.c_str()) + padding * 2;
    const ImVec2 corner = ImFloor(position - size * anchor);
    ImGui::GetWindowDrawList()->AddRectFilled(corner, corner + size, packed(palette().panel, 0.88F), em(0.2F));
    ImGui::GetWindowDrawList()->AddText(corner + padding, packed(colour), line.c_str());
}

std::size_t scrollRows(std::size_t count, float rowHeight, std::size_t& first) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size = ImGui::GetContentRegionAvail();
    const auto visible = static_cast<ImS64>(std::max(size.y / rowHeight, 1.0F));
    const auto total = static_cast<ImS64>(count);
    auto position = static_cast<ImS64>(first);
    if (ImGui::IsWindowHovered(ImGuiHoveredFlags_ChildWindows))
        position -= static_cast<ImS64>(std::lround(ImGui::GetIO().MouseWheel * 3));
    const auto keepInRange = [&] { position = std::clamp<ImS64>(position, 0, std::max<ImS64>(total - visible, 0)); };
    keepInRange();
    if (total > visible) {
        const ImRect bar(corner + ImVec2(size.x - ImGui::GetStyle().ScrollbarSize, 0), corner + size);
        ImGui::ScrollbarEx(bar, ImGui::GetID("rows"), ImGuiAxis_Y, &position, visible, total,
                           ImDrawFlags_RoundCornersAll);
        markArea("rows.scrollbar", bar);
    }
    keepInRange();
    first = static_cast<std::size_t>(position);
    return static_cast<std::size_t>(std::min(visible, total - position));
}

} // namespace texelscope
