#include "emulator/lockstep/shared_phases.hpp"

#include "emulator/device/worker.hpp"

namespace texelscope::emulator {

void SharedPhases::beginRun() {
    SharedMemory& shared = worker_.shared;
    variables_.resize(shared.count());
    all_ = {shared.addresses().first, shared.count() * SharedMemory::slotBytes};
    variables_[0].range = shared.dynamic().range;
    for (std::size_t i = variables_.size() - 1; i > 0 && variables_[i].range.first == 0; --i)
        variables_[i].range = shared[i].range;
}

SharedPhase SharedPhases::phaseOf(const Variable& variable) const {
    return {static_cast<std::size_t>(&variable - variables_.data()), warps_.lastBarrierCaller()};
}

void SharedPhases::beginPhase(Variable& variable, Use use) {
    const SyncClock& clock = warps_.clock();
    const SharedPhase phase = phaseOf(variable);
    const std::size_t lines = divideUp(variable.range.bytes, lineBytes);
    if (std::exchange(variable.blockStart, clock.blockStart) != clock.blockStart) {
        worker_.shared[phase.variable].used = true;
        variable.unwrittenBytes = variable.range.bytes;
        variable.written.assign(lines, 0);
        variable.lines.resize(lines);
    }
    variable.phaseStart = clock.lastBarrier;
    variable.isBlind = !worker_.launch->kernel.lockstep.records(phase);
    variable.blindUse = use;
    if (variable.isBlind && use == Use::Write) variable.writtenInPhase.assign(lines, 0);
}

void SharedPhases::recordPhase(const Variable& variable) {
    warps_.learnt.phase = phaseOf(variable);
    giveUp();
}

void SharedPhases::giveUp() { warps_.giveUp(); }

} // namespace texelscope::emulator
