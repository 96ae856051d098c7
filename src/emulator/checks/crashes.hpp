#pragma once

#include "emulator/os/signals.hpp"

namespace texelscope::emulator {

class Device;

/// In the signal's handler. A kernel's thread ends, and any other crash ends the program.
[[noreturn]] void observeCrash(Device& device, int signal, const Interruption& interruption);

} // namespace texelscope::emulator
