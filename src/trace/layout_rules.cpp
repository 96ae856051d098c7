#include "trace/layout_rules.hpp"

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "scenario/data/shape.hpp"

#include <fmt/ranges.h>

namespace texelscope {

std::string pitchMistake(const PitchedRows& rows, const StatedSide& side, const Extent& box, CopyShape shape) {
    if (!rows.padded() || rows.pitch == 0) return "";
    if (shape == CopyShape::Flat) {
        const std::size_t end = side.offset + box[0];
        const bool staysInRow = side.offset % rows.pitch + box[0] <= rows.pitch;
        const bool takesWholeRows = end % rows.pitch == 0 || end % rows.pitch == rows.rowBytes;
        if (box[0] != rows.rowBytes * rows.count && (staysInRow || takesWholeRows)) return "";
        return fmt::format(
            "takes {} in one run, but the rows of {} lie {} bytes apart and hold {} each. So all but the "
            "first row are in the wrong place. Use the 2D form of the call, with the pitch that CUDA chose",
            counted(box[0], "byte"), side.role, rows.pitch, rows.rowBytes);
    }
    if (side.pitch == 0) return "";
    if (box[1] > 1 && side.pitch % rows.pitch != 0 && side.pitch >= rows.rowBytes)
        return fmt::format("is told that the rows of {} lie {} bytes apart, but CUDA put them {} apart. Pass the pitch "
                           "that the allocation returned",
                           side.role, side.pitch, rows.pitch);
    const std::size_t slicePitch = saturatingProduct({rows.pitch, rows.inSlice});
    if (box[2] > 1 && rows.inSlice < rows.count && slicePitch != 0 && side.slicePitch % slicePitch != 0)
        return fmt::format("is told that a slice of {} has {} rows, but it has {}. Pass the cudaPitchedPtr that "
                           "cudaMalloc3D returned",
                           side.role, side.slicePitch / side.pitch, rows.inSlice);
    return "";
}

std::string widthInElements(std::string_view role, const Extent& box, CopyShape shape, std::size_t elementBytes) {
    const bool isFlat = shape == CopyShape::Flat;
    return fmt::format("is given {0} of {1}, which is the number of elements in {2}{3}. It counts bytes, so it covers "
                       "only 1/{4} of them. Multiply by the element's size, {4}",
                       isFlat ? "a size" : "a width", box[0], isFlat ? "" : "a row of ", role, elementBytes);
}

std::size_t widthRatio(const Extent& whole, const Extent& box) {
    const bool divides = box[0] > 1 && whole[0] % box[0] == 0;
    return divides && box[1] * box[2] == whole[1] * whole[2] ? whole[0] / box[0] : 0;
}

bool isUsualElementSize(std::size_t bytes) { return bytes == 4 || bytes == 8 || bytes == 16; }

std::string pitchTooShort(std::string_view role, std::size_t pitch, std::size_t rowBytes) {
    return fmt::format(
        "the pitch of {} is {}, which is less than the {} of a row. A pitch is the distance from one row "
        "to the next in bytes, not in elements",
        role, pitch, counted(rowBytes, "byte"));
}

std::string texturePitchMistake(std::size_t told, std::size_t real) {
    if (real == 0 || told % real == 0) return "";
    return fmt::format("the texture is told that rows lie {} bytes apart, but they lie {} apart. So it finds all but "
                       "the first row in the wrong place. Give pitchInBytes the pitch that the memory has",
                       told, real);
}

std::string launchMistake(const Launch& launch) {
    const std::string block = fmt::to_string(fmt::join(launch.block, " x "));
    const std::string grid = fmt::to_string(fmt::join(launch.grid, " x "));
    if (std::ranges::count(launch.block, 0U) > 0)
        return fmt::format("its block is {} threads, and no side may be 0", block);
    if (std::ranges::count(launch.grid, 0U) > 0)
        return fmt::format(
            "its grid is {} blocks, and no side may be 0. Round up when you divide: (n + threads - 1) / threads", grid);
    if (!blockIsValid(launch.block)) {
        return fmt::format("its block is {} threads, and a block can have {} in all and {} along z{}", block,
                           launch_limits::threadsInBlock, launch_limits::block[2],
                           launchIsValid({launch.grid, launch.block})
                               ? ". The two would fit the other way round: the grid comes first"
                               : "");
    }
    if (!gridIsValid(launch.grid))
        return fmt::format("its grid is {} blocks, and a grid can be {}", grid, describe(launch_limits::grid));
    return "";
}

} // namespace texelscope
