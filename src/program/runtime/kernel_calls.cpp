// What the stand-in headers call from a kernel's thread, but for fetches.

#include "program/runtime/kernel_checks.hpp"

using namespace texelscope;
using namespace texelscope::runtime;
using texelscope_rt::Bits;

void texelscopeReachEnd() { runningWorker->scheduler.reachEnd(); }

const char* texelscopeKernelName() { return runningWorker->grid->kernel.name; }

void* texelscopeSharedVariable(const char* name, size_t bytes, size_t elementBytes) {
    return at(ownWorker().shared.addVariable(name, bytes, elementBytes));
}

void* texelscopeDynamicShared() { return at(ownWorker().shared.dynamicFirst()); }

unsigned texelscopeBarrier(bool vote) {
    return workerFor("a barrier").scheduler.barrier(vote, addressOf(__builtin_return_address(0)));
}

Bits texelscopeWarp(texelscope_rt::WarpOperation operation, unsigned mask, Bits value, int lane, int width) {
    return workerFor("a warp function")
        .scheduler.exchange({operation, mask, value, lane, width}, addressOf(__builtin_return_address(0)));
}

unsigned texelscopeActiveMask() {
    return workerFor("a warp function").scheduler.converge(addressOf(__builtin_return_address(0)), false);
}

void texelscopeFence() {
    if (runningWorker != nullptr) runningWorker->races.fenced = true;
}

long long texelscopeClock() {
    // Long steps, so that a loop that waits for a second's worth of cycles soon ends.
    constexpr std::int64_t cyclesForEachLook = 10000;
    return workerFor("clock64").clockTicks += cyclesForEachLook;
}

void texelscopeTrap() {
    Worker& worker = workerFor("__trap");
    worker.report(FindingId::ProgramCrashed, addressOf(__builtin_return_address(0)), [] {
        return ProgramFinding{.message = "a thread calls __trap, so the kernel fails with cudaErrorLaunchFailure",
                              .stopsWork = true};
    });
    worker.fault(cudaErrorLaunchFailure);
}

Bits texelscopeAtomicLoad(const volatile void* pointer, size_t bytes) {
    const Access access{addressOf(pointer), bytes, Use::Atomic, addressOf(__builtin_return_address(0))};
    if (Worker* const worker = runningWorker) {
        // A thread may be polling for what a later thread of its block will do.
        constexpr std::uint64_t atomicsInOneTurn = 1024;
        if (++worker->atomicsInBlock % atomicsInOneTurn == 0) worker->scheduler.converge(access.caller, false);
        if (!worker->shared.addresses().contains(access.address)) worker->awaitTurn();
    }
    checkAnyAccess(access);
    Bits value = 0;
    std::memcpy(&value, at(access.address), bytes);
    return value;
}

void texelscopeAtomicStore(volatile void* pointer, size_t bytes, Bits value) {
    std::memcpy(at(addressOf(pointer)), &value, bytes);
}
