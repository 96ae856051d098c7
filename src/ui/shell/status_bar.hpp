#pragma once

#include "workspace/workspace.hpp"

namespace texelscope {

/// Who sampled and why, whether the model agrees, and the progress of a file task.
void drawStatusBar(Workspace& workspace);

} // namespace texelscope
