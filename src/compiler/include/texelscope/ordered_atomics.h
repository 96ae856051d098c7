#pragma once

// The atomics that take a memory order and a scope. Every order but the relaxed one counts as a fence.

#include "atomics.h"

enum {
    __NV_ATOMIC_RELAXED,
    __NV_ATOMIC_CONSUME,
    __NV_ATOMIC_ACQUIRE,
    __NV_ATOMIC_RELEASE,
    __NV_ATOMIC_ACQ_REL,
    __NV_ATOMIC_SEQ_CST
};
enum {
    __NV_THREAD_SCOPE_THREAD,
    __NV_THREAD_SCOPE_BLOCK,
    __NV_THREAD_SCOPE_CLUSTER,
    __NV_THREAD_SCOPE_DEVICE,
    __NV_THREAD_SCOPE_SYSTEM
};

namespace texelscope_rt {

/// Keeps a parameter out of deduction, so that its argument is converted.
template <class Value> using Operand = typename std::remove_cv<Value>::type;

template <class Value> TEXELSCOPE_DEVICE Value swappedAnySize(Value* address, const Value* expected, Value value) {
    if constexpr (sizeof(Value) > sizeof(Bits)) return wideSwapped(address, expected, value);
    else return swapped(address, expected, value);
}

} // namespace texelscope_rt

TEXELSCOPE_DEVICE void __nv_atomic_thread_fence(int order, int = 0) {
    if (order != __NV_ATOMIC_RELAXED) texelscopeFence();
}

#define TEXELSCOPE_ORDERED(name, stored)                                                                               \
    template <class Value>                                                                                             \
    TEXELSCOPE_DEVICE Value __nv_atomic_fetch_##name(Value* address, texelscope_rt::Operand<Value> value, int order,   \
                                                     int = 0) {                                                        \
        __nv_atomic_thread_fence(order);                                                                               \
        const Value old = texelscope_rt::beginAtomic(address);                                                         \
        texelscope_rt::endAtomic<Value>(address, stored);                                                              \
        return old;                                                                                                    \
    }                                                                                                                  \
    template <class Value>                                                                                             \
    TEXELSCOPE_DEVICE void __nv_atomic_##name(Value* address, texelscope_rt::Operand<Value> value, int order,          \
                                              int = 0) {                                                               \
        __nv_atomic_fetch_##name(address, value, order);                                                               \
    }
TEXELSCOPE_ORDERED(add, texelscope_rt::atomicSum(address, old, value))
TEXELSCOPE_ORDERED(sub, texelscope_rt::atomicSum(address, old, (Value)-value))
TEXELSCOPE_ORDERED(and, (old & value))
TEXELSCOPE_ORDERED(or, old | value)
TEXELSCOPE_ORDERED(xor, old ^ value)
TEXELSCOPE_ORDERED(min, value < old ? value : old)
TEXELSCOPE_ORDERED(max, value > old ? value : old)
#undef TEXELSCOPE_ORDERED

template <class Value>
TEXELSCOPE_DEVICE Value __nv_atomic_exchange_n(Value* address, texelscope_rt::Operand<Value> value, int order,
                                               int = 0) {
    __nv_atomic_thread_fence(order);
    return texelscope_rt::swappedAnySize<Value>(address, nullptr, value);
}
template <class Value>
TEXELSCOPE_DEVICE void __nv_atomic_exchange(Value* address, Value* value, Value* old, int order, int = 0) {
    *old = __nv_atomic_exchange_n(address, *value, order);
}
template <class Value>
TEXELSCOPE_DEVICE void __nv_atomic_store_n(Value* address, texelscope_rt::Operand<Value> value, int order, int = 0) {
    __nv_atomic_exchange_n(address, value, order);
}
template <class Value> TEXELSCOPE_DEVICE void __nv_atomic_store(Value* address, Value* value, int order, int = 0) {
    __nv_atomic_exchange_n(address, *value, order);
}

/// A swap that changes nothing, so that a thread that polls gives way.
template <class Value> TEXELSCOPE_DEVICE Value __nv_atomic_load_n(const Value* address, int, int = 0) {
    const Value zero{};
    return texelscope_rt::swappedAnySize(const_cast<Value*>(address), &zero, zero);
}
template <class Value>
TEXELSCOPE_DEVICE void __nv_atomic_load(const Value* address, Value* loaded, int order, int = 0) {
    *loaded = __nv_atomic_load_n(address, order);
}

template <class Value>
TEXELSCOPE_DEVICE bool __nv_atomic_compare_exchange_n(Value* address, Value* expected,
                                                      texelscope_rt::Operand<Value> value, bool, int order, int,
                                                      int = 0) {
    __nv_atomic_thread_fence(order);
    const Value wanted = *expected, old = texelscope_rt::swappedAnySize(address, &wanted, value);
    for (size_t i = 0; i < sizeof old; ++i)
        if (((const char*)&old)[i] != ((const char*)&wanted)[i]) return *expected = old, false;
    return true;
}
template <class Value>
TEXELSCOPE_DEVICE bool __nv_atomic_compare_exchange(Value* address, Value* expected, Value* value, bool isWeak,
                                                    int success, int failure, int = 0) {
    return __nv_atomic_compare_exchange_n(address, expected, *value, isWeak, success, failure);
}
