#pragma once

#include "ui/views/scene.hpp"

namespace texelscope {

/// Nothing for a texture that is flat.
std::optional<SpacePicture::Kind> kindInSpace(const Scenario& scenario);

/// A texel's sides as multiples of its width, within what can be drawn.
Vector3 texelProportions(const Spacing& spacing);

/// A box of texels as the 3D view sees it, along parallel rays.
struct Projection {
    Projection(SpacePicture::Kind kind, const Extent& size, const Spacing& spacing, const Pose& pose,
               const ImRect& area);

    [[nodiscard]] ImVec2 onScreen(const Vector3& place) const;

    Vector3 box{};
    Vector3 stretch{1, 1, 1};   ///< how long a texel is drawn along each axis
    bool spreadsSlices = false; ///< a few are drawn further apart than they are
    Affine turn;                ///< from the stretched box to the screen's axes
    Affine toScreen;
    Affine fromScreen;
    double diagonal = 0; ///< in pixels
};

/// From a column, a row and a height over the plane, to texels. Nothing where the slice's samples span no plane.
std::optional<Affine> planeOfSlice(const Evaluation& run, std::size_t slice);

/// The point of that plane which is seen at this pixel.
Vector3 whereRayMeets(const Projection& projection, const Affine& toPlane, ImVec2 pixel);

} // namespace texelscope
