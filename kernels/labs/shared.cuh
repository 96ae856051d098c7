#pragma once

#include "session.cuh"

// Each thread squares a difference into shared memory, adds its neighbour's, and takes the root.
namespace lab {

constexpr int margin = 16;
constexpr int poolSize = 128;
constexpr int accessesPerThread = 4;

/// `d` stands for __shared__ float d[arraySize]. It lies inside a larger pool, so that a stray index harms nothing.
__global__ void pairwiseDistance(const float* a, const float* b, float* out, float* inputsAsRead, Shared settings,
                                 Access* log) {
    __shared__ float pool[poolSize];
    for (int k = threadIdx.x; k < poolSize; k += blockDim.x) pool[k] = 0;
    __syncthreads();
    volatile float* d = pool + margin;

    const int i = threadIdx.x;
    int phase = 0;
    Access* next = log + i * accessesPerThread;
    const auto at = [&](int index, bool write)->volatile float& {
        *next++ = {i, phase, index, write};
        return d[index];
    };
    const auto barrier = [&](bool present) {
        if (present) __syncthreads();
        phase += present;
    };

    const int n = min(settings.threads, settings.arraySize);
    const bool active = !settings.guard || i < n;
    const int neighbour = i + settings.offset;
    inputsAsRead[i] = a[i];

    if (active) at(i, true) = (a[i] - b[i]) * (a[i] - b[i]);
    barrier(settings.barrierAfterFill);
    float sum = active ? at(i, false) : 0;
    if (active && (!settings.guard || (neighbour >= 0 && neighbour < n))) sum += at(neighbour, false);
    barrier(settings.barrierAfterRead);
    if (active) at(i, true) = sum;
    out[i] = sqrtf(sum);
}

template <class T> Report runShared(const Shared& shared) {
    std::vector<T> a, b;
    for (int i = 0; i < shared.threads; ++i) {
        a.push_back(static_cast<T>(i + 1));
        b.push_back(static_cast<T>(i));
    }
    Session session;
    // With T = int, these casts silence the compiler and convert nothing.
    const float* deviceA = reinterpret_cast<const float*>(session.upload(a));
    const float* deviceB = reinterpret_cast<const float*>(session.upload(b));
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
