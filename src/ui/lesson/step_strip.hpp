#pragma once

#include "ui/views/thumbnail_view.hpp"
#include "workspace/workspace.hpp"

#include <list>

namespace texelscope {

/// The lesson's steps as a row of thumbnails, to click and to drag into another order.
class StepStrip {
public:
    StepStrip(const std::filesystem::path& executable, Activity& activity)
        : engine_(executable), maker_(activity, Pace::Slow) {}

    void draw(Workspace& workspace, PictureRenderer& renderer);

private:
    struct Made {
        Scenario scenario;
        ThumbnailView view;
    };

    void drawCard(PictureRenderer& renderer, const LessonStep& step, std::size_t index, bool isOpen);
    void makeThumbnails(const Lesson& lesson);

    std::list<Made> made_;
    std::optional<Scenario> wanted_;
    std::optional<std::size_t> scrolledTo_;
    Engine engine_;
    Background<Scenario, Thumbnail> maker_;
};

} // namespace texelscope
