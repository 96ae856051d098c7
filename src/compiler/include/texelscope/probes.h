#pragma once

// What a build for the debugger calls in the emulator. No program includes this.

#include "abi.h"

namespace texelscope_rt {

/// The comments say what the two numbers of each are.
enum class ProbeKind : unsigned char {
    Line,
    Enter, ///< a function
    Leave,
    LoopBegin,
    LoopTurn,
    LoopEnd,
    LoopEndAtTest, ///< so its last turn ran nothing but the condition
    Value,         ///< a place in a variable, and the bits that are there now
    Bytes,         ///< the address of a large variable, and its size
    Read,          ///< this and the next: the address and the size, after the access
    WriteRange,
    Write,  ///< the address and the bits
    Atomic, ///< the address and the operand
    Swap    ///< listeners get it as a write, or as a read where it changed nothing
};

/// A place in device code that calls the emulator while it is on.
struct Probe {
    unsigned char isOn;
    ProbeKind kind;
    unsigned short bytes; ///< of the bits or the operand
    unsigned number;      ///< among those of all files; the emulator sets it
};

/// Stands for a pointer to a variable that the compiler keeps in registers.
constexpr Bits pointerToLocal = 1;

} // namespace texelscope_rt

#pragma GCC visibility push(default)
extern "C" {

/// As a file is loaded. `table` is a ProbeTable as JSON.
void texelscopeAddProbes(texelscope_rt::Probe* probes, size_t count, const char* table);
void texelscopeProbe(const texelscope_rt::Probe* probe, texelscope_rt::Bits first, texelscope_rt::Bits second);
void texelscopeLockstepProbe(const texelscope_rt::Probe* probe, unsigned lanes, const texelscope_rt::Bits* firsts,
                             const texelscope_rt::Bits* seconds);
/// For a load that only probes need, which must not fault: the pointer, or else one to bytes that have no meaning.
const void* texelscopeHarmlessPointer(const void* pointer, size_t bytes);

/// Counts the allocations that may want a name.
extern size_t texelscope_allocations;
/// After a call of the host's code that began at that count. The variable `name` now holds `pointer`.
void texelscopeNameMemory(const void* pointer, size_t countBefore, const char* name, texelscope_rt::TypeFacts type);
/// As a local array of the host's ends, or as one that lasts begins.
void texelscopeNoteArray(const void* first, size_t bytes, const char* name, texelscope_rt::TypeFacts type, int lasts);
}
#pragma GCC visibility pop
