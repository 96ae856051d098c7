#pragma once

// Only the types that CUDA has, since programs add their own forms, such as atomicMax for float.

#include "abi.h"

#include <type_traits>

namespace texelscope_rt {

template <size_t Bytes>
using WordOf =
    typename std::conditional<Bytes <= 2, typename std::conditional<Bytes == 1, unsigned char, unsigned short>::type,
                              typename std::conditional<Bytes == 4, unsigned, Bits>::type>::type;
template <class Value> TEXELSCOPE_DEVICE Bits bitsIn(Value value) {
    return __builtin_bit_cast(WordOf<sizeof(Value)>, value);
}
template <class Value> TEXELSCOPE_DEVICE Value valueIn(Bits bits) {
    return __builtin_bit_cast(Value, (WordOf<sizeof(Value)>)bits);
}

template <class Value> TEXELSCOPE_DEVICE Value beginAtomic(const Value* address) {
    return valueIn<Value>(texelscopeAtomicLoad(address, sizeof(Value)));
}
template <class Value> TEXELSCOPE_DEVICE void endAtomic(Value* address, Value value) {
    texelscopeAtomicStore(address, sizeof(Value), bitsIn(value));
}

/// Stores `value` if the old bits are those of `*expected`, or always if that is null.
template <class Value> TEXELSCOPE_DEVICE Value swapped(Value* address, const Value* expected, Value value) {
    const Bits old = texelscopeAtomicLoad(address, sizeof(Value));
    texelscopeAtomicSwap(address, sizeof(Value), expected == nullptr || old == bitsIn(*expected) ? bitsIn(value) : old);
    return valueIn<Value>(old);
}

template <class Value>
using Wide =
    typename std::enable_if<sizeof(Value) == 16 && alignof(Value) >= 16 && std::is_trivially_copyable<Value>::value,
                            Value>::type;
template <class Value> TEXELSCOPE_DEVICE Value wideSwapped(Value* address, const Value* expected, Value value) {
    // The emulator's atomics have up to 8 bytes, and another thread may run between two.
    static __device__ unsigned texelscopeWideLock;
    while (swapped<unsigned>(&texelscopeWideLock, nullptr, 1) != 0) {
    }
    Bits* const words = (Bits*)address;
    const BitsPair old = {texelscopeAtomicLoad(words, 8), texelscopeAtomicLoad(words + 1, 8)};
    const BitsPair wanted = expected == nullptr ? old : __builtin_bit_cast(BitsPair, *expected);
    const BitsPair stored =
        old.low == wanted.low && old.high == wanted.high ? __builtin_bit_cast(BitsPair, value) : old;
    texelscopeAtomicStore(words, 8, stored.low);
    texelscopeAtomicStore(words + 1, 8, stored.high);
    swapped<unsigned>(&texelscopeWideLock, nullptr, 0);
    return __builtin_bit_cast(Value, old);
}

TEXELSCOPE_DEVICE float flushed(float x) { return __builtin_fabsf(x) < __FLT_MIN__ ? __builtin_copysignf(0, x) : x; }

/// The memory's own adder, for global memory, takes and gives 0 in place of a denormal.
TEXELSCOPE_DEVICE float atomicSum(const void* address, float a, float b) {
#pragma clang fp contract(off)
    const float sum = a + b, inMemory = flushed(flushed(a) + flushed(b));
    return bitsIn(sum) == bitsIn(inMemory) || texelscopeSpaceOf(address) == Space::Shared ? sum : inMemory;
}
template <class Value> TEXELSCOPE_DEVICE Value atomicSum(const void*, Value a, Value b) {
#pragma clang fp contract(off)
    return a + b;
}

} // namespace texelscope_rt

// cuda_fp16.h uses this too.
#define TEXELSCOPE_ATOMIC(name, Value, stored, commutes)                                                               \
    TEXELSCOPE_DEVICE Value name(Value* address, Value operand) {                                                      \
        using texelscope_rt::Bits;                                                                                     \
        const auto rule = [](const void* place, Bits oldBits, Bits operandBits) {                                      \
            const Value old = texelscope_rt::valueIn<Value>(oldBits),                                                  \
                        value = texelscope_rt::valueIn<Value>(operandBits);                                            \
            return texelscope_rt::bitsIn<Value>(stored);                                                               \
        };                                                                                                             \
        return texelscope_rt::valueIn<Value>(                                                                          \
            texelscopeAtomic(address, sizeof(Value), texelscope_rt::bitsIn(operand), rule, commutes));                 \
    }
#define TEXELSCOPE_SCOPES(FORM, name, ...)                                                                             \
    FORM(name, __VA_ARGS__) FORM(name##_block, __VA_ARGS__) FORM(name##_system, __VA_ARGS__)
#define TEXELSCOPE_ATOMICS(...) TEXELSCOPE_SCOPES(TEXELSCOPE_ATOMIC, __VA_ARGS__)
#define TEXELSCOPE_INTEGER_ATOMICS(name, stored)                                                                       \
    TEXELSCOPE_ATOMICS(name, int, stored, true)                                                                        \
    TEXELSCOPE_ATOMICS(name, unsigned, stored, true)                                                                   \
    TEXELSCOPE_ATOMICS(name, long long, stored, true) TEXELSCOPE_ATOMICS(name, unsigned long long, stored, true)
TEXELSCOPE_ATOMICS(atomicAdd, int, old + value, true)
TEXELSCOPE_ATOMICS(atomicAdd, unsigned, old + value, true)
TEXELSCOPE_ATOMICS(atomicAdd, unsigned long long, old + value, true)
TEXELSCOPE_ATOMICS(atomicAdd, float, texelscope_rt::atomicSum(place, old, value), false)
TEXELSCOPE_ATOMICS(atomicAdd, double, texelscope_rt::atomicSum(place, old, value), false)
TEXELSCOPE_ATOMICS(atomicSub, int, old - value, true)
TEXELSCOPE_ATOMICS(atomicSub, unsigned, old - value, true)
TEXELSCOPE_INTEGER_ATOMICS(atomicMin, value < old ? value : old)
TEXELSCOPE_INTEGER_ATOMICS(atomicMax, value > old ? value : old)
TEXELSCOPE_INTEGER_ATOMICS(atomicAnd, (old & value))
TEXELSCOPE_INTEGER_ATOMICS(atomicOr, old | value)
TEXELSCOPE_INTEGER_ATOMICS(atomicXor, old ^ value)
TEXELSCOPE_ATOMICS(atomicInc, unsigned, old >= value ? 0 : old + 1, false)
TEXELSCOPE_ATOMICS(atomicDec, unsigned, old == 0 || old > value ? value : old - 1, false)
#undef TEXELSCOPE_INTEGER_ATOMICS
#undef TEXELSCOPE_ATOMICS

// Each component is an atomic of its own.
#define TEXELSCOPE_VECTOR_SUMS(name, ...)                                                                              \
    TEXELSCOPE_DEVICE float2 name(float2* address, float2 value) {                                                     \
        return {name(&address->x, value.x), name(&address->y, value.y)};                                               \
    }                                                                                                                  \
    TEXELSCOPE_DEVICE float4 name(float4* address, float4 value) {                                                     \
        return {name(&address->x, value.x), name(&address->y, value.y), name(&address->z, value.z),                    \
                name(&address->w, value.w)};                                                                           \
    }
TEXELSCOPE_SCOPES(TEXELSCOPE_VECTOR_SUMS, atomicAdd, )
#undef TEXELSCOPE_VECTOR_SUMS

#define TEXELSCOPE_EXCHANGE(name, Value)                                                                               \
    TEXELSCOPE_DEVICE Value name(Value* address, Value value) {                                                        \
        return texelscope_rt::swapped<Value>(address, nullptr, value);                                                 \
    }
#define TEXELSCOPE_COMPARE_AND_SWAP(name, Value)                                                                       \
    TEXELSCOPE_DEVICE Value name(Value* address, Value expected, Value value) {                                        \
        return texelscope_rt::swapped(address, &expected, value);                                                      \
    }
#define TEXELSCOPE_SWAPS(scope)                                                                                        \
    TEXELSCOPE_EXCHANGE(atomicExch##scope, int)                                                                        \
    TEXELSCOPE_EXCHANGE(atomicExch##scope, unsigned)                                                                   \
    TEXELSCOPE_EXCHANGE(atomicExch##scope, unsigned long long)                                                         \
    TEXELSCOPE_EXCHANGE(atomicExch##scope, float)                                                                      \
    TEXELSCOPE_COMPARE_AND_SWAP(atomicCAS##scope, int)                                                                 \
    TEXELSCOPE_COMPARE_AND_SWAP(atomicCAS##scope, unsigned)                                                            \
    TEXELSCOPE_COMPARE_AND_SWAP(atomicCAS##scope, unsigned long long)                                                  \
    template <class Value>                                                                                             \
    TEXELSCOPE_DEVICE texelscope_rt::Wide<Value> atomicExch##scope(Value* address, Value value) {                      \
        return texelscope_rt::wideSwapped<Value>(address, nullptr, value);                                             \
    }                                                                                                                  \
    template <class Value>                                                                                             \
    TEXELSCOPE_DEVICE texelscope_rt::Wide<Value> atomicCAS##scope(Value* address, Value expected, Value value) {       \
        return texelscope_rt::wideSwapped(address, &expected, value);                                                  \
    }
TEXELSCOPE_SWAPS()
TEXELSCOPE_SWAPS(_block)
TEXELSCOPE_SWAPS(_system)
TEXELSCOPE_COMPARE_AND_SWAP(atomicCAS, unsigned short)
#undef TEXELSCOPE_SWAPS
#undef TEXELSCOPE_COMPARE_AND_SWAP
#undef TEXELSCOPE_EXCHANGE
#undef TEXELSCOPE_SCOPES
