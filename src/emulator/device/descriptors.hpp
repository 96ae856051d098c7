#pragma once

#include "emulator/device/textures.hpp"

namespace texelscope::emulator {

// CUDA's descriptors in the model's terms. Each refuses members that mean nothing.

/// A live object over that memory, with default settings.
TextureObject overResource(Device& device, const cudaResourceDesc& resource);

Texture textureOf(const cudaTextureDesc& settings);

} // namespace texelscope::emulator
