#pragma once

#include "capture/capture.hpp"
#include "diagnose/finding.hpp"
#include "formats/scenario_reader.hpp"
#include "scenario/device_profile.hpp"

namespace texelscope {

struct SavedCall {
    CapturedCall call;
    std::filesystem::path file; ///< empty where the call has no scenario
    SourceLines lines;
    Findings findings;
};

/// Writes each call's scenario and data into the folder, and diagnoses it.
std::vector<SavedCall> saveCapture(const Capture& capture, const std::filesystem::path& folder,
                                   const DeviceProfile& device);

/// What was called, where, how often and with what result.
std::string describe(const CapturedCall& call);

Findings findingsOf(std::span<const HandleFault> faults);

} // namespace texelscope
