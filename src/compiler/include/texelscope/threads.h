#pragma once

// What threads do together: barriers and warp functions, and in the headers below, atomics and forms of access.

#include "accesses.h"
#include "atomics.h"
#include "ordered_atomics.h"

// Clang knows this name as an instruction of the GPU, so the function has another.
#define __syncthreads texelscope_syncthreads
TEXELSCOPE_DEVICE void __syncthreads() { texelscopeBarrier(false); }
TEXELSCOPE_DEVICE int __syncthreads_count(int vote) { return (int)texelscopeBarrier(vote != 0); }
TEXELSCOPE_DEVICE int __syncthreads_or(int vote) { return __syncthreads_count(vote) != 0; }
TEXELSCOPE_DEVICE int __syncthreads_and(int vote) { return __syncthreads_count(!vote) == 0; }
TEXELSCOPE_DEVICE int syncthreads_count(bool vote) { return __syncthreads_count(vote); }
TEXELSCOPE_DEVICE bool syncthreads_or(bool vote) { return __syncthreads_or(vote); }
TEXELSCOPE_DEVICE bool syncthreads_and(bool vote) { return __syncthreads_and(vote); }
TEXELSCOPE_DEVICE void __barrier_sync(unsigned) { texelscopeBarrier(false); }
TEXELSCOPE_DEVICE void __barrier_sync_count(unsigned, unsigned) {
    texelscopeNotCovered("a barrier for a part of a block");
}
TEXELSCOPE_DEVICE void __threadfence() { texelscopeFence(); }
TEXELSCOPE_DEVICE void __threadfence_block() { texelscopeBlockFence(); }
TEXELSCOPE_DEVICE void __threadfence_cluster() { texelscopeFence(); }
TEXELSCOPE_DEVICE void __threadfence_system() { texelscopeFence(); }
TEXELSCOPE_DEVICE void __trap() { texelscopeTrap(); }
TEXELSCOPE_DEVICE void __brkpt() { texelscopeTrap(); }
TEXELSCOPE_DEVICE void __nanosleep(unsigned) { texelscopeGiveWay(); }
TEXELSCOPE_DEVICE long long clock64() { return texelscopeClock(); }

// The profiler's counters.
TEXELSCOPE_DEVICE void __prof_trigger(int) {}
TEXELSCOPE_DEVICE unsigned __pm0() { return 0; }
TEXELSCOPE_DEVICE unsigned __pm1() { return 0; }
TEXELSCOPE_DEVICE unsigned __pm2() { return 0; }
TEXELSCOPE_DEVICE unsigned __pm3() { return 0; }

TEXELSCOPE_DEVICE unsigned __activemask() { return texelscopeActiveMask(); }
TEXELSCOPE_DEVICE void __syncwarp(unsigned mask = ~0U) {
    texelscopeWarp(texelscope_rt::WarpOperation::Sync, mask, 0, 0, 32);
}
TEXELSCOPE_DEVICE unsigned __ballot_sync(unsigned mask, int vote) {
    return (unsigned)texelscopeWarp(texelscope_rt::WarpOperation::Ballot, mask, vote != 0, 0, 32);
}
TEXELSCOPE_DEVICE int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0; }
TEXELSCOPE_DEVICE int __all_sync(unsigned mask, int vote) { return __ballot_sync(mask, !vote) == 0; }
TEXELSCOPE_DEVICE int __uni_sync(unsigned mask, int vote) { return __any_sync(mask, vote) == __all_sync(mask, vote); }
TEXELSCOPE_DEVICE unsigned __ballot(int vote) { return __ballot_sync(__activemask(), vote); }
TEXELSCOPE_DEVICE int __any(int vote) { return __any_sync(__activemask(), vote); }
TEXELSCOPE_DEVICE int __all(int vote) { return __all_sync(__activemask(), vote); }

namespace texelscope_rt {

template <class Value>
TEXELSCOPE_DEVICE Value shuffled(WarpOperation operation, unsigned mask, Value value, int lane, int lanes) {
    return valueIn<Value>(texelscopeWarp(operation, mask, bitsIn(value), lane, lanes));
}

template <class Value> TEXELSCOPE_DEVICE unsigned matching(unsigned mask, Value value) {
    return (unsigned)texelscopeWarp(WarpOperation::Match, mask, bitsIn(value), 0, 32);
}

} // namespace texelscope_rt

// Overloads, not templates: narrower types are promoted, and programs add forms for their own types. cuda_fp16.h uses
// this too.
#define TEXELSCOPE_SHUFFLE(name, Value, Lane, operation)                                                               \
    TEXELSCOPE_DEVICE Value name##_sync(unsigned mask, Value value, Lane lane, int lanes = 32) {                       \
        return texelscope_rt::shuffled(texelscope_rt::WarpOperation::operation, mask, value, (int)lane, lanes);        \
    }                                                                                                                  \
    TEXELSCOPE_DEVICE Value name(Value value, Lane lane, int lanes = 32) {                                             \
        return name##_sync(__activemask(), value, lane, lanes);                                                        \
    }
#define TEXELSCOPE_SHUFFLES(Value)                                                                                     \
    TEXELSCOPE_SHUFFLE(__shfl, Value, int, Shuffle)                                                                    \
    TEXELSCOPE_SHUFFLE(__shfl_up, Value, unsigned, ShuffleUp)                                                          \
    TEXELSCOPE_SHUFFLE(__shfl_down, Value, unsigned, ShuffleDown)                                                      \
    TEXELSCOPE_SHUFFLE(__shfl_xor, Value, int, ShuffleXor)
#define TEXELSCOPE_EXCHANGES(Value)                                                                                    \
    TEXELSCOPE_SHUFFLES(Value)                                                                                         \
    TEXELSCOPE_DEVICE unsigned __match_any_sync(unsigned mask, Value value) {                                          \
        return texelscope_rt::matching(mask, value);                                                                   \
    }                                                                                                                  \
    TEXELSCOPE_DEVICE unsigned __match_all_sync(unsigned mask, Value value, int* allEqual) {                           \
        const unsigned equal = texelscope_rt::matching(mask, value);                                                   \
        *allEqual = equal == __ballot_sync(mask, 1);                                                                   \
        return *allEqual ? mask : 0;                                                                                   \
    }
TEXELSCOPE_EXCHANGES(int)
TEXELSCOPE_EXCHANGES(unsigned)
TEXELSCOPE_EXCHANGES(long)
TEXELSCOPE_EXCHANGES(unsigned long)
TEXELSCOPE_EXCHANGES(long long)
TEXELSCOPE_EXCHANGES(unsigned long long)
TEXELSCOPE_EXCHANGES(float)
TEXELSCOPE_EXCHANGES(double)
#undef TEXELSCOPE_EXCHANGES

#define TEXELSCOPE_REDUCE(name, Value, combined)                                                                       \
    TEXELSCOPE_DEVICE Value __reduce_##name##_sync(unsigned mask, Value value) {                                       \
        unsigned lanes = __ballot_sync(mask, 1);                                                                       \
        Value a = __shfl_sync(mask, value, __builtin_ctz(lanes));                                                      \
        while ((lanes &= lanes - 1) != 0) {                                                                            \
            const Value b = __shfl_sync(mask, value, __builtin_ctz(lanes));                                            \
            a = combined;                                                                                              \
        }                                                                                                              \
        return a;                                                                                                      \
    }
TEXELSCOPE_REDUCE(add, int, a + b)
TEXELSCOPE_REDUCE(add, unsigned, a + b)
TEXELSCOPE_REDUCE(min, int, b < a ? b : a)
TEXELSCOPE_REDUCE(min, unsigned, b < a ? b : a)
TEXELSCOPE_REDUCE(max, int, b > a ? b : a)
TEXELSCOPE_REDUCE(max, unsigned, b > a ? b : a)
TEXELSCOPE_REDUCE(and, unsigned, (a & b))
TEXELSCOPE_REDUCE(or, unsigned, a | b)
TEXELSCOPE_REDUCE(xor, unsigned, a ^ b)
#undef TEXELSCOPE_REDUCE
