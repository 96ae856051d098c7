#pragma once

#include "diagnose/diagnose.hpp"
#include "labs/lab_info.hpp"

namespace texelscope {

/// For any lab but Lab::Texture, which is the playground itself.
const LabInfo& info(Lab lab);

/// The model's result for the table, pitched or shared-memory lab.
LabResult modelLab(const Scenario& scenario, const DeviceProfile& device = {});

/// Findings with proven fixes, from a result of either backend.
Findings diagnoseLab(const Scenario& scenario, const DeviceProfile& device, const LabResult& result);

/// Applies every proven fix to a scenario of any kind.
Repair repairScenario(const Scenario& scenario, const DeviceProfile& device = {});

/// How many of the values that the model defines are the GPU's too, and how many it defines.
std::pair<std::size_t, std::size_t> labAgreement(const LabResult& model, const LabResult& gpu);

} // namespace texelscope
