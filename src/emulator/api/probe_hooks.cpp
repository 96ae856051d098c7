// What a build for the debugger calls.

#include "emulator/api/process.hpp"
#include "emulator/os/pages.hpp"

#include <texelscope/probes.h>

using namespace texelscope;
using namespace texelscope::emulator;

#define CALLER addressOf(__builtin_return_address(0))

void texelscopeAddProbes(texelscope_rt::Probe* probes, size_t count, const char* table) {
    const std::scoped_lock lock(device().lock);
    device().probes.add({probes, count}, table);
}

void texelscopeProbe(const texelscope_rt::Probe* probe, Bits first, Bits second) {
    Worker& worker = *runningWorker;
    texelscope_rt::Probe told = *probe;
    if (told.kind == ProbeKind::Swap) told.kind = worker.hasSwapChanged ? ProbeKind::Write : ProbeKind::Read;
    if (probe->kind == ProbeKind::Swap && !worker.hasSwapChanged) second = told.bytes;
    device().listener->onProbe(worker, {told, CALLER, worker.scheduler.current(), first, second});
}

void texelscopeLockstepProbe(const texelscope_rt::Probe* probe, unsigned lanes, const Bits* firsts,
                             const Bits* seconds) {
    Worker& worker = *runningWorker;
    device().listener->onWarpProbe(worker, {*probe, CALLER, worker.runningThread(), lanes, firsts, seconds});
}

const void* texelscopeHarmlessPointer(const void* pointer, size_t bytes) {
    const Worker& worker = *runningWorker;
    const Range range{addressOf(pointer), bytes};
    const bool isKnown = worker.shared.addresses().holds(range.first, bytes) ||
                         worker.scheduler.stacks().holds(range.first, bytes) || device().buffers.partAt(range);
    return isKnown || isReadable(range) ? pointer : meaninglessBytes.data();
}

void texelscopeNameMemory(const void* pointer, size_t countBefore, const char* name, texelscope_rt::TypeFacts type) {
    const Address address = addressOf(pointer);
    if (heapMemory.contains(address)) device().hostArrays.name(address, countBefore, name, type);
    if (!cudaMemory.contains(address)) return;
    const std::scoped_lock lock(device().lock);
    // An array's handle lies just before its texels.
    if (const BlockPointer block = device().memory.blockAround(address); block && address <= block->range.first)
        device().buffers.name(*block, countBefore, name, type);
}

void texelscopeNoteArray(const void* first, size_t bytes, const char* name, texelscope_rt::TypeFacts type, int lasts) {
    if (device().hostArrays.mayWant(bytes))
        device().hostArrays.addVariable({addressOf(first), bytes}, name, type, CALLER, lasts != 0);
}
