#include "ui/widgets/code_search.hpp"

#include "ui/widgets/typing.hpp"
#include "ui/widgets/widgets.hpp"

namespace texelscope {

namespace {

/// The last line stands for any after it.
TextRange startOfLine(std::string_view code, double line) {
    std::size_t first = 0;
    for (double passed = 1; passed < line && code.find('\n', first) != std::string_view::npos; ++passed)
        first = code.find('\n', first) + 1;
    return {first, first};
}

} // namespace

void CodeSearch::findMatches(std::string_view code) {
    searched_ = code;
    matches_.clear();
    const std::string all = lowerCase(code);
    const std::string sought = lowerCase(sought_);
    for (std::size_t at = all.find(sought); !sought.empty() && at != std::string::npos;
         at = all.find(sought, at + sought.size()))
        matches_.push_back({at, at + sought.size()});
    if (current_ >= matches_.size()) current_ = 0;
}

CodeSearch::Outcome CodeSearch::drawTextBox(std::string_view code, std::size_t cursor) {
    ImGui::SetNextItemWidth(std::max(ImGui::GetContentRegionAvail().x - em(16), em(5)));
    if (toFocus_ == Box::Text) giveKeyboardTo("##find");
    keepTypingOnEscape("##find");
    const std::string before = sought_;
    const bool isEntered = ImGui::InputTextWithHint(
        "##find", "Find", &sought_, ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    markItem("search.text");
    if (toFocus_ == Box::Text || isEntered) toFocus_ = isEntered ? std::optional(Box::Text) : std::nullopt;
    const bool isRetyped = sought_ != before;
    if (isRetyped || searched_ != code) findMatches(code);
    if (isRetyped && !matches_.empty())
        current_ = static_cast<std::size_t>(std::ranges::lower_bound(matches_, cursor, {}, &TextRange::end) -
                                            matches_.begin()) %
                   matches_.size();
    const bool wantsAnother = isEntered || ImGui::IsKeyPressed(ImGuiKey_F3);
    ImGui::SameLine();
    const bool goesBack = button("<##match") || (wantsAnother && ImGui::GetIO().KeyShift);
    ImGui::SameLine(0, 1);
    const bool goesOn = button(">##match") || (wantsAnother && !goesBack);
    tooltip("The next (Enter or F3)");
    if (!matches_.empty() && (goesBack || goesOn))
        current_ = (current_ + (goesOn ? 1 : matches_.size() - 1)) % matches_.size();
    const std::string count = sought_.empty()    ? ""
                              : matches_.empty() ? "none"
                                                 : fmt::format("{} of {}", current_ + 1, matches_.size());
    ImGui::SameLine();
    text(count, matches_.empty() ? palette().warning : palette().dim);
    markItem("search.count", count);
    return {isRetyped || goesBack || goesOn ? current() : std::nullopt};
}

CodeSearch::Outcome CodeSearch::draw(std::string_view code, std::size_t cursor) {
    if (ImGui::IsKeyChordPressed(ImGuiMod_Ctrl | ImGuiKey_F)) toFocus_ = Box::Text;
    if (ImGui::IsKeyChordPressed(ImGuiMod_Ctrl | ImGuiKey_J)) toFocus_ = Box::Line;
    isOpen_ = isOpen_ || toFocus_;
    if (!isOpen_) return {};
    const bool hasKeyboard =
        ImGui::GetActiveID() == ImGui::GetID("##find") || ImGui::GetActiveID() == ImGui::GetID("##line");
    Outcome outcome = drawTextBox(code, cursor);
    ImGui::SameLine(ImGui::GetContentRegionMax().x - em(4) - buttonWidth("x") - ImGui::GetStyle().ItemSpacing.x);
    ImGui::SetNextItemWidth(em(4));
    if (toFocus_ == Box::Line) {
        toFocus_.reset();
        giveKeyboardTo("##line");
    }
    const bool isEntered = ImGui::InputTextWithHint(
        "##line", "Line", &line_,
        ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_CharsDecimal | ImGuiInputTextFlags_AutoSelectAll);
    markItem("search.line");
    if (const std::optional<double> line = isEntered ? parseNumber(line_) : std::nullopt)
        outcome = {startOfLine(code, *line), true};
    ImGui::SameLine();
    if (button("x##search") || (hasKeyboard && ImGui::IsKeyPressed(ImGuiKey_Escape))) outcome = {current(), true};
    if (!outcome.takesKeyboardBack) return outcome;
    isOpen_ = false;
    matches_.clear();
    searched_.clear();
    line_.clear();
    return outcome;
}

} // namespace texelscope
