#pragma once

#include "trace/facts/calls.hpp"

namespace texelscope {

// What CUDA allows in a call's numbers but is seldom meant, for a run on the model and a capture alike.

/// `offset` is that of the transfer's first byte in the memory.
std::optional<seen::MisplacedRows> misplacedRows(const Transfer& transfer, TransferEnd end, const SeenMemory& memory,
                                                 std::size_t offset);

/// How many times wider `whole` is than a box that has all its rows; else 0.
std::size_t widthRatio(const Extent& whole, const Extent& box);
/// Whether a ratio of widths is the size of a common element, where the type is not known.
bool isUsualElementSize(std::size_t bytes);

/// A multiple of the real pitch only skips rows, which is done on purpose.
inline bool isWrongPitch(std::size_t told, std::size_t real) { return real != 0 && told % real != 0; }

} // namespace texelscope
