#pragma once

#include "debug/value_picture.hpp"
#include "ui/views/canvas.hpp"

namespace texelscope {

/// Such as "never filled" or "written".
const char* nameOfByteKind(std::byte marks);

/// What happened to each byte of a buffer, with its padding.
class ByteMap {
public:
    /// Takes the rest of the window.
    void draw(const std::shared_ptr<const Snapshot>& snapshot, std::size_t rowBytes, PictureRenderer& renderer);
    void fit() { camera_ = {}; }

private:
    std::shared_ptr<const Snapshot> shown_;
    std::size_t count_ = 0;
    TexelImage image_;
    Camera camera_;
};

} // namespace texelscope
