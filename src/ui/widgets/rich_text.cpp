#include "ui/widgets/rich_text.hpp"

#include "formats/pages/glossary.hpp"

#include <cmath>

namespace texelscope {

namespace {

ImFont* fontOf(TextSpan::Style style) {
    if (style == TextSpan::Style::Plain) return ImGui::GetFont();
    return style == TextSpan::Style::Code ? fonts().mono : fonts().bold;
}

/// Returns whether it was clicked.
bool drawLink(const ImRect& word, const std::string& target) {
    const bool hovered = ImGui::IsWindowHovered() && word.Contains(ImGui::GetMousePos());
    const float y = std::floor(word.Max.y - word.GetHeight() * 0.08F);
    ImGui::GetWindowDrawList()->AddLine({word.Min.x, y}, {word.Max.x, y}, packed(palette().accent, hovered ? 1 : 0.6F),
                                        std::max(em(0.06F), 1.0F));
    markArea("link." + target, word);
    if (!hovered) return false;
    ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    if (const GlossaryEntry* entry = glossaryEntryAt(target); entry != nullptr && ImGui::BeginTooltip()) {
        ImGui::PushTextWrapPos(em(22));
        text(entry->meaning);
        ImGui::PopTextWrapPos();
        markItem("tooltip", entry->meaning);
        ImGui::EndTooltip();
    }
    return ImGui::IsMouseClicked(ImGuiMouseButton_Left);
}

} // namespace

std::optional<std::string> drawRichText(const RichText& spans, const ImVec4& colour) {
    const ImVec2 corner = ImFloor(ImGui::GetCursorScreenPos());
    const float width = std::max(ImGui::GetContentRegionAvail().x, em(2));
    const float lineHeight = ImGui::GetTextLineHeight();
    std::optional<std::string> clicked;
    ImVec2 pen;
    for (const TextSpan& span : spans) {
        ImFont* font = fontOf(span.style);
        const float size = ImGui::GetFontSize() * (font == fonts().mono ? 0.8F : 1);
        for (std::string_view rest = span.text; !rest.empty();) {
            const std::size_t length = std::clamp<std::size_t>(rest.find_first_of(" \n"), 1, rest.size());
            const char* const start = rest.begin();
            const char* end = start + length;
            const bool isGap = rest[0] == ' ' || rest[0] == '\n';
            // A word that is wider than the pane is cut.
            const float advance = font->CalcTextSizeA(size, width, 0, start, end, &end).x;
            end = std::max(end, start + 1);
            const bool clings = std::string_view(".,;:)").find(rest[0]) != std::string_view::npos;
            if (rest[0] == '\n' || (!isGap && pen.x > 0 && pen.x + advance > width + (clings ? em(0.4F) : 0)))
                pen = {0, pen.y + lineHeight};
            const ImRect word(corner + pen, corner + pen + ImVec2(advance, lineHeight));
            if (!isGap)
                ImGui::GetWindowDrawList()->AddText(font, size, word.Min + ImVec2(0, (lineHeight - size) * 0.7F),
                                                    packed(colour), start, end);
            if (!span.target.empty() && pen.x + advance <= width && drawLink(word, span.target)) clicked = span.target;
            if (rest[0] != '\n') pen.x += advance;
            rest.remove_prefix(static_cast<std::size_t>(end - start));
        }
    }
    ImGui::Dummy({pen.y > 0 ? width : std::min(pen.x, width), pen.y + lineHeight});
    return clicked;
}

} // namespace texelscope
