#include "ui/views/fetch/step_lines.hpp"

namespace texelscope {

void stepHeading(std::string_view title) {
    ImGui::Dummy({0, em(0.1F)});
    const FontScope small(fonts().bold, 0.86F);
    text(title, palette().accent);
}

void stepLine(const std::string& name, const std::string& line, const ImVec4& colour) {
    const FontScope mono(fonts().mono, 0.94F);
    paragraph(line, colour);
    markItem("fetch." + name, line);
}

} // namespace texelscope
