#pragma once

// What a kernel's second form calls in the emulator. That form runs a warp's lanes together, in vectors, and gives up
// at anything that could be a finding. No program includes this.
//
// `lanes` has a bit for each lane that takes part, and `live` for each that has not ended. An array has an element for
// every lane of the warp.

#include "abi.h"

namespace texelscope_rt {

constexpr unsigned lanesInWarp = 32;
constexpr unsigned widestLaneAccess = 64;
/// The emulator may write so far past the values that it reads for a warp.
constexpr unsigned laneValueSlack = 128;
/// Of a thread. A kernel that needs more runs only one thread at a time.
constexpr unsigned mostLocalBytesInLockstep = 12 << 10;

enum class LaneRole : unsigned char {
    Plain,
    Volatile,
    /// A read, and the write of the same bytes that follows it. The read makes the checks for both.
    Update
};

/// It travels in one register.
struct LaneAccess {
    unsigned char bytes; ///< for each lane
    unsigned char alignmentMask;
    LaneRole role;
    /// Tells most of a kernel's reads apart, so that the emulator can remember where each went. 0 unless it is plain.
    unsigned char site;
};

typedef unsigned LaneWords[lanesInWarp];

/// Each of x, y and z.
struct LaneIndexes {
    LaneWords along[3];
};

} // namespace texelscope_rt

#pragma GCC visibility push(default)
extern "C" {

[[noreturn]] void texelscopeLockstepGiveUp();
[[noreturn]] void texelscopeLockstepGiveUpLaunch();

// `form` is a LaneAccess. A lane `follows` if its bytes come just after those of the lane before it, and `repeats` if
// they are the same.
/// Returns `values`, or the memory itself where that holds them in the same way.
const void* texelscopeLockstepRead(const size_t* addresses, unsigned lanes, unsigned follows, unsigned repeats,
                                   unsigned form, void* values);
void texelscopeLockstepWrite(const size_t* addresses, unsigned lanes, unsigned follows, unsigned repeats, unsigned form,
                             void* values);
/// Before all the lanes read one place.
void texelscopeLockstepReadOne(const void* pointer, unsigned lanes, unsigned form);
/// `values` has the operands, and takes the results.
void texelscopeLockstepAtomic(const size_t* addresses, unsigned lanes, unsigned form, texelscope_rt::Bits* values,
                              texelscope_rt::AtomicRule rule, int commutes, int isUsed);

/// Returns how many of the block's threads voted.
unsigned texelscopeLockstepBarrier(unsigned lanes, unsigned live, unsigned votes);
void texelscopeLockstepReachEnd();
void texelscopeLockstepConverge(unsigned lanes, unsigned live, int isUsed);
/// `arguments` has the masks, the lanes asked for and the widths. `values` takes the results.
void texelscopeLockstepExchange(texelscope_rt::WarpOperation operation, unsigned lanes, unsigned live,
                                const texelscope_rt::LaneWords* arguments, texelscope_rt::Bits* values);

/// `handles` is null where all have `handle`. `results` has four rows.
void texelscopeLockstepFetch(texelscope_rt::Bits handle, const texelscope_rt::Bits* handles, texelscope_rt::Bits form,
                             unsigned lanes, const texelscope_rt::LaneWords* arguments,
                             texelscope_rt::LaneWords* results);
}
#pragma GCC visibility pop
