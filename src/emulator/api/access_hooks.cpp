// The compiler puts a call of one of these before each access.

#include "emulator/api/process.hpp"
#include "emulator/checks/access_checks.hpp"
#include "emulator/checks/shared_checks.hpp"

#include <texelscope/compiled_code.h>

using namespace texelscope;
using namespace texelscope::emulator;

namespace {

template <std::size_t Bytes> bool flagsAre(Address address, std::uint8_t flags) {
    std::array<std::uint8_t, Bytes> wanted;
    wanted.fill(flags);
    return std::memcmp(shadow::of(address), wanted.data(), Bytes) == 0;
}

/// Apart, so that the quick checks need no stack frame.
[[gnu::noinline]] void checkSlowly(Address address, std::size_t alignmentMask, std::size_t bytes, Use use,
                                   Address caller) {
    Worker& worker = *runningWorker;
    if ((address & alignmentMask) != 0) [[unlikely]]
        checkAlignment(worker, {address, bytes, use, caller}, alignmentMask + 1);
    if (worker.shared.addresses().contains(address)) checkSharedAccess(worker, {address, bytes, use, caller});
    else checkKernelAccess(worker, {address, bytes, use, caller});
}

template <std::size_t Bytes, Use Kind>
[[gnu::always_inline]] inline void check(const void* pointer, std::size_t alignmentMask, Address caller) {
    const Address address = addressOf(pointer);
    const Worker& worker = *runningWorker;
    const bool isFollowed = Kind == Use::Write ? worker.followsWrites : worker.recordsDetail;
    if (cudaMemory.contains(address) && (address & alignmentMask) == 0 && !worker.probing && !isFollowed) {
        if (flagsAre<Bytes>(address, shadow::ordinary)) return;
        if (Kind == Use::Write && flagsAre<Bytes>(address, shadow::allocated)) {
            std::memset(shadow::of(address), shadow::ordinary, Bytes);
            return;
        }
    } else if (worker.scheduler.stacks().contains(address) ||
               (Kind == Use::Read && worker.lastVariable.holds(address, Bytes))) {
        return;
    }
    checkSlowly(address, alignmentMask, Bytes, Kind, caller);
}

void checkRange(const Access& access, std::size_t alignmentMask) {
    if (access.bytes != 0) checkSlowly(access.address, alignmentMask, access.bytes, access.use, access.caller);
}

/// Older kernels count on a warp's lanes running in step, and say so with volatile. Elsewhere it marks a flag.
void checkVolatile(const Access& access, std::size_t alignmentMask) {
    Worker& worker = *runningWorker;
    Scheduler& scheduler = worker.scheduler;
    if (scheduler.stacks().contains(access.address)) return;
    const bool shared = worker.shared.addresses().contains(access.address);
    if (!shared) {
        worker.races.fenced = true;
        worker.awaitTurn();
    }
    if (scheduler.keepsPolling(access)) scheduler.giveWay();
    else scheduler.converge(access.caller, shared);
    checkRange(access, alignmentMask);
}

} // namespace

#define CALLER addressOf(__builtin_return_address(0))

#define ACCESS_HOOKS(bytes)                                                                                            \
    void texelscopeRead##bytes(const void* pointer, size_t alignmentMask) {                                            \
        check<bytes, Use::Read>(pointer, alignmentMask, CALLER);                                                       \
    }                                                                                                                  \
    void texelscopeWrite##bytes(const void* pointer, size_t alignmentMask) {                                           \
        check<bytes, Use::Write>(pointer, alignmentMask, CALLER);                                                      \
    }
ACCESS_HOOKS(1)
ACCESS_HOOKS(2)
ACCESS_HOOKS(4)
ACCESS_HOOKS(8)
ACCESS_HOOKS(16)

void texelscopeRead(const void* pointer, size_t alignmentMask, size_t bytes) {
    checkRange({addressOf(pointer), bytes, Use::Read, CALLER}, alignmentMask);
}
void texelscopeWrite(const void* pointer, size_t alignmentMask, size_t bytes) {
    checkRange({addressOf(pointer), bytes, Use::Write, CALLER}, alignmentMask);
}
void texelscopeVolatileRead(const void* pointer, size_t alignmentMask, size_t bytes) {
    checkVolatile({addressOf(pointer), bytes, Use::Read, CALLER}, alignmentMask);
}
void texelscopeVolatileWrite(const void* pointer, size_t alignmentMask, size_t bytes) {
    checkVolatile({addressOf(pointer), bytes, Use::Write, CALLER}, alignmentMask);
}

void texelscopeHostRead(const void* pointer, size_t bytes) {
    device().hostChecks.check(addressOf(pointer), bytes, false, CALLER);
}
void texelscopeHostWrite(const void* pointer, size_t bytes) {
    device().hostChecks.check(addressOf(pointer), bytes, true, CALLER);
}

void texelscopeHostCopy(const void* to, const void* from, size_t bytes) {
    if (bytes == 0) return;
    device().hostChecks.check(addressOf(from), bytes, false, CALLER);
    device().hostChecks.check(addressOf(to), bytes, true, CALLER);
    device().chosenModes.copy(addressOf(to), {addressOf(from), bytes});
}

void texelscopeHostFill(const void* to, size_t bytes) {
    if (bytes == 0) return;
    device().hostChecks.check(addressOf(to), bytes, true, CALLER);
    device().chosenModes.copy(addressOf(to), {0, bytes});
}
