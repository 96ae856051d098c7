#pragma once

#include "diagnose/place.hpp"
#include "scenario/fetches/launch.hpp"

#include <map>

namespace texelscope::emulator {

/// The function that runs one thread with a launch's arguments. It also names its kernel.
using KernelEntry = void (*)(const void* arguments);

struct RegisteredKernel {
    /// What the search for races has found in the launches from one place.
    struct Probes {
        std::size_t count = 0;
        bool sawRace = false;
    };

    KernelEntry entry = nullptr;
    std::string name;
    std::size_t mostThreads = launch_limits::threadsInBlock; ///< from __launch_bounds__
    std::map<CallStack, Probes> probes;
};

class KernelRegistry {
public:
    /// One that is known already stays as it is.
    void add(const RegisteredKernel& kernel) { kernels_.try_emplace(kernel.entry, kernel); }
    /// Null for one that was not added.
    RegisteredKernel* find(KernelEntry entry) {
        const auto found = kernels_.find(entry);
        return found != kernels_.end() ? &found->second : nullptr;
    }

    /// cudaFuncSetAttribute is given the host's function, which no kernel is registered with, so this holds for all.
    void allowDynamicShared(std::size_t bytes) { mostSharedBytes_ = std::max(mostSharedBytes_, bytes); }
    [[nodiscard]] LaunchBudget budgetOf(const RegisteredKernel& kernel, std::size_t sharedBytes) const {
        return {sharedBytes, mostSharedBytes_, kernel.mostThreads};
    }

private:
    std::map<KernelEntry, RegisteredKernel> kernels_;
    std::size_t mostSharedBytes_ = launch_limits::sharedBytes;
};

} // namespace texelscope::emulator
