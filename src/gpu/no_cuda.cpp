#include "gpu/gpu.hpp"

namespace texelscope {

const GpuPresence& gpuPresence() {
    static const GpuPresence presence{.whyNone = "this build has no CUDA"};
    return presence;
}

const GpuInfo& gpuInfo() {
    static const GpuInfo info{.whyNot = gpuPresence().whyNone};
    return info;
}

std::unique_ptr<InteropTarget> registerGlTexture(unsigned /*texture*/, unsigned /*rowShift*/) {
    throw GpuError(gpuInfo().whyNot);
}
std::unique_ptr<GpuBackend> makeGpuBackend() { throw GpuError(gpuInfo().whyNot); }
LabResult runLabOnGpu(const lab::Settings& /*settings*/) { throw GpuError(gpuInfo().whyNot); }
TimedRoute timeRoute(const Scenario& /*scenario*/, const Filtering& /*filtering*/, Route /*route*/) {
    throw GpuError(gpuInfo().whyNot);
}
std::size_t usedDeviceBytes() { throw GpuError(gpuInfo().whyNot); }

} // namespace texelscope
