#pragma once

#include "emulator/device/kernel_registry.hpp"
#include "trace/facts/memory.hpp"

namespace texelscope::emulator {

class Device;

// What the source knows of a variable that the calling thread's next launch may take an argument from.
void describeArgument(Address variable, const texelscope_rt::ArgumentType& type);
void describeUnsetArgument(Address variable, SeenVariable unset);

/// For the running call. `variables` has the address of each argument, and `isByHand` says that the program made that
/// list itself, so that no compiler has checked its types.
void checkArgumentTypes(Device& device, const RegisteredKernel& kernel, void* const* variables, bool isByHand);

} // namespace texelscope::emulator
