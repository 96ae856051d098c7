#pragma once

// What the code that the compiler generates calls in the emulator. No program includes this.

#include "abi.h"

namespace texelscope_rt {

struct Parameter {
    size_t offset; ///< in a launch's arguments
    size_t bytes;
};

struct Kernel {
    const char* symbol;
    const char* name;
    void (*runThread)(const void* arguments);
    const Parameter* parameters;
    size_t parameterCount;
    size_t sharedBytes;
    size_t constantBytes; ///< of its file
    size_t mostThreads;   ///< from __launch_bounds__, or 0
};

enum class VariableKind : int { Device, Managed, Constant, UnsetConstant };

/// The device's side of one .cu file.
struct DeviceFile;

/// What Clang's code for the host's side registers first.
struct DeviceFileLink {
    int magic, version;
    DeviceFile* const* file;
};

} // namespace texelscope_rt

#pragma GCC visibility push(default)
extern "C" {

// The device's side of a file calls these as it is loaded, each from the line of the declaration.
texelscope_rt::DeviceFile* texelscopeAddFile();
void texelscopeAddKernel(texelscope_rt::DeviceFile* file, const texelscope_rt::Kernel* kernel);
void texelscopeAddVariable(texelscope_rt::DeviceFile* file, const char* symbol, const char* name, void* address,
                           size_t bytes, texelscope_rt::VariableKind kind, int startsAsZeros, int isReadOnly);
/// Returns how far it lies from the dynamic shared memory.
size_t texelscopeAddShared(const char* name, size_t bytes, size_t elementBytes);

// Then the host's side calls these, under the names that Clang gives them.
texelscope_rt::DeviceFile* __cudaRegisterFatBinary(const texelscope_rt::DeviceFileLink* link);
void __cudaRegisterFunction(texelscope_rt::DeviceFile* file, const void* onHost, const char* symbol);
void __cudaRegisterVar(texelscope_rt::DeviceFile* file, void* onHost, const char* symbol);

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes, cudaStream_t stream);
unsigned __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* sharedBytes, cudaStream_t* stream);

// Before each access of device code. `alignmentMask` has the bits that must be 0 in the address.
#define TEXELSCOPE_ACCESS_OF(bytes)                                                                                    \
    void texelscopeRead##bytes(const void* pointer, size_t alignmentMask);                                             \
    void texelscopeWrite##bytes(const void* pointer, size_t alignmentMask);
TEXELSCOPE_ACCESS_OF(1)
TEXELSCOPE_ACCESS_OF(2)
TEXELSCOPE_ACCESS_OF(4)
TEXELSCOPE_ACCESS_OF(8)
TEXELSCOPE_ACCESS_OF(16)
#undef TEXELSCOPE_ACCESS_OF
void texelscopeRead(const void* pointer, size_t alignmentMask, size_t bytes);
void texelscopeWrite(const void* pointer, size_t alignmentMask, size_t bytes);
void texelscopeVolatileRead(const void* pointer, size_t alignmentMask, size_t bytes);
void texelscopeVolatileWrite(const void* pointer, size_t alignmentMask, size_t bytes);

void texelscopeDivideByZero();
[[noreturn]] void texelscopeCallHostFunction(const char* name);
/// Each argument lies at the next multiple of its size.
int texelscopePrint(const char* format, const void* arguments);

// Before each access of the host's code.
void texelscopeHostRead(const void* pointer, size_t bytes);
void texelscopeHostWrite(const void* pointer, size_t bytes);
void texelscopeHostCopy(const void* to, const void* from, size_t bytes);
void texelscopeHostFill(const void* to, size_t bytes);
}
#pragma GCC visibility pop
