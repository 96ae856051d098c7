#pragma once

// What the stand-in headers call in the emulator. Clang passes a GPU's structs otherwise than the processor's, so
// device code passes only numbers and pointers.

#include "specifiers.h"
#include "types.h"

namespace texelscope_rt {

typedef unsigned long long Bits;
struct BitsPair {
    Bits low, high;
};

enum class NumberKind : unsigned char { Unknown, Signed, Unsigned, Float };

/// What the compiler knows of the type behind a pointer, or of a fetch's type.
struct TypeFacts {
    NumberKind kind;
    unsigned char scalarBytes;
    unsigned short bytes; ///< 0 for void
};

/// In the order of the model's table of functions.
enum class Function : unsigned char {
    Tex1Dfetch,
    Tex1D,
    Tex2D,
    Tex3D,
    Tex1DLayered,
    Tex2DLayered,
    TexCubemap,
    TexCubemapLayered,
    Tex2Dgather,
    Tex1DLod,
    Tex2DLod,
    Tex3DLod,
    Tex1DLayeredLod,
    Tex2DLayeredLod,
    TexCubemapLod,
    TexCubemapLayeredLod,
    Tex1DGrad,
    Tex2DGrad,
    Tex3DGrad,
    Tex1DLayeredGrad,
    Tex2DLayeredGrad,
    TexCubemapGrad,
    TexCubemapLayeredGrad,
    Surf1D,
    Surf2D,
    Surf3D,
    Surf1DLayered,
    Surf2DLayered,
    SurfCubemap,
    SurfCubemapLayered
};

/// All of a fetch but its handle and its coordinates. It travels in one register.
struct FetchForm {
    TypeFacts type;
    Function function;
    unsigned char component;
    unsigned char boundaryMode;
    bool writes;
};

enum class WarpOperation : int { Sync, Shuffle, ShuffleUp, ShuffleDown, ShuffleXor, Ballot, Match };
/// What an atomic stores at the address.
typedef Bits (*AtomicRule)(const void* address, Bits old, Bits operand);
enum class Space : int { Global, Shared, Constant, Local };
enum class Rounding : int { Nearest, TowardZero, Up, Down };

} // namespace texelscope_rt

#pragma GCC visibility push(default)
extern "C" {

__device__ void texelscopeReachEnd();
__host__ __device__ void texelscopeNotCovered(const char* what);
__device__ void texelscopeTrap();

/// Returns how many of the block's threads voted.
__device__ unsigned texelscopeBarrier(int vote);
__device__ texelscope_rt::Bits texelscopeWarp(texelscope_rt::WarpOperation operation, unsigned mask,
                                              texelscope_rt::Bits value, int lane, int width);
__device__ unsigned texelscopeActiveMask();
__device__ void texelscopeFence();
__device__ void texelscopeBlockFence();
/// Lets the block's other threads run first.
__device__ void texelscopeGiveWay();
__device__ long long texelscopeClock();
__device__ texelscope_rt::Space texelscopeSpaceOf(const volatile void* pointer);

/// Returns the old value. It `commutes` if the order of several makes no difference to the last value.
__device__ texelscope_rt::Bits texelscopeAtomic(void* pointer, size_t bytes, texelscope_rt::Bits operand,
                                                texelscope_rt::AtomicRule rule, int commutes);
/// Nothing else that is atomic runs between this and one of the next two.
__device__ texelscope_rt::Bits texelscopeAtomicLoad(const volatile void* pointer, size_t bytes);
__device__ void texelscopeAtomicStore(volatile void* pointer, size_t bytes, texelscope_rt::Bits value);
/// For the atomics that locks are made of. A thread that keeps changing nothing gives way.
__device__ void texelscopeAtomicSwap(volatile void* pointer, size_t bytes, texelscope_rt::Bits value);

__device__ void* texelscopeKernelMalloc(size_t bytes);
__device__ void texelscopeKernelFree(void* block);
[[noreturn]] __device__ void texelscopeKernelAssert(const char* condition);

/// `form` is a FetchForm. Each other `Bits` holds two arguments, and a surface write has its value in the last two.
__device__ texelscope_rt::BitsPair texelscopeFetch(texelscope_rt::Bits handle, texelscope_rt::Bits form,
                                                   texelscope_rt::Bits first, texelscope_rt::Bits second,
                                                   texelscope_rt::Bits third, texelscope_rt::Bits fourth,
                                                   texelscope_rt::Bits fifth);

/// For a scenario's own kernel: the texture that the run's request describes, over these texels. 0 if it has none.
cudaTextureObject_t texelscopeGivenTexture(void* texels, bool isSurface);

void texelscopeAddTextureReference(textureReference* declared, cudaTextureReadMode readMode);
void texelscopeAddSurfaceReference(surfaceReference* declared);
cudaError_t texelscopeBindTexture(const char* name, size_t* skipped, const textureReference* declared,
                                  const cudaResourceDesc* stated);
}
#pragma GCC visibility pop
