#pragma once

#include "ui/views/scene.hpp"

namespace texelscope {

/// The texture's bytes, with their padding.
class MemoryTab {
public:
    void draw(const Scene& scene);

private:
    std::size_t firstRow_ = 0;
};

} // namespace texelscope
