#pragma once

#include "diagnose/proof.hpp"
#include "scenario/plan/device_profile.hpp"

#include <span>

namespace texelscope {

/// One `--choose ID[=N]`.
struct FixChoice {
    FindingId id{};
    std::size_t number = 1; ///< among the finding's fixes, counted from 1
};

FixChoice parseFixChoice(std::string_view argument);

/// Applies the chosen fixes in order, and the automatic ones around them. What remains has all its proven fixes.
/// Refuses a choice that names no fix of this scenario.
Repair repairWithChoices(const Scenario& scenario, std::span<const FixChoice> choices, const DeviceProfile& device);

} // namespace texelscope
