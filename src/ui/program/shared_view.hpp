#pragma once

#include "ui/program/program_scene.hpp"
#include "ui/widgets/access_chart.hpp"

namespace texelscope {

/// Lab 5's chart, for one block of the picked launch.
class SharedView {
public:
    void draw(const ProgramScene& scene);

private:
    void turnToFirstHazard(const SharedChart& chart);
    void chooseVariable(const SharedChart& chart);

    ProgramRunPtr run_;
    const SharedChart* shown_ = nullptr;
    std::size_t variable_ = 0;
    std::size_t phase_ = 0;
    int firstThread_ = 0;
};

} // namespace texelscope
