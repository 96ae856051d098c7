#pragma once

#include "diagnose/diagnose.hpp"
#include "outcome/lab_result.hpp"

namespace texelscope {

/// The model's result for the table, pitched or shared-memory lab.
LabResult modelLab(const Scenario& scenario, const DeviceProfile& device = {});

/// Findings with proven fixes, from a result of either backend.
Findings diagnoseLab(const Scenario& scenario, const DeviceProfile& device, const LabResult& result);

/// Applies every proven fix to a scenario of any kind.
Repair repairScenario(const Scenario& scenario, const DeviceProfile& device = {});

/// How many of the values that the model defines are the GPU's too, and how many it defines.
std::pair<std::size_t, std::size_t> labAgreement(const LabResult& model, const LabResult& gpu);

LabResult modelTable(const TableLab& table);
Findings examineTable(const Scenario& scenario);

LabResult modelPitched(const PitchedLab& pitched, const DeviceProfile& device);
Findings examinePitched(const Scenario& scenario, const LabResult& result);

/// The byte, counted from the allocation's start, at which the kernel's read of (i, j) begins. For a[i][j], that is
/// the read of the supposed row pointer.
std::size_t pitchedReadOffset(const PitchedLab& pitched, std::size_t pitch, std::size_t i, std::size_t j);

LabResult modelShared(const SharedLab& shared);
Findings examineShared(const Scenario& scenario, const LabResult& result);

enum class Hazard : std::uint8_t { None, OutOfBounds, Race, Unwritten };
Hazard hazardOf(const SharedAccess& access, std::span<const SharedAccess> all, int arraySize);

/// The lab's kernel and a call of it, as a student would write them. NVRTC is given this text.
std::string sharedLabSource(const SharedLab& shared);

} // namespace texelscope
