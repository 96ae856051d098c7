#pragma once

#include "ui/views/scene.hpp"

namespace texelscope {

/// Nothing for a texture that is flat.
std::optional<SpacePicture::Kind> kindInSpace(const Scenario& scenario);

/// A box of texels as the 3D view sees it, along parallel rays.
struct Projection {
    Projection(SpacePicture::Kind kind, const Extent& size, const Pose& pose, const ImRect& area);

    [[nodiscard]] ImVec2 onScreen(const Vector3& place) const;

    Vector3 box{};
    Vector3 stretch{1, 1, 1}; ///< a few slices are drawn further apart than texels are
    Affine turn;              ///< from the stretched box to the screen's axes
    Affine toScreen;
    Affine fromScreen;
    double diagonal = 0; ///< in pixels
};

/// From a column, a row and a height over the plane, to texels. Nothing where the slice's samples span no plane.
std::optional<Affine> planeOfSlice(const Evaluation& run, std::size_t slice);

/// The point of that plane which is seen at this pixel.
Vector3 whereRayMeets(const Projection& projection, const Affine& toPlane, ImVec2 pixel);

} // namespace texelscope
