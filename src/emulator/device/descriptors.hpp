#pragma once

#include "emulator/device/textures.hpp"

namespace texelscope::emulator {

// CUDA's descriptors in the model's terms. Each refuses members that mean nothing.

/// A live object over that memory, with default settings.
TextureObject overResource(Device& device, const cudaResourceDesc& resource);

/// On the first `chosenAxes` axes, even wrap was chosen.
Texture textureOf(const cudaTextureDesc& settings, std::size_t chosenAxes = 0);

} // namespace texelscope::emulator
