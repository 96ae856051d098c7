#pragma once

#include "ui/widgets/widgets.hpp"

namespace texelscope {

// The lines of "This fetch".

void stepHeading(std::string_view title);

/// Tests find it as "fetch." and its name.
void stepLine(const std::string& name, const std::string& line, const ImVec4& colour = palette().text);

} // namespace texelscope
