#include "ui/widgets/code_editor.hpp"

#include "ui/widgets/typing.hpp"

#include <fmt/ranges.h>

namespace texelscope {

namespace {

/// Makes in `code` the change from `before` to `after`, which have no carriage returns. The other lines keep their
/// endings, even where those are mixed.
std::string withSameEdit(std::string_view code, std::string_view before, std::string_view after) {
    const auto start = static_cast<std::size_t>(std::ranges::mismatch(before, after).in1 - before.begin());
    std::string_view added = after.substr(start);
    std::size_t end = before.size();
    for (; end > start && added.ends_with(before[end - 1]); --end) added.remove_suffix(1);
    const auto placeInCode = [&](std::size_t shown) {
        std::size_t place = 0;
        for (; shown > 0; ++place) shown -= code[place] != '\r' ? 1 : 0;
        return place;
    };
    const std::string_view ending = code.find("\r\n") != std::string_view::npos ? "\r\n" : "\n";
    return fmt::format("{}{}{}", code.substr(0, placeInCode(start)), fmt::join(split(added, '\n'), ending),
                       code.substr(placeInCode(end)));
}

/// Dear ImGui pastes U+FFFD for a character past U+FFFF, such as an emoji or a rare Chinese one. This puts it back.
void restorePastedCharacters(ImGuiInputTextCallbackData* edit) {
    constexpr std::string_view replacement = "\uFFFD";
    const ImGuiIO& io = ImGui::GetIO();
    const bool pastes =
        (io.KeyCtrl && ImGui::IsKeyDown(ImGuiKey_V)) || (io.KeyShift && ImGui::IsKeyDown(ImGuiKey_Insert));
    const char* clipboard = pastes ? ImGui::GetClipboardText() : nullptr;
    const std::string_view pasted = clipboard != nullptr ? clipboard : "";
    auto place = static_cast<std::size_t>(edit->CursorPos);
    for (std::size_t i = pasted.size(); i-- > 0;) {
        const bool isWide = static_cast<unsigned char>(pasted[i]) >= 0xF0;
        if (!isWide && !pasted.substr(i).starts_with(replacement)) continue;
        place = std::string_view(edit->Buf, place).rfind(replacement);
        if (place == std::string_view::npos) break;
        const std::string character(pasted.substr(i, isWide ? 4 : replacement.size()));
        edit->InsertChars(static_cast<int>(place), character.c_str());
        edit->DeleteChars(static_cast<int>(place + character.size()), replacement.size());
    }
}

/// As the first line that is indented has it.
std::string indentUnitOf(std::string_view code) {
    constexpr std::size_t widest = 4;
    for (const std::string_view line : split(code, '\n')) {
        const std::size_t depth = line.find_first_not_of(" \t");
        if (depth != std::string_view::npos && (depth > 1 || line.starts_with('\t')))
            return line.starts_with('\t') ? "\t" : std::string(std::min(depth, widest), ' ');
    }
    return std::string(widest, ' ');
}

/// A new line starts as far in as the last, and further after an opening brace. A closing brace goes back out.
void indentAsTyped(ImGuiInputTextCallbackData* edit, std::string_view before) {
    const std::string_view text(edit->Buf, static_cast<std::size_t>(edit->BufTextLen));
    const auto cursor = static_cast<std::size_t>(edit->CursorPos);
    if (cursor == 0 || text.size() != before.size() + 1 || ImGui::GetIO().KeyCtrl) return;
    const std::size_t lineStart = cursor < 2 ? 0 : text.rfind('\n', cursor - 2) + 1;
    const std::string_view line = text.substr(lineStart, cursor - 1 - lineStart);
    const std::string indent(line.substr(0, line.find_first_not_of(" \t")));
    const std::string unit = indent.starts_with('\t') ? "\t" : indentUnitOf(before);
    if (text[cursor - 1] == '\n') {
        const bool opens = trimmed(line).ends_with('{') && !text.substr(cursor).starts_with('}');
        edit->InsertChars(edit->CursorPos, (indent + (opens ? unit : "")).c_str());
    } else if (text[cursor - 1] == '}' && line == indent && indent.ends_with(unit)) {
        edit->DeleteChars(static_cast<int>(cursor - 1 - unit.size()), static_cast<int>(unit.size()));
    }
}

/// Puts one more indent before each line of the selection.
void indentSelection(ImGuiInputTextCallbackData* edit) {
    const std::string text(edit->Buf, static_cast<std::size_t>(edit->BufTextLen));
    const std::string unit = indentUnitOf(text);
    const auto [first, end] = std::minmax({edit->SelectionStart, edit->SelectionEnd});
    const std::size_t start = std::string_view(text).substr(0, static_cast<std::size_t>(first)).rfind('\n') + 1;
    std::size_t added = 0;
    for (std::size_t at = start; std::cmp_less(at, end); at = std::min(text.find('\n', at), text.size()) + 1) {
        if (text[at] == '\n') continue;
        edit->InsertChars(static_cast<int>(at + added), unit.c_str());
        added += unit.size();
    }
    edit->SelectionStart = static_cast<int>(start);
    edit->CursorPos = edit->SelectionEnd = end + static_cast<int>(added);
}

/// Where they do not fit, those of the current line or the one under the mouse go below it.
void drawValues(ImDrawList& draw, const LineMark& mark, const ImRect& row, float codeEnd) {
    const ImVec2 size = ImGui::CalcTextSize(mark.values.c_str());
    const ImU32 colour = packed(mark.isCurrent ? palette().warning : palette().dim);
    const ImVec2 beside(codeEnd + em(1.2F), row.Min.y);
    const bool isWanted = mark.isCurrent || (ImGui::IsWindowHovered(ImGuiHoveredFlags_ChildWindows) &&
                                             row.Contains(ImGui::GetMousePos()));
    if (beside.x + size.x <= row.Max.x || !isWanted) {
        draw.AddText(beside, colour, mark.values.c_str());
        return;
    }
    const ImVec2 below(std::max(row.Max.x - size.x - em(0.4F), row.Min.x), row.Max.y);
    draw.AddRectFilled(below - ImVec2(em(0.4F), 0), {row.Max.x, below.y + size.y}, packed(palette().control));
    draw.AddText(below, mark.isCurrent ? colour : packed(palette().text), mark.values.c_str());
}

float marginWidth(std::size_t lines, const LineMarks& marks) {
    float widestCount = 0;
    for (const auto& [line, mark] : marks)
        widestCount = std::max(widestCount, ImGui::CalcTextSize(mark.count.c_str()).x);
    return em(1.9F) + widestCount + ImGui::CalcTextSize(std::to_string(lines).c_str()).x;
}

} // namespace

void CodeEditor::show(std::string code) {
    std::erase(code, '\r');
    shown_ = std::move(code);
    lines_ = colourLines(shown_);
    longestLine_ = 0;
    for (const std::string_view line : split(shown_, '\n'))
        longestLine_ =
            std::max(longestLine_, line.size() + 3 * static_cast<std::size_t>(std::ranges::count(line, '\t')));
}

int CodeEditor::onTextEvent(ImGuiInputTextCallbackData* event) {
    CodeEditor& editor = *static_cast<CodeEditor*>(event->UserData);
    if (event->EventFlag == ImGuiInputTextFlags_CallbackCharFilter) {
        editor.wantsIndent_ = event->EventChar == '\t' && editor.selectsLines_;
        return editor.wantsIndent_ ? 1 : 0;
    }
    if (event->EventFlag == ImGuiInputTextFlags_CallbackEdit) {
        restorePastedCharacters(event);
        indentAsTyped(event, editor.shown_);
    } else if (std::exchange(editor.wantsIndent_, false)) {
        indentSelection(event);
    } else if (const std::optional<TextRange> range = std::exchange(editor.toSelect_, std::nullopt)) {
        event->SelectionStart = std::min(static_cast<int>(range->first), event->BufTextLen);
        event->CursorPos = event->SelectionEnd = std::min(static_cast<int>(range->end), event->BufTextLen);
    }
    const auto [first, end] = std::minmax(
        {std::min(event->SelectionStart, event->BufTextLen), std::min(event->SelectionEnd, event->BufTextLen)});
    editor.selectsLines_ = std::count(event->Buf + first, event->Buf + end, '\n') != 0;
    return 0;
}

ImVec2 CodeEditor::placeOf(std::size_t offset) const {
    const std::string_view before = std::string_view(shown_).substr(0, offset);
    const std::string_view lineStart = before.substr(before.rfind('\n') + 1);
    return {ImGui::CalcTextSize(std::string(lineStart).c_str()).x,
            ImGui::GetFontSize() * static_cast<float>(std::ranges::count(before, '\n'))};
}

void CodeEditor::drawMatches(ImDrawList& draw, ImVec2 origin, const ImRect& view) const {
    const std::span matches = search_.matches();
    const auto topOf = [&](const TextRange& match) { return origin.y + placeOf(match.first).y; };
    for (auto match = std::ranges::lower_bound(matches, view.Min.y - ImGui::GetFontSize(), {}, topOf);
         match != matches.end() && topOf(*match) < view.Max.y; ++match)
        draw.AddRectFilled(origin + placeOf(match->first),
                           origin + placeOf(match->end) + ImVec2(0, ImGui::GetFontSize()),
                           packed(palette().warning, *match == search_.current() ? 0.55F : 0.2F));
}

/// The box is as large as its text, so it is the window around it that must scroll.
void CodeEditor::followCursor(int cursor) {
    if (std::exchange(cursor_, cursor) == cursor) return;
    const ImVec2 place = ImGui::GetItemRectMin() + placeOf(static_cast<std::size_t>(cursor));
    ImGui::ScrollToRect(ImGui::GetCurrentWindow(), {place, place + ImVec2(em(), ImGui::GetFontSize())},
                        ImGuiScrollFlags_KeepVisibleEdgeX | ImGuiScrollFlags_KeepVisibleEdgeY |
                            ImGuiScrollFlags_NoScrollParent);
}

std::pair<std::uint32_t, std::uint32_t> CodeEditor::linesIn(const ImRect& view, float top) const {
    const auto lineAt = [&](float y) {
        return static_cast<std::uint32_t>(std::max((y - top) / ImGui::GetFontSize(), 0.0F)) + 1;
    };
    return {lineAt(view.Min.y), std::min(lineAt(view.Max.y), static_cast<std::uint32_t>(lines_.size()))};
}

void CodeEditor::drawLines(ImDrawList& draw, ImVec2 origin, const ImRect& view, const LineMarks& marks,
                           std::uint32_t picked) const {
    draw.PushClipRect(view.Min, view.Max);
    drawMatches(draw, origin, view);
    const auto [first, last] = linesIn(view, origin.y);
    // Upwards, since a line's values may cover the one below.
    for (std::uint32_t line = last; line >= first; --line) {
        ImVec2 pen = origin + ImVec2(0, ImGui::GetFontSize() * static_cast<float>(line - 1));
        const ImRect row(view.Min.x, pen.y, view.Max.x, pen.y + ImGui::GetFontSize());
        const LineMark mark = marks.contains(line) ? marks.at(line) : LineMark();
        const ImVec4& tint = mark.severity ? severityColour(*mark.severity) : palette().accent;
        if (mark.severity || mark.isRelated || line == picked)
            draw.AddRectFilled(row.Min, row.Max, packed(tint, line == picked ? 0.24F : 0.11F));
        pen = drawRuns(draw, pen, shown_, lines_[line - 1]);
        if (!mark.values.empty()) drawValues(draw, mark, row, pen.x);
        else
            draw.AddText(fonts().text, ImGui::GetFontSize(), pen + ImVec2(em(1.2F), 0), packed(tint),
                         mark.message.c_str());
        markArea(fmt::format("values.{}", line), row, mark.values);
        markArea(fmt::format("line.{}", line), row, line == picked ? "picked" : "");
    }
    draw.PopClipRect();
}

void CodeEditor::drawMargin(const ImRect& margin, float top, const LineMarks& marks) const {
    ImGui::PushClipRect(margin.Min, margin.Max, true);
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const auto [first, last] = linesIn(margin, top);
    for (std::uint32_t line = first; line <= last; ++line) {
        const float y = top + ImGui::GetFontSize() * static_cast<float>(line - 1);
        const std::string number = std::to_string(line);
        draw.AddText({margin.Max.x - em(0.3F) - ImGui::CalcTextSize(number.c_str()).x, y}, packed(palette().dim, 0.8F),
                     number.c_str());
        markArea(fmt::format("number.{}", line), {margin.Min.x, y, margin.Max.x, y + ImGui::GetFontSize()});
        if (!marks.contains(line)) continue;
        const LineMark& mark = marks.at(line);
        if (mark.isCurrent) ImGui::RenderArrow(&draw, {margin.Min.x, y}, packed(palette().warning), ImGuiDir_Right);
        else if (mark.severity)
            drawSeverityIcon(*mark.severity, {margin.Min.x + em(0.45F), y + ImGui::GetFontSize() / 2});
        draw.AddText({margin.Min.x + em(1.1F), y}, packed(palette().accent), mark.count.c_str());
        markArea(fmt::format("margin.{}", line), {margin.Min.x, y, margin.Max.x, y + ImGui::GetFontSize()}, mark.count);
    }
    ImGui::PopClipRect();
}

CodeEditor::Input CodeEditor::draw(const std::string& code, const LineMarks& marks, std::uint32_t picked,
                                   bool readOnly) {
    const bool isReplaced = code != given_ || lines_.empty();
    if (isReplaced) show(given_ = code);
    const CodeSearch::Outcome searched = search_.draw(shown_, static_cast<std::size_t>(std::max(cursor_, 0)));
    const FontScope mono(fonts().mono, 0.92F);
    const float lineHeight = ImGui::GetFontSize();
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImRect margin(
        corner, corner + ImVec2(marginWidth(lines_.size(), marks), std::max(ImGui::GetContentRegionAvail().y, 1.0F)));
    const bool marginClicked = ImGui::InvisibleButton("margin", margin.GetSize());
    ImGui::SameLine(0, 0);

    Input input;
    ImGui::PushStyleColor(ImGuiCol_ChildBg, palette().canvas);
    ImGui::BeginChild("scrolled", {0, 0}, 0, ImGuiWindowFlags_HorizontalScrollbar);
    ImGui::PopStyleColor();
    const ImRect view = ImGui::GetCurrentWindow()->InnerClipRect;
    if (const std::uint32_t line = std::exchange(toReveal_, 0); line != 0) {
        const float y = lineHeight * static_cast<float>(line - 1);
        if (y < ImGui::GetScrollY() || y + 2 * lineHeight > ImGui::GetScrollY() + view.GetHeight())
            ImGui::SetScrollY(y - view.GetHeight() / 3);
        ImGui::SetScrollX(0);
    }
    const ImVec2 padding = ImGui::GetStyle().FramePadding;
    const ImVec2 origin = ImGui::GetCursorScreenPos() + padding;
    if (searched.shown) {
        const ImVec2 place = origin + placeOf(searched.shown->first);
        ImGui::ScrollToRect(
            ImGui::GetCurrentWindow(), {place - ImVec2(0, 2 * lineHeight), place + ImVec2(em(4), 3 * lineHeight)},
            ImGuiScrollFlags_KeepVisibleEdgeX | ImGuiScrollFlags_KeepVisibleEdgeY | ImGuiScrollFlags_NoScrollParent);
    }
    if (searched.takesKeyboardBack) toSelect_ = searched.shown;
    const ImVec2 size = ImMax(ImGui::GetContentRegionAvail(),
                              padding * 2 + ImVec2(ImGui::CalcTextSize("m").x * static_cast<float>(longestLine_ + 40),
                                                   lineHeight * static_cast<float>(lines_.size() + 2)));
    const ImGuiID id = ImGui::GetID("##code");
    if (ImGuiInputTextState* state = ImGui::GetInputTextState(id); state != nullptr && isReplaced)
        state->ReloadUserBufAndKeepSelection();
    std::string buffer = shown_;
    for (const ImGuiCol hidden : {ImGuiCol_Text, ImGuiCol_FrameBg, ImGuiCol_NavCursor})
        ImGui::PushStyleColor(hidden, ImVec4());
    keepTypingOnEscape("##code");
    if (searched.takesKeyboardBack) giveKeyboardTo("##code");
    const bool changed = ImGui::InputTextMultiline(
        "##code", &buffer, size,
        ImGuiInputTextFlags_AllowTabInput | ImGuiInputTextFlags_CallbackEdit | ImGuiInputTextFlags_CallbackAlways |
            ImGuiInputTextFlags_CallbackCharFilter | (readOnly ? ImGuiInputTextFlags_ReadOnly : 0),
        onTextEvent, this);
    ImGui::PopStyleColor(3);
    markArea("program.source", view, shown_);
    input.isActive = ImGui::IsItemActive();
    if (changed && buffer != shown_) {
        input.edited = given_ = withSameEdit(code, shown_, buffer);
        show(std::move(buffer));
    }
    input.isInMargin = marginClicked;
    if (marginClicked || ImGui::IsItemClicked())
        input.clickedLine = linesIn({ImGui::GetMousePos(), ImGui::GetMousePos()}, origin.y).first;
    if (const ImGuiInputTextState* state = ImGui::GetInputTextState(id); state != nullptr && input.isActive)
        followCursor(state->GetCursorPos());
    drawLines(*ImGui::GetCurrentWindow()->DC.ChildWindows.back()->DrawList, origin, view, marks, picked);
    ImGui::EndChild();
    drawMargin(margin, origin.y, marks);
    return input;
}

} // namespace texelscope
