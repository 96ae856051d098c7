#include "trace/layout.hpp"

namespace texelscope {

namespace {

using Misplacing = seen::MisplacedRows::Kind;

std::optional<Misplacing> misplacing(const Transfer& transfer, const TransferSide& side, const PitchedRows& rows,
                                     std::size_t offset) {
    const Extent& box = transfer.box;
    if (transfer.shape == TransferShape::Flat) {
        const std::size_t end = offset + box[0];
        const bool staysInRow = offset % rows.pitch + box[0] <= rows.pitch;
        const bool takesWholeRows = end % rows.pitch == 0 || end % rows.pitch == rows.rowBytes;
        if (box[0] != rows.rowBytes * rows.count && (staysInRow || takesWholeRows)) return std::nullopt;
        return Misplacing::OneRun;
    }
    if (box[1] > 1 && isWrongPitch(side.pitch, rows.pitch) && side.pitch >= rows.rowBytes)
        return Misplacing::WrongPitch;
    if (box[2] > 1 && rows.inSlice < rows.count &&
        isWrongPitch(saturatingProduct({side.pitch, side.rowsInSlice}), saturatingProduct({rows.pitch, rows.inSlice})))
        return Misplacing::WrongSliceHeight;
    return std::nullopt;
}

} // namespace

std::optional<seen::MisplacedRows> misplacedRows(const Transfer& transfer, TransferEnd end, const SeenMemory& memory,
                                                 std::size_t offset) {
    if (!memory.rows.padded() || memory.rows.pitch == 0) return std::nullopt;
    const std::optional<Misplacing> kind = misplacing(transfer, transfer.side(end), memory.rows, offset);
    if (!kind) return std::nullopt;
    return {{*kind, transfer, end, memory}};
}

std::size_t widthRatio(const Extent& whole, const Extent& box) {
    const bool divides = box[0] > 1 && whole[0] % box[0] == 0;
    return divides && box[1] * box[2] == whole[1] * whole[2] ? whole[0] / box[0] : 0;
}

bool isUsualElementSize(std::size_t bytes) { return bytes == 4 || bytes == 8 || bytes == 16; }

} // namespace texelscope
