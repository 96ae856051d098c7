#pragma once

#include <cstddef>
#include <memory>

namespace texelscope {

/// Memory whose content is unset. The system takes as long to hand out fresh pages as the model takes to sample into
/// them, and malloc reuses only small blocks, so the last two large ones are kept for the next run.
std::shared_ptr<void> allocateBlock(std::size_t bytes);

/// Gives the kept blocks back, for when no run is about to follow.
void releaseSpareBlocks();

[[nodiscard]] std::size_t spareBlockBytes();

} // namespace texelscope
