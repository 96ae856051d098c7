// The compiler puts a call of one of these before each access.

#include "emulator/api/process.hpp"
#include "emulator/checks/access_checks.hpp"
#include "emulator/checks/shared_checks.hpp"

#include <texelscope/compiled_code.h>

using namespace texelscope;
using namespace texelscope::emulator;

namespace {

/// Older kernels count on a warp's lanes running in step, and say so with volatile. Elsewhere it marks a flag.
void checkVolatile(Worker& worker, const Access& access) {
    Scheduler& scheduler = worker.scheduler;
    if (!worker.shared.addresses().contains(access.address)) worker.awaitTurn();
    if (scheduler.keepsPolling(access)) scheduler.giveWay();
    else scheduler.converge(access.caller, true);
    if (access.writes()) worker.handovers.signal();
    checkKernelAccess(worker, access);
    if (!access.writes() && !access.has(texelscope_rt::Update)) worker.handovers.acquire();
}

/// Apart, so that the quick checks need no stack frame.
[[gnu::noinline]] void checkSlowly(Address address, std::size_t alignmentMask, unsigned traits, std::size_t bytes,
                                   Use use, Address caller) {
    Worker& worker = *runningWorker;
    const Access access{address, bytes, use, caller, traits};
    if ((address & alignmentMask) != 0) [[unlikely]]
        checkAlignment(worker, access, alignmentMask + 1);
    if (access.has(texelscope_rt::Volatile) && !worker.scheduler.stacks().contains(address)) {
        checkVolatile(worker, access);
    } else if (worker.shared.addresses().contains(address)) {
        checkSharedAccess(worker, access);
    } else {
        // What it sees must be the same in every run.
        if (access.has(texelscope_rt::Peek)) worker.awaitTurn();
        checkKernelAccess(worker, access);
    }
}

template <std::size_t Bytes, Use Kind>
[[gnu::always_inline]] inline void check(const void* pointer, std::size_t alignmentMask, unsigned traits,
                                         Address caller) {
    const Address address = addressOf(pointer);
    Worker& worker = *runningWorker;
    const bool isFollowed = Kind == Use::Write ? worker.logsWrites : (traits & texelscope_rt::Peek) != 0;
    if ((address & alignmentMask) == 0 && address % lineBytes + Bytes <= lineBytes && !isFollowed &&
        worker.touches.tryAdd<Kind>(worker.accessOfThread({address, Bytes}), worker.runningWarp()))
        return;
    if (worker.scheduler.stacks().contains(address)) return;
    checkSlowly(address, alignmentMask, traits, Bytes, Kind, caller);
}

[[gnu::always_inline]] inline void checkOnHost(const void* pointer, std::size_t bytes, bool writes, Address caller) {
    device().waits.checkHost(addressOf(pointer), bytes, writes);
    device().hostChecks.check(addressOf(pointer), bytes, writes, caller);
}

} // namespace

#define CALLER addressOf(__builtin_return_address(0))

#define ACCESS_HOOKS(bytes)                                                                                            \
    void texelscopeRead##bytes(const void* pointer, size_t alignmentMask, unsigned traits) {                           \
        check<bytes, Use::Read>(pointer, alignmentMask, traits, CALLER);                                               \
    }                                                                                                                  \
    void texelscopeWrite##bytes(const void* pointer, size_t alignmentMask, unsigned traits) {                          \
        check<bytes, Use::Write>(pointer, alignmentMask, traits, CALLER);                                              \
    }
ACCESS_HOOKS(1)
ACCESS_HOOKS(2)
ACCESS_HOOKS(4)
ACCESS_HOOKS(8)
ACCESS_HOOKS(16)

void texelscopeRead(const void* pointer, size_t alignmentMask, unsigned traits, size_t bytes) {
    if (bytes != 0) checkSlowly(addressOf(pointer), alignmentMask, traits, bytes, Use::Read, CALLER);
}

void texelscopeWrite(const void* pointer, size_t alignmentMask, unsigned traits, size_t bytes) {
    if (bytes != 0) checkSlowly(addressOf(pointer), alignmentMask, traits, bytes, Use::Write, CALLER);
}

void texelscopeHostSignal(const void* pointer) { device().waits.signal(addressOf(pointer)); }

void texelscopeHostLend(const void* pointer, size_t bytes, int writes) {
    device().waits.checkHost(addressOf(pointer), bytes, writes != 0);
}

void texelscopeHostRead(const void* pointer, size_t bytes) { checkOnHost(pointer, bytes, false, CALLER); }
void texelscopeHostWrite(const void* pointer, size_t bytes) { checkOnHost(pointer, bytes, true, CALLER); }

void texelscopeHostCheck(const void* pointer, size_t bytes, int writes, texelscope_rt::FreeAddresses* known) {
    const Address address = addressOf(pointer);
    checkOnHost(pointer, bytes, writes != 0, CALLER);
    Range free = device().hostChecks.freeAround(address);
    if (free.bytes != 0) free = device().waits.freePartOf(free, address, writes != 0);
    *known = {free.first, free.holds(address, bytes) ? free.bytes - bytes + 1 : 0};
}

void texelscopeHostCopy(const void* to, const void* from, size_t bytes) {
    if (bytes == 0) return;
    checkOnHost(from, bytes, false, CALLER);
    checkOnHost(to, bytes, true, CALLER);
    device().chosenModes.copy(addressOf(to), {addressOf(from), bytes});
}

void texelscopeHostFill(const void* to, size_t bytes) {
    if (bytes == 0) return;
    checkOnHost(to, bytes, true, CALLER);
    device().chosenModes.copy(addressOf(to), {0, bytes});
}
