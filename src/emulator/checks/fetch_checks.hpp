#pragma once

#include "emulator/device/fetch.hpp"

namespace texelscope::emulator {

/// Of narrower texels.
bool writesDoubleIntoSurface(const Binding& binding, const texelscope_rt::FetchForm& form);

// Each returns only if the access can do no harm.

/// For a handle that is no live object with memory.
void checkHandle(Worker& worker, const BoundSite& site, bool wantsSurface);

/// Checks each texel that a fetch reads as any other access is.
void checkTexels(Worker& worker, const BoundSite& site, const ArgumentWords& words);

void checkSurfaceAccess(Worker& worker, const BoundSite& site, const texelscope_rt::FetchForm& form,
                        const SurfacePlace& place, SurfaceFault fault);

} // namespace texelscope::emulator
