#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace texelscope {

constexpr std::string_view successStatus = "cudaSuccess";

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
