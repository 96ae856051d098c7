#pragma once

#include "program/supervised_run.hpp"

namespace texelscope {

/// Why this system cannot give a run a scratch layer, as the end of a sentence; empty if it can.
std::string whyNoScratchLayer();

/// As `runSupervised`, but the command and its children read the real files and write to a layer that is thrown away.
/// Only what they write into `lasting` stays. Throws UserError, with nothing run, if the layer cannot be made.
RunEnd runInScratchLayer(const std::vector<std::string>& command, const std::filesystem::path& lasting,
                         ProcessOptions options, const RunLimits& limits, RunObserver observer = {});

} // namespace texelscope
