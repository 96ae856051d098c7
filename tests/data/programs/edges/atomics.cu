// Atomics on global and shared memory, cache hints and address spaces. The .txt beside it is what an H100 printed.
// clang-format off: it would run the lists of cases together.
#include "edges.h"

#include <cuda_fp16.h>

template <> constexpr TableName tableOf<half> = Halves;
template <> constexpr TableName tableOf<half2> = HalfPairs;

__device__ float4 globalCell;
__device__ int unchanged = 42;
__constant__ int constantCell;

template <class T> __device__ T* inGlobal(T value) { return &(*(T*)&globalCell = value); }
template <class T> __device__ T* inShared(T value) {
    __shared__ T cell;
    return &(cell = value);
}
/// What the call left in the cell, or all ones if it did not return what was there before.
template <class T> __device__ Result outcome(T before, T returned, T* cell) {
    return bitsOf(before) == bitsOf(returned) ? exactly(*cell) : exactly(~0ULL);
}

#define ATOMIC_IN(place, T, name)                                                                                      \
    RUN(#T " " #name " " #place, Nothing, x, T, a, T, b, ([=] {                                                        \
            T* const cell = place(a);                                                                                  \
            return outcome(a, name(cell, b), cell);                                                                    \
        }()))
#define ATOMIC(T, name) ATOMIC_IN(inGlobal, T, name) ATOMIC_IN(inShared, T, name)
#define SWAP(T, name)                                                                                                  \
    RUN(#T " " #name, T, a, T, b, T, c, ([=] {                                                                         \
            T* const cell = inGlobal(a);                                                                               \
            return outcome(a, name(cell, b, c), cell);                                                                 \
        }()))
#define WORDS(name) ATOMIC(int, name) ATOMIC(uint, name)
#define INTEGERS(name) WORDS(name) ATOMIC(ullong, name) ATOMIC(llong, name)

struct alignas(16) Wide {
    ullong low, high;
};

__device__ Bits wideSwap(ullong a, ullong b, bool compares) {
    Wide* const cell = inGlobal(Wide{a, 5});
    const Wide old = compares ? atomicCAS(cell, Wide{b, 5}, Wide{3, b}) : atomicExch(cell, Wide{3, b});
    return old.low + 3 * old.high + 5 * cell->low + 7 * cell->high;
}
__device__ float2 pairSum(float a, float b) {
    float2* const cell = inGlobal(make_float2(a, 1));
    atomicAdd(cell, make_float2(b, b));
    return *cell;
}
__device__ float2 quadSum(float a, float b) {
    float4* const cell = inGlobal(make_float4(1, 2, 3, a));
    const float4 old = atomicAdd(cell, make_float4(4, 5, 6, b));
    return make_float2(cell->x + 2 * cell->y + 3 * cell->z + old.z, cell->w);
}

__global__ void atomics(Report report) {
    WORDS(atomicAdd) ATOMIC(ullong, atomicAdd) ATOMIC(float, atomicAdd) ATOMIC(double, atomicAdd)
    ATOMIC(half, atomicAdd) ATOMIC(half2, atomicAdd) WORDS(atomicSub) WORDS(atomicExch) ATOMIC(ullong, atomicExch)
    ATOMIC(float, atomicExch) INTEGERS(atomicMin) INTEGERS(atomicMax) INTEGERS(atomicAnd) INTEGERS(atomicOr)
    INTEGERS(atomicXor) ATOMIC(uint, atomicInc) ATOMIC(uint, atomicDec) ATOMIC(float, atomicAdd_block)
    ATOMIC(int, atomicMax_system) SWAP(int, atomicCAS) SWAP(uint, atomicCAS_block) SWAP(ullong, atomicCAS_system)
    SWAP(ushort, atomicCAS) EXACT2(ullong, ullong, wideSwap(a, b, true)) EXACT2(ullong, ullong, wideSwap(a, b, false))
    EXACT2(float, float, pairSum(a, b)) EXACT2(float, float, quadSum(a, b))
}

#define ORDER __NV_ATOMIC_ACQ_REL, __NV_THREAD_SCOPE_DEVICE
#define ORDERED(T, name) RUN2(#T " " #name, T, T, ([=] {                                                               \
            T* const cell = inGlobal(a);                                                                               \
            return outcome(a, __nv_atomic_##name(cell, b, ORDER), cell);                                               \
        }()))

__device__ Bits orderedSwaps(uint a, uint b) {
    uint* const cell = inGlobal(0U);
    __nv_atomic_store_n(cell, a, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_BLOCK);
    const bool swaps = __nv_atomic_compare_exchange_n(cell, &b, 5U, false, __NV_ATOMIC_ACQUIRE, __NV_ATOMIC_RELAXED,
                                                      __NV_THREAD_SCOPE_DEVICE);
    __nv_atomic_add(cell, 2U, ORDER);
    return __nv_atomic_load_n(cell, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_DEVICE) * 7ULL + b * 2 + swaps;
}

__global__ void ordered(Report report) {
    ORDERED(int, fetch_add) ORDERED(float, fetch_add) ORDERED(ullong, fetch_sub) ORDERED(uint, fetch_and)
    ORDERED(uint, fetch_or) ORDERED(ullong, fetch_xor) ORDERED(int, fetch_min) ORDERED(uint, fetch_max)
    ORDERED(uint, exchange_n) EXACT2(uint, uint, orderedSwaps(a, b))
}

__device__ unsigned spacesOf(const void* pointer) {
    return __isGlobal(pointer) | __isShared(pointer) << 1 | __isConstant(pointer) << 2 | __isLocal(pointer) << 3;
}
/// The stores are inline assembly to nvcc, which may move plain accesses past them.
template <class T> __device__ T* settled(T* cell) {
    __threadfence();
    return cell;
}
#define LOAD(name) EXACT1(short2, name(settled(inGlobal(a))))
#define STORE(name) EXACT1(short, name(settled(inGlobal(0.0F)), a), *settled((float*)&globalCell))

__global__ void addresses(Report report) {
    EXACT1(int, spacesOf(inGlobal(a))) EXACT1(int, spacesOf(inShared(a))) EXACT1(int, spacesOf(&constantCell))
    EXACT1(int, spacesOf(&a)) EXACT1(int, *(int*)__cvta_global_to_generic(__cvta_generic_to_global(inGlobal(a))))
    EXACT1(int, *(int*)__cvta_shared_to_generic((unsigned)__cvta_generic_to_shared(inShared(a))))
    EXACT1(int, __ldg(&unchanged)) LOAD(__ldca) LOAD(__ldcg) LOAD(__ldcs) LOAD(__ldlu) LOAD(__ldcv)
    STORE(__stwb) STORE(__stcg) STORE(__stcs) STORE(__stwt)
}

int main() { return print(atomics) | print(ordered) | print(addresses); }
