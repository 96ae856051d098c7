#pragma once

// What the code that the compiler generates calls in the emulator. No program includes this.

#include "lockstep.h"

namespace texelscope_rt {

struct ArgumentType {
    TypeFacts facts; ///< at the end of any pointers
    unsigned pointers;
};

struct Parameter {
    size_t offset; ///< in a launch's arguments
    size_t bytes;
    const char* name;
    ArgumentType type;
    size_t isUsed;
};

/// A variable in the source. The name is empty where it is not known, and the line is 0.
struct Declared {
    const char* name;
    const char* file;
    size_t line;
};

/// What the code around an access of a kernel shows.
enum AccessTrait : unsigned {
    Volatile = 1,
    Update = 2, ///< a write whose value, or whether it is made, comes from what was there; or a volatile read for one
    Peek = 4,   ///< a read that is tested before an atomic on the same place, where a stale value does no harm
    InFreeLoop = 8, ///< its loop has no barrier
};

enum class ArrayPart : int { Variable, Row, Member };

/// An unset value's origin is the address of its variable's `Declared`, plus this once it is more than a copy.
constexpr Bits computedFromUnset = 1;

struct Kernel {
    const char* symbol;
    const char* name;
    void (*runThread)(const void* arguments);
    const Parameter* parameters;
    size_t parameterCount;
    size_t sharedBytes;
    size_t constantBytes; ///< of its file
    size_t mostThreads;   ///< from __launch_bounds__, or 0
    /// Its second form; see lockstep.h. It may be null.
    void (*runWarp)(const void* arguments, const LaneIndexes* threads, unsigned lanes);
    size_t hasBarrier;
};

/// Where an access of the host's code is known to need no check: at `first` and the next `count - 1` addresses.
struct FreeAddresses {
    size_t first;
    size_t count;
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
                           size_t bytes, texelscope_rt::VariableKind kind, int startsAsZeros, int isReadOnly,
                           texelscope_rt::TypeFacts element, size_t rowBytes);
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
    void texelscopeRead##bytes(const void* pointer, size_t alignmentMask, unsigned traits);                            \
    void texelscopeWrite##bytes(const void* pointer, size_t alignmentMask, unsigned traits);
TEXELSCOPE_ACCESS_OF(1)
TEXELSCOPE_ACCESS_OF(2)
TEXELSCOPE_ACCESS_OF(4)
TEXELSCOPE_ACCESS_OF(8)
TEXELSCOPE_ACCESS_OF(16)
#undef TEXELSCOPE_ACCESS_OF
void texelscopeRead(const void* pointer, size_t alignmentMask, unsigned traits, size_t bytes);
void texelscopeWrite(const void* pointer, size_t alignmentMask, unsigned traits, size_t bytes);
/// In a kernel that has several `extern __shared__` arrays.
void texelscopeUseDynamicArray(const texelscope_rt::Declared* array, const void* pointer, size_t bytes, int writes);

/// After an atomic whose result is used.
void texelscopeAcquire();
void texelscopeDivideByZero();
[[noreturn]] void texelscopeCallHostFunction(const char* name);
/// Each argument lies at the next multiple of its size.
int texelscopePrint(const char* format, const void* arguments);

// Before each access of the host's code.
void texelscopeHostRead(const void* pointer, size_t bytes);
void texelscopeHostWrite(const void* pointer, size_t bytes);
/// In place of those two in a loop, for an address that is not in `known`, which it then renews.
void texelscopeHostCheck(const void* pointer, size_t bytes, int writes, texelscope_rt::FreeAddresses* known);
void texelscopeHostCopy(const void* to, const void* from, size_t bytes);
void texelscopeHostFill(const void* to, size_t bytes);
/// Before a volatile or atomic one, by which the host may talk to a running kernel.
void texelscopeHostSignal(const void* pointer);
/// Before a library reads or writes a buffer.
void texelscopeHostLend(const void* pointer, size_t bytes, int writes);

// On either side, where a check in the compiled code fails.
void texelscopeOutsideArray(const texelscope_rt::Declared* array, texelscope_rt::ArrayPart part, long long index,
                            size_t count, unsigned subscript, int writes);
void texelscopeUseUnset(texelscope_rt::Bits origin);
/// Before a kernel's store, which is a result or only a copy, by where it goes.
void texelscopeStoreUnset(texelscope_rt::Bits origin, const void* pointer, size_t bytes);
/// Before the host puts a launch's argument into this slot.
void texelscopePassUnset(texelscope_rt::Bits origin, const void* slot);
}
#pragma GCC visibility pop
