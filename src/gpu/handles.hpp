#pragma once

#include "gpu/gpu.hpp"
#include "gpu/turns.hpp"

#include <chrono>
#include <cuda_runtime_api.h>
#include <utility>

namespace texelscope {

/// For the product's own calls. Clears the error, so that it is not blamed on a later one.
inline void require(cudaError_t status, std::string_view attempt) {
    if (status == cudaSuccess) return;
    cudaGetLastError();
    if (status == cudaErrorMemoryAllocation)
        throw GpuError(
            fmt::format("the GPU ran out of memory while {}; use less data, fewer samples or the CPU model", attempt));
    throw GpuError(fmt::format("{} while {}", cudaGetErrorName(status), attempt));
}

/// For the user's calls, whose failure is a result: times one and adds it to the log.
template <class Action> bool record(std::vector<Call>& log, Call call, Action action) {
    const auto start = std::chrono::steady_clock::now();
    const cudaError_t status = action();
    call.milliseconds = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    if (status == cudaErrorMemoryAllocation) require(status, "calling " + call.name);
    call.status = cudaGetErrorName(status);
    cudaGetLastError();
    log.push_back(std::move(call));
    return status == cudaSuccess;
}

template <class Handle, auto Release> class Owned {
public:
    Owned() = default;
    Owned(Owned&& other) noexcept : handle_(std::exchange(other.handle_, Handle{})) {}
    Owned& operator=(Owned&& other) noexcept {
        std::swap(handle_, other.handle_);
        return *this;
    }
    ~Owned() {
        if (handle_ != Handle{}) Release(handle_);
    }

    [[nodiscard]] Handle get() const { return handle_; }
    /// For the call that creates the handle.
    Handle* out() { return &handle_; }

private:
    Handle handle_{};
};

using DeviceMemory = Owned<void*, cudaFree>;
using DeviceArray = Owned<cudaArray_t, cudaFreeArray>;
using MipmappedArray = Owned<cudaMipmappedArray_t, cudaFreeMipmappedArray>;
using TextureObject = Owned<cudaTextureObject_t, cudaDestroyTextureObject>;
using SurfaceObject = Owned<cudaSurfaceObject_t, cudaDestroySurfaceObject>;
using Event = Owned<cudaEvent_t, cudaEventDestroy>;

inline DeviceMemory allocateZeroed(std::size_t bytes) {
    DeviceMemory memory;
    require(cudaMalloc(memory.out(), bytes), fmt::format("allocating {} bytes", bytes));
    require(cudaMemset(memory.get(), 0, bytes), "clearing device memory");
    return memory;
}

/// Of 21 launches, by the GPU's own clock.
template <class Launch> double medianMilliseconds(Launch launch) {
    Event start;
    Event stop;
    require(cudaEventCreate(start.out()), "timing");
    require(cudaEventCreate(stop.out()), "timing");
    std::array<float, 21> times{};
    for (float& time : times) {
        require(cudaEventRecord(start.get()), "timing");
        require(launch(), "timing");
        require(cudaEventRecord(stop.get()), "timing");
        require(cudaEventSynchronize(stop.get()), "timing");
        require(cudaEventElapsedTime(&time, start.get(), stop.get()), "timing");
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

} // namespace texelscope
