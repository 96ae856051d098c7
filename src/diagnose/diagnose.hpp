#pragma once

#include "diagnose/proof.hpp"
#include "outcome/outcome.hpp"
#include "scenario/plan/device_profile.hpp"

namespace texelscope {

/// Every finding of a texture scenario, causes before symptoms and notes last, with candidate fixes.
/// `observed` is a run of this scenario on either backend; without one, symptoms come from the model.
Findings examineTexture(const Scenario& scenario, const DeviceProfile& device, const Outcome* observed = nullptr);

/// The same with proven fixes only.
Findings diagnoseTexture(const Scenario& scenario, const DeviceProfile& device = {}, const Outcome* observed = nullptr);

} // namespace texelscope
