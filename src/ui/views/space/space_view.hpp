#pragma once

#include "ui/views/space/space_geometry.hpp"

namespace texelscope {

/// Only the body, to orbit, with no samples of a scenario. It takes the rest of the window, but for a legend.
void drawPlainVolume(PictureRenderer& renderer, SpacePicture picture, Pose& pose);

/// A volume, a stack of layers or a cubemap to orbit, with the plane of samples and the texels of the fetch in focus.
class SpaceView {
public:
    /// Returns the transform that the user has dragged the handles to, which start from that of `open`.
    std::optional<Transform> draw(const Scene& scene, const Scenario& open);

private:
    /// Where a drag began.
    struct Grip {
        Transform transform;
        ImVec2 tip; ///< of the arrow, from its foot
        bool pointsAway = false;
    };

    std::optional<Transform> drawHandles(const Projection& projection, const Affine& plane, const Scenario& open);

    /// Whether the view or its cut has changed in the last frames, or is about to.
    bool isMoving(const Scene& scene, const Scenario& open);

    Grip grip_;
    std::pair<Pose, const Evaluation*> lastShown_;
    int framesAtRest_ = 0;
};

} // namespace texelscope
