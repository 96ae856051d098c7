#pragma once

#include "ui/program/program_scene.hpp"

namespace texelscope {

/// Every finding, and for the picked one its related lines and its patch.
class FindingsPane {
public:
    void draw(const ProgramScene& scene);
    void startOver() { scrolledTo_.reset(); }

private:
    bool allNotes_ = false;
    std::optional<std::size_t> scrolledTo_;
};

} // namespace texelscope
