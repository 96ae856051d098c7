#pragma once

// What only a capture sees, since it cannot look inside a kernel.

#include "scenario/tables/function.hpp"

#include <optional>
#include <string>
#include <vector>

namespace texelscope::seen {

/// An access that a kernel's PTX is sure to make, through a handle among its arguments.
struct HandleUse {
    std::string kernel;
    Function function{};
    bool writes = false;
    std::size_t parameter = 0;
    std::size_t surfaceBytes = 0; ///< 0 for a texture
    bool operator==(const HandleUse&) const = default;
};

struct StaleHandle {
    enum class Reason : std::uint8_t { Zero, MemoryFreed, DeviceReset, Destroyed };
    Reason reason{};
    HandleUse use;
};

struct SurfaceWidthDiffers {
    HandleUse use;
    std::size_t texelBytes = 0;
};

struct EarlierKernelFailed {};

/// No rule says why a call failed.
struct UnexplainedFailure {
    std::optional<std::string> obstacle; ///< the error that kept the rules from running
};

struct MissingPtx {
    std::vector<std::string> kernels;
};

} // namespace texelscope::seen
