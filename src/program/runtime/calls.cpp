#include "program/runtime/calls.hpp"

#include "program/runtime/device_output.hpp"
#include "program/runtime/ending.hpp"
#include "program/runtime/worker.hpp"

#include <csignal>
#include <set>

namespace texelscope::runtime {

namespace {

struct ErrorInfo {
    cudaError_t status;
    const char* name;
    const char* text;
};

constexpr auto errors = std::to_array<ErrorInfo>({
#define TEXELSCOPE_ERROR(name, number, text) {name, #name, text},
#include <texelscope/errors.inc>
#undef TEXELSCOPE_ERROR
});

const ErrorInfo& infoOf(cudaError_t status) {
    static constexpr ErrorInfo unknown{cudaErrorUnknown, "unrecognized error code", "unrecognized error code"};
    const auto* found = std::ranges::find(errors, status, &ErrorInfo::status);
    return found != errors.end() ? *found : unknown;
}

struct CallState {
    Place place;
    std::string_view name;
    cudaError_t fault = cudaSuccess;
    bool faultIsKnown = false;
    std::set<std::size_t> unnoticedLaunches;
    std::optional<std::size_t> lastErrorsLaunch; ///< the finding of the launch that set the last error
};

CallState& state() { return immortal<CallState>(); }

thread_local cudaError_t lastError = cudaSuccess;

void recordRefusal(const Refusal& refusal, std::string_view name, const Place& place) {
    state().lastErrorsLaunch.reset();
    if (refusal.cause.empty()) return;
    const std::size_t finding = recorder().report(
        {.id = refusal.id,
         .severity = refusal.isHarmless ? Severity::Note : Severity::Error,
         .place = place,
         .message = fmt::format("{} fails with {}: {}", name, infoOf(refusal.status).name, refusal.cause),
         .related = refusal.related,
         .mayFollow = refusal.mayFollow,
         .stopsWork = true,
         .member = name.starts_with("cudaMemcpy3D") ? refusal.member : ""});
    if (refusal.id != FindingId::LaunchInvalid) return;
    state().unnoticedLaunches.insert(finding);
    state().lastErrorsLaunch = finding;
}

cudaError_t lookAtLastError(std::string_view name, bool clears) {
    const std::scoped_lock lock(hostLock());
    const cudaError_t status = state().faultIsKnown ? state().fault : lastError;
    if (state().lastErrorsLaunch) state().unnoticedLaunches.erase(*state().lastErrorsLaunch);
    if (clears) lastError = cudaSuccess;
    recorder().add(recorder().trace.calls, {{here()}, std::string(name), "", infoOf(status).name}, status);
    return status;
}

} // namespace

cudaError_t call(std::string_view name, std::string arguments, Timing timing, const std::function<void()>& body,
                 const Place& place) {
    if (runningWorker != nullptr) endAsNotCovered(fmt::format("{} inside a kernel (dynamic parallelism)", name));
    const std::scoped_lock lock(hostLock());
    CallState& now = state();
    ++recorder().step;
    now.place = place;
    now.name = name;
    if (timing == Timing::Waits) {
        showDeviceOutput();
        now.faultIsKnown = now.fault != cudaSuccess;
    }
    cudaError_t status = now.faultIsKnown && timing != Timing::Query ? now.fault : cudaSuccess;
    try {
        if (status == cudaSuccess && body) body();
    } catch (const Refusal& refusal) {
        status = refusal.status;
        recordRefusal(refusal, name, place);
    }
    if (status != cudaSuccess) lastError = status;
    recorder().add(recorder().trace.calls, {{place}, std::string(name), std::move(arguments), infoOf(status).name},
                   status);
    return status;
}

void requireOnHost(const void* pointer, std::string_view name) {
    if (!deviceMemory.contains(addressOf(pointer))) return;
    endWith({.id = FindingId::DevicePointerOnHost,
             .place = callPlace(),
             .message = fmt::format("{} of {} lies in device memory, which the host cannot touch, so the program "
                                    "crashes. Use a variable on the host, and copy its value to the device",
                                    name, callName())},
            SIGSEGV);
}

const Place& callPlace() { return state().place; }

std::string_view callName() { return state().name; }

void noteMadeUp(std::string message) {
    recorder().report({FindingId::DiffersFromGpu, Severity::Note, callPlace(), std::move(message)});
}

cudaError_t errorCalled(std::string_view name) {
    const auto* found = std::ranges::find(errors, name, &ErrorInfo::name);
    return found != errors.end() ? found->status : cudaErrorUnknown;
}

void spoilDevice(cudaError_t status) { state().fault = status; }

bool deviceIsSpoilt() { return state().fault != cudaSuccess; }

void restoreDevice() {
    state().fault = lastError = cudaSuccess;
    state().faultIsKnown = false;
}

void noteUnnoticedLaunches() {
    for (const std::size_t finding : std::exchange(state().unnoticedLaunches, {})) {
        recorder().trace.findings[finding].message +=
            ". The kernel never runs, and the program does not notice: only cudaGetLastError reports this, and a "
            "synchronize does not";
    }
}

bool looksUninitialized(const void* word) {
    constexpr std::uint32_t gccPattern = 0xFEFEFEFE;
    constexpr std::uint32_t clangPattern = 0xAAAAAAAA;
    std::uint32_t bits = 0;
    std::memcpy(&bits, word, sizeof bits);
    return bits == gccPattern || bits == clangPattern;
}

} // namespace texelscope::runtime

using namespace texelscope::runtime;

cudaError_t cudaGetLastError() { return lookAtLastError("cudaGetLastError", true); }
cudaError_t cudaPeekAtLastError() { return lookAtLastError("cudaPeekAtLastError", false); }
const char* cudaGetErrorName(cudaError_t status) { return infoOf(status).name; }
const char* cudaGetErrorString(cudaError_t status) { return infoOf(status).text; }
