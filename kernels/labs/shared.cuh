#pragma once

#include "session.cuh"

// Each thread squares a difference into shared memory, adds its neighbour's, and takes the root.
namespace lab {

// Room for every index that 1024 threads reach with an offset of up to 1024 either way.
constexpr int margin = 1024;
constexpr int poolSize = 3072;
constexpr int accessesPerThread = 4;

/// Stands for __shared__ float d[arraySize], and logs each access. It lies inside a larger pool, so that a stray index
/// harms nothing.
struct LoggedArray {
    struct Element {
        LoggedArray& array;
        int index;

        __device__ operator float() const { return array.access(index, false); }
        __device__ void operator=(float value) const { array.access(index, true) = value; }
    };

    volatile float* first;
    Access* log;
    int phase; // how many barriers this thread has passed

    __device__ Element operator[](int index) { return {*this, index}; }
    __device__ volatile float& access(int index, bool write) {
        *log++ = {static_cast<int>(threadIdx.x), phase, index, write};
        return first[index];
    }
};

/// Gives `distance` the names that it uses: the settings, `d` and the barrier. The window shows that function, and the
/// CPU model runs it too.
struct DistanceThread : Shared {
    LoggedArray d;

    __device__ void __syncthreads() {
        ::__syncthreads();
        ++d.phase;
    }

#include "distance.cuh"
};

__global__ void __launch_bounds__(1024)
    pairwiseDistance(float* a, float* b, float* out, float* inputsAsRead, Shared settings, Access* log) {
    __shared__ float pool[poolSize];
    for (int k = threadIdx.x; k < poolSize; k += blockDim.x) pool[k] = 0;
    __syncthreads();
    inputsAsRead[threadIdx.x] = a[threadIdx.x];
    DistanceThread{settings, {pool + margin, log + threadIdx.x * accessesPerThread, 0}}.distance(a, b, out);
}

template <class T> Report runShared(const Shared& shared) {
    std::vector<T> a, b;
    for (int i = 0; i < shared.threads; ++i) {
        a.push_back(static_cast<T>(i + 1));
        b.push_back(static_cast<T>(i));
    }
    Session session;
    // With T = int, these casts silence the compiler and convert nothing.
    float* deviceA = reinterpret_cast<float*>(session.upload(a));
    float* deviceB = reinterpret_cast<float*>(session.upload(b));
    float* out = session.upload(std::vector<float>(a.size()));
    float* inputs = session.upload(std::vector<float>(a.size()));
    Access* log = session.upload(std::vector<Access>(a.size() * accessesPerThread, {-1, 0, 0, 0}));
    pairwiseDistance<<<1, shared.threads, shared.dynamicBytes>>>(deviceA, deviceB, out, inputs, shared, log);
    if (!session.finishKernel()) return session.report;

    for (const float value : session.download(out, a.size())) session.report.values.push_back(value);
    for (const float value : session.download(inputs, a.size())) session.report.inputsAsRead.push_back(value);
    for (const Access& access : session.download(log, a.size() * accessesPerThread)) {
        if (access.thread >= 0) session.report.accesses.push_back(access);
    }
    return session.report;
}

Report run(const Shared& shared) { return shared.intPointers ? runShared<int>(shared) : runShared<float>(shared); }

} // namespace lab
