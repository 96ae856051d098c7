#pragma once

#include "engine/engine.hpp"
#include "trace/coverage.hpp"
#include "ui/views/canvas.hpp"

namespace texelscope {

/// Which level and slice of a program's texture is shown. It turns to those of the fetch in focus.
class TextureCanvas {
public:
    void follow(const Point& point, const Footprint& footprint, const Aim& aim);
    /// Continues the line with the choosers, whose landmarks start with `name`. `texture` must have its source.
    Tile chooseTile(const std::string& name, const Evaluation& texture);

    /// Whether a fetch that aims there belongs on the tile that was chosen last.
    [[nodiscard]] bool shows(const Aim& aim) const { return !isOneOfSlices_ || std::cmp_equal(aim.slice, slice_); }
    [[nodiscard]] static World placeOf(const Evaluation& texture, const Aim& aim);

    Camera camera;

private:
    std::size_t slice_ = 0;
    std::size_t level_ = 0;
    bool isOneOfSlices_ = false;
    std::optional<Point> followed_;
};

/// Throws UserError where it has no source, or OpenGL has no room.
void uploadTexels(TexelImage& image, const Evaluation& texture);

} // namespace texelscope
