// What the stand-in headers call from a kernel's thread.

#include "emulator/api/process.hpp"
#include "emulator/checks/access_checks.hpp"

using namespace texelscope;
using namespace texelscope::emulator;
using texelscope_rt::Bits;

namespace {

using OnHost = seen::NvccWouldRefuse::Reason;

[[noreturn, gnu::noinline]] void stopOnHost(OnHost reason, const char* name) {
    device().stop(seen::NvccWouldRefuse{reason, name});
}

/// Ends the program if the host calls what only a kernel can.
Worker& workerFor(OnHost reason, const char* name = "") {
    if (runningWorker == nullptr) [[unlikely]]
        stopOnHost(reason, name);
    return *runningWorker;
}

} // namespace

void texelscopeReachEnd() { runningWorker->scheduler.reachEnd(); }

const char* texelscopeKernelName() { return runningWorker->launch->kernel.name.c_str(); }

void* texelscopeSharedVariable(const char* name, size_t bytes, size_t elementBytes) {
    return at(device().workers.own().shared.addVariable(name, bytes, elementBytes));
}

void* texelscopeDynamicShared() { return at(device().workers.own().shared.dynamic().range.first); }

unsigned texelscopeBarrier(bool vote) {
    return workerFor(OnHost::BarrierOnHost).scheduler.barrier(vote, addressOf(__builtin_return_address(0)));
}

Bits texelscopeWarp(texelscope_rt::WarpOperation operation, unsigned mask, Bits value, int lane, int width) {
    return workerFor(OnHost::WarpFunctionOnHost)
        .scheduler.exchange({operation, mask, value, lane, width}, addressOf(__builtin_return_address(0)));
}

unsigned texelscopeActiveMask() {
    return workerFor(OnHost::WarpFunctionOnHost).scheduler.converge(addressOf(__builtin_return_address(0)), false);
}

void texelscopeFence() {
    if (runningWorker != nullptr) runningWorker->races.fenced = true;
}

long long texelscopeClock() {
    // Long steps, so that a loop that waits for a second's worth of cycles soon ends.
    constexpr std::int64_t cyclesForEachLook = 10000;
    return workerFor(OnHost::IntrinsicOnHost, "clock64").clockTicks += cyclesForEachLook;
}

void texelscopeTrap() {
    Worker& worker = workerFor(OnHost::IntrinsicOnHost, "__trap");
    const auto describe = [] { return seen::ThreadCrash{seen::ThreadCrash::Reason::Trap}; };
    worker.fault(worker.observe(addressOf(__builtin_return_address(0)), describe), cudaErrorLaunchFailure);
}

Bits texelscopeAtomicLoad(const volatile void* pointer, size_t bytes) {
    const Access access{addressOf(pointer), bytes, Use::Atomic, addressOf(__builtin_return_address(0))};
    if (Worker* const worker = runningWorker) {
        // A thread may be polling for what a later thread of its block will do.
        constexpr std::uint64_t atomicsInOneTurn = 1024;
        if (++worker->atomics % atomicsInOneTurn == 0) worker->scheduler.converge(access.caller, false);
        if (!worker->shared.addresses().contains(access.address)) worker->awaitTurn();
    }
    checkAnyAccess(device(), access);
    Bits value = 0;
    std::memcpy(&value, at(access.address), bytes);
    return value;
}

void texelscopeAtomicStore(volatile void* pointer, size_t bytes, Bits value) {
    std::memcpy(at(addressOf(pointer)), &value, bytes);
}

texelscope_rt::BitsPair texelscopeFetch(Bits handle, texelscope_rt::FetchForm form, Bits first, Bits second, Bits third,
                                        Bits fourth, Bits fifth) {
    Worker& worker = workerFor(OnHost::FetchOnHost);
    // One pair at a time: a copy of the whole would load 16 bytes that were just stored as 8, which stalls.
    ArgumentWords words;
    std::memcpy(&words[0], &first, sizeof first);
    std::memcpy(&words[2], &second, sizeof second);
    std::memcpy(&words[4], &third, sizeof third);
    std::memcpy(&words[6], &fourth, sizeof fourth);
    std::memcpy(&words[8], &fifth, sizeof fifth);
    return std::bit_cast<texelscope_rt::BitsPair>(
        worker.fetcher.fetch(addressOf(__builtin_return_address(0)), handle, form, words, worker.probing));
}
