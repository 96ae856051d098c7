#pragma once

#include "lab.hpp"

#include <cuda_runtime.h>
#include <functional>

namespace lab {

/// Logs each kind of call once, and frees everything when the run ends.
class Session {
public:
    Report report;

    ~Session() {
        for (auto undo = cleanUp_.rbegin(); undo != cleanUp_.rend(); ++undo) (*undo)();
    }

    /// False from the first failure on.
    bool check(const char* name, cudaError_t status) {
        bool logged = false;
        for (const Report::Call& call : report.calls) logged = logged || call.name == name;
        if (ok_ && (!logged || status != cudaSuccess)) report.calls.push_back({name, cudaGetErrorName(status)});
        ok_ = ok_ && status == cudaSuccess;
        return ok_;
    }

    bool finishKernel() {
        return check("cudaLaunchKernel", cudaGetLastError()) && check("cudaDeviceSynchronize", cudaDeviceSynchronize());
    }

    void later(std::function<void()> undo) { cleanUp_.push_back(std::move(undo)); }

    template <class T> T* upload(const std::vector<T>& host) {
        T* device = nullptr;
        if (!check("cudaMalloc", cudaMalloc(&device, host.size() * sizeof(T)))) return nullptr;
        later([device] { cudaFree(device); });
        check("cudaMemcpy", cudaMemcpy(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice));
        return device;
    }

    template <class T> std::vector<T> download(const T* device, std::size_t count) {
        std::vector<T> host(count);
        if (!check("cudaMemcpy", cudaMemcpy(host.data(), device, count * sizeof(T), cudaMemcpyDeviceToHost)))
            host.clear();
        return host;
    }

private:
    std::vector<std::function<void()>> cleanUp_;
    bool ok_ = true;
};

} // namespace lab
