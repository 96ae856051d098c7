#pragma once

// The vector types and their makers. Valid C.

#include "specifiers.h"

#ifdef __cplusplus
#define TEXELSCOPE_MAKER(Type, parameters, ...)                                                                        \
    TEXELSCOPE_BOTH constexpr Type make_##Type parameters { return Type{__VA_ARGS__}; }
#else
#define TEXELSCOPE_MAKER(Type, parameters, ...)                                                                        \
    TEXELSCOPE_BOTH struct Type make_##Type parameters {                                                               \
        return (struct Type){__VA_ARGS__};                                                                             \
    }
#endif

#define TEXELSCOPE_VECTOR(Type, Scalar, alignment, parameters, ...)                                                    \
    typedef struct __align__(alignment) Type {                                                                         \
        Scalar __VA_ARGS__;                                                                                            \
    } Type;                                                                                                            \
    TEXELSCOPE_MAKER(Type, parameters, __VA_ARGS__)
#define TEXELSCOPE_QUADRUPLE(Type, Scalar, alignment)                                                                  \
    TEXELSCOPE_VECTOR(Type, Scalar, alignment, (Scalar x, Scalar y, Scalar z, Scalar w), x, y, z, w)

// Pairs and quadruples are aligned to their size, up to 16 bytes, and triples to one component.
#define TEXELSCOPE_VECTORS(name, Scalar)                                                                               \
    TEXELSCOPE_VECTOR(name##1, Scalar, sizeof(Scalar), (Scalar x), x)                                                  \
    TEXELSCOPE_VECTOR(name##2, Scalar, 2 * sizeof(Scalar), (Scalar x, Scalar y), x, y)                                 \
    TEXELSCOPE_VECTOR(name##3, Scalar, sizeof(Scalar), (Scalar x, Scalar y, Scalar z), x, y, z)                        \
    TEXELSCOPE_QUADRUPLE(name##4, Scalar, sizeof(Scalar) < 4 ? 4 * sizeof(Scalar) : 16)
// A quadruple of 32 bytes also comes with its alignment in its name.
#define TEXELSCOPE_WIDE_VECTORS(name, Scalar)                                                                          \
    TEXELSCOPE_VECTORS(name, Scalar)                                                                                   \
    TEXELSCOPE_QUADRUPLE(name##4_16a, Scalar, 16)                                                                      \
    TEXELSCOPE_QUADRUPLE(name##4_32a, Scalar, 32)

TEXELSCOPE_VECTORS(char, signed char)
TEXELSCOPE_VECTORS(uchar, unsigned char)
TEXELSCOPE_VECTORS(short, short)
TEXELSCOPE_VECTORS(ushort, unsigned short)
TEXELSCOPE_VECTORS(int, int)
TEXELSCOPE_VECTORS(uint, unsigned)
TEXELSCOPE_VECTORS(float, float)
TEXELSCOPE_WIDE_VECTORS(long, long)
TEXELSCOPE_WIDE_VECTORS(ulong, unsigned long)
TEXELSCOPE_WIDE_VECTORS(longlong, long long)
TEXELSCOPE_WIDE_VECTORS(ulonglong, unsigned long long)
TEXELSCOPE_WIDE_VECTORS(double, double)
#undef TEXELSCOPE_WIDE_VECTORS
#undef TEXELSCOPE_VECTORS
#undef TEXELSCOPE_QUADRUPLE
#undef TEXELSCOPE_VECTOR
#undef TEXELSCOPE_MAKER

typedef struct dim3 {
    unsigned x, y, z;
#ifdef __cplusplus
    TEXELSCOPE_BOTH constexpr dim3(unsigned alongX = 1, unsigned alongY = 1, unsigned alongZ = 1)
        : x(alongX), y(alongY), z(alongZ) {}
    TEXELSCOPE_BOTH constexpr dim3(uint3 sides) : x(sides.x), y(sides.y), z(sides.z) {}
    TEXELSCOPE_BOTH constexpr operator uint3() const { return uint3{x, y, z}; }
#endif
} dim3;
