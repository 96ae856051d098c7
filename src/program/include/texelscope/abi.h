#pragma once

// What the stand-in headers and the rewritten source call in the emulator. Only C types cross here, so the program and
// the emulator may come from different compilers.

#include "types.h"

/// The emulator takes its return address for the user's line, so the way there must be inlined.
#define TEXELSCOPE_INLINE inline __attribute__((always_inline))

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
enum class VariableKind : int { Device, Managed, Constant, UnsetConstant };
enum class Rounding : int { Nearest, TowardZero, Up, Down };

/// Which stream a copy is given to, and whether its call waits for it.
struct Queueing {
    cudaStream_t stream;
    bool waits;
};

struct Kernel {
    const char* name;
    int mostThreads; ///< from __launch_bounds__, or 0
    void (*runThread)(const void* arguments);
    const void* arguments;
    size_t argumentBytes;
};

} // namespace texelscope_rt

#pragma GCC visibility push(default)
extern "C" {

void texelscopeConfigure(dim3 grid, dim3 block, size_t sharedBytes = 0, cudaStream_t stream = nullptr);
void texelscopeLaunch(const texelscope_rt::Kernel* kernel);
void texelscopeReachEnd();
const char* texelscopeKernelName();
void* texelscopeSharedVariable(const char* name, size_t bytes, size_t elementBytes);
void* texelscopeDynamicShared();
int texelscopeAddVariable(const char* name, const volatile void* address, size_t bytes,
                          texelscope_rt::VariableKind kind);
int texelscopeTrustGlobals();
void texelscopeNotCovered(const char* what);
void texelscopeTrap();

/// Returns how many of the block's threads voted.
unsigned texelscopeBarrier(bool vote);
texelscope_rt::Bits texelscopeWarp(texelscope_rt::WarpOperation operation, unsigned mask, texelscope_rt::Bits value,
                                   int lane, int width);
unsigned texelscopeActiveMask();
void texelscopeFence();
long long texelscopeClock();

/// Nothing else that is atomic runs between these two.
texelscope_rt::Bits texelscopeAtomicLoad(const volatile void* pointer, size_t bytes);
void texelscopeAtomicStore(volatile void* pointer, size_t bytes, texelscope_rt::Bits value);

/// Each `Bits` holds two arguments. A surface write has its value in the last two.
texelscope_rt::BitsPair texelscopeFetch(texelscope_rt::Bits handle, texelscope_rt::FetchForm form,
                                        texelscope_rt::Bits first, texelscope_rt::Bits second,
                                        texelscope_rt::Bits third, texelscope_rt::Bits fourth,
                                        texelscope_rt::Bits fifth);

unsigned short texelscopeToHalf(double value, texelscope_rt::Rounding rounding);
float texelscopeFromHalf(unsigned short bits);

/// Says what is known of a pointer that a later call is given. `bytesLeft` is all ones where it is not known.
void texelscopeDescribe(const void* address, size_t bytesLeft, texelscope_rt::TypeFacts type);

/// For a scenario's own kernel: the texture that the run's request describes, over these texels. 0 if it has none.
cudaTextureObject_t texelscopeGivenTexture(void* texels, bool isSurface);

void texelscopeAddTextureReference(textureReference* declared, cudaTextureReadMode readMode);
void texelscopeAddSurfaceReference(surfaceReference* declared);
cudaError_t texelscopeBindTexture(const char* name, size_t* skipped, const textureReference* declared,
                                  const cudaResourceDesc* stated);
}
#pragma GCC visibility pop
