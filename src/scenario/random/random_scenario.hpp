#pragma once

#include "scenario/scenario.hpp"

namespace texelscope {

/// Kinds of behaviour that are checked separately, such as "linear-2d" and "cubemap".
std::span<const std::string_view> scenarioGroups();

/// Whether the model is only close for this group.
inline bool isApproximate(std::string_view group) { return group == "anisotropic"; }

/// The same scenario for the same arguments on every machine.
Scenario randomScenario(std::string_view group, std::uint64_t seed, std::size_t points);

} // namespace texelscope
