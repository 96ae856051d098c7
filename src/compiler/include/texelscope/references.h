#pragma once

// Texture and surface references, which left CUDA in 12.0. Since then programs may use the names `texture` and
// `surface` for themselves, so the compiler comes here only where it finds no other.

#include "textures.h"
#include "wrappers.h"

#define cudaTextureType1D 0x01
#define cudaTextureType2D 0x02
#define cudaTextureType3D 0x03
#define cudaTextureTypeCubemap 0x0C
#define cudaTextureType1DLayered 0xF1
#define cudaTextureType2DLayered 0xF2
#define cudaTextureTypeCubemapLayered 0xFC
#define cudaSurfaceType1D cudaTextureType1D
#define cudaSurfaceType2D cudaTextureType2D
#define cudaSurfaceType3D cudaTextureType3D
#define cudaSurfaceTypeCubemap cudaTextureTypeCubemap
#define cudaSurfaceType1DLayered cudaTextureType1DLayered
#define cudaSurfaceType2DLayered cudaTextureType2DLayered
#define cudaSurfaceTypeCubemapLayered cudaTextureTypeCubemapLayered

namespace texelscope_rt {

template <class Texel, int Shape = cudaTextureType1D, cudaTextureReadMode Mode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type)) texture : textureReference {
    TEXELSCOPE_INLINE texture(int normalizes = 0, cudaTextureFilterMode filter = cudaFilterModePoint,
                              cudaTextureAddressMode edges = cudaAddressModeClamp,
                              cudaChannelFormatDesc format = cudaCreateChannelDesc<Texel>())
        : textureReference{0, normalizes, filter, {edges, edges, edges}, format} {
        texelscopeAddTextureReference(this, Mode);
    }
};

template <class Texel, int Shape = cudaSurfaceType1D>
struct __attribute__((device_builtin_surface_type)) surface : surfaceReference {
    TEXELSCOPE_INLINE surface() : surfaceReference{} { texelscopeAddSurfaceReference(this); }
};

template <class Texel, int Count = Parts<Texel>::count> struct FloatsFor {
    typedef float Type;
};
template <class Texel> struct FloatsFor<Texel, 2> {
    typedef float2 Type;
};
template <class Texel> struct FloatsFor<Texel, 4> {
    typedef float4 Type;
};
template <class Texel, cudaTextureReadMode Mode>
using Fetched =
    typename std::conditional<Mode == cudaReadModeElementType, Texel, typename FloatsFor<Texel>::Type>::type;

// Declared only, to name the type that a gather returns.
char4 fourOf(signed char);
char4 fourOf(char);
uchar4 fourOf(unsigned char);
short4 fourOf(short);
ushort4 fourOf(unsigned short);
int4 fourOf(int);
uint4 fourOf(unsigned);
float4 fourOf(float);

/// A reference or a descriptor, by address as in C or by name as in C++.
template <class Value> struct Either {
    const Value* address;
    TEXELSCOPE_INLINE Either(const Value* pointer) : address(pointer) {}
    TEXELSCOPE_INLINE Either(const Value& value) : address(&value) {}
};
typedef Either<textureReference> Reference;
typedef Either<cudaChannelFormatDesc> Format;

} // namespace texelscope_rt

#define TEXELSCOPE_LIST(...) __VA_ARGS__
#define TEXELSCOPE_FETCH(name, which, parameters, names, words)                                                        \
    template <class Texel, int Shape, cudaTextureReadMode Mode>                                                        \
    TEXELSCOPE_DEVICE texelscope_rt::Fetched<Texel, Mode> name(texelscope_rt::texture<Texel, Shape, Mode> reference,   \
                                                               TEXELSCOPE_LIST parameters) {                           \
        return name<texelscope_rt::Fetched<Texel, Mode>>(texelscope_rt::handleOf(&reference), TEXELSCOPE_LIST names);  \
    }
#include "fetch_functions.inc"
#undef TEXELSCOPE_FETCH
#undef TEXELSCOPE_LIST

template <class Texel, int Shape, cudaTextureReadMode Mode>
TEXELSCOPE_DEVICE auto tex2Dgather(texelscope_rt::texture<Texel, Shape, Mode> reference, float x, float y,
                                   int component = 0) {
    typedef typename texelscope_rt::Parts<texelscope_rt::Fetched<Texel, Mode>>::Scalar Scalar;
    return tex2Dgather<decltype(texelscope_rt::fourOf(Scalar()))>(texelscope_rt::handleOf(&reference), x, y, component);
}

TEXELSCOPE_INLINE cudaError_t cudaBindTexture(size_t* skipped, texelscope_rt::Reference reference, const void* memory,
                                              texelscope_rt::Format format, size_t bytes = ~0U) {
    cudaResourceDesc resource{cudaResourceTypeLinear};
    resource.res.linear = {const_cast<void*>(memory), *format.address, bytes};
    return texelscopeBindTexture("cudaBindTexture", skipped, reference.address, &resource);
}
TEXELSCOPE_INLINE cudaError_t cudaBindTexture(size_t* skipped, const textureReference& reference, const void* memory,
                                              size_t bytes = ~0U) {
    return cudaBindTexture(skipped, reference, memory, reference.channelDesc, bytes);
}
TEXELSCOPE_INLINE cudaError_t cudaBindTexture2D(size_t* skipped, texelscope_rt::Reference reference, const void* memory,
                                                texelscope_rt::Format format, size_t across, size_t down,
                                                size_t pitchBytes) {
    cudaResourceDesc resource{cudaResourceTypePitch2D};
    resource.res.pitch2D = {const_cast<void*>(memory), *format.address, across, down, pitchBytes};
    return texelscopeBindTexture("cudaBindTexture2D", skipped, reference.address, &resource);
}
TEXELSCOPE_INLINE cudaError_t cudaBindTexture2D(size_t* skipped, const textureReference& reference, const void* memory,
                                                size_t across, size_t down, size_t pitchBytes) {
    return cudaBindTexture2D(skipped, reference, memory, reference.channelDesc, across, down, pitchBytes);
}
TEXELSCOPE_INLINE cudaError_t cudaBindTextureToArray(texelscope_rt::Reference reference, cudaArray_const_t array,
                                                     texelscope_rt::Format = nullptr) {
    cudaResourceDesc resource{cudaResourceTypeArray};
    resource.res.array.array = const_cast<cudaArray_t>(array);
    return texelscopeBindTexture("cudaBindTextureToArray", nullptr, reference.address, &resource);
}
TEXELSCOPE_INLINE cudaError_t cudaBindTextureToMipmappedArray(texelscope_rt::Reference reference,
                                                              cudaMipmappedArray_const_t array,
                                                              texelscope_rt::Format = nullptr) {
    cudaResourceDesc resource{cudaResourceTypeMipmappedArray};
    resource.res.mipmap.mipmap = const_cast<cudaMipmappedArray_t>(array);
    return texelscopeBindTexture("cudaBindTextureToMipmappedArray", nullptr, reference.address, &resource);
}
TEXELSCOPE_INLINE cudaError_t cudaUnbindTexture(const textureReference& reference) {
    return cudaUnbindTexture(&reference);
}
TEXELSCOPE_INLINE cudaError_t cudaBindSurfaceToArray(const surfaceReference& reference, cudaArray_const_t array,
                                                     texelscope_rt::Format format = nullptr) {
    return cudaBindSurfaceToArray(&reference, array, format.address);
}
inline cudaError_t cudaGetTextureReference(const textureReference** found, const textureReference* reference) {
    *found = reference;
    return cudaSuccess;
}
