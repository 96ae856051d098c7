#pragma once

#include "scenario/plan/call.hpp"
#include "scenario/plan/copy.hpp"

namespace texelscope {

// Which copies and fills CUDA accepts. Scenarios, programs and captures all ask here.

enum class MemoryKind : std::uint8_t { Device, Pinned, Managed, Array, Variable, Host };

/// Whether a call takes one run of bytes, rows with a pitch, or slices of such rows.
enum class TransferShape : std::uint8_t { Flat, Rows, Slices };

/// cudaMemcpyKind. A program may pass any other number.
// NOLINTNEXTLINE(performance-enum-size)
enum class CopyDirection : int { HostToHost, HostToDevice, DeviceToHost, DeviceToDevice, Default };

/// Such as "cudaMemcpyHostToDevice", or the number where it is none of them.
std::string nameOf(CopyDirection direction);

enum class TransferEnd : std::uint8_t { Destination, Source };

/// One side as the call states it, and what is known of the memory there.
struct TransferSide {
    enum class Form : std::uint8_t { Pointer, Array, Symbol };

    Form form = Form::Pointer;
    MemoryKind kind = MemoryKind::Host;
    bool isUsable = true; ///< as a null or stale pointer or handle is not
    Extent position{};    ///< a byte of a row, a row and a slice
    std::size_t pitch = 0;
    std::size_t rowsInSlice = 0;
    std::optional<std::size_t> bytesLeft; ///< from the pointer on; empty where the end is not known
    std::optional<Extent> arrayBox;       ///< empty where its size is not known
    std::size_t blockBytes = 1;           ///< of an array's texel, or of its compressed block
    bool isCompressed = false;

    [[nodiscard]] bool isKnownToCuda() const { return kind != MemoryKind::Host; }
};

TransferSide arraySide(const StorageFormat& storage, const Extent& size, const Extent& position);

/// A copy, or a fill. A box is bytes in a row, rows and slices.
struct Transfer {
    TransferShape shape = TransferShape::Flat;
    Extent stated{}; ///< the box as the call gives it, which may count texels
    Extent box{};
    TransferSide to;
    std::optional<TransferSide> from; ///< empty for a fill
    CopyDirection direction = CopyDirection::Default;

    [[nodiscard]] bool isEmpty() const { return std::ranges::count(box, 0U) > 0; }
    [[nodiscard]] const TransferSide& side(TransferEnd end) const { return end == TransferEnd::Source ? *from : to; }
    /// Null for a fill.
    [[nodiscard]] const TransferSide* opposite(TransferEnd end) const;
    [[nodiscard]] std::span<const TransferEnd> ends() const;
};

/// Where an array takes part in a cudaMemcpy3D, the extent counts its texels. So does a pointer's x, against CUDA's
/// documents. This turns both into bytes.
void countInTexels(Transfer& transfer, const StorageFormat& storage);

/// Where one side's bytes lie. Sums too large to hold are about `tooLarge`.
struct TransferSpan {
    std::size_t skipped = 0; ///< from the pointer to the first byte
    std::size_t pitch = 0;
    std::size_t slicePitch = 0;
    std::size_t reach = 0;           ///< from the first byte to the last
    std::optional<std::size_t> room; ///< from the first byte on

    [[nodiscard]] bool overruns() const { return room && reach > *room; }
};

/// The box must not be empty.
TransferSpan spanOf(const Transfer& transfer, TransferEnd end);

struct TransferFault {
    enum class Kind : std::uint8_t {
        UnknownDirection,
        WrongDirection,
        PitchTooShort,
        SliceTooShort,
        Unusable,
        OutsideArray,
        SplitsBlocks,
        ArrayHasSlices,
        HostPointer,
        Overrun,
    };
    Kind kind{};
    TransferEnd end = TransferEnd::Destination;
    std::size_t axis = 0; ///< along which it leaves an array

    [[nodiscard]] bool lacksRoom() const {
        return kind == Kind::OutsideArray || kind == Kind::ArrayHasSlices || kind == Kind::Overrun;
    }
};

struct TransferVerdict {
    std::string_view status = successStatus;
    std::vector<TransferFault> faults; ///< in the order that CUDA finds them, so the first gives the status
};

/// CUDA cannot check the size of the host's own memory, so an overrun there is no fault here.
TransferVerdict judgeTransfer(const Transfer& transfer);

} // namespace texelscope
