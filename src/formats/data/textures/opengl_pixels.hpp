#pragma once

#include "formats/data/textures/pixel_formats.hpp"

#include <optional>

namespace texelscope {

/// Pixels as a KTX 1 file describes them, by the arguments of glTexImage2D. The type and the format say how they are
/// stored, and the internal format only what they mean.
struct OpenGlPixels {
    std::uint32_t type = 0; ///< 0 for compressed blocks
    std::uint32_t format = 0;
    std::uint32_t internalFormat = 0;
};

/// Nothing for pixels that are not read.
std::optional<PixelFormat> pixelFormatOf(const OpenGlPixels& pixels);

} // namespace texelscope
