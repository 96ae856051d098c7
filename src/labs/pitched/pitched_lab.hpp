#pragma once

#include "labs/lab_info.hpp"

namespace texelscope {

lab::Pitched labSettings(const PitchedLab& pitched);
std::vector<SettingLine> pitchedSettingLines(const Scenario& scenario);
LabResult modelPitched(const Scenario& scenario, const DeviceProfile& device);
Findings examinePitched(const Scenario& scenario, const LabResult& result);

/// The byte, counted from the allocation's start, at which the kernel's read of (i, j) begins. For a[i][j], that is
/// the read of the supposed row pointer.
std::size_t pitchedReadOffset(const lab::Pitched& settings, std::size_t pitch, std::size_t i, std::size_t j);

inline constexpr LabInfo pitchedLab{
    .id = Lab::Pitched,
    .kernelFile = "labs/pitched.cuh",
    .settingsType = "lab::Pitched",
    .settings = [](const Scenario& s) -> lab::Settings { return labSettings(s.pitched); },
    .settingLines = pitchedSettingLines,
    .model = modelPitched,
    .examine = examinePitched};

} // namespace texelscope
