#include "ui/widgets/syntax.hpp"

#include "program/tokens.hpp"

#include <algorithm>
#include <array>

namespace texelscope {

namespace {

CodeRole roleOfWord(std::string_view word) {
    constexpr auto keywords = std::to_array<std::string_view>(
        {"auto",     "bool",     "break",   "case",   "char",     "class", "const",   "constexpr",
         "continue", "default",  "delete",  "do",     "double",   "else",  "enum",    "extern",
         "false",    "float",    "for",     "if",     "inline",   "int",   "long",    "namespace",
         "new",      "nullptr",  "private", "public", "return",   "short", "signed",  "size_t",
         "sizeof",   "static",   "struct",  "switch", "template", "true",  "typedef", "typename",
         "union",    "unsigned", "using",   "void",   "volatile", "while"});
    constexpr auto cudaStarts =
        std::to_array<std::string_view>({"cuda", "__", "tex1D", "tex2D", "tex3D", "texCube", "surf1D", "surf2D",
                                         "surf3D", "surfCube", "threadIdx", "blockIdx", "blockDim", "gridDim", "dim3"});
    if (std::ranges::count(keywords, word) > 0) return CodeRole::Keyword;
    return std::ranges::any_of(cudaStarts, [&](std::string_view start) { return word.starts_with(start); })
               ? CodeRole::Cuda
               : CodeRole::Plain;
}

ColouredRun firstRun(std::string_view rest) {
    if (rest.starts_with("//")) return {0, std::min(rest.find('\n'), rest.size()), CodeRole::Comment};
    if (rest.starts_with("/*")) return {0, std::min(rest.find("*/", 2), rest.size() - 2) + 2, CodeRole::Comment};
    if (rest[0] == '#' && rest.size() > 1) return {0, 1 + firstToken(rest.substr(1)).text.size(), CodeRole::Directive};
    const Token token = firstToken(rest);
    if (token.kind == Token::Kind::Word) return {0, token.text.size(), roleOfWord(token.text)};
    return {0, token.text.size(), token.kind == Token::Kind::Sign ? CodeRole::Plain : CodeRole::Literal};
}

} // namespace

std::vector<std::vector<ColouredRun>> colourLines(std::string_view code) {
    std::vector<std::vector<ColouredRun>> lines(1);
    for (std::size_t at = 0; at < code.size();) {
        const ColouredRun run = firstRun(code.substr(at));
        for (const std::size_t end = at + run.length; at < end; ++at) {
            std::vector<ColouredRun>& line = lines.back();
            if (code[at] == '\n') lines.emplace_back();
            else if (!line.empty() && line.back().role == run.role) ++line.back().length;
            else line.push_back({at, 1, run.role});
        }
    }
    return lines;
}

ImVec4 colourOf(CodeRole role) {
    const Palette& colours = palette();
    const std::array all{colours.text,    colours.accent, colours.good,
                         colours.warning, colours.dim,    ImLerp(colours.accent, colours.error, 0.5F)};
    return all[static_cast<std::size_t>(role)];
}

ImVec2 drawRuns(ImDrawList& draw, ImVec2 pen, std::string_view code, const std::vector<ColouredRun>& runs) {
    for (const ColouredRun& run : runs) {
        const char* const start = &code[run.offset];
        draw.AddText(pen, packed(colourOf(run.role)), start, start + run.length);
        pen.x += ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(), FLT_MAX, 0, start, start + run.length).x;
    }
    return pen;
}

void codeText(std::string_view code) {
    const FontScope mono(fonts().mono);
    for (const std::vector<ColouredRun>& runs : colourLines(code)) {
        const ImVec2 start = ImGui::GetCursorScreenPos();
        ImGui::Dummy(
            {drawRuns(*ImGui::GetWindowDrawList(), start, code, runs).x - start.x, ImGui::GetTextLineHeight()});
    }
}

} // namespace texelscope
