#pragma once

#include "ui/program/reads_view.hpp"

namespace texelscope {

/// The call, its value, and the way from the one to the other. The texture's scenario has the fetch's function and
/// type.
void explainFetch(const Evaluation& texture, bool writes, const Point& point, const Words& value,
                  std::size_t component);

/// "This fetch", for a program: the picked thread, its line, and the way from its coordinates to its value.
class FetchPane {
public:
    void draw(const ProgramScene& scene, const ReadsView& reads);

private:
    std::size_t component_ = 0;
};

} // namespace texelscope
