#include "gpu/gpu.hpp"

namespace texelscope {

const GpuInfo& gpuInfo() {
    static const GpuInfo info{.whyNot = "this build has no CUDA"};
    return info;
}

std::unique_ptr<InteropTarget> registerGlTexture(unsigned /*texture*/, unsigned /*rowShift*/) {
    throw GpuError(gpuInfo().whyNot);
}
std::unique_ptr<GpuBackend> makeGpuBackend() { throw GpuError(gpuInfo().whyNot); }
LabResult runLabOnGpu(const lab::Settings& /*settings*/) { throw GpuError(gpuInfo().whyNot); }
std::size_t usedDeviceBytes() { throw GpuError(gpuInfo().whyNot); }

} // namespace texelscope
