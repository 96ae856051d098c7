#include "emulator/device/errors.hpp"

#include <algorithm>
#include <array>

namespace texelscope::emulator {

namespace {

struct StatusInfo {
    cudaError_t status;
    const char* name;
    const char* text;
};

constexpr auto statuses = std::to_array<StatusInfo>({
#define TEXELSCOPE_ERROR(name, number, text) {name, #name, text},
#include <texelscope/errors.inc>
#undef TEXELSCOPE_ERROR
});

const StatusInfo& infoOf(cudaError_t status) {
    static constexpr StatusInfo unknown{cudaErrorUnknown, "unrecognized error code", "unrecognized error code"};
    const auto* found = std::ranges::find(statuses, status, &StatusInfo::status);
    return found != statuses.end() ? *found : unknown;
}

/// CUDA keeps one for each of the host's threads.
thread_local cudaError_t lastError = cudaSuccess;

} // namespace

const char* nameOfStatus(cudaError_t status) { return infoOf(status).name; }

const char* textOfStatus(cudaError_t status) { return infoOf(status).text; }

cudaError_t statusNamed(std::string_view name) {
    const auto* found = std::ranges::find(statuses, name, &StatusInfo::name);
    return found != statuses.end() ? found->status : cudaErrorUnknown;
}

void ErrorState::setLast(cudaError_t status) { lastError = status; }

cudaError_t ErrorState::last() const { return knownFault_ != cudaSuccess ? knownFault_ : lastError; }

void ErrorState::clearFault() {
    if (lastError == fault_) lastError = cudaSuccess;
    fault_ = knownFault_ = cudaSuccess;
}

void ErrorState::reset() { fault_ = knownFault_ = lastError = cudaSuccess; }

} // namespace texelscope::emulator
