#pragma once

#include "engine/engine.hpp"

namespace texelscope {

// Further questions about a finished run. Each may use the GPU, wait for it and throw GpuError, so the window asks
// them on a worker.

/// The outcome with every sample on the host.
Outcome completeOutcome(const Evaluation& evaluation);

/// What the run's kernel gives at other points, from whichever backend ran it: a word for each component.
std::vector<std::uint32_t> fetchAgain(const Evaluation& evaluation, std::span<const Point> points);

/// Whether fetching at a sample's point gives that sample. It need not where the user shaped the launch.
bool canFetchAgain(const Evaluation& evaluation);

/// The same reads on a layered and on a 3D array, timed on the GPU. Empty where either is refused.
std::vector<Timing> timeLayeredAndVolume(const Scenario& scenario);

} // namespace texelscope
