#pragma once

#include "trace/trace.hpp"

#include <nlohmann/json.hpp>

namespace texelscope {

/// What a capture knew of the memory at an address.
struct LoggedMemory {
    MemoryKind kind = MemoryKind::Host;
    std::uint64_t start = 0; ///< of the allocation; 0 in the host's own memory
    std::size_t offset = 0;
    SeenMemory seen;                        ///< an array's rows have no padding
    std::size_t texelBytes = 0;             ///< of an array
    std::optional<std::size_t> allocatedBy; ///< the call's number in the log
};

struct LoggedTransfer {
    Transfer transfer;
    std::array<LoggedMemory, 2> memory; ///< by end

    [[nodiscard]] const LoggedMemory& memoryAt(TransferEnd end) const { return memory[static_cast<std::size_t>(end)]; }
};

LoggedMemory memoryInLog(const nlohmann::json& logged);
LoggedTransfer transferInLog(const nlohmann::json& logged);

/// Of one that CUDA refused.
Fact whyTransferFailed(const LoggedTransfer& logged);

/// What CUDA allowed but is seldom meant. Among `all` of the process's transfers, another may go on where a short one
/// stopped.
std::optional<Fact> oddityOfTransfer(const LoggedTransfer& logged, std::span<const LoggedTransfer> all);

} // namespace texelscope
