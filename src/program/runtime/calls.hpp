#pragma once

#include "program/runtime/recorder.hpp"

#include <fmt/format.h>
#include <texelscope/calls.h>

namespace texelscope::runtime {

/// Thrown by a call that fails.
struct Refusal {
    cudaError_t status = cudaErrorInvalidValue;
    std::string cause; ///< empty where the call is only recorded, as when the texture rules will explain it
    FindingId id = FindingId::CallInvalid;
    std::vector<Remark> related;
    bool mayFollow = false;
    bool isHarmless = false;
    std::string member; ///< of a cudaMemcpy3DParms, where one is to blame
};

template <class... Args>
[[noreturn]] void reject(cudaError_t status, fmt::format_string<Args...> format, Args&&... args) {
    throw Refusal{status, fmt::format(format, std::forward<Args>(args)...)};
}

/// The runtime is host code, so with a GPU it crashes on such an address.
void requireOnHost(const void* pointer, std::string_view name);

/// For a parameter that the call reads or writes through.
template <class Value> Value& required(Value* pointer, std::string_view name) {
    if (pointer == nullptr)
        reject(cudaErrorInvalidValue, "{} is a null pointer. Pass the address of a variable, with &", name);
    requireOnHost(static_cast<const void*>(pointer), name);
    return *pointer;
}

/// How a call stands to the work that kernels were given.
enum class Timing : std::uint8_t {
    Query,  ///< it needs no working device
    Queued, ///< it fails once a kernel's fault is known
    Waits   ///< it waits for the kernels, and so learns of a fault and shows what they printed
};
inline Timing waitingIf(bool waits) { return waits ? Timing::Waits : Timing::Queued; }

/// Runs one call of the runtime API: records it, and turns a Refusal into its status and a finding.
cudaError_t call(std::string_view name, std::string arguments, Timing timing, const std::function<void()>& body = {},
                 const Place& place = here());

/// Of the call that is running.
const Place& callPlace();
std::string_view callName();

/// Tells that the running call's answer is not one that a GPU gave.
void noteMadeUp(std::string message);

cudaError_t errorCalled(std::string_view name);

/// A kernel has faulted, and the next call that waits for it will say so.
void spoilDevice(cudaError_t status);
[[nodiscard]] bool deviceIsSpoilt();
void restoreDevice();

/// Says of each refused launch whether the program ever learnt of it.
void noteUnnoticedLaunches();

/// Whether these bytes hold the pattern that the compiler puts into a variable that has no initializer.
bool looksUninitialized(const void* word);

} // namespace texelscope::runtime
