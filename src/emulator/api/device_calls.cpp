#include "emulator/api/call.hpp"

using namespace texelscope;
using namespace texelscope::emulator;

namespace {

constexpr int runtimeVersion = 13000;
constexpr std::string_view busId = "0000:00:00.0";

template <class Value> cudaError_t answer(std::string_view name, Value* result, const Value& value, int ordinal = 0) {
    return call(name, "", Timing::Query, [&] {
        requireDevice(ordinal);
        required(result) = value;
    });
}

[[noreturn]] void rejectPeer(int peer, cudaError_t forItself) {
    requireDevice(peer);
    reject({BadArgument::Reason::OwnPeer}, forItself);
}

void requireBankSize(cudaSharedMemConfig banks) {
    requireChoice(banks, cudaSharedMemBankSizeDefault, cudaSharedMemBankSizeEightByte, "the cudaSharedMemConfig");
}

} // namespace

cudaError_t cudaGetDeviceCount(int* count) { return answer("cudaGetDeviceCount", count, 1); }
cudaError_t cudaGetDevice(int* ordinal) { return answer("cudaGetDevice", ordinal, 0); }
cudaError_t cudaDriverGetVersion(int* version) { return answer("cudaDriverGetVersion", version, runtimeVersion); }
cudaError_t cudaRuntimeGetVersion(int* version) { return answer("cudaRuntimeGetVersion", version, runtimeVersion); }
cudaError_t cudaGetDeviceFlags(unsigned* flags) { return answer("cudaGetDeviceFlags", flags, device().settings.flags); }
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* all, int ordinal) {
    return answer("cudaGetDeviceProperties", all, cardProperties(), ordinal);
}

cudaError_t cudaChooseDevice(int* ordinal, const cudaDeviceProp* wanted) {
    return call("cudaChooseDevice", "", Timing::Query, [&] {
        required(wanted, Operand::Second);
        required(ordinal) = 0;
    });
}

cudaError_t cudaSetDevice(int ordinal) {
    return call("cudaSetDevice", std::to_string(ordinal), Timing::Query, [&] { requireDevice(ordinal); });
}

cudaError_t cudaInitDevice(int ordinal, unsigned deviceFlags, unsigned flags) {
    return call("cudaInitDevice", std::to_string(ordinal), Timing::Query, [&] {
        requireDevice(ordinal);
        if ((flags & cudaInitDeviceFlagsAreValid) != 0) device().settings.setFlags(deviceFlags);
    });
}

cudaError_t cudaSetValidDevices(int* ordinals, int count) {
    return call("cudaSetValidDevices", "", Timing::Query, [&] {
        if (count < 0) reject({.reason = BadArgument::Reason::Negative, .given = count, .member = "the list's length"});
        requireAtMost(static_cast<std::size_t>(count), 1, "the list's length");
        if (count == 1) requireDevice(required(ordinals));
    });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
    return call("cudaSetDeviceFlags", std::to_string(flags), Timing::Query, [&] { device().settings.setFlags(flags); });
}

cudaError_t cudaDeviceGetAttribute(int* result, cudaDeviceAttr attribute, int ordinal) {
    return call("cudaDeviceGetAttribute", std::to_string(attribute), Timing::Query, [&] {
        requireDevice(ordinal);
        const std::optional<int> value = cardAttribute(attribute);
        if (!value) reject({BadArgument::Reason::NoSuchAttribute});
        required(result) = *value;
    });
}

cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t* texels, const cudaChannelFormatDesc* format, int ordinal) {
    return call("cudaDeviceGetTexture1DLinearMaxWidth", "", Timing::Query, [&] {
        const std::size_t most = mostLinearTexels(channelOf(device(), required(format, Operand::Channels)));
        requireDevice(ordinal);
        required(texels) = most;
    });
}

cudaError_t cudaDeviceGetPCIBusId(char* text, int bytes, int ordinal) {
    return call("cudaDeviceGetPCIBusId", "", Timing::Query, [&] {
        requireDevice(ordinal);
        required(text);
        if (bytes > 0) text[busId.copy(text, static_cast<std::size_t>(bytes) - 1)] = '\0';
        if (bytes <= std::ssize(busId))
            reject({.reason = BadArgument::Reason::ShortBuffer, .given = bytes, .limit = std::ssize(busId) + 1});
    });
}

cudaError_t cudaDeviceGetByPCIBusId(int* ordinal, const char* text) {
    return call("cudaDeviceGetByPCIBusId", "", Timing::Query, [&] {
        const std::string_view asked = &required(text, Operand::Second);
        if (asked.find(':') == std::string_view::npos) reject({BadArgument::Reason::NoSuchBusId});
        // Its parts may be left out or padded, but all are 0.
        if (asked.find_first_not_of("0:.") != std::string_view::npos)
            reject({BadArgument::Reason::NoSuchBusId}, cudaErrorInvalidDevice);
        required(ordinal) = 0;
    });
}

cudaError_t cudaDeviceCanAccessPeer(int* can, int ordinal, int peer) {
    return answer("cudaDeviceCanAccessPeer", can, 0, ordinal != 0 ? ordinal : peer);
}

cudaError_t cudaDeviceGetP2PAttribute(int* /*result*/, cudaDeviceP2PAttr /*attribute*/, int ordinal, int peer) {
    return call("cudaDeviceGetP2PAttribute", "", Timing::Query,
                [&] { rejectPeer(ordinal != 0 ? ordinal : peer, cudaErrorInvalidDevice); });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
    return call("cudaDeviceEnablePeerAccess", std::to_string(peer), Timing::Queued, [&] {
        requireDevice(peer);
        requireNoFlags(flags);
        rejectPeer(peer, cudaErrorPeerAccessUnsupported);
    });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
    return call("cudaDeviceDisablePeerAccess", std::to_string(peer), Timing::Queued,
                [&] { rejectPeer(peer, cudaErrorPeerAccessNotEnabled); });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
    return call("cudaDeviceGetLimit", "", Timing::Queued, [&] { required(value) = device().settings.limit(limit); });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
    return call("cudaDeviceSetLimit", std::to_string(value), Timing::Queued, [&] {
        if (limit == cudaLimitMallocHeapSize && device().heap.wasUsedByKernels())
            reject({.reason = BadArgument::Reason::LimitInUse, .member = "the heap"});
        if (limit == cudaLimitPrintfFifoSize && (device().settings.printBufferIsFixed || device().output.heldLaunch()))
            reject({.reason = BadArgument::Reason::LimitInUse, .member = "printf's buffer"});
        device().settings.setLimit(limit, value);
    });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
    return call("cudaDeviceGetStreamPriorityRange", "", Timing::Queued, [&] {
        if (least != nullptr) required(least) = leastStreamPriority;
        if (greatest != nullptr) required(greatest, Operand::Second) = greatestStreamPriority;
    });
}

// These tune speed or talk to a profiler, and change no result.
cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference) {
    return answer("cudaDeviceGetCacheConfig", preference, device().settings.cache);
}
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
    return call("cudaDeviceSetCacheConfig", "", Timing::Queued, [&] {
        requireChoice(preference, cudaFuncCachePreferNone, cudaFuncCachePreferEqual, "the cudaFuncCache");
        device().settings.cache = preference;
    });
}
cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* banks) {
    return answer("cudaDeviceGetSharedMemConfig", banks, cudaSharedMemBankSizeFourByte);
}
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig banks) {
    return call("cudaDeviceSetSharedMemConfig", "", Timing::Queued, [&] { requireBankSize(banks); });
}
cudaError_t cudaFuncSetSharedMemConfig(const void* kernel, cudaSharedMemConfig banks) {
    return call("cudaFuncSetSharedMemConfig", "", Timing::Queued, [&] {
        requireKernel(kernel);
        requireBankSize(banks);
    });
}
cudaError_t cudaCtxResetPersistingL2Cache() { return call("cudaCtxResetPersistingL2Cache", "", Timing::Queued); }
cudaError_t cudaProfilerStart() { return call("cudaProfilerStart", "", Timing::Queued); }
cudaError_t cudaProfilerStop() { return call("cudaProfilerStop", "", Timing::Queued); }

cudaError_t cudaDeviceSynchronize() {
    return call("cudaDeviceSynchronize", "", Timing::Waits, [] { device().waits.awaitAll(); });
}

cudaError_t cudaDeviceReset() {
    const std::scoped_lock lock(device().lock);
    device().errors.clearFault();
    return call("cudaDeviceReset", "", Timing::Waits, [] { device().reset(); });
}

cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
cudaError_t cudaThreadExit() { return cudaDeviceReset(); }
cudaError_t cudaThreadGetLimit(size_t* value, cudaLimit limit) { return cudaDeviceGetLimit(value, limit); }
cudaError_t cudaThreadSetLimit(cudaLimit limit, size_t value) { return cudaDeviceSetLimit(limit, value); }
cudaError_t cudaThreadGetCacheConfig(cudaFuncCache* preference) { return cudaDeviceGetCacheConfig(preference); }
cudaError_t cudaThreadSetCacheConfig(cudaFuncCache preference) { return cudaDeviceSetCacheConfig(preference); }

cudaError_t cudaGetLastError() { return device().lastError({{device().modules.here()}, "cudaGetLastError"}, true); }
cudaError_t cudaPeekAtLastError() {
    return device().lastError({{device().modules.here()}, "cudaPeekAtLastError"}, false);
}
const char* cudaGetErrorName(cudaError_t status) { return nameOfStatus(status); }
const char* cudaGetErrorString(cudaError_t status) { return textOfStatus(status); }
