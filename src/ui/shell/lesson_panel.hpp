#pragma once

#include "ui/platform/toolkit.hpp"
#include "workspace/workspace.hpp"

namespace texelscope {

/// The open lesson's step, or its authoring, in a strip that it cuts off the top of `rest`.
class LessonPanel {
public:
    void draw(Workspace& workspace, ImRect& rest);

private:
    float height_ = 0; ///< of its content in the last frame
};

} // namespace texelscope
