#pragma once

#include "scenario/fetches/launch.hpp"

namespace texelscope {

// What a call's numbers alone show, for a run on the model and a capture alike. A box is bytes in a row, rows and
// slices. A mistake is told in words, which are empty where there is none.

/// How cudaMallocPitch or cudaMalloc3D laid a block out.
struct PitchedRows {
    std::size_t pitch = 0;
    std::size_t rowBytes = 0;
    std::size_t inSlice = 0;
    std::size_t count = 0;

    [[nodiscard]] bool padded() const { return pitch != rowBytes && count > 1; }
};

/// Whether a call takes one run of bytes, or rows with a pitch.
enum class CopyShape : std::uint8_t { Flat, Rows };

/// How a copy or a fill takes one of its sides.
struct StatedSide {
    std::string_view role; ///< such as "the source"
    std::size_t offset = 0;
    std::size_t pitch = 0;
    std::size_t slicePitch = 0;
};

/// This and the next follow the call's name.
std::string pitchMistake(const PitchedRows& rows, const StatedSide& side, const Extent& box, CopyShape shape);
std::string widthInElements(std::string_view role, const Extent& box, CopyShape shape, std::size_t elementBytes);

/// How many times wider `whole` is than a box that has all its rows; else 0.
std::size_t widthRatio(const Extent& whole, const Extent& box);
/// Whether a ratio of widths is the size of a common element, where the type is not known.
bool isUsualElementSize(std::size_t bytes);

std::string pitchTooShort(std::string_view role, std::size_t pitch, std::size_t rowBytes);
std::string texturePitchMistake(std::size_t told, std::size_t real);
std::string launchMistake(const Launch& launch);

} // namespace texelscope
