#pragma once

#include "program/runtime/blocks.hpp"
#include "program/runtime/worker.hpp"

namespace texelscope::runtime {

/// Any access of a kernel, before it happens. It returns only if the access can do no harm.
void checkKernelAccess(Worker& worker, const Access& access);

/// For a kernel or the host, whichever is running.
void checkAnyAccess(const Access& access);

/// For an address in CUDA's memory.
void checkCudaAccess(Worker& worker, const Access& access);

/// `what` names the bytes, as in "texel (3, 0)"; without it they are named by their offset.
void reportUnfilled(Worker& worker, const Access& access, const std::function<std::string()>& what = {});

/// Whether all these bytes of CUDA's memory have been filled, and none is padding.
bool isOrdinary(const Range& range);

} // namespace texelscope::runtime
