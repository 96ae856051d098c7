// The forms of the occupancy calls that are worked out from cudaOccupancyMaxActiveBlocksPerMultiprocessor.

#include "emulator/api/call.hpp"

using namespace texelscope;
using namespace texelscope::emulator;

namespace {

void requireOccupancyFlags(unsigned flags) {
    requireFlags(flags, cudaOccupancyDisableCachingOverride, "cudaOccupancy");
}

} // namespace

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel, int threads,
                                                                   size_t sharedBytes, unsigned flags) {
    const cudaError_t status = call("cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags", "", Timing::Queued,
                                    [&] { requireOccupancyFlags(flags); });
    return status != cudaSuccess ? status
                                 : cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, threads, sharedBytes);
}

cudaError_t texelscopeBestBlockSize(int* blocks, int* threads, const void* kernel, size_t (*sharedBytesFor)(void*, int),
                                    void* context, int threadLimit, unsigned flags) {
    int largest = 0;
    cudaError_t status = call("cudaOccupancyMaxPotentialBlockSize", "", Timing::Queued, [&] {
        required(blocks);
        required(threads, Operand::Second);
        requireOccupancyFlags(flags);
        largest = static_cast<int>(requireKernel(kernel).mostThreads);
    });
    if (status != cudaSuccess) return status;
    if (threadLimit != 0) largest = std::min(largest, threadLimit);

    const cudaDeviceProp card = cardProperties();
    int bestBlocks = 0;
    int bestThreads = 0;
    // After the largest size come the whole numbers of warps below it.
    for (int size = largest; size > 0 && bestBlocks * bestThreads < card.maxThreadsPerMultiProcessor;
         size = (size - 1) / card.warpSize * card.warpSize) {
        int fitting = 0;
        status = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&fitting, kernel, size, sharedBytesFor(context, size));
        if (status != cudaSuccess) return status;
        if (fitting * size <= bestBlocks * bestThreads) continue;
        bestBlocks = fitting;
        bestThreads = size;
    }
    *blocks = bestBlocks * card.multiProcessorCount;
    *threads = bestThreads;
    return cudaSuccess;
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* sharedBytes, const void* kernel, int blocks,
                                                      int threads) {
    int fitting = 0;
    const cudaError_t status = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&fitting, kernel, threads, 0);
    if (status != cudaSuccess) return status;
    return call("cudaOccupancyAvailableDynamicSMemPerBlock", "", Timing::Queued, [&] {
        constexpr const char* name = "the number of blocks";
        if (blocks <= 0) reject({.reason = BadArgument::Reason::NotPositive, .given = blocks, .member = name});
        requireAtMost(static_cast<std::size_t>(blocks), static_cast<std::size_t>(fitting), name);
        // CUDA does not take off what it reserves for each block.
        constexpr std::size_t unit = 128;
        const std::size_t share =
            cardProperties().sharedMemPerMultiprocessor / static_cast<std::size_t>(blocks) / unit * unit;
        const RegisteredKernel& known = requireKernel(kernel);
        required(sharedBytes) = std::min(share - known.sharedBytes, known.mostDynamicBytes());
    });
}
