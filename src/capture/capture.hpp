#pragma once

#include "base/process.hpp"
#include "diagnose/finding_id.hpp"
#include "scenario/scenario.hpp"

namespace texelscope {

struct CaptureOptions {
    std::size_t maxBytes = 0;
    std::size_t launch = 0; ///< 0 takes contents at the first launch after creation
    bool outputToError = false;
    int driverVersion = 0; ///< as cudaDriverGetVersion gives it
};

/// Where to look for a CUPTI that this driver can run, best first.
std::vector<std::string> cuptiCandidates(int driverVersion);

/// Runs the program with the injection library, which writes its logs into `rawFolder`.
ProcessEnd runUnderCapture(const std::vector<std::string>& command, const std::filesystem::path& rawFolder,
                           const CaptureOptions& options);

/// A kernel fetched through a handle that was not good at the time.
struct HandleFault {
    FindingId id{};
    std::string message;
    bool operator==(const HandleFault&) const = default;
};

/// A texture, or a failed allocation or copy. A texture that is fetched in two ways appears twice.
struct CapturedCall {
    std::string call;
    std::string status;
    bool failed = false;
    std::string site;
    std::size_t count = 1;
    std::vector<std::string> kernels;
    std::vector<HandleFault> faults;
    std::optional<Scenario> scenario;
    std::string remark; ///< why there is no scenario, or why its data is not the program's
};

struct Capture {
    std::size_t processes = 0; ///< those that used CUDA
    std::vector<CapturedCall> calls;
    std::vector<HandleFault> nullHandles;
    std::vector<std::string> problems;
};

/// Turns the logs into scenarios. Needs no GPU. A damaged line becomes a problem and spoils nothing else.
Capture decodeCapture(const std::filesystem::path& rawFolder);

} // namespace texelscope
