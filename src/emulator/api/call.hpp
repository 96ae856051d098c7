#pragma once

#include "base/text.hpp"
#include "emulator/api/process.hpp"
#include "emulator/device/arguments.hpp"
#include "emulator/device/properties.hpp"

#include <fmt/format.h>
#include <texelscope/abi.h>
#include <texelscope/calls.h>

namespace texelscope::emulator {

/// `arguments` are shown in the list of calls. To fail, `body` throws a Refusal.
inline cudaError_t call(std::string_view name, std::string arguments, Timing timing,
                        const std::function<void()>& body = {}) {
    return device().call({{device().modules.here()}, std::string(name), std::move(arguments)}, timing, body);
}

/// For a parameter that the call reads or writes through.
template <class Value> Value& required(Value* pointer, Operand operand = Operand::First) {
    if (pointer == nullptr) reject({BadArgument::Reason::NullResult, operand});
    // CUDA's runtime is host code, so with a GPU it crashes on such an address.
    if (deviceMemory.contains(addressOf(static_cast<const void*>(pointer))))
        device().stop(seen::ArgumentOnDevice{operand}, SIGSEGV);
    return *pointer;
}

/// `function` is how the host's code names a kernel. It refuses any other.
inline RegisteredKernel& requireKernel(const void* function) {
    RegisteredKernel* const kernel = device().kernels.ofHostFunction(function);
    if (kernel == nullptr)
        reject({BadArgument::Reason::NoSuchKernel},
               function == nullptr ? cudaErrorInvalidDeviceFunction : cudaErrorInvalidResourceHandle);
    return *kernel;
}

inline void observeMadeUp(seen::MadeUpAnswer::Kind kind) { device().recorder.observeInCall(seen::MadeUpAnswer{kind}); }

inline Extent extentOf(const cudaExtent& extent) { return {extent.width, extent.height, extent.depth}; }

} // namespace texelscope::emulator
