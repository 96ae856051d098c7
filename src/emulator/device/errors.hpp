#pragma once

#include <string_view>
#include <texelscope/types.h>

namespace texelscope::emulator {

/// Such as "cudaErrorInvalidValue".
const char* nameOfStatus(cudaError_t status);
const char* textOfStatus(cudaError_t status);
cudaError_t statusNamed(std::string_view name);

/// What cudaGetLastError returns, and a kernel's fault, which every later call does.
class ErrorState {
public:
    void setLast(cudaError_t status);
    [[nodiscard]] cudaError_t last() const;

    /// The host learns of it when it next waits for the device.
    void setFault(cudaError_t status) { fault_ = status; }
    void revealFault() { knownFault_ = fault_; }
    [[nodiscard]] bool hasFault() const { return fault_ != cudaSuccess; }
    [[nodiscard]] cudaError_t knownFault() const { return knownFault_; }

    /// Any other error stays the last one.
    void clearFault();
    void reset();

private:
    cudaError_t fault_ = cudaSuccess;
    cudaError_t knownFault_ = cudaSuccess;
};

} // namespace texelscope::emulator
