#pragma once

#include "ui/platform/toolkit.hpp"
#include "workspace/workspace.hpp"

namespace texelscope {

class PictureRenderer;

/// The window while it shows a program: owns the panes, and gives each its place.
class ProgramView {
public:
    explicit ProgramView(Activity& activity);
    ProgramView(const ProgramView&) = delete;
    ProgramView& operator=(const ProgramView&) = delete;
    ~ProgramView();

    void draw(Workspace& workspace, PictureRenderer& renderer, ImRect rest);
    /// Lets go of a program that is no longer open.
    void release(const Workspace& workspace);

private:
    struct Panes;

    Activity& activity_;
    std::unique_ptr<Panes> panes_;
    float sourceShare_ = 0.39F;
    float findingsShare_ = 0.36F;
    float outlineWidth_ = 262;
    float texturesHeight_ = 0; ///< as much as it took in the last frame
    float lowerShare_ = 0.42F;
    float fetchShare_ = 0.52F;
};

void drawProgramStatus(const Workspace& workspace);

} // namespace texelscope
