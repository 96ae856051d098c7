#pragma once

#include <optional>
#include <texelscope/types.h>

namespace texelscope::emulator {

/// Of the modelled card.
cudaDeviceProp cardProperties();
/// Empty for a number that is no attribute.
std::optional<int> cardAttribute(cudaDeviceAttr attribute);

/// Refuses any device but the one that the model has.
void requireDevice(int ordinal);

} // namespace texelscope::emulator
