// What device code calls from a kernel's thread.

#include "emulator/api/process.hpp"
#include "emulator/checks/access_checks.hpp"
#include "emulator/device/kernel_printf.hpp"

#include <texelscope/compiled_code.h>

using namespace texelscope;
using namespace texelscope::emulator;
using texelscope_rt::Bits;
using CrashReason = seen::ThreadCrash::Reason;

namespace {

void beginAtomic(const Access& access) {
    Worker& worker = *runningWorker;
    worker.lastAtomicWasShared = worker.shared.addresses().contains(access.address);
    if (!worker.lastAtomicWasShared) worker.awaitTurnToWrite();
    if ((access.address & (access.bytes - 1)) != 0) checkAlignment(worker, access, access.bytes);
    worker.handovers.signal();
    checkKernelAccess(worker, access);
}

} // namespace

#define CALLER addressOf(__builtin_return_address(0))

void texelscopeReachEnd() { runningWorker->scheduler.reachEnd(); }

unsigned texelscopeBarrier(int vote) { return runningWorker->scheduler.barrier(vote != 0, CALLER); }

Bits texelscopeWarp(texelscope_rt::WarpOperation operation, unsigned mask, Bits value, int lane, int width) {
    return runningWorker->scheduler.exchange({operation, mask, value, lane, width}, CALLER);
}

unsigned texelscopeActiveMask() { return runningWorker->scheduler.converge(CALLER, false); }

void texelscopeFence() { runningWorker->handovers.fence(true); }
void texelscopeBlockFence() { runningWorker->handovers.fence(false); }

void texelscopeAcquire() {
    if (!runningWorker->lastAtomicWasShared) runningWorker->awaitTurn();
    runningWorker->handovers.acquire();
    runningWorker->scheduler.countUsedAtomic();
}

void texelscopeGiveWay() { runningWorker->scheduler.giveWay(); }

long long texelscopeClock() {
    // Long steps, so that a loop that waits for a second's worth of cycles soon ends.
    constexpr std::int64_t cyclesForEachLook = 10000;
    return runningWorker->clockTicks += cyclesForEachLook;
}

texelscope_rt::Space texelscopeSpaceOf(const volatile void* pointer) {
    using enum texelscope_rt::Space;
    const Address address = addressOf(pointer);
    if (cudaMemory.contains(address)) return Global;
    if (runningWorker->shared.addresses().contains(address)) return Shared;
    if (runningWorker->scheduler.stacks().contains(address)) return Local;
    const Variable* const variable = device().variables.holding(address);
    return variable != nullptr && variable->isConstant ? Constant : Global;
}

void texelscopeTrap() {
    const auto describe = [] { return seen::ThreadCrash{CrashReason::Trap}; };
    runningWorker->fault(runningWorker->observe(CALLER, describe), cudaErrorLaunchFailure);
}

void texelscopeKernelAssert(const char* condition) {
    const auto describe = [&] { return seen::ThreadCrash{CrashReason::Assertion, condition}; };
    runningWorker->fault(runningWorker->observe(CALLER, describe), cudaErrorAssert);
}

void texelscopeDivideByZero() {
    runningWorker->observe(CALLER, [] { return seen::DivisionByZero(); });
}

void texelscopeCallHostFunction(const char* name) {
    runningWorker->observe(CALLER, [&] { return seen::HostFunctionCalled{name}; });
    runningWorker->scheduler.abandon();
}

int texelscopePrint(const char* format, const void* arguments) {
    if (format == nullptr) return -1;
    runningWorker->scheduler.converge(CALLER, false);
    const Printed printed = formatInKernel(format, static_cast<const std::byte*>(arguments));
    if (!printed.unknownConversion.empty())
        runningWorker->observe(CALLER, [&] { return seen::UnknownConversion{printed.unknownConversion}; });
    device().output.print(*runningWorker, printed.text);
    return printed.arguments;
}

void* texelscopeKernelMalloc(size_t bytes) {
    // Which thread finds the heap full must be the same in every run.
    runningWorker->awaitTurn();
    return device().heap.allocateInKernel(bytes, CALLER);
}

void texelscopeKernelFree(void* block) {
    if (block == nullptr) return;
    runningWorker->awaitTurn();
    const Address address = addressOf(block);
    if (!heapMemory.contains(address) || !heapHeaderAt(address).onDevice) {
        const auto describe = [] { return seen::ThreadCrash{CrashReason::BadFree}; };
        runningWorker->fault(runningWorker->observe(CALLER, describe), cudaErrorLaunchFailure);
    }
    device().heap.free(address);
}

Bits texelscopeAtomic(void* pointer, size_t bytes, Bits operand, texelscope_rt::AtomicRule rule, int /*commutes*/) {
    beginAtomic({addressOf(pointer), bytes, Use::Atomic, CALLER});
    return Atomic{addressOf(pointer), operand, rule, bytes}.apply();
}

Bits texelscopeAtomicLoad(const volatile void* pointer, size_t bytes) {
    beginAtomic({addressOf(pointer), bytes, Use::Atomic, CALLER});
    if (!runningWorker->lastAtomicWasShared) runningWorker->awaitTurn();
    Bits value = 0;
    std::memcpy(&value, at(addressOf(pointer)), bytes);
    return value;
}

void texelscopeAtomicStore(volatile void* pointer, size_t bytes, Bits value) {
    std::memcpy(at(addressOf(pointer)), &value, bytes);
}

void texelscopeAtomicSwap(volatile void* pointer, size_t bytes, Bits value) {
    const bool changes = std::memcmp(at(addressOf(pointer)), &value, bytes) != 0;
    texelscopeAtomicStore(pointer, bytes, value);
    Scheduler& scheduler = runningWorker->scheduler;
    if (scheduler.keepsPolling({addressOf(pointer), bytes, changes ? Use::Write : Use::Read, CALLER}))
        scheduler.giveWay();
    runningWorker->hasSwapChanged = changes;
}

texelscope_rt::BitsPair texelscopeFetch(Bits handle, Bits form, Bits first, Bits second, Bits third, Bits fourth,
                                        Bits fifth) {
    Worker& worker = *runningWorker;
    // One pair at a time: a copy of the whole would load 16 bytes that were just stored as 8, which stalls.
    ArgumentWords words;
    std::memcpy(&words[0], &first, sizeof first);
    std::memcpy(&words[2], &second, sizeof second);
    std::memcpy(&words[4], &third, sizeof third);
    std::memcpy(&words[6], &fourth, sizeof fourth);
    std::memcpy(&words[8], &fifth, sizeof fifth);
    return std::bit_cast<texelscope_rt::BitsPair>(
        worker.fetcher.fetch(CALLER, handle, std::bit_cast<texelscope_rt::FetchForm>(form), words));
}
