#pragma once

#include "ui/shell/panels.hpp"

namespace texelscope {

/// A lab's title, and its failed call or undefined outcome if it has one.
void drawLabHeading(Workbench& bench, std::string_view title, const Evaluation& run);

/// A value as the lab shows it: the model says "?" rather than invent one.
std::string labValue(const LabResult& result, std::size_t index);

/// A box with centred text. Returns whether it was clicked.
bool labCell(const std::string& name, const std::string& label, ImVec2 size, const ImVec4& colour, float strength,
             bool outlined = false);

} // namespace texelscope
