#pragma once

#include "ui/program/debug/thread_session.hpp"

namespace texelscope {

/// Which thread it is, the buttons and keys that move it, and a slider over its whole run.
void drawStepBar(const ProgramScene& scene, const ThreadSession& session);

} // namespace texelscope
