#include "program/runtime/blocks.hpp"
#include "program/runtime/calls.hpp"
#include "program/runtime/launch.hpp"

using namespace texelscope;
using namespace texelscope::runtime;

namespace {

constexpr int runtimeVersion = 13000;

struct DeviceSettings {
    std::array<std::size_t, 3> limits{1024, 8650752, 8388608}; ///< in the order of cudaLimit
    unsigned flags = cudaDeviceMapHost;
};
DeviceSettings& settings() { return immortal<DeviceSettings>(); }

cudaDeviceProp properties() {
    cudaDeviceProp all{.name = "Texelscope's model of an H100", .totalGlobalMem = totalMemory};
#define TEXELSCOPE_ATTRIBUTE(name, number, member, value) all.member = value;
#include <texelscope/attributes.inc>
#undef TEXELSCOPE_ATTRIBUTE
    return all;
}

void requireDevice(int device) {
    if (device != 0) reject(cudaErrorInvalidDevice, "it names device {}, and the model has only device 0", device);
}

template <class Value> cudaError_t answer(std::string_view name, Value* result, Value value, int device = 0) {
    return call(name, "", Timing::Query, [&] {
        requireDevice(device);
        required(result, "the first argument") = value;
    });
}

std::size_t& limitFor(cudaLimit limit) {
    if (static_cast<std::size_t>(limit) >= settings().limits.size())
        reject(cudaErrorUnsupportedLimit, "the model does not have that limit");
    return settings().limits[static_cast<std::size_t>(limit)];
}

} // namespace

cudaError_t cudaGetDeviceCount(int* count) { return answer("cudaGetDeviceCount", count, 1); }
cudaError_t cudaGetDevice(int* device) { return answer("cudaGetDevice", device, 0); }
cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* /*wanted*/) {
    return answer("cudaChooseDevice", device, 0);
}
cudaError_t cudaDriverGetVersion(int* version) { return answer("cudaDriverGetVersion", version, runtimeVersion); }
cudaError_t cudaRuntimeGetVersion(int* version) { return answer("cudaRuntimeGetVersion", version, runtimeVersion); }
cudaError_t cudaGetDeviceFlags(unsigned* flags) { return answer("cudaGetDeviceFlags", flags, settings().flags); }
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* all, int device) {
    return answer("cudaGetDeviceProperties", all, properties(), device);
}
cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
    return answer("cudaDeviceCanAccessPeer", can, 0, std::max(device, peer));
}

cudaError_t cudaSetDevice(int device) {
    return call("cudaSetDevice", std::to_string(device), Timing::Query, [&] { requireDevice(device); });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
    return call("cudaSetDeviceFlags", std::to_string(flags), Timing::Query,
                [&] { settings().flags = flags | cudaDeviceMapHost; });
}

cudaError_t cudaDeviceGetAttribute(int* result, cudaDeviceAttr attribute, int device) {
    static constexpr auto values = std::to_array<std::pair<cudaDeviceAttr, int>>({
#define TEXELSCOPE_ATTRIBUTE(name, number, member, value) {name, value},
#include <texelscope/attributes.inc>
#undef TEXELSCOPE_ATTRIBUTE
    });
    return call("cudaDeviceGetAttribute", std::to_string(attribute), Timing::Query, [&] {
        requireDevice(device);
        const auto* found = std::ranges::find(values, attribute, &std::pair<cudaDeviceAttr, int>::first);
        if (found == values.end()) reject(cudaErrorInvalidValue, "the model does not have that attribute");
        required(result, "the first argument") = found->second;
    });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
    return call("cudaDeviceGetLimit", "", Timing::Queued,
                [&] { required(value, "the first argument") = limitFor(limit); });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
    return call("cudaDeviceSetLimit", std::to_string(value), Timing::Queued, [&] { limitFor(limit) = value; });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
    return call("cudaDeviceGetStreamPriorityRange", "", Timing::Queued, [&] {
        constexpr int greatestPriority = -5;
        if (least != nullptr) *least = 0;
        if (greatest != nullptr) *greatest = greatestPriority;
    });
}

// These tune speed or talk to a profiler, and change no result.
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache /*preference*/) {
    return call("cudaDeviceSetCacheConfig", "", Timing::Queued);
}
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig /*banks*/) {
    return call("cudaDeviceSetSharedMemConfig", "", Timing::Queued);
}
cudaError_t cudaFuncSetCacheConfig(const void* /*kernel*/, cudaFuncCache /*preference*/) {
    return call("cudaFuncSetCacheConfig", "", Timing::Queued);
}
cudaError_t cudaProfilerStart() { return call("cudaProfilerStart", "", Timing::Queued); }
cudaError_t cudaProfilerStop() { return call("cudaProfilerStop", "", Timing::Queued); }

cudaError_t cudaDeviceSynchronize() { return call("cudaDeviceSynchronize", "", Timing::Waits); }

cudaError_t cudaDeviceReset() {
    const std::scoped_lock lock(hostLock());
    restoreDevice();
    return call("cudaDeviceReset", "", Timing::Waits, freeAllBlocks);
}

cudaError_t cudaFuncSetAttribute(const void* /*kernel*/, cudaFuncAttribute attribute, int value) {
    return call("cudaFuncSetAttribute", std::to_string(value), Timing::Queued, [&] {
        if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return;
        const std::size_t most = properties().sharedMemPerBlockOptin;
        if (value < 0 || std::cmp_greater(value, most))
            reject(cudaErrorInvalidValue, "it asks for {} bytes of shared memory, and a block can have {}", value,
                   most);
        allowDynamicShared(static_cast<std::size_t>(value));
    });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* /*kernel*/) {
    return call("cudaFuncGetAttributes", "", Timing::Queued, [&] {
        noteMadeUp(
            "nvcc decides a kernel's registers and static shared memory, so these attributes are only typical ones");
        constexpr int typicalRegisters = 32;
        const cudaDeviceProp device = properties();
        const int version = 10 * device.major + device.minor;
        required(attributes,
                 "the first argument") = {.maxThreadsPerBlock = device.maxThreadsPerBlock,
                                          .numRegs = typicalRegisters,
                                          .ptxVersion = version,
                                          .binaryVersion = version,
                                          .maxDynamicSharedSizeBytes = static_cast<int>(device.sharedMemPerBlock),
                                          .preferredShmemCarveout = cudaSharedmemCarveoutDefault};
    });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* /*kernel*/, int threads,
                                                          size_t sharedBytes) {
    return call("cudaOccupancyMaxActiveBlocksPerMultiprocessor",
                fmt::format("{} threads, {}", threads, bytesText(sharedBytes)), Timing::Queued, [&] {
                    if (threads <= 0) reject(cudaErrorInvalidValue, "the block size is {}", threads);
                    noteMadeUp("this occupancy leaves out registers and static shared memory, which nvcc decides");
                    const cudaDeviceProp device = properties();
                    const int warps = (threads - 1) / device.warpSize + 1;
                    const auto byShared = static_cast<int>(device.sharedMemPerMultiprocessor /
                                                           (sharedBytes + device.reservedSharedMemPerBlock));
                    const int most = std::min({device.maxBlocksPerMultiProcessor,
                                               device.maxThreadsPerMultiProcessor / device.warpSize / warps, byShared});
                    required(blocks, "the first argument") = threads > device.maxThreadsPerBlock ? 0 : most;
                });
}
