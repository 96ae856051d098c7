#pragma once

#include "emulator/device/access.hpp"

namespace texelscope::emulator {

class Worker;

/// For an address in the worker's shared memory, before the access happens. It returns only if that can do no harm.
void checkSharedAccess(Worker& worker, const Access& access);

} // namespace texelscope::emulator
