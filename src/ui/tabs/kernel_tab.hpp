#pragma once

#include "ui/widgets/code_editor.hpp"
#include "workspace/workspace.hpp"

namespace texelscope {

/// The scenario's own sampling function, and the consent that it needs.
void drawKernelTab(Workspace& workspace, CodeEditor& editor);

} // namespace texelscope
