#pragma once

#include <array>
#include <texelscope/types.h>

namespace texelscope::emulator {

/// What a program can set and read back.
struct DeviceSettings {
    /// In the order of cudaLimit.
    std::array<std::size_t, cudaLimitPersistingL2CacheSize + 1> limits{1024, 8650752, 8388608, 0, 2048, 64, 9830400};
    unsigned flags = cudaDeviceMapHost;
    cudaFuncCache cache = cudaFuncCachePreferNone;
    bool printBufferIsFixed = false; ///< the host has waited for a kernel that printed

    // For the running call. They refuse what CUDA does, and a limit is rounded as it is there.
    [[nodiscard]] std::size_t limit(cudaLimit which) const;
    void setLimit(cudaLimit which, std::size_t asked);
    void setFlags(unsigned asked);
};

} // namespace texelscope::emulator
