// What a kernel calls while it runs in lockstep.

#include "emulator/lockstep/lane_memory-inl.hpp"
#include "emulator/os/vectors.hpp"

#include <texelscope/lockstep.h>

using namespace texelscope;
using namespace texelscope::emulator;
using texelscope_rt::Bits;
using texelscope_rt::LaneAccess;
using texelscope_rt::LaneWords;

#define CALLER addressOf(__builtin_return_address(0))

namespace {

TEXELSCOPE_FOR_EACH_VECTOR_WIDTH const std::byte* readAny(const Address* addresses, LaneMasks masks, LaneAccess access,
                                                          std::byte* values) {
    LaneMemory& memory = runningWorker->warps.memory;
    if (access.bytes == 4) return memory.read<4>(addresses, masks, access, values);
    if (access.bytes == 8) return memory.read<8>(addresses, masks, access, values);
    if (access.bytes == 1) return memory.read<1>(addresses, masks, access, values);
    return memory.read<0>(addresses, masks, access, values);
}

} // namespace

void texelscopeLockstepGiveUp() { runningWorker->warps.giveUp(); }
void texelscopeLockstepGiveUpLaunch() { runningWorker->warps.giveUpLaunch(); }

TEXELSCOPE_FOR_EACH_VECTOR_WIDTH const void* texelscopeLockstepRead(const size_t* addresses, unsigned lanes,
                                                                    unsigned follows, unsigned repeats, unsigned form,
                                                                    void* values) {
    LaneMemory& memory = runningWorker->warps.memory;
    const auto access = std::bit_cast<LaneAccess>(form);
    const LaneMasks masks(lanes, follows, repeats);
    auto* const bytes = static_cast<std::byte*>(values);
    const std::byte* const rows = access.bytes == 4 ? memory.tryReadRows<4>(addresses, masks, access, bytes) : nullptr;
    return rows != nullptr ? rows : readAny(addresses, masks, access, bytes);
}

TEXELSCOPE_FOR_EACH_VECTOR_WIDTH void texelscopeLockstepWrite(const size_t* addresses, unsigned lanes, unsigned follows,
                                                              unsigned repeats, unsigned form, void* values) {
    LaneMemory& memory = runningWorker->warps.memory;
    const auto access = std::bit_cast<LaneAccess>(form);
    const LaneMasks masks(lanes, follows, repeats);
    auto* const bytes = static_cast<std::byte*>(values);
    if (access.bytes == 4) memory.write<4>(addresses, masks, access, bytes);
    else if (access.bytes == 8) memory.write<8>(addresses, masks, access, bytes);
    else if (access.bytes == 1) memory.write<1>(addresses, masks, access, bytes);
    else memory.write<0>(addresses, masks, access, bytes);
}

void texelscopeLockstepReadOne(const void* pointer, unsigned lanes, unsigned form) {
    runningWorker->warps.memory.checkReadOfOne(addressOf(pointer), lanes, std::bit_cast<LaneAccess>(form));
}

void texelscopeLockstepAtomic(const size_t* addresses, unsigned lanes, unsigned form, Bits* values,
                              texelscope_rt::AtomicRule rule, int commutes, int isUsed) {
    runningWorker->warps.atomics.add(addresses, lanes, std::bit_cast<LaneAccess>(form), values,
                                     {rule, commutes != 0, isUsed != 0});
}

unsigned texelscopeLockstepBarrier(unsigned lanes, unsigned live, unsigned votes) {
    return runningWorker->warps.barrier(lanes, live, votes, CALLER);
}

void texelscopeLockstepReachEnd() { runningWorker->warps.reachEnd(); }

void texelscopeLockstepConverge(unsigned lanes, unsigned live, int isUsed) {
    Warps& warps = runningWorker->warps;
    if (isUsed != 0 && lanes != live) warps.giveUp();
    warps.converge(lanes, live);
}

void texelscopeLockstepExchange(texelscope_rt::WarpOperation operation, unsigned lanes, unsigned live,
                                const LaneWords* arguments, Bits* values) {
    runningWorker->warps.exchange(operation, lanes, live, arguments, values);
}

void texelscopeLockstepFetch(Bits handle, const Bits* handles, Bits form, unsigned lanes, const LaneWords* arguments,
                             LaneWords* results) {
    for (std::uint32_t left = lanes; left != 0;) {
        std::uint32_t alike = left;
        if (handles != nullptr) {
            handle = handles[std::countr_zero(left)];
            forEachLane(left, [&](unsigned lane) { alike &= handles[lane] == handle ? ~0U : ~(1U << lane); });
        }
        runningWorker->warps.fetches.fetch(CALLER, handle, std::bit_cast<texelscope_rt::FetchForm>(form), alike,
                                           arguments, results, left != lanes);
        left &= ~alike;
    }
}
