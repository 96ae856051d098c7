#pragma once

#include "labs/lab_info.hpp"

namespace texelscope {

lab::Shared labSettings(const SharedLab& shared);
std::vector<SettingLine> sharedSettingLines(const Scenario& scenario);
LabResult modelShared(const Scenario& scenario, const DeviceProfile& device);
Findings examineShared(const Scenario& scenario, const LabResult& result);

enum class Hazard : std::uint8_t { None, OutOfBounds, Race, Unwritten };
/// One for each of a block's accesses.
std::vector<Hazard> hazardsOf(std::span<const SharedAccess> accesses, int arraySize);

/// The text of the lab's kernel, between its settings and a call of it. The window shows this, and NVRTC compiles it.
std::string sharedLabSource(const SharedLab& shared);

inline constexpr LabInfo sharedLab{
    .id = Lab::Shared,
    .kernelFile = "labs/shared.cuh",
    .settingsType = "lab::Shared",
    .settings = [](const Scenario& s) -> lab::Settings { return labSettings(s.shared); },
    .settingLines = sharedSettingLines,
    .model = modelShared,
    .examine = examineShared,
    .brokenSource =
        [](const Scenario& s) { return s.shared.pointers == PointerType::Int ? sharedLabSource(s.shared) : ""; }};

} // namespace texelscope
