#pragma once

#include "ui/program/reads_view.hpp"

namespace texelscope {

/// "This fetch", for a program: the picked thread, its line, and the way from its coordinates to its value.
class FetchPane {
public:
    void draw(const ProgramScene& scene, const ReadsView& reads);

private:
    std::size_t component_ = 0;
};

} // namespace texelscope
