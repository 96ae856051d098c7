#include "gpu/handles.hpp"
#include "probe.hpp"

namespace texelscope {

namespace {

DeviceProfile readProfile(const cudaDeviceProp& p) {
    const auto extent = [](int x, int y = 1, int z = 1) {
        return Extent{static_cast<std::size_t>(x), static_cast<std::size_t>(y), static_cast<std::size_t>(z)};
    };
    DeviceProfile profile{
        .name = p.name,
        .addressAlignment = p.textureAlignment,
        .pitchAlignment = p.texturePitchAlignment,
        .maxPitch = static_cast<std::size_t>(p.maxTexture2DLinear[2]),
        .pitched = extent(p.maxTexture2DLinear[0], p.maxTexture2DLinear[1]),
        .array1D = extent(p.maxTexture1D),
        .array2D = extent(p.maxTexture2D[0], p.maxTexture2D[1]),
        .array3D = extent(p.maxTexture3D[0], p.maxTexture3D[1], p.maxTexture3D[2]),
        .narrow3D = extent(p.maxTexture3DAlt[0], p.maxTexture3DAlt[1], p.maxTexture3DAlt[2]),
        .mipmapped1D = extent(p.maxTexture1DMipmap),
        .mipmapped2D = extent(p.maxTexture2DMipmap[0], p.maxTexture2DMipmap[1]),
        .gather = extent(p.maxTexture2DGather[0], p.maxTexture2DGather[1]),
        .layered1D = extent(p.maxTexture1DLayered[0], 1, p.maxTexture1DLayered[1]),
        .layered2D = extent(p.maxTexture2DLayered[0], p.maxTexture2DLayered[1], p.maxTexture2DLayered[2]),
        .cubemap = extent(p.maxTextureCubemap, p.maxTextureCubemap, 6),
        .layeredCubemap =
            extent(p.maxTextureCubemapLayered[0], p.maxTextureCubemapLayered[0], p.maxTextureCubemapLayered[1]),
    };
    if (CUDART_VERSION >= 13000) profile.invalidLaunchStatus = "cudaErrorInvalidValue";
    constexpr auto unsignedKind = cudaChannelFormatKindUnsigned;
    const std::array<cudaChannelFormatDesc, 5> bySize{{{8, 0, 0, 0, unsignedKind},
                                                       {16, 0, 0, 0, unsignedKind},
                                                       {32, 0, 0, 0, unsignedKind},
                                                       {32, 32, 0, 0, unsignedKind},
                                                       {32, 32, 32, 32, unsignedKind}}};
    for (std::size_t i = 0; i < bySize.size(); ++i)
        require(cudaDeviceGetTexture1DLinearMaxWidth(&profile.linearTexels[i], &bySize[i], 0),
                "reading the device's limits");
    DeviceMemory row;
    require(cudaMallocPitch(row.out(), &profile.allocationPitch, 1, 2), "starting CUDA");
    return profile;
}

GpuPresence lookForGpu() {
    const CudaTurn turn;
    int devices = 0;
    int driver = 0;
    const cudaError_t status = cudaGetDeviceCount(&devices);
    cudaDriverGetVersion(&driver);
    if (driver == 0) return {"no NVIDIA driver"};
    if (status == cudaErrorInsufficientDriver)
        return {fmt::format("the NVIDIA driver is too old for CUDA {}", CUDART_VERSION / 1000)};
    if (status == cudaErrorNoDevice) return {"no CUDA device"};
    if (status != cudaSuccess) return {fmt::format("CUDA did not start: {}", cudaGetErrorString(status))};
    int mode = cudaComputeModeDefault;
    cudaDeviceGetAttribute(&mode, cudaDevAttrComputeMode, 0);
    return {"", mode != cudaComputeModeDefault || std::getenv("TEXELSCOPE_EXCLUSIVE_GPU") != nullptr, driver};
}

void proveWithLaunch(const cudaDeviceProp& card) {
    constexpr unsigned sent = 0x7E8E1;
    const DeviceMemory word = allocateZeroed(sizeof sent);
    if (const cudaError_t status = kernels::launchProbe(static_cast<unsigned*>(word.get()), sent);
        status != cudaSuccess) {
        throw GpuError(fmt::format("{0} (sm_{1}{2}) cannot run this build's kernels ({3}); update the driver, or build "
                                   "with CUDAARCHS={1}{2}",
                                   card.name, card.major, card.minor, cudaGetErrorName(status)));
    }
    unsigned received = 0;
    require(cudaMemcpy(&received, word.get(), sizeof received, cudaMemcpyDeviceToHost), "trying a kernel");
    if (received != sent) throw GpuError("a trial kernel ran but wrote nothing");
}

GpuInfo probeGpu() {
    if (!gpuPresence().whyNone.empty()) return {.whyNot = gpuPresence().whyNone};
    const CudaTurn turn;
    try {
        cudaDeviceProp properties{};
        require(cudaGetDeviceProperties(&properties, 0), "reading the device's properties");
        require(cudaSetDevice(0), "opening the GPU");
        proveWithLaunch(properties);
        return {true, "", readProfile(properties), properties.major * 10 + properties.minor, CUDART_VERSION};
    } catch (const GpuError& error) {
        return {.whyNot = error.what()};
    }
}

} // namespace

const GpuPresence& gpuPresence() {
    static const GpuPresence presence = lookForGpu();
    return presence;
}

const GpuInfo& gpuInfo() {
    static const GpuInfo info = probeGpu();
    return info;
}

std::size_t usedDeviceBytes() {
    std::size_t free = 0;
    std::size_t total = 0;
    require(cudaMemGetInfo(&free, &total), "measuring device memory");
    return total - free;
}

} // namespace texelscope
