#pragma once

#include "emulator/device/worker.hpp"

namespace texelscope::emulator {

// Each is called before the access happens, and returns only if it can do no harm.

/// Any access of a kernel.
void checkKernelAccess(Worker& worker, const Access& access);

/// For an address that is no multiple of `alignment`.
void checkAlignment(Worker& worker, const Access& access, std::size_t alignment);

/// For an address in CUDA's memory.
void checkCudaAccess(Worker& worker, const Access& access);

void observeUnfilled(Worker& worker, const Access& access, const std::optional<seen::Texel>& texel = {});

} // namespace texelscope::emulator
