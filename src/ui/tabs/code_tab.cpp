#include "ui/shell/file_actions.hpp"
#include "ui/shell/panels.hpp"

namespace texelscope {

namespace {

const Finding* findingAtLine(const Findings& findings, const CodeLine& line) {
    const auto found =
        std::ranges::find_if(findings, [&](const Finding& f) { return f.isFault() && line.comesFrom(f.field); });
    return found == findings.end() ? nullptr : &*found;
}

void refreshCode(Workbench& bench) {
    if (bench.tabs.codeOf == bench.scenario()) return;
    bench.tabs.codeOf = bench.scenario();
    bench.tabJob.submit([scenario = bench.scenario()]() -> Action {
        Program program;
        try {
            program = generateProgram(scenario);
        } catch (const UserError& error) {
            program.lines = {{fmt::format("// {}", error.what()), ""}};
        }
        return [program](Workbench& b) { b.tabs.code = program; };
    });
}

/// Scrolls to the first marked line, or to the descriptor, whenever that becomes another line.
void scrollToInterest(const Program& program, const Findings& findings) {
    auto line =
        std::ranges::find_if(program.lines, [&](const CodeLine& l) { return findingAtLine(findings, l) != nullptr; });
    if (line == program.lines.end())
        line = std::ranges::find_if(program.lines, [](const CodeLine& l) {
            return l.comesFrom("texture.addressMode") || l.text.starts_with("__global__ void pair") ||
                   l.text.starts_with("template <class T, bool") || l.text.starts_with("template <class T> __global__");
        });
    if (line == program.lines.end()) return;
    int& remembered = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("interest"), -1);
    const auto index = static_cast<int>(line - program.lines.begin());
    if (std::exchange(remembered, index) != index)
        ImGui::SetScrollY(static_cast<float>(std::max(index - 2, 0)) * ImGui::GetTextLineHeightWithSpacing());
}

} // namespace

void drawCodeTab(Workbench& bench) {
    refreshCode(bench);
    const Program& program = bench.tabs.code;
    if (button("Copy code")) ImGui::SetClipboardText(program.text().c_str());
    ImGui::SameLine();
    if (button("Export...")) askToExportProgram(bench);
    ImGui::SameLine();
    text(program.dataFile.empty() ? "A whole program for plain nvcc."
                                  : "The data is too large to print; Export writes it beside the program.",
         palette().dim);

    const FontScope mono(fonts().mono);
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 2);
    ImGui::BeginChild("code", {0, 0}, 0, ImGuiWindowFlags_HorizontalScrollbar);
    scrollToInterest(program, bench.findings());
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(program.lines.size()), ImGui::GetTextLineHeightWithSpacing());
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
            const CodeLine& line = program.lines[static_cast<std::size_t>(i)];
            const Finding* finding = findingAtLine(bench.findings(), line);
            const ImVec2 corner = ImGui::GetCursorScreenPos();
            if (finding != nullptr) {
                ImGui::GetWindowDrawList()->AddRectFilled(corner, corner + ImVec2(1e4F, ImGui::GetTextLineHeight()),
                                                          packed(severityColour(finding->severity), 0.22F));
                drawSeverityIcon(finding->severity, corner + ImVec2(em(2.7F), ImGui::GetTextLineHeight() / 2));
            }
            text(fmt::format("{:4}", i + 1), palette().dim);
            ImGui::SameLine(em(3.4F));
            const std::size_t start = line.text.find_first_not_of(' ');
            text(line.text,
                 start != std::string::npos && line.text.compare(start, 2, "//") == 0 ? palette().dim : palette().text);
            if (finding == nullptr) continue;
            markItem("code." + finding->id, line.text);
            tooltip(capitalized(finding->message) + ".");
        }
    }
    ImGui::EndChild();
    ImGui::PopStyleVar();
}

} // namespace texelscope
