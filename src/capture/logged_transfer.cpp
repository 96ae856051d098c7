#include "capture/logged_transfer.hpp"

#include "base/error.hpp"
#include "trace/layout.hpp"

#include <magic_enum/magic_enum.hpp>

namespace texelscope {

namespace {

std::size_t numberIn(const nlohmann::json& logged, const char* key) { return logged.value(key, std::size_t{0}); }

/// The log has the position added to the offset. An array is not judged here, since its copy has a scenario.
TransferSide sideInLog(const nlohmann::json& logged, const LoggedMemory& memory) {
    const std::size_t pitch = numberIn(logged, "pitch");
    const std::size_t bytes = memory.seen.bytes;
    const bool isArray = memory.kind == MemoryKind::Array;
    return {.form = isArray ? TransferSide::Form::Array : TransferSide::Form::Pointer,
            .kind = memory.kind,
            .isUsable = !logged.value("isArrayHandle", false),
            .pitch = pitch,
            .rowsInSlice = pitch != 0 ? numberIn(logged, "slicePitch") / pitch : 0,
            .bytesLeft = bytes == 0 || isArray ? std::nullopt : std::optional(bytes - std::min(bytes, memory.offset))};
}

CopyDirection directionInLog(const nlohmann::json& logged) {
    const bool toDevice = logged.at("to").value("saidOnDevice", false);
    if (logged.at("from").value("saidOnDevice", false))
        return toDevice ? CopyDirection::DeviceToDevice : CopyDirection::DeviceToHost;
    return toDevice ? CopyDirection::HostToDevice : CopyDirection::Default;
}

/// The size of the elements that the width seems to count, or 0.
std::size_t elementCountedBy(const LoggedTransfer& logged, TransferEnd end, std::span<const LoggedTransfer> all) {
    const Transfer& transfer = logged.transfer;
    const LoggedMemory& memory = logged.memoryAt(end);
    if (transfer.shape == TransferShape::Flat || memory.offset != 0 || memory.start == 0) return 0;
    const Extent& box = transfer.box;
    const auto usesUp = [&](TransferEnd other) {
        // The host's buffer cannot be seen, but rows that lie as close as they are wide are meant to be that narrow.
        return other != end &&
               (transfer.side(other).pitch == box[0] || logged.memoryAt(other).seen.rows.rowBytes == box[0]);
    };
    const auto goesOn = [&](const LoggedTransfer& other) {
        return std::ranges::any_of(other.memory, [&](const LoggedMemory& later) {
            return later.start == memory.start && later.offset == box[0];
        });
    };
    const std::size_t ratio = widthRatio({memory.seen.rows.rowBytes, memory.seen.rows.count, 1}, box);
    const bool fits = memory.kind == MemoryKind::Array ? ratio == memory.texelBytes : isUsualElementSize(ratio);
    // One column of a matrix is as wide as an element.
    const bool isColumn = isUsualElementSize(box[0]) && box[0] == ratio;
    if (!fits || ratio <= 1 || isColumn || std::ranges::any_of(transfer.ends(), usesUp) ||
        std::ranges::any_of(all, goesOn))
        return 0;
    return ratio;
}

} // namespace

LoggedMemory memoryInLog(const nlohmann::json& logged) {
    const auto number = [&](const char* key) { return numberIn(logged, key); };
    const auto kind = magic_enum::enum_cast<MemoryKind>(logged.at("kind").get<std::string>());
    if (!kind) refuse("{} is no kind of memory", logged.at("kind").dump());
    return {*kind,
            number("start"),
            number("offset"),
            {.kind = *kind == MemoryKind::Array ? SeenMemory::Kind::Array : SeenMemory::Kind::Block,
             .bytes = number("bytes"),
             .rows = {number("rowPitch"), number("rowBytes"), number("rowsInSlice"), number("rows")}},
            number("texelBytes"),
            logged.contains("allocatedBy") ? std::optional(number("allocatedBy")) : std::nullopt};
}

LoggedTransfer transferInLog(const nlohmann::json& logged) {
    LoggedTransfer read{.memory = {memoryInLog(logged.at("to"))}};
    Transfer& transfer = read.transfer;
    transfer.box = transfer.stated = logged.at("box").get<Extent>();
    transfer.to = sideInLog(logged.at("to"), read.memory[0]);
    if (logged.contains("from")) {
        read.memory[1] = memoryInLog(logged.at("from"));
        transfer.from = sideInLog(logged.at("from"), read.memory[1]);
        transfer.direction = directionInLog(logged);
    }
    const bool statesSlices = transfer.box[2] > 1 || std::ranges::any_of(transfer.ends(), [&](TransferEnd end) {
                                  return transfer.side(end).rowsInSlice != 0;
                              });
    if (!logged.at("flat").get<bool>()) transfer.shape = statesSlices ? TransferShape::Slices : TransferShape::Rows;
    return read;
}

Fact whyTransferFailed(const LoggedTransfer& logged) {
    const std::vector<TransferFault> faults = judgeTransfer(logged.transfer).faults;
    if (faults.empty()) return seen::FaultyTransfer{logged.transfer};
    const auto unusable = std::ranges::find(faults, TransferFault::Kind::Unusable, &TransferFault::kind);
    if (unusable == faults.end())
        return seen::FaultyTransfer{logged.transfer, faults[0], logged.memoryAt(faults[0].end).seen};
    return seen::BadArgument{seen::BadArgument::Reason::ArrayForPointer, seen::operandOf(unusable->end),
                             logged.memoryAt(unusable->end).seen};
}

std::optional<Fact> oddityOfTransfer(const LoggedTransfer& logged, std::span<const LoggedTransfer> all) {
    const Transfer& transfer = logged.transfer;
    if (transfer.isEmpty()) return std::nullopt;
    for (const TransferEnd end : transfer.ends()) {
        const LoggedMemory& memory = logged.memoryAt(end);
        if (const auto misplaced = misplacedRows(transfer, end, memory.seen, memory.offset)) return *misplaced;
        if (const std::size_t element = elementCountedBy(logged, end, all); element != 0)
            return seen::WidthInElements{transfer, end, memory.seen, element};
    }
    return std::nullopt;
}

} // namespace texelscope
