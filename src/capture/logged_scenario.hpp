#pragma once

#include "capture/sure_accesses.hpp"
#include "scenario/scenario.hpp"

#include <nlohmann/json.hpp>

namespace texelscope {

/// The scenario of one logged call, with its fetch assumed and a pattern for data.
/// Throws UserError for what the product cannot show.
Scenario scenarioOfCall(const nlohmann::json& call);

/// Reads every texel's centre once, with the fetch that was seen, or else the one that suits the resource.
void setCapturedFetch(Scenario& scenario, const HandleAccess* seen);

std::string statusName(std::string_view call, int status);

} // namespace texelscope
