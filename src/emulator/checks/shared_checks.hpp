#pragma once

#include "emulator/device/access.hpp"

namespace texelscope::emulator {

class Worker;

/// For an address in the worker's shared memory, before the access happens. It returns only if that can do no harm.
void checkSharedAccess(Worker& worker, const Access& access);
/// After that check, for a write that only copies a variable which nothing has set.
void markSharedUnset(Worker& worker, const Range& range, SeenVariable unset);

} // namespace texelscope::emulator
