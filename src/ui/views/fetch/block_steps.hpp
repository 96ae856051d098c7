#pragma once

#include "model/block_trace.hpp"

namespace texelscope {

/// The end points and indices of the compressed blocks that a fetch reads.
void drawBlocks(const Sampler& sampler, std::span<const BlockTrace> traces, std::size_t channel);

} // namespace texelscope
