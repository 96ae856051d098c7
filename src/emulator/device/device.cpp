#include "emulator/device/device.hpp"

namespace texelscope::emulator {

Device::Device(DeviceOptions given, run_protocol::Progress& shown) : options(std::move(given)), progress(shown) {
    if (options.request.replay && options.request.replay->history)
        listener = &history.emplace(*this, options.request.replay->history->part);
}

cudaError_t Device::call(TracedCall traced, Timing timing, const std::function<void()>& body) {
    const std::scoped_lock held(lock);
    recorder.beginCall(traced.name, traced.when.place);
    if (timing == Timing::Waits) {
        settings.printBufferIsFixed = settings.printBufferIsFixed || output.heldLaunch();
        output.show();
        errors.revealFault();
    }
    cudaError_t status = timing == Timing::Query ? cudaSuccess : errors.knownFault();
    // A fault ends all work.
    if (timing == Timing::Waits && status != cudaSuccess) waits.awaitAll();
    try {
        if (status == cudaSuccess && body) body();
    } catch (const Refusal& refusal) {
        status = refusal.status;
        lastErrorsLaunch_.reset();
        if (refusal.fact) {
            const std::size_t index = recorder.observe({*refusal.fact, traced.when, traced.name, nameOfStatus(status)});
            if (std::holds_alternative<seen::RefusedLaunch>(*refusal.fact)) {
                recorder.factAt<seen::RefusedLaunch>(index).isUnnoticed = true;
                lastErrorsLaunch_ = index;
            }
        }
    }
    if (status != cudaSuccess) errors.setLast(status);
    traced.status = nameOfStatus(status);
    recorder.add(recorder.trace.calls, std::move(traced), static_cast<std::size_t>(status));
    return status;
}

cudaError_t Device::lastError(TracedCall traced, bool clears) {
    const std::scoped_lock held(lock);
    const cudaError_t status = errors.last();
    if (lastErrorsLaunch_) recorder.factAt<seen::RefusedLaunch>(*lastErrorsLaunch_).isUnnoticed = false;
    if (clears) errors.setLast(cudaSuccess);
    traced.status = nameOfStatus(status);
    recorder.add(recorder.trace.calls, std::move(traced), static_cast<std::size_t>(status));
    return status;
}

void Device::reset() {
    streams.reset(recorder.callPlace());
    waits.awaitAll();
    repeats.forgetAll();
    textures.reset();
    memory.freeAll();
    registrations.reset();
    advice = {};
    variables.reset();
    heap.reset();
    settings = {};
}

void Device::stopAt(Place place, Fact fact, int signal) const {
    if (onStop) onStop();
    const Worker* const worker = runningWorker;
    if (worker == nullptr) options.stop({std::move(fact), {std::move(place)}, recorder.callName()}, signal);
    else options.stop(worker->observationOf(std::move(fact), worker->runningThread(), std::move(place)), signal);
    std::terminate();
}

void Device::stopAsUncovered(seen::Uncovered feature) const {
    // The first block to come here is the one named, in every run.
    if (runningWorker != nullptr) runningWorker->awaitTurn();
    stop(std::move(feature));
}

std::pair<SeenMemory, Range> Device::memoryAround(Address address) {
    if (const BlockPointer block = memory.blockAround(address)) return {block->seen(), block->range};
    if (const Variable* const variable = variables.holding(address)) return {variable->seen(), variable->range};
    return {};
}

void Device::finishRecord() {
    sites.finish();
    detail.finish(launcher.count());
    if (history) detail.gathered.history = history->finish();
    detail.gathered.hostArrays = hostArrays.finish();
    if (ledger.isKept()) detail.gathered.ledger = ledger.finish(recorder.trace);
    for (const Module& library : modules.all().subspan(1)) recorder.trace.libraries.push_back(library.file);
}

} // namespace texelscope::emulator
