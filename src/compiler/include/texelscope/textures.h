#pragma once

#include "type_facts.h"

namespace texelscope_rt {

TEXELSCOPE_DEVICE Bits wordOf(float value) { return __builtin_bit_cast(unsigned, value); }
TEXELSCOPE_DEVICE Bits wordOf(FetchForm form) { return __builtin_bit_cast(Bits, form); }
TEXELSCOPE_DEVICE Bits wordOf(int value) { return (unsigned)value; }

TEXELSCOPE_DEVICE BitsPair fetchWords(Bits handle, FetchForm form, Bits a, Bits b = 0, Bits c = 0, Bits d = 0,
                                      Bits e = 0, Bits f = 0, Bits g = 0, Bits h = 0, Bits i = 0, Bits j = 0) {
    return texelscopeFetch(handle, wordOf(form), a | b << 32, c | d << 32, e | f << 32, g | h << 32, i | j << 32);
}

template <class Scalar> TEXELSCOPE_DEVICE Scalar componentOf(Bits word) {
    if constexpr (std::is_same<Scalar, float>::value) return __builtin_bit_cast(float, (unsigned)word);
    else return (Scalar)word;
}

template <class Texel, Function Which, class... Arguments>
TEXELSCOPE_DEVICE Texel fetch(Bits handle, int component, Arguments... arguments) {
    typedef typename Parts<Texel>::Scalar Scalar;
    constexpr int count = Parts<Texel>::count;
    constexpr TypeFacts facts = factsOf<Texel>();
    static_assert(count != 0 && count != 3 && facts.scalarBytes <= 4,
                  "CUDA cannot fetch this type. It fetches char, short, int and float, alone or in vectors of 2 or 4; "
                  "a double travels as int2, and a half as float");
    const BitsPair words = fetchWords(handle, {facts, Which, (unsigned char)component}, wordOf(arguments)...);
    if constexpr (count == 4)
        return {componentOf<Scalar>(words.low), componentOf<Scalar>(words.low >> 32), componentOf<Scalar>(words.high),
                componentOf<Scalar>(words.high >> 32)};
    else if constexpr (count == 2) return {componentOf<Scalar>(words.low), componentOf<Scalar>(words.low >> 32)};
    else if constexpr (count == 1) return Texel{componentOf<Scalar>(words.low)};
    else return {};
}

} // namespace texelscope_rt

#define TEXELSCOPE_LIST(...) __VA_ARGS__
#define TEXELSCOPE_FETCH(name, which, parameters, names, words)                                                        \
    template <class Texel> TEXELSCOPE_DEVICE Texel name(cudaTextureObject_t handle, TEXELSCOPE_LIST parameters) {      \
        return texelscope_rt::fetch<Texel, texelscope_rt::Function::which>(handle, 0, TEXELSCOPE_LIST words);          \
    }                                                                                                                  \
    template <class Texel>                                                                                             \
    TEXELSCOPE_DEVICE void name(Texel* result, cudaTextureObject_t handle, TEXELSCOPE_LIST parameters) {               \
        *result = name<Texel>(handle, TEXELSCOPE_LIST names);                                                          \
    }
#include "fetch_functions.inc"
#undef TEXELSCOPE_FETCH

template <class Texel>
TEXELSCOPE_DEVICE Texel tex2Dgather(cudaTextureObject_t handle, float x, float y, int component = 0) {
    return texelscope_rt::fetch<Texel, texelscope_rt::Function::Tex2Dgather>(handle, component, x, y);
}
template <class Texel>
TEXELSCOPE_DEVICE void tex2Dgather(Texel* result, cudaTextureObject_t handle, float x, float y, int component = 0) {
    *result = tex2Dgather<Texel>(handle, x, y, component);
}

namespace texelscope_rt {

template <class Texel, int Shape> struct surface;

/// In device code, a texture or surface reference is only its handle.
TEXELSCOPE_DEVICE Bits handleOf(const void* reference) { return *(const Bits*)reference; }

/// A surface object, or a surface reference.
struct SurfaceHandle {
    Bits handle;
    TEXELSCOPE_DEVICE SurfaceHandle(cudaSurfaceObject_t object) : handle(object) {}
    template <class Texel, int Shape>
    TEXELSCOPE_DEVICE SurfaceHandle(surface<Texel, Shape> reference) : handle(handleOf(&reference)) {}
};

template <class Value>
TEXELSCOPE_DEVICE BitsPair accessSurface(Bits handle, Function which, bool writes, BitsPair value,
                                         cudaSurfaceBoundaryMode mode, int x, int y = 0, int z = 0) {
    static_assert(sizeof(Value) <= 16 && (sizeof(Value) & (sizeof(Value) - 1)) == 0,
                  "a surface moves 1, 2, 4, 8 or 16 bytes at a time, and this type has another size");
    return texelscopeFetch(handle, wordOf(FetchForm{factsOf<Value>(), which, 0, (unsigned char)mode, writes}),
                           wordOf(x) | wordOf(y) << 32, wordOf(z), 0, value.low, value.high);
}

} // namespace texelscope_rt

#define TEXELSCOPE_SURFACE(name, which, parameters, names)                                                             \
    template <class Value>                                                                                             \
    TEXELSCOPE_DEVICE Value name##read(texelscope_rt::SurfaceHandle from, TEXELSCOPE_LIST parameters,                  \
                                       cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {                          \
        return texelscope_rt::fromBits<Value>(texelscope_rt::accessSurface<Value>(                                     \
            from.handle, texelscope_rt::Function::which, false, {}, mode, TEXELSCOPE_LIST names));                     \
    }                                                                                                                  \
    template <class Value>                                                                                             \
    TEXELSCOPE_DEVICE void name##read(Value* result, texelscope_rt::SurfaceHandle from, TEXELSCOPE_LIST parameters,    \
                                      cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {                           \
        *result = name##read<Value>(from, TEXELSCOPE_LIST names, mode);                                                \
    }                                                                                                                  \
    template <class Value>                                                                                             \
    TEXELSCOPE_DEVICE void name##write(Value value, texelscope_rt::SurfaceHandle to, TEXELSCOPE_LIST parameters,       \
                                       cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {                          \
        texelscope_rt::accessSurface<Value>(to.handle, texelscope_rt::Function::which, true,                           \
                                            texelscope_rt::toBits<texelscope_rt::BitsPair>(value), mode,               \
                                            TEXELSCOPE_LIST names);                                                    \
    }
TEXELSCOPE_SURFACE(surf1D, Surf1D, (int x), (x))
TEXELSCOPE_SURFACE(surf2D, Surf2D, (int x, int y), (x, y))
TEXELSCOPE_SURFACE(surf3D, Surf3D, (int x, int y, int z), (x, y, z))
TEXELSCOPE_SURFACE(surf1DLayered, Surf1DLayered, (int x, int layer), (x, layer))
TEXELSCOPE_SURFACE(surf2DLayered, Surf2DLayered, (int x, int y, int layer), (x, y, layer))
TEXELSCOPE_SURFACE(surfCubemap, SurfCubemap, (int x, int y, int face), (x, y, face))
TEXELSCOPE_SURFACE(surfCubemapLayered, SurfCubemapLayered, (int x, int y, int layerFace), (x, y, layerFace))
#undef TEXELSCOPE_SURFACE
#undef TEXELSCOPE_LIST
