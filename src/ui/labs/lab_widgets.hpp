#pragma once

#include "ui/labs/lab_pane.hpp"
#include "ui/widgets/run_widgets.hpp"
#include "ui/widgets/widgets.hpp"

namespace texelscope {

/// A value as the lab shows it: the model says "?" rather than invent one.
std::string labValue(const LabResult& result, std::size_t index);

/// A box with centred text. Returns whether it was clicked.
bool labCell(const std::string& name, const std::string& label, ImVec2 size, const ImVec4& colour, float strength,
             bool outlined = false);

} // namespace texelscope
