#pragma once

#include "emulator/checks/race_search.hpp"
#include "emulator/lockstep/record.hpp"
#include "scenario/fetches/launch.hpp"

#include <map>
#include <span>
#include <string>
#include <texelscope/compiled_code.h>

namespace texelscope::emulator {

/// The function that runs one thread with a launch's arguments. It also names its kernel.
using KernelEntry = void (*)(const void* arguments);

struct RegisteredKernel {
    /// From cudaFuncSetAttribute.
    struct Settings {
        std::optional<std::size_t> mostDynamicBytes;
        int carveout = cudaSharedmemCarveoutDefault;
    };

    KernelEntry entry = nullptr;
    std::string name;
    std::span<const texelscope_rt::Parameter> parameters;
    std::size_t sharedBytes = 0; ///< of its __shared__ variables
    std::size_t constantBytes = 0;
    std::size_t mostThreads = launch_limits::threadsInBlock; ///< from __launch_bounds__
    decltype(texelscope_rt::Kernel::runWarp) warpEntry = nullptr;
    bool hasBarrier = false;
    Settings settings;
    RaceSearch search;
    LockstepRecord lockstep;
    bool hasShownRows = false;

    [[nodiscard]] std::size_t mostDynamicBytes() const {
        return settings.mostDynamicBytes.value_or(launch_limits::sharedBytes - sharedBytes);
    }
};

class KernelRegistry {
public:
    /// One that is known already stays as it is.
    void add(const RegisteredKernel& kernel) { kernels_.try_emplace(kernel.entry, kernel); }
    /// The function by which the host's code names the kernel.
    void addHostFunction(const void* function, KernelEntry entry) { entries_.try_emplace(function, entry); }

    // Null for one that was not added.
    RegisteredKernel* find(KernelEntry entry) { return kernels_.contains(entry) ? &kernels_.at(entry) : nullptr; }
    RegisteredKernel* ofHostFunction(const void* function) {
        return entries_.contains(function) ? find(entries_.at(function)) : nullptr;
    }

private:
    std::map<KernelEntry, RegisteredKernel> kernels_;
    std::map<const void*, KernelEntry> entries_;
};

} // namespace texelscope::emulator
