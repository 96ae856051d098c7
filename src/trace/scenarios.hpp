#pragma once

#include "trace/trace.hpp"

namespace texelscope {

/// With data of the texels' own type that is all zeros, and fetches that are only assumed.
Scenario scenarioOf(const TextureSetup& setup);

/// With the site's real contents and its kept fetches. Throws UserError if no scenario can hold it.
/// `contents`, unless empty, stands in for those of the site's first launch.
Scenario scenarioOf(const Trace& trace, const TracedSite& site, Buffer contents = {});

/// The same with the points in the order of their threads' positions, and in their shape if each thread has one.
Scenario picturedScenarioOf(const Trace& trace, const TracedSite& site);
/// The one that the rules judge. Zeros show no setting's effect, so noise stands for a field that only starts so.
Scenario judgedScenarioOf(const Trace& trace, const TracedSite& site);

/// Reads each texel's centre with the scenario's function, for a fetch whose coordinates were not seen.
void assumeCoordinates(Scenario& scenario);

/// Saves the trace, and a scenario for each site beside it. Returns each site's file, or an empty path.
std::vector<std::filesystem::path> saveWithScenarios(const Trace& trace, const std::filesystem::path& folder);

} // namespace texelscope
