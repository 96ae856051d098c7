#include "emulator/api/shutdown.hpp"

#include "trace/trace_file.hpp"

namespace texelscope::emulator {

Shutdown::Shutdown(Device& device) : device_(device), mainThread_(device.workers.own().thread) {
    std::thread([this] { awaitEarlyEnd(); }).detach();
}

void Shutdown::endNormally() {
    if (::getpid() != process_) return;
    if (begun_.exchange(true)) ParkableThread::parkCaller();
    const std::scoped_lock lock(device_.lock);
    if (const std::optional<Place> launch = device_.output.heldLaunch())
        device_.recorder.observe(seen::OutputLost(), *launch);
    save();
}

void Shutdown::endWith(Observation last, int signal) {
    if (saved_) dieOf(0);
    if (!begun_.exchange(true)) {
        last_ = std::move(last);
        signal_ = signal;
        asked_.post();
    }
    ParkableThread::parkCaller();
}

void Shutdown::interrupt(int signal, const Interruption& interruption) {
    if (begun_.exchange(true)) return;
    signal_ = signal;
    asked_.post();
    if (mainThread_.isCaller()) ParkableThread::parkIfSafe(interruption);
}

Observation Shutdown::whereItWasStopped() const {
    const seen::Stopped stop{seen::Stopped::Reason::Interrupted};
    std::vector<Worker*> workers = device_.workers.running();
    std::erase_if(workers, [](const Worker* worker) { return worker->thread.parkedAt().empty(); });
    if (workers.empty()) return {stop, {mainThread_.parkedAt()}};
    const Worker& first = *std::ranges::min(workers, {}, &Worker::blockNumber);
    return first.observationOf(stop, first.runningThread(), first.thread.parkedAt());
}

void Shutdown::awaitEarlyEnd() {
    asked_.await();
    ParkableThread::parkAll([this] {
        std::vector<ParkableThread*> busy{&mainThread_};
        for (Worker* worker : device_.workers.running()) {
            if (&worker->thread != &mainThread_) busy.push_back(&worker->thread);
        }
        return busy;
    });
    device_.launcher.gatherInterrupted();
    device_.recorder.observe(last_ ? *last_ : whereItWasStopped());
    save();
    // A parked thread may hold its lock.
    ::fflush_unlocked(stdout);
    dieOf(signal_);
}

void Shutdown::save() {
    const std::filesystem::path& folder = device_.options.folder;
    if (saved_.exchange(true) || folder.empty()) return;
    try {
        device_.finishRecord();
        if (device_.options.request.wantsDetail || device_.options.request.replay || device_.ledger.isKept())
            saveDetail(device_.detail.gathered, folder);
        saveObservations(device_.recorder.trace.observations, folder);
        saveTrace(device_.recorder.trace, folder);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "texelscope: %s\n", error.what());
    }
}

} // namespace texelscope::emulator
