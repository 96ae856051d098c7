#pragma once

#include "ui/widgets/code_search.hpp"
#include "ui/widgets/syntax.hpp"
#include "ui/widgets/widgets.hpp"

namespace texelscope {

/// What is shown with one line.
struct LineMark {
    std::optional<Severity> severity;
    std::string message; ///< after its end
    std::string count;   ///< in the margin
    std::string values;  ///< of a thread, in the place of the message
    bool isRelated = false;
    bool isCurrent = false; ///< the thread is here
};
using LineMarks = std::map<std::uint32_t, LineMark>;

/// Dear ImGui's text box, with line numbers, marks and syntax colour drawn over it.
class CodeEditor {
public:
    struct Input {
        std::optional<std::string> edited; ///< with the line endings that the text had
        std::uint32_t clickedLine = 0;
        bool isInMargin = false; ///< that click
        bool isActive = false;
    };

    /// Takes the rest of the window. `picked` is a line to stand out, or 0.
    Input draw(const std::string& code, const LineMarks& marks, std::uint32_t picked, bool readOnly);
    void reveal(std::uint32_t line) { toReveal_ = line; }
    void openSearch() { search_.open(); }

private:
    static int onTextEvent(ImGuiInputTextCallbackData* event);

    void show(std::string code);
    /// From the text's corner.
    [[nodiscard]] ImVec2 placeOf(std::size_t offset) const;
    void drawMatches(ImDrawList& draw, ImVec2 origin, const ImRect& view) const;
    void followCursor(int cursor);
    void drawLines(ImDrawList& draw, ImVec2 origin, const ImRect& view, const LineMarks& marks,
                   std::uint32_t picked) const;
    void drawMargin(const ImRect& margin, float top, const LineMarks& marks) const;
    /// From the first to the last that shows in the view, counted from 1.
    [[nodiscard]] std::pair<std::uint32_t, std::uint32_t> linesIn(const ImRect& view, float top) const;

    std::string given_;
    std::string shown_; ///< with no carriage returns, since the cursor could come between one and its line feed
    std::vector<std::vector<ColouredRun>> lines_;
    std::size_t longestLine_ = 0;
    std::uint32_t toReveal_ = 0;
    int cursor_ = -1;
    bool selectsLines_ = false;
    bool wantsIndent_ = false; ///< Tab was pressed on those
    CodeSearch search_;
    std::optional<TextRange> toSelect_; ///< once the box has the keyboard
};

} // namespace texelscope
