#pragma once

#include "abi.h"

#include <type_traits>

struct __half;
struct __half2;

namespace texelscope_rt {

/// The scalar that a type is made of, and how many of them; void for any other type.
template <class Value, class = void> struct Parts {
    typedef void Scalar;
    static constexpr int count = 0;
};
template <class Value> struct Parts<Value, typename std::enable_if<std::is_arithmetic<Value>::value>::type> {
    typedef Value Scalar;
    static constexpr int count = 1;
};

#define TEXELSCOPE_PARTS(Vector, components)                                                                           \
    template <> struct Parts<Vector> {                                                                                 \
        typedef decltype(Vector::x) Scalar;                                                                            \
        static constexpr int count = components;                                                                       \
    };
#define TEXELSCOPE_ALL_PARTS(name)                                                                                     \
    TEXELSCOPE_PARTS(name##1, 1) TEXELSCOPE_PARTS(name##2, 2) TEXELSCOPE_PARTS(name##3, 3) TEXELSCOPE_PARTS(name##4, 4)
TEXELSCOPE_ALL_PARTS(char)
TEXELSCOPE_ALL_PARTS(uchar)
TEXELSCOPE_ALL_PARTS(short)
TEXELSCOPE_ALL_PARTS(ushort)
TEXELSCOPE_ALL_PARTS(int)
TEXELSCOPE_ALL_PARTS(uint)
TEXELSCOPE_ALL_PARTS(long)
TEXELSCOPE_ALL_PARTS(ulong)
TEXELSCOPE_ALL_PARTS(longlong)
TEXELSCOPE_ALL_PARTS(ulonglong)
TEXELSCOPE_ALL_PARTS(float)
TEXELSCOPE_ALL_PARTS(double)
#undef TEXELSCOPE_ALL_PARTS
#undef TEXELSCOPE_PARTS

template <class Value, class = void> constexpr size_t sizeIfComplete = 0;
template <class Value>
constexpr size_t sizeIfComplete<Value, std::void_t<decltype(sizeof(Value)), Value&>> = sizeof(Value);

template <class Qualified> TEXELSCOPE_BOTH constexpr TypeFacts factsOf() {
    typedef typename std::remove_cv<typename std::remove_all_extents<Qualified>::type>::type Value;
    typedef typename Parts<Value>::Scalar Scalar;
    constexpr unsigned short bytes = sizeIfComplete<Value> <= 0xFFFF ? sizeIfComplete<Value> : 0;
    if constexpr (std::is_same<Value, __half>::value || std::is_same<Value, __half2>::value)
        return {NumberKind::Float, 2, bytes};
    else if constexpr (std::is_void<Scalar>::value) return {NumberKind::Unknown, 0, bytes};
    else if constexpr (std::is_floating_point<Scalar>::value) return {NumberKind::Float, sizeof(Scalar), bytes};
    else return {std::is_signed<Scalar>::value ? NumberKind::Signed : NumberKind::Unsigned, sizeof(Scalar), bytes};
}

/// The low bytes of `bits` as another type, and back. A union keeps small values in registers.
template <class Value, class Raw> union Overlay {
    Raw raw;
    Value value;
    TEXELSCOPE_BOTH Overlay(Raw bits) : raw(bits) {}
};
template <class Value, class Raw> TEXELSCOPE_BOTH Value fromBits(Raw bits) {
    static_assert(sizeof(Value) <= sizeof(Raw), "CUDA has no form of this function for a type of this size");
    return Overlay<Value, Raw>(bits).value;
}
template <class Raw = Bits, class Value> TEXELSCOPE_BOTH Raw toBits(Value value) {
    static_assert(sizeof(Value) <= sizeof(Raw), "CUDA has no form of this function for a type of this size");
    Overlay<Value, Raw> both{Raw{}};
    both.value = value;
    return both.raw;
}

} // namespace texelscope_rt
