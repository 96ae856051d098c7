#pragma once

#include "trace/observation.hpp"

#include <texelscope/types.h>

namespace texelscope::emulator {

using seen::Operand;
using BadArgument = seen::BadArgument;

/// Thrown by a call that fails.
struct Refusal {
    cudaError_t status = cudaErrorInvalidValue;
    std::optional<Fact> fact; ///< empty where the trace shows why already, as with a texture's set-up
};

[[noreturn]] inline void reject(BadArgument argument, cudaError_t status = cudaErrorInvalidValue) {
    throw Refusal{status, std::move(argument)};
}

} // namespace texelscope::emulator
