#pragma once

#include <cuda_runtime_api.h>

namespace texelscope::kernels {

/// Stores `value` with a kernel, which shows that this card and driver can run this build's code.
cudaError_t launchProbe(unsigned* target, unsigned value);

} // namespace texelscope::kernels
