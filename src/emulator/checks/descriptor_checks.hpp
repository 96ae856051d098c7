#pragma once

#include "emulator/device/textures.hpp"
#include "emulator/record/recorder.hpp"

namespace texelscope::emulator {

/// Observes the members that were never set, and clears them.
cudaTextureDesc withoutLeftovers(Recorder& recorder, cudaTextureDesc settings);

/// Observes a width in bytes, and a pitch that is not the memory's.
/// Observes a size that lies too far past its block for the rules to hold, and ends the texture with the block.
void cutEndlessSize(Recorder& recorder, TextureSetup& setup, std::size_t texelBytes);

void checkPitchedTexture(Recorder& recorder, const TextureObject& texture, std::size_t texelBytes);

} // namespace texelscope::emulator
