#pragma once

#include "ui/views/scene.hpp"
#include "workspace/workspace.hpp"

namespace texelscope {

/// Every sample, as a table.
class ValuesTab {
public:
    void draw(Workspace& workspace, const Scene& scene);

private:
    void drawActions(Workspace& workspace, const Scene& scene);

    std::size_t firstRow_ = 0;
};

} // namespace texelscope
