#include "emulator/api/call.hpp"

using namespace texelscope;
using namespace texelscope::emulator;

namespace {

constexpr int runtimeVersion = 13000;

cudaDeviceProp properties() {
    cudaDeviceProp all{.name = "Texelscope's model of an H100", .totalGlobalMem = totalMemory};
#define TEXELSCOPE_ATTRIBUTE(name, number, member, value) all.member = value;
#include <texelscope/attributes.inc>
#undef TEXELSCOPE_ATTRIBUTE
    return all;
}

void requireDevice(int ordinal) {
    if (ordinal != 0) reject({.reason = BadArgument::Reason::NoSuchDevice, .given = ordinal}, cudaErrorInvalidDevice);
}

template <class Value> cudaError_t answer(std::string_view name, Value* result, Value value, int ordinal = 0) {
    return call(name, "", Timing::Query, [&] {
        requireDevice(ordinal);
        required(result) = value;
    });
}

std::size_t& limitFor(cudaLimit limit) {
    if (static_cast<std::size_t>(limit) >= device().settings.limits.size())
        reject({BadArgument::Reason::NoSuchLimit}, cudaErrorUnsupportedLimit);
    return device().settings.limits[static_cast<std::size_t>(limit)];
}

} // namespace

cudaError_t cudaGetDeviceCount(int* count) { return answer("cudaGetDeviceCount", count, 1); }
cudaError_t cudaGetDevice(int* ordinal) { return answer("cudaGetDevice", ordinal, 0); }
cudaError_t cudaChooseDevice(int* ordinal, const cudaDeviceProp* /*wanted*/) {
    return answer("cudaChooseDevice", ordinal, 0);
}
cudaError_t cudaDriverGetVersion(int* version) { return answer("cudaDriverGetVersion", version, runtimeVersion); }
cudaError_t cudaRuntimeGetVersion(int* version) { return answer("cudaRuntimeGetVersion", version, runtimeVersion); }
cudaError_t cudaGetDeviceFlags(unsigned* flags) { return answer("cudaGetDeviceFlags", flags, device().settings.flags); }
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* all, int ordinal) {
    return answer("cudaGetDeviceProperties", all, properties(), ordinal);
}
cudaError_t cudaDeviceCanAccessPeer(int* can, int ordinal, int peer) {
    return answer("cudaDeviceCanAccessPeer", can, 0, std::max(ordinal, peer));
}

cudaError_t cudaSetDevice(int ordinal) {
    return call("cudaSetDevice", std::to_string(ordinal), Timing::Query, [&] { requireDevice(ordinal); });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
    return call("cudaSetDeviceFlags", std::to_string(flags), Timing::Query,
                [&] { device().settings.flags = flags | cudaDeviceMapHost; });
}

cudaError_t cudaDeviceGetAttribute(int* result, cudaDeviceAttr attribute, int ordinal) {
    static constexpr auto values = std::to_array<std::pair<cudaDeviceAttr, int>>({
#define TEXELSCOPE_ATTRIBUTE(name, number, member, value) {name, value},
#include <texelscope/attributes.inc>
#undef TEXELSCOPE_ATTRIBUTE
    });
    return call("cudaDeviceGetAttribute", std::to_string(attribute), Timing::Query, [&] {
        requireDevice(ordinal);
        const auto* found = std::ranges::find(values, attribute, &std::pair<cudaDeviceAttr, int>::first);
        if (found == values.end()) reject({BadArgument::Reason::NoSuchAttribute});
        required(result) = found->second;
    });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
    return call("cudaDeviceGetLimit", "", Timing::Queued, [&] { required(value) = limitFor(limit); });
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
    const std::scoped_lock lock(device().lock);
    device().errors.reset();
    return call("cudaDeviceReset", "", Timing::Waits, [] { device().memory.freeAll(); });
}

cudaError_t cudaFuncSetAttribute(const void* /*kernel*/, cudaFuncAttribute attribute, int value) {
    return call("cudaFuncSetAttribute", std::to_string(value), Timing::Queued, [&] {
        if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return;
        const std::size_t most = properties().sharedMemPerBlockOptin;
        if (value < 0 || std::cmp_greater(value, most))
            reject({.reason = BadArgument::Reason::TooMuchShared,
                    .given = value,
                    .limit = static_cast<std::int64_t>(most)});
        device().kernels.allowDynamicShared(static_cast<std::size_t>(value));
    });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* /*kernel*/) {
    return call("cudaFuncGetAttributes", "", Timing::Queued, [&] {
        observeMadeUp(seen::MadeUpAnswer::Kind::KernelAttributes);
        constexpr int typicalRegisters = 32;
        const cudaDeviceProp card = properties();
        const int version = 10 * card.major + card.minor;
        required(attributes) = {.maxThreadsPerBlock = card.maxThreadsPerBlock,
                                .numRegs = typicalRegisters,
                                .ptxVersion = version,
                                .binaryVersion = version,
                                .maxDynamicSharedSizeBytes = static_cast<int>(card.sharedMemPerBlock),
                                .preferredShmemCarveout = cudaSharedmemCarveoutDefault};
    });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* /*kernel*/, int threads,
                                                          size_t sharedBytes) {
    return call("cudaOccupancyMaxActiveBlocksPerMultiprocessor",
                fmt::format("{} threads, {}", threads, bytesText(sharedBytes)), Timing::Queued, [&] {
                    if (threads <= 0) reject({.reason = BadArgument::Reason::NoThreads, .given = threads});
                    observeMadeUp(seen::MadeUpAnswer::Kind::Occupancy);
                    const cudaDeviceProp card = properties();
                    const int warps = (threads - 1) / card.warpSize + 1;
                    const auto byShared = static_cast<int>(card.sharedMemPerMultiprocessor /
                                                           (sharedBytes + card.reservedSharedMemPerBlock));
                    const int most = std::min({card.maxBlocksPerMultiProcessor,
                                               card.maxThreadsPerMultiProcessor / card.warpSize / warps, byShared});
                    required(blocks) = threads > card.maxThreadsPerBlock ? 0 : most;
                });
}

cudaError_t cudaGetLastError() { return device().lastError({{device().modules.here()}, "cudaGetLastError"}, true); }
cudaError_t cudaPeekAtLastError() {
    return device().lastError({{device().modules.here()}, "cudaPeekAtLastError"}, false);
}
const char* cudaGetErrorName(cudaError_t status) { return nameOfStatus(status); }
const char* cudaGetErrorString(cudaError_t status) { return textOfStatus(status); }
