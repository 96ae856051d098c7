#pragma once

#include "workspace/workspace.hpp"

namespace texelscope {

/// The built-in scenarios, to search and open.
class Gallery {
public:
    void open() { open_ = true; }
    void draw(Workspace& workspace);

private:
    bool open_ = false;
    std::string search_;
};

} // namespace texelscope
