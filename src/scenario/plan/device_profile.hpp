#pragma once

#include "scenario/values.hpp"

#include <string>

namespace texelscope {

/// A device's texture limits and alignments. The defaults were recorded on the device they name.
struct DeviceProfile {
    std::string name = "NVIDIA H100 80GB HBM3";
    std::size_t addressAlignment = 512;
    std::size_t pitchAlignment = 32;
    std::size_t allocationPitch = 512; ///< what cudaMallocPitch rounds a row up to
    std::size_t maxPitch = 2097120;
    /// For texels of 1, 2, 4, 8 and 16 bytes.
    std::array<std::size_t, 5> linearTexels{1U << 30, 1U << 30, 1U << 30, 1U << 29, 1U << 28};
    Extent pitched{131072, 65000, 1};
    Extent array1D{131072, 1, 1};
    Extent array2D{131072, 65536, 1};
    Extent array3D{16384, 16384, 16384};
    Extent narrow3D{8192, 8192, 32768};
    Extent mipmapped1D{32768, 1, 1};
    Extent mipmapped2D{32768, 32768, 1};
    Extent gather{32768, 32768, 1};
    Extent layered1D{32768, 1, 2048};
    Extent layered2D{32768, 32768, 2048};
    Extent cubemap{32768, 32768, 6};
    Extent layeredCubemap{32768, 32768, 2046};
    /// What an empty or oversized block or grid gives. The CUDA 13 runtime says cudaErrorInvalidValue.
    std::string invalidLaunchStatus = "cudaErrorInvalidConfiguration";
    bool operator==(const DeviceProfile&) const = default;
};

} // namespace texelscope
