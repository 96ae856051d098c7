#pragma once

#include "formats/data/decoders.hpp"
#include "formats/data/textures/pixel_formats.hpp"

namespace texelscope {

/// Rewrites pixels whose layout CUDA lacks in the nearest one that it has, with a note.
void rewriteForCuda(DecodedFile& file, const PixelFormat& stored);

} // namespace texelscope
