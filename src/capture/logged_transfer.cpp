#include "capture/logged_transfer.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <magic_enum/magic_enum.hpp>

namespace texelscope {

namespace {

/// From a side's first byte to its last.
std::size_t reachOf(const StatedSide& side, const Extent& box) {
    return saturatingProduct({box[2] - 1, side.slicePitch}) + saturatingProduct({box[1] - 1, side.pitch}) +
           saturatingProduct({box[0]});
}

std::optional<TransferMistake> whySideFailed(const LoggedSide& side, const LoggedTransfer& transfer) {
    const std::string_view role = side.stated.role;
    const Extent& box = transfer.box;
    if (side.isArrayHandle)
        return {{FindingId::CallInvalid,
                 fmt::format("{} is a cudaArray_t, which is a handle and no address. Copy with cudaMemcpy2DToArray, "
                             "cudaMemcpy2DFromArray or cudaMemcpy3D",
                             role)}};
    if (side.saidOnDevice && side.kind == MemoryKind::Host)
        return {{FindingId::HostPointerOnDevice,
                 fmt::format("{} must be on the device, but it is in no live allocation of CUDA's. Check the order of "
                             "the pointers, the kind of the copy, and that the memory was not freed",
                             role)}};
    if (side.kind == MemoryKind::Array) return std::nullopt;
    if (transfer.shape == CopyShape::Rows && side.stated.pitch < box[0])
        return {{FindingId::CopyPitchMismatch, pitchTooShort(role, side.stated.pitch, box[0])}};
    const std::size_t left = side.bytes - std::min(side.bytes, side.stated.offset);
    if (side.bytes == 0 || reachOf(side.stated, box) <= left) return std::nullopt;
    return {{FindingId::OutOfBounds, fmt::format("it reaches {} into {}, which has only {}",
                                                 counted(reachOf(side.stated, box), "byte"), role, left)}};
}

/// The size of the elements that the width seems to count, or 0.
std::size_t elementCountedBy(const LoggedTransfer& transfer, const LoggedSide& side,
                             std::span<const LoggedTransfer> all) {
    if (transfer.shape == CopyShape::Flat || side.stated.offset != 0 || side.start == 0) return 0;
    const Extent& box = transfer.box;
    const auto usesUp = [&](const LoggedSide& other) {
        // The host's buffer cannot be seen, but rows that lie as close as they are wide are meant to be that narrow.
        return &other != &side && (other.stated.pitch == box[0] || other.rows.rowBytes == box[0]);
    };
    const auto goesOn = [&](const LoggedTransfer& other) {
        return std::ranges::any_of(other.sides, [&](const LoggedSide& later) {
            return later.start == side.start && later.stated.offset == box[0];
        });
    };
    const std::size_t ratio = widthRatio({side.rows.rowBytes, side.rows.count, 1}, box);
    const bool fits = side.kind == MemoryKind::Array ? ratio == side.texelBytes : isUsualElementSize(ratio);
    // One column of a matrix is as wide as an element.
    const bool isColumn = isUsualElementSize(box[0]) && box[0] == ratio;
    if (!fits || ratio <= 1 || isColumn || std::ranges::any_of(transfer.sides, usesUp) ||
        std::ranges::any_of(all, goesOn))
        return 0;
    return ratio;
}

} // namespace

LoggedSide sideInLog(const nlohmann::json& logged, std::string_view role) {
    const auto number = [&](const char* key) { return logged.value(key, std::size_t{0}); };
    const auto kind = magic_enum::enum_cast<MemoryKind>(logged.at("kind").get<std::string>());
    if (!kind) refuse("{} is no kind of memory", logged.at("kind").dump());
    return {{role, number("offset"), number("pitch"), number("slicePitch")},
            *kind,
            number("start"),
            number("bytes"),
            {number("rowPitch"), number("rowBytes"), number("rowsInSlice"), number("rows")},
            number("texelBytes"),
            logged.value("saidOnDevice", false),
            logged.value("isArrayHandle", false),
            logged.contains("allocatedBy") ? std::optional(number("allocatedBy")) : std::nullopt};
}

LoggedTransfer transferInLog(const nlohmann::json& logged) {
    LoggedTransfer transfer{logged.at("flat").get<bool>() ? CopyShape::Flat : CopyShape::Rows,
                            logged.at("box").get<Extent>(),
                            {sideInLog(logged.at("to"), "the destination")}};
    if (logged.contains("from")) transfer.sides.push_back(sideInLog(logged.at("from"), "the source"));
    return transfer;
}

std::optional<TransferMistake> whyTransferFailed(const LoggedTransfer& transfer) {
    if (std::ranges::count(transfer.box, 0U) > 0) return std::nullopt;
    for (const LoggedSide& side : transfer.sides) {
        if (auto mistake = whySideFailed(side, transfer)) return {{mistake->id, mistake->message, &side}};
    }
    return std::nullopt;
}

std::optional<TransferMistake> oddityOfTransfer(const LoggedTransfer& transfer, std::span<const LoggedTransfer> all) {
    if (std::ranges::count(transfer.box, 0U) > 0) return std::nullopt;
    for (const LoggedSide& side : transfer.sides) {
        if (std::string message = pitchMistake(side.rows, side.stated, transfer.box, transfer.shape); !message.empty())
            return {{FindingId::CopyPitchMismatch, std::move(message), &side}};
        if (const std::size_t element = elementCountedBy(transfer, side, all); element != 0)
            return {{FindingId::CopyExtentMismatch,
                     widthInElements(side.stated.role, transfer.box, transfer.shape, element), &side}};
    }
    return std::nullopt;
}

} // namespace texelscope
