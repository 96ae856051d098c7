#pragma once

#include "base/process.hpp"
#include "trace/trace.hpp"

namespace texelscope {

struct CaptureOptions {
    std::size_t maxBytes = 0;
    std::size_t launch = 0; ///< 0 takes contents at the first launch that is given the handle
    bool outputToError = false;
    int driverVersion = 0; ///< as cudaDriverGetVersion gives it
};

/// Where to look for a CUPTI that this driver can run, best first.
std::vector<std::string> cuptiCandidates(int driverVersion);

/// Runs the program with the injection library, which writes its logs into `rawFolder`.
ProcessEnd runUnderCapture(const std::vector<std::string>& command, const std::filesystem::path& rawFolder,
                           const CaptureOptions& options);

/// What a capture shows and no scenario does, such as a stale handle or a copy with the wrong pitch.
struct CapturedFault {
    Observation observation;
    std::string site;
};

/// A texture, a surface, or a failed array or copy. One that is accessed in two ways appears twice.
struct CapturedCall {
    std::string call;
    std::string status;
    bool failed = false;
    std::string site;
    std::size_t count = 1;
    std::vector<std::string> kernels;
    std::vector<CapturedFault> faults;
    std::optional<Scenario> scenario;
    std::string remark;                ///< why there is no scenario, or why its data is not the program's
    std::optional<std::size_t> traced; ///< among the trace's textures
    Occasion when;
    std::vector<TracedSite> sites; ///< its accesses, which have no contents yet

    [[nodiscard]] bool makesSurface() const { return purposeOf(call) == CallPurpose::Surface; }
};

struct Capture {
    std::size_t processes = 0; ///< those that used CUDA
    std::vector<CapturedCall> calls;
    std::vector<CapturedFault> faults;   ///< those that belong to none of the calls above
    std::vector<std::string> withoutPtx; ///< kernels whose fetches could not be read, where that left one unknown
    std::vector<std::string> problems;
    Trace trace; ///< with no sites and findings yet
};

/// Turns the logs into scenarios. Needs no GPU. A damaged line becomes a problem and spoils nothing else.
Capture decodeCapture(const std::filesystem::path& rawFolder);

} // namespace texelscope
