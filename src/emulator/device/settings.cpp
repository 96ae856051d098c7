#include "emulator/device/settings.hpp"

#include "emulator/device/arguments.hpp"
#include "emulator/device/memory.hpp"
#include "emulator/device/properties.hpp"

namespace texelscope::emulator {

namespace {

constexpr std::size_t kibibyte = 1024;

void requireKnownLimit(cudaLimit which) {
    requireChoice(which, cudaLimitStackSize, cudaLimitPersistingL2CacheSize, "the cudaLimit");
    if (which == cudaLimitDevRuntimeSyncDepth) reject({BadArgument::Reason::NoSuchLimit}, cudaErrorUnsupportedLimit);
}

std::size_t grantedStack(std::size_t asked) {
    constexpr std::size_t unit = 16;
    requireAtMost(asked, 512 * kibibyte - unit, "the stack's size");
    // Every thread that the card can hold gets its stack at once.
    const cudaDeviceProp card = cardProperties();
    const std::size_t all =
        asked * static_cast<std::size_t>(card.multiProcessorCount * card.maxThreadsPerMultiProcessor);
    if (all > totalMemory) throw Refusal{cudaErrorMemoryAllocation, seen::OutOfMemory{all, totalMemory}};
    return roundUp(asked, unit);
}

std::size_t grantedLimit(cudaLimit which, std::size_t asked) {
    constexpr std::size_t mostHeapBytes = 17'681'179'680;
    constexpr std::size_t mostPendingLaunches = 599'186;
    constexpr std::size_t mostFetchBytes = 128;
    switch (which) {
    case cudaLimitStackSize: return grantedStack(asked);
    case cudaLimitPrintfFifoSize: return roundUp(std::clamp(asked, 512 * kibibyte, 2048 * limits::mebibyte), 256);
    case cudaLimitMallocHeapSize:
        return asked >= mostHeapBytes ? mostHeapBytes : roundUp(std::max(asked, 4 * limits::mebibyte), 64 * kibibyte);
    case cudaLimitDevRuntimePendingLaunchCount: return std::clamp<std::size_t>(asked, 32, mostPendingLaunches);
    case cudaLimitMaxL2FetchGranularity: requireAtMost(asked, mostFetchBytes, "the granularity"); return asked;
    case cudaLimitDevRuntimeSyncDepth:
    case cudaLimitPersistingL2CacheSize: break;
    }
    const auto most = static_cast<std::size_t>(cardProperties().persistingL2CacheMaxSize);
    requireAtMost(asked, most, "the size");
    return roundUp(asked, most / 10);
}

} // namespace

std::size_t DeviceSettings::limit(cudaLimit which) const {
    requireKnownLimit(which);
    return limits[static_cast<std::size_t>(which)];
}

void DeviceSettings::setLimit(cudaLimit which, std::size_t asked) {
    requireKnownLimit(which);
    limits[static_cast<std::size_t>(which)] = grantedLimit(which, asked);
}

void DeviceSettings::setFlags(unsigned asked) {
    constexpr unsigned kept = cudaDeviceScheduleMask | cudaDeviceLmemResizeToMax | cudaDeviceSyncMemops;
    requireFlags(asked, cudaDeviceMask, "cudaDevice");
    if (std::popcount(asked & cudaDeviceScheduleMask) > 1)
        reject({.reason = BadArgument::Reason::TwoSchedules, .given = asked});
    flags = (asked & kept) | cudaDeviceMapHost;
}

} // namespace texelscope::emulator
