#include "emulator/checks/crashes.hpp"

#include "emulator/device/device.hpp"

namespace texelscope::emulator {

namespace {

[[noreturn]] void endThread(Worker& worker, const Interruption& interruption) {
    const unsigned thread = worker.scheduler.current();
    const Place place = interruption.place(worker.device.modules);
    const seen::ThreadCrash crash{seen::ThreadCrash::Reason::BadAccess};
    Observation& observation = worker.tally.count<seen::ThreadCrash>(
        thread, interruption.instruction(), [&] { return worker.observationOf(crash, thread, place); });
    worker.fault(observation, cudaErrorIllegalAddress);
}

seen::HostCrash::Reason reasonFor(int signal) {
    using enum seen::HostCrash::Reason;
    switch (signal) {
    case SIGFPE: return Division;
    case SIGABRT: return Abort;
    case SIGILL: return IllegalInstruction;
    default: return BadAccess;
    }
}

} // namespace

void observeCrash(Device& device, int signal, const Interruption& interruption) {
    if (runningWorker != nullptr && signal != SIGABRT) endThread(*runningWorker, interruption);
    device.stopAt(interruption.place(device.modules), seen::HostCrash{reasonFor(signal)}, signal);
}

} // namespace texelscope::emulator
