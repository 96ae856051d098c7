#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace texelscope {

// Files and reports hold a status by its name, since the runtime and the driver number theirs differently.
constexpr std::string_view successStatus = "cudaSuccess";
constexpr std::string_view invalidValueStatus = "cudaErrorInvalidValue";
constexpr std::string_view invalidPitchStatus = "cudaErrorInvalidPitchValue";
constexpr std::string_view invalidDirectionStatus = "cudaErrorInvalidMemcpyDirection";
constexpr std::string_view outOfMemoryStatus = "cudaErrorMemoryAllocation";

/// One call of the CUDA runtime: planned, predicted or made.
struct Call {
    std::string name;
    std::string arguments;
    std::string status{successStatus};
    std::optional<double> milliseconds; ///< only where a GPU was timed
    bool reused = false;                ///< made for an earlier run, whose data is still on the device

    [[nodiscard]] bool failed() const { return status != successStatus; }
};

} // namespace texelscope
