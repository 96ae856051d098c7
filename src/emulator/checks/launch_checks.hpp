#pragma once

#include "emulator/device/launches.hpp"

namespace texelscope::emulator {

/// Before it runs.
void checkArguments(Device& device, const RunningLaunch& launch);

/// After it has run.
void checkDynamicSharedUse(Device& device, const RunningLaunch& launch);

} // namespace texelscope::emulator
