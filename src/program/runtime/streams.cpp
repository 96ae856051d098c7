#include "program/runtime/streams.hpp"

#include "program/runtime/calls.hpp"

#include <set>

using namespace texelscope;
using namespace texelscope::runtime;

// Work is done as soon as it is queued, which is one of the orders that CUDA allows.

namespace {

struct Event {
    bool timed = true;
    std::optional<std::uint64_t> nanoseconds;
};

struct Streams {
    Address lastHandle = 0x1000;
    std::set<Address> streams;
    std::map<Address, Event> events;
    std::uint64_t threadsRun = 0;
};
Streams& all() { return immortal<Streams>(); }

Event& eventFor(cudaEvent_t handle) {
    const auto found = all().events.find(addressOf(handle));
    if (found == all().events.end())
        reject(cudaErrorInvalidResourceHandle, "the event was never created, or has been destroyed");
    return found->second;
}

cudaError_t createStream(std::string_view name, cudaStream_t* stream) {
    return call(name, "", Timing::Queued, [&] {
        required(stream, "the first argument") = at<CUstream_st>(++all().lastHandle);
        all().streams.insert(all().lastHandle);
    });
}

cudaError_t onStream(std::string_view name, cudaStream_t stream, Timing timing) {
    return call(name, "", timing, [&] { requireStream(stream); });
}

} // namespace

void runtime::requireStream(cudaStream_t stream) {
    constexpr Address lastBuiltIn = 2;
    if (addressOf(stream) > lastBuiltIn && !all().streams.contains(addressOf(stream)))
        reject(cudaErrorInvalidResourceHandle, "the stream was never created, or has been destroyed");
}

void runtime::advanceEventClock(std::uint64_t threads) { all().threadsRun += threads; }

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return createStream("cudaStreamCreate", stream); }
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
    return createStream("cudaStreamCreateWithFlags", stream);
}
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned /*flags*/, int /*priority*/) {
    return createStream("cudaStreamCreateWithPriority", stream);
}
cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return onStream("cudaStreamSynchronize", stream, Timing::Waits);
}
cudaError_t cudaStreamQuery(cudaStream_t stream) { return onStream("cudaStreamQuery", stream, Timing::Waits); }
cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* /*memory*/, size_t /*bytes*/, unsigned /*flags*/) {
    return onStream("cudaStreamAttachMemAsync", stream, Timing::Queued);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    return call("cudaStreamDestroy", "", Timing::Queued, [&] {
        if (all().streams.erase(addressOf(stream)) == 0)
            reject(cudaErrorInvalidResourceHandle, "the stream was never created, or has been destroyed");
    });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
    return call("cudaStreamWaitEvent", "", Timing::Queued, [&] {
        requireStream(stream);
        eventFor(event);
    });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data, unsigned /*flags*/) {
    const cudaError_t status = onStream("cudaStreamAddCallback", stream, Timing::Waits);
    callback(stream, status, data);
    return status;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
    const cudaError_t status = onStream("cudaLaunchHostFunc", stream, Timing::Waits);
    if (status == cudaSuccess) function(data);
    return status;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
    return call("cudaEventCreate", fmt::format("flags {}", flags), Timing::Queued, [&] {
        required(event, "the first argument") = at<CUevent_st>(++all().lastHandle);
        all().events[all().lastHandle] = {.timed = (flags & cudaEventDisableTiming) == 0};
    });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    return call("cudaEventDestroy", "", Timing::Queued, [&] {
        eventFor(event);
        all().events.erase(addressOf(event));
    });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return call("cudaEventRecord", "", Timing::Queued, [&] {
        constexpr std::uint64_t nanosecondsForCall = 1000;
        requireStream(stream);
        eventFor(event).nanoseconds = recorder().step * nanosecondsForCall + all().threadsRun;
    });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
    return call("cudaEventQuery", "", Timing::Waits, [&] { eventFor(event); });
}
cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return call("cudaEventSynchronize", "", Timing::Waits, [&] { eventFor(event); });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
    return call("cudaEventElapsedTime", "", Timing::Queued, [&] {
        const auto timeOf = [](cudaEvent_t handle, std::string_view name) {
            const Event& event = eventFor(handle);
            if (!event.timed)
                reject(cudaErrorInvalidResourceHandle, "the {} event was created with cudaEventDisableTiming", name);
            if (!event.nanoseconds) reject(cudaErrorInvalidResourceHandle, "the {} event was never recorded", name);
            return static_cast<double>(*event.nanoseconds) / 1e6;
        };
        const double first = timeOf(start, "first");
        required(milliseconds, "the first argument") = static_cast<float>(timeOf(stop, "second") - first);
        noteMadeUp("this time is not a GPU's. It counts a microsecond for each call and a nanosecond for each thread, "
                   "so that it is the same in every run");
    });
}
