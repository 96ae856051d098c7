#pragma once

#include "emulator/device/launches.hpp"

namespace texelscope::emulator {

/// Pauses the program before a launch, and answers questions about it until the process is ended. See
/// trace/questions.hpp.
[[noreturn]] void answerQuestions(Device& device, RunningLaunch& launch, LockstepRecord& record);

} // namespace texelscope::emulator
