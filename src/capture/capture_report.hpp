#pragma once

#include "capture/capture.hpp"
#include "diagnose/finding.hpp"
#include "formats/scenarios/scenario_reader.hpp"
#include "scenario/plan/device_profile.hpp"

namespace texelscope {

struct SavedCall {
    CapturedCall call;
    std::filesystem::path file; ///< empty where the call has no scenario
    SourceLines lines;
    Findings findings; ///< those of its faults, and then those of its scenario
};

/// Writes each call's scenario and data into the folder and diagnoses it, and then writes the trace.
std::vector<SavedCall> saveCapture(const Capture& capture, const std::filesystem::path& folder,
                                   const DeviceProfile& device);

/// What was called, where, how often and with what result.
std::string describe(const CapturedCall& call);

/// What the rules make of each, in turn.
Findings findingsOf(std::span<const CapturedFault> faults);

/// On the kernels that have no PTX, if there are any.
std::optional<Finding> missingPtxFinding(const Capture& capture);

} // namespace texelscope
