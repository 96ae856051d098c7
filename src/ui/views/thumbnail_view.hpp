#pragma once

#include "ui/render/picture.hpp"
#include "workspace/scenario/thumbnail.hpp"

namespace texelscope {

/// A thumbnail in OpenGL's textures.
class ThumbnailView {
public:
    void show(Thumbnail thumbnail);
    [[nodiscard]] bool empty() const { return thumbnail_.source.values.empty() && thumbnail_.result.values.empty(); }
    /// The source beside the result. Returns the room of the result.
    ImRect draw(PictureRenderer& renderer, const ImRect& room, float gap) const;

private:
    Thumbnail thumbnail_;
    TexelImage source_;
    TexelImage result_;
};

} // namespace texelscope
