#pragma once

#include "base/background.hpp"
#include "codegen/program.hpp"
#include "workspace/workspace.hpp"

namespace texelscope {

/// The whole CUDA program, with the lines of each finding marked.
class CodeTab {
public:
    explicit CodeTab(Activity& activity) : program_(activity, Pace::Slow) {}

    void draw(Workspace& workspace);
    void releaseResults() { program_.forget(); }

private:
    void scrollToInterest(const Program& program, const Findings& findings);

    std::optional<std::pair<std::size_t, float>> scrolledTo_; ///< a line, at a height of the pane
    Background<Scenario, Program> program_;
};

} // namespace texelscope
