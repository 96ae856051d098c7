#pragma once

#include "ui/platform/toolkit.hpp"
#include "workspace/workspace.hpp"

namespace texelscope {

class PictureRenderer;
struct ProgramScene;

/// The window while it shows a program: owns the panes, and gives each its place.
class ProgramView {
public:
    explicit ProgramView(Activity& activity);
    ProgramView(const ProgramView&) = delete;
    ProgramView& operator=(const ProgramView&) = delete;
    ~ProgramView();

    void draw(Workspace& workspace, PictureRenderer& renderer, ImRect rest);
    /// The source, the findings, the pictures and the output, for a class.
    void drawPlain(Workspace& workspace, PictureRenderer& renderer, ImRect rest);
    /// The pictures and the output.
    void drawFigure(Workspace& workspace, PictureRenderer& renderer, ImRect rest);
    /// Lets go of a program that is no longer open.
    void release(const Workspace& workspace);

private:
    struct Panes;

    /// Brings the panes in step with the program, which the caller keeps alive for the frame.
    ProgramScene sceneOf(Workspace& workspace, const std::shared_ptr<ProgramDocument>& program,
                         PictureRenderer& renderer);
    void drawSourceAndFindings(const ProgramScene& scene, ImRect area);
    void drawOutline(const ProgramScene& scene, ImRect area);
    void drawResults(const ProgramScene& scene, ImRect rest, bool mayExplainFetch);
    /// While a thread is open, it takes the room of the calls and the findings.
    void drawDebugging(const ProgramScene& scene, ImRect rest);

    Activity& activity_;
    std::unique_ptr<Panes> panes_;
    float sourceShare_ = 0.39F;
    float plainSourceShare_ = 0.6F;
    float findingsShare_ = 0.36F;
    float outlineWidth_ = 262;
    float texturesHeight_ = 0; ///< as much as it took in the last frame
    float lowerShare_ = 0.42F;
    float fetchShare_ = 0.52F;
    float debuggedShare_ = 0.44F;
    float threadShare_ = 0.42F;
    float notesShare_ = 0.36F;
    float historyShare_ = 0.32F;
    float pathShare_ = 0.5F;
};

void drawProgramStatus(const Workspace& workspace);

} // namespace texelscope
