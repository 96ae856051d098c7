#include "ui/tabs/code_tab.hpp"

#include "diagnose/outline.hpp"
#include "ui/widgets/syntax.hpp"
#include "ui/widgets/widgets.hpp"
#include "workspace/files/saving.hpp"

namespace texelscope {

namespace {

const Finding* findingAtLine(const Findings& findings, const CodeLine& line) {
    const auto found = std::ranges::find_if(findings, [&](const Finding& f) {
        return f.isFault() && causeOf(findings, f) == nullptr && line.comesFrom(f.field);
    });
    return found == findings.end() ? nullptr : &*found;
}

/// The first marked line, or else the descriptor, or else the first kernel.
std::size_t lineOfInterest(const Program& program, const Findings& findings) {
    const auto first = [&](auto suits) { return std::ranges::find_if(program.lines, suits); };
    auto line = first([&](const CodeLine& l) { return findingAtLine(findings, l) != nullptr; });
    if (line == program.lines.end())
        line = first([](const CodeLine& l) { return l.comesFrom(FieldId::TextureAddressMode); });
    if (line == program.lines.end())
        line = first([](const CodeLine& l) { return l.text.find("__global__") != std::string::npos; });
    return static_cast<std::size_t>(line - program.lines.begin());
}

} // namespace

void CodeTab::scrollToInterest(const Program& program, const Findings& findings) {
    constexpr float linesAbove = 2;
    const std::size_t line = lineOfInterest(program, findings);
    // The pane may only now grow to hold the code.
    const std::pair target{line, ImGui::GetWindowHeight()};
    if (std::exchange(scrolledTo_, target) != target)
        ImGui::SetScrollY(std::max(static_cast<float>(line) - linesAbove, 0.0F) *
                          ImGui::GetTextLineHeightWithSpacing());
}

void CodeTab::draw(Workspace& workspace) {
    const auto* answer = program_.ask(workspace.scenario(), [](const Scenario& s) { return generateProgram(s); });
    if (answer == nullptr) return;
    if (!answer->value) {
        paragraph(capitalized(answer->error), palette().warning);
        return;
    }
    const Program& program = *answer->value;
    if (button("Copy code")) ImGui::SetClipboardText(program.text().c_str());
    ImGui::SameLine();
    if (button("Export...")) askToExportProgram(workspace);
    ImGui::SameLine();
    text(program.dataFile.empty() ? "A whole program for plain nvcc. A name that ends in .py gives a CuPy script."
                                  : "The data is too large to print; Export writes it beside the program.",
         palette().dim);

    const FontScope mono(fonts().mono);
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 2);
    ImGui::BeginChild("code", {0, 0}, 0, ImGuiWindowFlags_HorizontalScrollbar);
    scrollToInterest(program, workspace.findings());
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(program.lines.size()), ImGui::GetTextLineHeightWithSpacing());
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
            const CodeLine& line = program.lines[static_cast<std::size_t>(i)];
            const Finding* finding = findingAtLine(workspace.findings(), line);
            const ImVec2 corner = ImGui::GetCursorScreenPos();
            if (finding != nullptr) {
                ImGui::GetWindowDrawList()->AddRectFilled(corner, corner + ImVec2(1e4F, ImGui::GetTextLineHeight()),
                                                          packed(severityColour(finding->severity), 0.22F));
                drawSeverityIcon(finding->severity, corner + ImVec2(em(2.7F), ImGui::GetTextLineHeight() / 2));
            }
            text(fmt::format("{:4}", i + 1), palette().dim);
            ImGui::SameLine(em(3.4F));
            codeText(line.text.empty() ? " " : line.text);
            if (finding == nullptr) continue;
            markItem(fmt::format("code.{}", keyOf(finding->id)), line.text);
            tooltip(sentencesOf(*finding));
        }
    }
    ImGui::EndChild();
    ImGui::PopStyleVar();
}

} // namespace texelscope
