#pragma once

#include "ui/editor/field_widgets.hpp"

namespace texelscope {

// Rows of buttons, each with a small picture of what its mode does.

void filterRow(const Form& form);
/// A row for each axis.
void addressRows(const Form& form);

} // namespace texelscope
