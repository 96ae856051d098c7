#pragma once

// What the host's code is seen to do, and how a run ends.

#include "trace/facts/memory.hpp"

namespace texelscope::seen {

struct HostAccess {
    enum class Reason : std::uint8_t { DeviceMemory, DeviceVariable, Outside, Freed };
    Reason reason{};
    SeenAccess access;
    SeenMemory memory;
};

/// The host uses bytes that were copied from device memory which nothing filled.
struct UnfilledOnHost {
    SeenMemory memory;
    Place copiedAt;
};

struct HostCrash {
    enum class Reason : std::uint8_t {
        BadAccess,
        Division,
        Abort,
        IllegalInstruction,
        Assertion,
        FreedTwice,
        FreedInside,
        FreedCudaMemory,
        OverrunSpreads,
    };
    Reason reason{};
    std::string condition; ///< of an assertion
    Place allocatedAt;     ///< of what is freed
};

/// A kernel is called through a pointer, with no <<<>>>.
struct UnconfiguredLaunch {
    std::string kernel;
};

struct Uncovered {
    enum class Feature : std::uint8_t { Named, Nv12, ResourceViews, ManySharedVariables };
    Feature feature{};
    std::string name; ///< of the call, or what the program's headers call the feature
};

/// The run was ended from outside, or at one of the emulator's limits.
struct Stopped {
    enum class Reason : std::uint8_t { Interrupted, Time, Stall, Memory, Output, CudaMemory, Addresses };
    Reason reason{};
    double limit = 0; ///< in seconds or MiB
    std::size_t neededMebibytes = 0;
};

/// The run goes on, but a check does less than it would.
struct CheckCutShort {
    enum class Reason : std::uint8_t { Textures, Contents, QueuedWork };

    Reason reason{};
};

struct TraceLost {
    int exitCode = 0;
    int signal = 0;
};

} // namespace texelscope::seen
