#pragma once

// Pairs and quadruples are aligned to their size, up to 16 bytes, and triples to one component.
#define TEXELSCOPE_VECTORS(name, Scalar)                                                                               \
    struct name##1 { Scalar x; };                                                                                      \
    struct alignas(2 * sizeof(Scalar)) name##2 { Scalar x, y; };                                                       \
    struct name##3 { Scalar x, y, z; };                                                                                \
    struct alignas(sizeof(Scalar) < 4 ? 4 * sizeof(Scalar) : 16) name##4 { Scalar x, y, z, w; };                       \
    constexpr name##1 make_##name##1(Scalar x) { return {x}; }                                                         \
    constexpr name##2 make_##name##2(Scalar x, Scalar y) { return {x, y}; }                                            \
    constexpr name##3 make_##name##3(Scalar x, Scalar y, Scalar z) { return {x, y, z}; }                               \
    constexpr name##4 make_##name##4(Scalar x, Scalar y, Scalar z, Scalar w) { return {x, y, z, w}; }

TEXELSCOPE_VECTORS(char, signed char)
TEXELSCOPE_VECTORS(uchar, unsigned char)
TEXELSCOPE_VECTORS(short, short)
TEXELSCOPE_VECTORS(ushort, unsigned short)
TEXELSCOPE_VECTORS(int, int)
TEXELSCOPE_VECTORS(uint, unsigned)
TEXELSCOPE_VECTORS(long, long)
TEXELSCOPE_VECTORS(ulong, unsigned long)
TEXELSCOPE_VECTORS(longlong, long long)
TEXELSCOPE_VECTORS(ulonglong, unsigned long long)
TEXELSCOPE_VECTORS(float, float)
TEXELSCOPE_VECTORS(double, double)
#undef TEXELSCOPE_VECTORS

struct dim3 {
    unsigned x, y, z;
    constexpr dim3(unsigned alongX = 1, unsigned alongY = 1, unsigned alongZ = 1) : x(alongX), y(alongY), z(alongZ) {}
    constexpr dim3(uint3 sides) : x(sides.x), y(sides.y), z(sides.z) {}
    constexpr operator uint3() const { return {x, y, z}; }
};
