#pragma once

// What threads do together: barriers, warp functions and atomics.

#include "type_facts.h"

TEXELSCOPE_INLINE void __syncthreads() { texelscopeBarrier(false); }
TEXELSCOPE_INLINE int __syncthreads_count(int vote) { return (int)texelscopeBarrier(vote != 0); }
TEXELSCOPE_INLINE int __syncthreads_or(int vote) { return __syncthreads_count(vote) != 0; }
TEXELSCOPE_INLINE int __syncthreads_and(int vote) { return __syncthreads_count(!vote) == 0; }
TEXELSCOPE_INLINE void __threadfence() { texelscopeFence(); }
TEXELSCOPE_INLINE void __threadfence_block() { texelscopeFence(); }
TEXELSCOPE_INLINE void __threadfence_system() { texelscopeFence(); }
TEXELSCOPE_INLINE void __trap() { texelscopeTrap(); }
TEXELSCOPE_INLINE void __nanosleep(unsigned) { texelscopeActiveMask(); }
TEXELSCOPE_INLINE long long clock64() { return texelscopeClock(); }

TEXELSCOPE_INLINE unsigned __activemask() { return texelscopeActiveMask(); }
TEXELSCOPE_INLINE void __syncwarp(unsigned mask = ~0U) {
    texelscopeWarp(texelscope_rt::WarpOperation::Sync, mask, 0, 0, 32);
}
TEXELSCOPE_INLINE unsigned __ballot_sync(unsigned mask, int vote) {
    return texelscopeWarp(texelscope_rt::WarpOperation::Ballot, mask, vote != 0, 0, 32);
}
TEXELSCOPE_INLINE int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0; }
TEXELSCOPE_INLINE int __all_sync(unsigned mask, int vote) { return __ballot_sync(mask, !vote) == 0; }
TEXELSCOPE_INLINE unsigned __ballot(int vote) { return __ballot_sync(__activemask(), vote); }
TEXELSCOPE_INLINE int __any(int vote) { return __any_sync(__activemask(), vote); }
TEXELSCOPE_INLINE int __all(int vote) { return __all_sync(__activemask(), vote); }

template <class Value> TEXELSCOPE_INLINE unsigned __match_any_sync(unsigned mask, Value value) {
    return texelscopeWarp(texelscope_rt::WarpOperation::Match, mask, texelscope_rt::toBits(value), 0, 32);
}
template <class Value> TEXELSCOPE_INLINE unsigned __match_all_sync(unsigned mask, Value value, int* allEqual) {
    const unsigned equal = __match_any_sync(mask, value);
    *allEqual = equal == __ballot_sync(mask, 1);
    return *allEqual ? mask : 0;
}

#define TEXELSCOPE_SHUFFLE(name, operation)                                                                            \
    template <class Value> TEXELSCOPE_INLINE Value name##_sync(unsigned mask, Value value, int lane, int lanes = 32) { \
        return texelscope_rt::fromBits<Value>(                                                                         \
            texelscopeWarp(texelscope_rt::WarpOperation::operation, mask, texelscope_rt::toBits(value), lane, lanes)); \
    }                                                                                                                  \
    template <class Value> TEXELSCOPE_INLINE Value name(Value value, int lane, int lanes = 32) {                       \
        return name##_sync(__activemask(), value, lane, lanes);                                                        \
    }
TEXELSCOPE_SHUFFLE(__shfl, Shuffle)
TEXELSCOPE_SHUFFLE(__shfl_up, ShuffleUp)
TEXELSCOPE_SHUFFLE(__shfl_down, ShuffleDown)
TEXELSCOPE_SHUFFLE(__shfl_xor, ShuffleXor)
#undef TEXELSCOPE_SHUFFLE

#define TEXELSCOPE_REDUCE(name, combined)                                                                              \
    template <class Value> TEXELSCOPE_INLINE Value __reduce_##name##_sync(unsigned mask, Value value) {                \
        unsigned lanes = __ballot_sync(mask, 1);                                                                       \
        Value a = __shfl_sync(mask, value, __builtin_ctz(lanes));                                                      \
        while ((lanes &= lanes - 1) != 0) {                                                                            \
            const Value b = __shfl_sync(mask, value, __builtin_ctz(lanes));                                            \
            a = combined;                                                                                              \
        }                                                                                                              \
        return a;                                                                                                      \
    }
TEXELSCOPE_REDUCE(add, a + b)
TEXELSCOPE_REDUCE(min, b < a ? b : a)
TEXELSCOPE_REDUCE(max, b > a ? b : a)
TEXELSCOPE_REDUCE(and, (a & b))
TEXELSCOPE_REDUCE(or, a | b)
TEXELSCOPE_REDUCE(xor, a ^ b)
#undef TEXELSCOPE_REDUCE

// Only the types that CUDA has, since programs add their own forms, such as atomicMax for float.
#define TEXELSCOPE_ATOMIC_FORM(name, Value, stored)                                                                    \
    TEXELSCOPE_INLINE Value name(Value* address, Value value) {                                                        \
        const Value old = texelscope_rt::fromBits<Value>(texelscopeAtomicLoad(address, sizeof(Value)));                \
        texelscopeAtomicStore(address, sizeof(Value), texelscope_rt::toBits<texelscope_rt::Bits, Value>(stored));      \
        return old;                                                                                                    \
    }
#define TEXELSCOPE_ATOMIC(name, Value, stored)                                                                         \
    TEXELSCOPE_ATOMIC_FORM(name, Value, stored)                                                                        \
    TEXELSCOPE_ATOMIC_FORM(name##_block, Value, stored) TEXELSCOPE_ATOMIC_FORM(name##_system, Value, stored)
#define TEXELSCOPE_INTEGER_ATOMICS(name, stored)                                                                       \
    TEXELSCOPE_ATOMIC(name, int, stored)                                                                               \
    TEXELSCOPE_ATOMIC(name, unsigned, stored) TEXELSCOPE_ATOMIC(name, unsigned long long, stored)
TEXELSCOPE_INTEGER_ATOMICS(atomicAdd, old + value)
TEXELSCOPE_ATOMIC(atomicAdd, float, old + value)
TEXELSCOPE_ATOMIC(atomicAdd, double, old + value)
TEXELSCOPE_ATOMIC(atomicSub, int, old - value)
TEXELSCOPE_ATOMIC(atomicSub, unsigned, old - value)
TEXELSCOPE_INTEGER_ATOMICS(atomicMin, value < old ? value : old)
TEXELSCOPE_ATOMIC(atomicMin, long long, value < old ? value : old)
TEXELSCOPE_INTEGER_ATOMICS(atomicMax, value > old ? value : old)
TEXELSCOPE_ATOMIC(atomicMax, long long, value > old ? value : old)
TEXELSCOPE_INTEGER_ATOMICS(atomicAnd, (old & value))
TEXELSCOPE_INTEGER_ATOMICS(atomicOr, old | value)
TEXELSCOPE_INTEGER_ATOMICS(atomicXor, old ^ value)
TEXELSCOPE_ATOMIC(atomicInc, unsigned, old >= value ? 0 : old + 1)
TEXELSCOPE_ATOMIC(atomicDec, unsigned, old == 0 || old > value ? value : old - 1)
// Locks are made of the last two, so they count as a fence.
TEXELSCOPE_INTEGER_ATOMICS(atomicExch, (texelscopeFence(), value))
TEXELSCOPE_ATOMIC(atomicExch, float, (texelscopeFence(), value))

#define TEXELSCOPE_COMPARE_AND_SWAP_FORM(name, Value)                                                                  \
    TEXELSCOPE_INLINE Value name(Value* address, Value expected, Value value) {                                        \
        texelscopeFence();                                                                                             \
        const Value old = (Value)texelscopeAtomicLoad(address, sizeof(Value));                                         \
        texelscopeAtomicStore(address, sizeof(Value), old == expected ? value : old);                                  \
        return old;                                                                                                    \
    }
#define TEXELSCOPE_COMPARE_AND_SWAP(Value)                                                                             \
    TEXELSCOPE_COMPARE_AND_SWAP_FORM(atomicCAS, Value)                                                                 \
    TEXELSCOPE_COMPARE_AND_SWAP_FORM(atomicCAS_block, Value) TEXELSCOPE_COMPARE_AND_SWAP_FORM(atomicCAS_system, Value)
TEXELSCOPE_COMPARE_AND_SWAP(int)
TEXELSCOPE_COMPARE_AND_SWAP(unsigned)
TEXELSCOPE_COMPARE_AND_SWAP(unsigned short)
TEXELSCOPE_COMPARE_AND_SWAP(unsigned long long)
#undef TEXELSCOPE_COMPARE_AND_SWAP
#undef TEXELSCOPE_COMPARE_AND_SWAP_FORM
#undef TEXELSCOPE_INTEGER_ATOMICS

// The cache hints change no value.
#define TEXELSCOPE_LOAD(name)                                                                                          \
    template <class Value> TEXELSCOPE_INLINE Value name(const Value* address) { return *address; }
#define TEXELSCOPE_STORE(name)                                                                                         \
    template <class Value> TEXELSCOPE_INLINE void name(Value* address, typename std::remove_cv<Value>::type value) {   \
        *address = value;                                                                                              \
    }
TEXELSCOPE_LOAD(__ldg)
TEXELSCOPE_LOAD(__ldca)
TEXELSCOPE_LOAD(__ldcg)
TEXELSCOPE_LOAD(__ldcs)
TEXELSCOPE_LOAD(__ldlu)
TEXELSCOPE_LOAD(__ldcv)
TEXELSCOPE_STORE(__stwb)
TEXELSCOPE_STORE(__stcg)
TEXELSCOPE_STORE(__stcs)
TEXELSCOPE_STORE(__stwt)
#undef TEXELSCOPE_LOAD
#undef TEXELSCOPE_STORE
