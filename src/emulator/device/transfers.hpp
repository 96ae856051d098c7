#pragma once

#include "emulator/device/pointers.hpp"

namespace texelscope::emulator {

/// One side of a copy or a fill.
struct TransferOperand {
    TransferSide side;
    Pointee pointee;
};

TransferOperand pointerOperand(Device& device, const void* pointer, std::size_t pitch = 0, std::size_t rowsInSlice = 0,
                               const Extent& position = {});
/// The position's x counts bytes.
TransferOperand arrayOperand(const Device& device, Address handle, const Extent& position);
/// `symbol` is the host's address for a device variable. It refuses any other.
TransferOperand symbolOperand(Device& device, Address symbol, std::size_t offset);

/// A copy or a fill, as it is given to a stream.
struct QueuedTransfer {
    Transfer transfer;
    std::array<Pointee, 2> pointees; ///< by end
    cudaStream_t stream = nullptr;
    std::uint8_t fillByte = 0;
    bool isAsync = false; ///< by its call's name

    [[nodiscard]] const Pointee& pointeeAt(TransferEnd end) const { return pointees[static_cast<std::size_t>(end)]; }
};

// A box is bytes in a row, rows and slices.
QueuedTransfer copyOf(TransferOperand to, TransferOperand from, TransferShape shape, const Extent& box,
                      CopyDirection direction, cudaStream_t stream);
QueuedTransfer fillOf(TransferOperand to, std::uint8_t byte, TransferShape shape, const Extent& box,
                      cudaStream_t stream);

/// Where the rows of one side lie. The box must not be empty.
struct TransferRows {
    TransferRows(const QueuedTransfer& queued, TransferEnd end)
        : pointee(queued.pointeeAt(end)), span(spanOf(queued.transfer, end)) {}

    [[nodiscard]] Address first() const { return pointee.address + span.skipped; }
    [[nodiscard]] Address start(std::size_t row, std::size_t slice) const {
        return first() + slice * span.slicePitch + row * span.pitch;
    }
    /// How many of the bytes that are wanted from this address on lie inside the memory.
    [[nodiscard]] std::size_t fitting(Address address, std::size_t wanted) const;

    const Pointee& pointee;
    TransferSpan span;
};

/// For the running call. It refuses what CUDA does. What does not fit the host's memory is observed and left out.
void submit(Device& device, const QueuedTransfer& queued);

} // namespace texelscope::emulator
