#pragma once

// The runtime API's C++ forms. Valid C++11.

#include "calls.h"

#include <utility>

// Channel descriptors

/// As in CUDA, a type that no texel has, such as double, float3 or __half, gets the kind None.
template <class Texel> inline cudaChannelFormatDesc cudaCreateChannelDesc() {
    return {0, 0, 0, 0, cudaChannelFormatKindNone};
}
template <cudaChannelFormatKind Kind> inline cudaChannelFormatDesc cudaCreateChannelDesc() {
#define TEXELSCOPE_KIND(name, x, y, z, w)                                                                              \
    if (Kind == name) return {x, y, z, w, name};
    TEXELSCOPE_KIND(cudaChannelFormatKindNV12, 8, 8, 8, 0)
#include "channel_kinds.inc"
#undef TEXELSCOPE_KIND
    return {0, 0, 0, 0, cudaChannelFormatKindNone};
}

#define TEXELSCOPE_TEXEL(Texel, x, y, z, w, kind)                                                                      \
    template <> inline cudaChannelFormatDesc cudaCreateChannelDesc<Texel>() {                                          \
        return {x, y, z, w, cudaChannelFormatKind##kind};                                                              \
    }
#define TEXELSCOPE_TEXELS(name, Scalar, bits, kind)                                                                    \
    TEXELSCOPE_TEXEL(Scalar, bits, 0, 0, 0, kind)                                                                      \
    TEXELSCOPE_TEXEL(name##1, bits, 0, 0, 0, kind)                                                                     \
    TEXELSCOPE_TEXEL(name##2, bits, bits, 0, 0, kind)                                                                  \
    TEXELSCOPE_TEXEL(name##4, bits, bits, bits, bits, kind)
TEXELSCOPE_TEXEL(char, 8, 0, 0, 0, Signed)
TEXELSCOPE_TEXELS(char, signed char, 8, Signed)
TEXELSCOPE_TEXELS(uchar, unsigned char, 8, Unsigned)
TEXELSCOPE_TEXELS(short, short, 16, Signed)
TEXELSCOPE_TEXELS(ushort, unsigned short, 16, Unsigned)
TEXELSCOPE_TEXELS(int, int, 32, Signed)
TEXELSCOPE_TEXELS(uint, unsigned, 32, Unsigned)
TEXELSCOPE_TEXELS(float, float, 32, Float)
#undef TEXELSCOPE_TEXELS
#undef TEXELSCOPE_TEXEL

inline cudaChannelFormatDesc cudaCreateChannelDescHalf() { return {16, 0, 0, 0, cudaChannelFormatKindFloat}; }
inline cudaChannelFormatDesc cudaCreateChannelDescHalf1() { return cudaCreateChannelDescHalf(); }
inline cudaChannelFormatDesc cudaCreateChannelDescHalf2() { return {16, 16, 0, 0, cudaChannelFormatKindFloat}; }
inline cudaChannelFormatDesc cudaCreateChannelDescHalf4() { return {16, 16, 16, 16, cudaChannelFormatKindFloat}; }
inline cudaChannelFormatDesc cudaCreateChannelDescNV12() { return cudaCreateChannelDesc<cudaChannelFormatKindNV12>(); }

// Events and memory

TEXELSCOPE_INLINE cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned options) {
    return cudaEventCreateWithFlags(event, options);
}

template <class Value> TEXELSCOPE_INLINE cudaError_t cudaMalloc(Value** pointer, size_t bytes) {
    return cudaMalloc((void**)pointer, bytes);
}
template <class Value>
TEXELSCOPE_INLINE cudaError_t cudaMallocAsync(Value** pointer, size_t bytes, cudaStream_t stream) {
    return cudaMallocAsync((void**)pointer, bytes, stream);
}
template <class Value>
TEXELSCOPE_INLINE cudaError_t cudaMallocManaged(Value** pointer, size_t bytes, unsigned options = cudaMemAttachGlobal) {
    return cudaMallocManaged((void**)pointer, bytes, options);
}
template <class Value>
TEXELSCOPE_INLINE cudaError_t cudaMallocPitch(Value** pointer, size_t* pitchBytes, size_t rowBytes, size_t rowCount) {
    return cudaMallocPitch((void**)pointer, pitchBytes, rowBytes, rowCount);
}
TEXELSCOPE_INLINE cudaError_t cudaMallocHost(void** pointer, size_t bytes, unsigned options) {
    return cudaHostAlloc(pointer, bytes, options);
}
template <class Value>
TEXELSCOPE_INLINE cudaError_t cudaMallocHost(Value** pointer, size_t bytes, unsigned options = 0) {
    return options == 0 ? cudaMallocHost((void**)pointer, bytes) : cudaHostAlloc((void**)pointer, bytes, options);
}
template <class Value> TEXELSCOPE_INLINE cudaError_t cudaHostAlloc(Value** pointer, size_t bytes, unsigned options) {
    return cudaHostAlloc((void**)pointer, bytes, options);
}
template <class Value>
TEXELSCOPE_INLINE cudaError_t cudaHostGetDevicePointer(Value** pointer, void* onHost, unsigned options) {
    return cudaHostGetDevicePointer((void**)pointer, onHost, options);
}
template <class Value>
TEXELSCOPE_INLINE cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, Value* managed, size_t bytes = 0,
                                                       unsigned options = cudaMemAttachSingle) {
    return cudaStreamAttachMemAsync(stream, (void*)managed, bytes, options);
}

// CUDA 12 took a device's number where 13 takes a location.

namespace texelscope_rt {

inline cudaMemLocation locationOf(int ordinal) {
    return {ordinal == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, ordinal};
}

} // namespace texelscope_rt

TEXELSCOPE_INLINE cudaError_t cudaMemPrefetchAsync(const void* managed, size_t bytes, int ordinal,
                                                   cudaStream_t stream = nullptr) {
    return cudaMemPrefetchAsync(managed, bytes, texelscope_rt::locationOf(ordinal), 0, stream);
}
TEXELSCOPE_INLINE cudaError_t cudaMemAdvise(const void* managed, size_t bytes, cudaMemoryAdvise advice, int ordinal) {
    return cudaMemAdvise(managed, bytes, advice, texelscope_rt::locationOf(ordinal));
}

// A symbol is taken by reference, unless it is given as exactly a `const void*`.

#define TEXELSCOPE_ADDRESS(variable) ((const void*)__builtin_addressof(variable))

template <class Variable>
TEXELSCOPE_INLINE cudaError_t cudaMemcpyToSymbol(const Variable& symbol, const void* from, size_t bytes,
                                                 size_t skipped = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
    return cudaMemcpyToSymbol(TEXELSCOPE_ADDRESS(symbol), from, bytes, skipped, kind);
}
template <class Variable>
TEXELSCOPE_INLINE cudaError_t cudaMemcpyToSymbolAsync(const Variable& symbol, const void* from, size_t bytes,
                                                      size_t skipped = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                                      cudaStream_t stream = nullptr) {
    return cudaMemcpyToSymbolAsync(TEXELSCOPE_ADDRESS(symbol), from, bytes, skipped, kind, stream);
}
template <class Variable>
TEXELSCOPE_INLINE cudaError_t cudaMemcpyFromSymbol(void* to, const Variable& symbol, size_t bytes, size_t skipped = 0,
                                                   cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
    return cudaMemcpyFromSymbol(to, TEXELSCOPE_ADDRESS(symbol), bytes, skipped, kind);
}
template <class Variable>
TEXELSCOPE_INLINE cudaError_t cudaMemcpyFromSymbolAsync(void* to, const Variable& symbol, size_t bytes,
                                                        size_t skipped = 0,
                                                        cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                                        cudaStream_t stream = nullptr) {
    return cudaMemcpyFromSymbolAsync(to, TEXELSCOPE_ADDRESS(symbol), bytes, skipped, kind, stream);
}
template <class Variable> TEXELSCOPE_INLINE cudaError_t cudaGetSymbolAddress(void** pointer, const Variable& symbol) {
    return cudaGetSymbolAddress(pointer, TEXELSCOPE_ADDRESS(symbol));
}
template <class Variable> TEXELSCOPE_INLINE cudaError_t cudaGetSymbolSize(size_t* bytes, const Variable& symbol) {
    return cudaGetSymbolSize(bytes, TEXELSCOPE_ADDRESS(symbol));
}

// Kernels

namespace texelscope_rt {

/// A class, so that the arguments are converted to the kernel's own types before their addresses are taken.
template <class... Parameters> struct TypedLaunch {
    static TEXELSCOPE_INLINE cudaError_t with(const cudaLaunchConfig_t* configuration, const void* kernel,
                                              Parameters... values) {
        void* arguments[] = {const_cast<void*>(TEXELSCOPE_ADDRESS(values))..., nullptr};
        return cudaLaunchKernelExC(configuration, kernel, arguments);
    }
};

} // namespace texelscope_rt

#undef TEXELSCOPE_ADDRESS

template <class Entry>
TEXELSCOPE_INLINE cudaError_t cudaLaunchKernel(Entry* kernel, dim3 grid, dim3 block, void** arguments,
                                               size_t sharedBytes = 0, cudaStream_t stream = nullptr) {
    return cudaLaunchKernel((const void*)kernel, grid, block, arguments, sharedBytes, stream);
}
template <class... Parameters, class... Arguments>
TEXELSCOPE_INLINE cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* configuration, void (*kernel)(Parameters...),
                                                 Arguments&&... arguments) {
    return texelscope_rt::TypedLaunch<Parameters...>::with(configuration, (const void*)kernel,
                                                           std::forward<Arguments>(arguments)...);
}

template <class Entry>
TEXELSCOPE_INLINE cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, Entry* kernel) {
    return cudaFuncGetAttributes(attributes, (const void*)kernel);
}
template <class Entry>
TEXELSCOPE_INLINE cudaError_t cudaFuncSetAttribute(Entry* kernel, cudaFuncAttribute attribute, int value) {
    return cudaFuncSetAttribute((const void*)kernel, attribute, value);
}
template <class Entry> TEXELSCOPE_INLINE cudaError_t cudaFuncSetCacheConfig(Entry* kernel, cudaFuncCache preference) {
    return cudaFuncSetCacheConfig((const void*)kernel, preference);
}
template <class Entry>
TEXELSCOPE_INLINE cudaError_t cudaFuncSetSharedMemConfig(Entry* kernel, cudaSharedMemConfig banks) {
    return cudaFuncSetSharedMemConfig((const void*)kernel, banks);
}

// Occupancy

template <class Entry>
TEXELSCOPE_INLINE cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Entry kernel, int threads,
                                                                            size_t sharedBytes) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void*)kernel, threads, sharedBytes);
}
template <class Entry>
TEXELSCOPE_INLINE cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, Entry kernel,
                                                                                     int threads, size_t sharedBytes,
                                                                                     unsigned options) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void*)kernel, threads, sharedBytes,
                                                                  options);
}
template <class Entry>
TEXELSCOPE_INLINE cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* sharedBytes, Entry* kernel, int blocks,
                                                                        int threads) {
    return cudaOccupancyAvailableDynamicSMemPerBlock(sharedBytes, (const void*)kernel, blocks, threads);
}

namespace texelscope_rt {

template <class Rule> size_t sharedBytesByRule(void* rule, int threads) { return (*static_cast<Rule*>(rule))(threads); }
inline size_t fixedSharedBytes(void* bytes, int) { return *static_cast<size_t*>(bytes); }

} // namespace texelscope_rt

template <class Rule, class Entry>
TEXELSCOPE_INLINE cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(int* blocks, int* threads,
                                                                                      Entry kernel, Rule sharedBytesFor,
                                                                                      int mostThreads = 0,
                                                                                      unsigned options = 0) {
    return texelscopeBestBlockSize(blocks, threads, (const void*)kernel, texelscope_rt::sharedBytesByRule<Rule>,
                                   __builtin_addressof(sharedBytesFor), mostThreads, options);
}
template <class Rule, class Entry>
TEXELSCOPE_INLINE cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int* blocks, int* threads, Entry kernel,
                                                                             Rule sharedBytesFor, int mostThreads = 0) {
    return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(blocks, threads, kernel, sharedBytesFor,
                                                                   mostThreads);
}
template <class Entry>
TEXELSCOPE_INLINE cudaError_t cudaOccupancyMaxPotentialBlockSizeWithFlags(int* blocks, int* threads, Entry kernel,
                                                                          size_t sharedBytes = 0, int mostThreads = 0,
                                                                          unsigned options = 0) {
    return texelscopeBestBlockSize(blocks, threads, (const void*)kernel, texelscope_rt::fixedSharedBytes, &sharedBytes,
                                   mostThreads, options);
}
template <class Entry>
TEXELSCOPE_INLINE cudaError_t cudaOccupancyMaxPotentialBlockSize(int* blocks, int* threads, Entry kernel,
                                                                 size_t sharedBytes = 0, int mostThreads = 0) {
    return cudaOccupancyMaxPotentialBlockSizeWithFlags(blocks, threads, kernel, sharedBytes, mostThreads);
}
