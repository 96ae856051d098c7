#pragma once

#include "trace/layout_rules.hpp"
#include "trace/trace.hpp"

#include <nlohmann/json.hpp>

namespace texelscope {

/// One side of a copy or a fill, with what the capture knew of the memory there.
struct LoggedSide {
    StatedSide stated;
    MemoryKind kind = MemoryKind::Host;
    std::uint64_t start = 0;                ///< of the allocation; 0 in the host's own memory
    std::size_t bytes = 0;                  ///< of the allocation
    PitchedRows rows;                       ///< an array's have no padding
    std::size_t texelBytes = 0;             ///< of an array
    bool saidOnDevice = false;              ///< by the call's kind
    bool isArrayHandle = false;             ///< though the call takes a pointer
    std::optional<std::size_t> allocatedBy; ///< the call's number in the log
};

struct LoggedTransfer {
    CopyShape shape = CopyShape::Flat;
    Extent box{};
    std::vector<LoggedSide> sides; ///< the destination, and then a copy's source
};

LoggedSide sideInLog(const nlohmann::json& logged, std::string_view role);
LoggedTransfer transferInLog(const nlohmann::json& logged);

struct TransferMistake {
    FindingId id{};
    std::string message;
    const LoggedSide* side = nullptr;
};

/// Why CUDA refused it, if its numbers say.
std::optional<TransferMistake> whyTransferFailed(const LoggedTransfer& transfer);

/// What CUDA allowed but is seldom meant. The message follows the call's name. Among `all` of the process's transfers,
/// another may go on where a short one stopped.
std::optional<TransferMistake> oddityOfTransfer(const LoggedTransfer& transfer, std::span<const LoggedTransfer> all);

} // namespace texelscope
