#pragma once

// The runtime API's C++ forms, and the calls that are another call under an older or a shorter name.

#include "calls.h"
#include "type_facts.h"

#include <utility>

inline cudaExtent make_cudaExtent(size_t across, size_t down, size_t deep) { return {across, down, deep}; }
inline cudaPos make_cudaPos(size_t x, size_t y, size_t z) { return {x, y, z}; }
TEXELSCOPE_INLINE cudaPitchedPtr make_cudaPitchedPtr(texelscope_rt::Target first, size_t rowBytes, size_t xsize,
                                                     size_t ysize) {
    return {first.address, rowBytes, xsize, ysize};
}

inline cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind) {
    return {x, y, z, w, kind};
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf() { return {16, 0, 0, 0, cudaChannelFormatKindFloat}; }
inline cudaChannelFormatDesc cudaCreateChannelDescHalf1() { return cudaCreateChannelDescHalf(); }
inline cudaChannelFormatDesc cudaCreateChannelDescHalf2() { return {16, 16, 0, 0, cudaChannelFormatKindFloat}; }
inline cudaChannelFormatDesc cudaCreateChannelDescHalf4() { return {16, 16, 16, 16, cudaChannelFormatKindFloat}; }

/// As in CUDA, a type that no texel has, such as double, float3 or __half, gets the kind None.
template <class Texel> cudaChannelFormatDesc cudaCreateChannelDesc() {
    constexpr texelscope_rt::TypeFacts facts = texelscope_rt::factsOf<Texel>();
    constexpr int channels = texelscope_rt::Parts<Texel>::count;
    if (channels == 0 || channels == 3 || facts.scalarBytes > 4 || std::is_same<Texel, bool>::value)
        return {0, 0, 0, 0, cudaChannelFormatKindNone};
    const int bits = 8 * facts.scalarBytes;
    cudaChannelFormatKind kind = cudaChannelFormatKindFloat;
    if (facts.kind == texelscope_rt::NumberKind::Signed) kind = cudaChannelFormatKindSigned;
    if (facts.kind == texelscope_rt::NumberKind::Unsigned) kind = cudaChannelFormatKindUnsigned;
    return {bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0, channels > 2 ? bits : 0, kind};
}

template <cudaChannelFormatKind Kind> cudaChannelFormatDesc cudaCreateChannelDesc() {
#define TEXELSCOPE_KIND(name, x, y, z, w)                                                                              \
    if (Kind == name) return {x, y, z, w, name};
#include "channel_kinds.inc"
#undef TEXELSCOPE_KIND
    return {0, 0, 0, 0, cudaChannelFormatKindNone};
}

TEXELSCOPE_INLINE cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
TEXELSCOPE_INLINE cudaError_t cudaThreadExit() { return cudaDeviceReset(); }
TEXELSCOPE_INLINE cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned options = 0) {
    return cudaEventCreateWithFlags(event, options);
}
TEXELSCOPE_INLINE cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
    return cudaArrayGetInfo(format, nullptr, nullptr, array);
}

template <class Value> TEXELSCOPE_INLINE cudaError_t cudaMalloc(Value** pointer, size_t bytes) {
    return cudaMalloc((void**)pointer, bytes);
}
template <class Value> TEXELSCOPE_INLINE cudaError_t cudaMallocAsync(Value** pointer, size_t bytes, cudaStream_t) {
    return cudaMalloc((void**)pointer, bytes);
}
template <class Value>
TEXELSCOPE_INLINE cudaError_t cudaMallocManaged(Value** pointer, size_t bytes, unsigned options = cudaMemAttachGlobal) {
    return cudaMallocManaged((void**)pointer, bytes, options);
}
template <class Value>
TEXELSCOPE_INLINE cudaError_t cudaMallocPitch(Value** pointer, size_t* pitchBytes, size_t rowBytes, size_t rowCount) {
    return cudaMallocPitch((void**)pointer, pitchBytes, rowBytes, rowCount);
}
template <class Value>
TEXELSCOPE_INLINE cudaError_t cudaMallocHost(Value** pointer, size_t bytes, unsigned options = 0) {
    return cudaHostAlloc((void**)pointer, bytes, options);
}
template <class Value> TEXELSCOPE_INLINE cudaError_t cudaHostAlloc(Value** pointer, size_t bytes, unsigned options) {
    return cudaHostAlloc((void**)pointer, bytes, options);
}
template <class Value>
TEXELSCOPE_INLINE cudaError_t cudaHostGetDevicePointer(Value** pointer, void* onHost, unsigned options) {
    return cudaHostGetDevicePointer((void**)pointer, onHost, options);
}
TEXELSCOPE_INLINE cudaError_t cudaFreeAsync(void* pointer, cudaStream_t) { return cudaFree(pointer); }

// Hints about where pages should lie, which change no result. CUDA 13 takes a location where 12 took a device.
inline cudaError_t cudaMemPrefetchAsync(const void*, size_t, int, cudaStream_t = nullptr) { return cudaSuccess; }
inline cudaError_t cudaMemPrefetchAsync(const void*, size_t, cudaMemLocation, unsigned, cudaStream_t = nullptr) {
    return cudaSuccess;
}
inline cudaError_t cudaMemAdvise(const void*, size_t, cudaMemoryAdvise, int) { return cudaSuccess; }
inline cudaError_t cudaMemAdvise(const void*, size_t, cudaMemoryAdvise, cudaMemLocation) { return cudaSuccess; }

#define TEXELSCOPE_LIST(...) __VA_ARGS__
#define TEXELSCOPE_COPY(name, parameters, arguments)                                                                   \
    TEXELSCOPE_INLINE cudaError_t cuda##name(TEXELSCOPE_LIST parameters) {                                             \
        return texelscope##name(TEXELSCOPE_LIST arguments, {nullptr, true});                                           \
    }                                                                                                                  \
    TEXELSCOPE_INLINE cudaError_t cuda##name##Async(TEXELSCOPE_LIST parameters, cudaStream_t stream = nullptr) {       \
        return texelscope##name(TEXELSCOPE_LIST arguments, {stream, false});                                           \
    }
TEXELSCOPE_COPY(Memcpy, (texelscope_rt::Target to, texelscope_rt::Source from, size_t bytes, cudaMemcpyKind kind),
                (to.address, from.address, bytes, kind))
TEXELSCOPE_COPY(Memcpy2D,
                (texelscope_rt::Target to, size_t toPitch, texelscope_rt::Source from, size_t fromPitch,
                 size_t rowBytes, size_t rowCount, cudaMemcpyKind kind),
                (to.address, toPitch, from.address, fromPitch, rowBytes, rowCount, kind))
TEXELSCOPE_COPY(Memcpy3D, (const cudaMemcpy3DParms* copy), (copy))
TEXELSCOPE_COPY(MemcpyToArray,
                (cudaArray_t to, size_t x, size_t y, texelscope_rt::Source from, size_t bytes, cudaMemcpyKind kind),
                (to, x, y, from.address, bytes, kind))
TEXELSCOPE_COPY(MemcpyFromArray,
                (texelscope_rt::Target to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                 cudaMemcpyKind kind),
                (to.address, from, x, y, bytes, kind))
TEXELSCOPE_COPY(Memcpy2DToArray,
                (cudaArray_t to, size_t x, size_t y, texelscope_rt::Source from, size_t fromPitch, size_t rowBytes,
                 size_t rowCount, cudaMemcpyKind kind),
                (to, x, y, from.address, fromPitch, rowBytes, rowCount, kind))
TEXELSCOPE_COPY(Memcpy2DFromArray,
                (texelscope_rt::Target to, size_t toPitch, cudaArray_const_t from, size_t x, size_t y, size_t rowBytes,
                 size_t rowCount, cudaMemcpyKind kind),
                (to.address, toPitch, from, x, y, rowBytes, rowCount, kind))
#undef TEXELSCOPE_COPY
#undef TEXELSCOPE_LIST

TEXELSCOPE_INLINE cudaError_t cudaMemset(texelscope_rt::Target to, int byte, size_t bytes) {
    return texelscopeMemset(to.address, byte, bytes, nullptr);
}
TEXELSCOPE_INLINE cudaError_t cudaMemsetAsync(texelscope_rt::Target to, int byte, size_t bytes,
                                              cudaStream_t stream = nullptr) {
    return texelscopeMemset(to.address, byte, bytes, stream);
}
TEXELSCOPE_INLINE cudaError_t cudaMemset2D(texelscope_rt::Target to, size_t toPitch, int byte, size_t rowBytes,
                                           size_t rowCount) {
    return texelscopeMemset2D(to.address, toPitch, byte, rowBytes, rowCount, nullptr);
}
TEXELSCOPE_INLINE cudaError_t cudaMemset2DAsync(texelscope_rt::Target to, size_t toPitch, int byte, size_t rowBytes,
                                                size_t rowCount, cudaStream_t stream = nullptr) {
    return texelscopeMemset2D(to.address, toPitch, byte, rowBytes, rowCount, stream);
}

namespace texelscope_rt {

/// CUDA takes a symbol by reference, unless it is given as exactly a `const void*`.
struct Symbol {
    const void* address;
    template <class Variable>
    TEXELSCOPE_INLINE Symbol(const Variable& variable) : address((const void*)__builtin_addressof(variable)) {}
    TEXELSCOPE_INLINE Symbol(const void* pointer) : address(pointer) {}
};

} // namespace texelscope_rt

TEXELSCOPE_INLINE cudaError_t cudaMemcpyToSymbol(texelscope_rt::Symbol to, texelscope_rt::Source from, size_t bytes,
                                                 size_t skipped = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
    return texelscopeMemcpyToSymbol(to.address, from.address, bytes, skipped, kind, {nullptr, true});
}
TEXELSCOPE_INLINE cudaError_t cudaMemcpyToSymbolAsync(texelscope_rt::Symbol to, texelscope_rt::Source from,
                                                      size_t bytes, size_t skipped = 0,
                                                      cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                                      cudaStream_t stream = nullptr) {
    return texelscopeMemcpyToSymbol(to.address, from.address, bytes, skipped, kind, {stream, false});
}
TEXELSCOPE_INLINE cudaError_t cudaMemcpyFromSymbol(texelscope_rt::Target to, texelscope_rt::Symbol from, size_t bytes,
                                                   size_t skipped = 0, cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
    return texelscopeMemcpyFromSymbol(to.address, from.address, bytes, skipped, kind, {nullptr, true});
}
TEXELSCOPE_INLINE cudaError_t cudaMemcpyFromSymbolAsync(texelscope_rt::Target to, texelscope_rt::Symbol from,
                                                        size_t bytes, size_t skipped = 0,
                                                        cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                                        cudaStream_t stream = nullptr) {
    return texelscopeMemcpyFromSymbol(to.address, from.address, bytes, skipped, kind, {stream, false});
}
template <class Variable> TEXELSCOPE_INLINE cudaError_t cudaGetSymbolAddress(void** pointer, const Variable& symbol) {
    return cudaGetSymbolAddress(pointer, (const void*)&symbol);
}
template <class Variable> TEXELSCOPE_INLINE cudaError_t cudaGetSymbolSize(size_t* bytes, const Variable& symbol) {
    return cudaGetSymbolSize(bytes, (const void*)&symbol);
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
TEXELSCOPE_INLINE cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Entry kernel, int threads,
                                                                            size_t sharedBytes) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void*)kernel, threads, sharedBytes);
}

template <class Entry>
TEXELSCOPE_INLINE cudaError_t cudaOccupancyMaxPotentialBlockSize(int* blocks, int* threads, Entry kernel,
                                                                 size_t sharedBytes = 0, int mostThreads = 0) {
    int processors = 0;
    cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0);
    cudaDeviceGetAttribute(threads, cudaDevAttrMaxThreadsPerBlock, 0);
    if (mostThreads > 0 && mostThreads < *threads) *threads = mostThreads;
    const cudaError_t status = cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, *threads, sharedBytes);
    *blocks *= processors;
    return status;
}

namespace texelscope_rt {

template <class... Parameters, size_t... Index>
TEXELSCOPE_INLINE void callWith(void (*kernel)(Parameters...), void** arguments, std::index_sequence<Index...>) {
    kernel(*(Parameters*)arguments[Index]...);
}

} // namespace texelscope_rt

template <class... Parameters>
TEXELSCOPE_INLINE cudaError_t cudaLaunchKernel(void (*kernel)(Parameters...), dim3 grid, dim3 block, void** arguments,
                                               size_t sharedBytes = 0, cudaStream_t stream = nullptr) {
    texelscopeConfigure(grid, block, sharedBytes, stream);
    texelscope_rt::callWith(kernel, arguments, std::index_sequence_for<Parameters...>());
    return texelscopeLaunchStatus();
}
TEXELSCOPE_INLINE cudaError_t cudaLaunchKernel(const void*, dim3, dim3, void**, size_t = 0, cudaStream_t = nullptr) {
    texelscopeNotCovered("a launch through a void pointer that was stored earlier");
    return cudaErrorNotSupported;
}
