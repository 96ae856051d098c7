#include "emulator/api/call.hpp"

using namespace texelscope;
using namespace texelscope::emulator;

namespace {

cudaError_t createStream(std::string_view name, cudaStream_t* stream, unsigned flags, int priority) {
    return call(name, "", Timing::Queued, [&] {
        requireFlags(flags, cudaStreamNonBlocking, "cudaStream");
        cudaStream_t& made = required(stream);
        made = device().streams.create(flags, priority);
    });
}

cudaError_t createEvent(std::string_view name, cudaEvent_t* event, unsigned flags) {
    return call(name, fmt::format("flags {}", flags), Timing::Queued, [&] {
        requireFlags(flags, cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess, "cudaEvent");
        const bool isTimed = (flags & cudaEventDisableTiming) == 0;
        if (isTimed && (flags & cudaEventInterprocess) != 0) reject({BadArgument::Reason::TimedInterprocess});
        cudaEvent_t& made = required(event);
        made = device().streams.createEvent(isTimed);
    });
}

/// The only flag that a record or a wait has is for graphs.
void requireOutsideGraph(unsigned flags, unsigned external, std::string_view family) {
    requireFlags(flags, external, family);
    if (flags == external)
        reject({.reason = BadArgument::Reason::ExternalOutsideGraph, .member = fmt::format("{}External", family)},
               cudaErrorIllegalState);
}

cudaError_t recordEvent(std::string_view name, cudaEvent_t event, cudaStream_t stream, unsigned flags) {
    return call(name, "", Timing::Queued, [&] {
        device().streams.require(stream);
        requireOutsideGraph(flags, cudaEventRecordExternal, "cudaEventRecord");
        device().streams.record(event, device().recorder.step());
        device().waits.record(event, stream);
    });
}

template <class Value, class Read>
cudaError_t askStream(std::string_view name, cudaStream_t stream, Value* result, Read read) {
    return call(name, "", Timing::Queued,
                [&] { required(result, Operand::Second) = read(device().streams.live(stream)); });
}

/// For a stream or an event. A query always finds the model's work done, so it counts as a wait too.
cudaError_t waitFor(auto handle, std::string_view name) {
    return call(name, "", Timing::Waits, [&] {
        device().streams.require(handle);
        device().waits.await(handle);
    });
}

} // namespace

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
    return createStream("cudaStreamCreate", stream, cudaStreamDefault, leastStreamPriority);
}
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
    return createStream("cudaStreamCreateWithFlags", stream, flags, leastStreamPriority);
}
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
    return createStream("cudaStreamCreateWithPriority", stream, flags, priority);
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
    return askStream("cudaStreamGetFlags", stream, flags, [](const Streams::Stream& known) { return known.flags; });
}
cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
    return askStream("cudaStreamGetPriority", stream, priority,
                     [](const Streams::Stream& known) { return known.attributes.priority; });
}
cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* ordinal) {
    return askStream("cudaStreamGetDevice", stream, ordinal, [](const Streams::Stream&) { return 0; });
}
cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
    // A trace gives both default streams the number 0, but here they must differ.
    return askStream("cudaStreamGetId", stream, id, [&](const Streams::Stream& known) {
        return known.id != 0 || stream == cudaStreamPerThread ? known.id + 2ULL : 1ULL;
    });
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaLaunchAttributeID which, cudaLaunchAttributeValue* value) {
    return call("cudaStreamGetAttribute", std::to_string(which), Timing::Queued,
                [&] { device().streams.live(stream).attributes.get(which, required(value, Operand::Third)); });
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaLaunchAttributeID which,
                                   const cudaLaunchAttributeValue* value) {
    return call("cudaStreamSetAttribute", std::to_string(which), Timing::Queued,
                [&] { device().streams.live(stream).attributes.set(which, required(value, Operand::Third)); });
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from) {
    return call("cudaStreamCopyAttributes", "", Timing::Queued,
                [&] { device().streams.live(to).attributes = device().streams.live(from).attributes; });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) { return waitFor(stream, "cudaStreamSynchronize"); }
cudaError_t cudaStreamQuery(cudaStream_t stream) { return waitFor(stream, "cudaStreamQuery"); }

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    return call("cudaStreamDestroy", "", Timing::Queued, [&] { device().streams.destroy(stream); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
    return call("cudaStreamWaitEvent", "", Timing::Queued, [&] {
        device().streams.require(stream);
        device().streams.require(event);
        requireOutsideGraph(flags, cudaEventWaitExternal, "cudaEventWait");
        device().waits.makeWait(stream, event);
    });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data, unsigned flags) {
    bool isRefused = callback == nullptr;
    const cudaError_t status = call("cudaStreamAddCallback", "", Timing::Waits, [&] {
        isRefused = true;
        if (callback == nullptr) reject({BadArgument::Reason::NullFunction});
        requireNoFlags(flags);
        device().streams.require(stream);
        isRefused = false;
        device().waits.awaitTurnIn(stream);
    });
    // A callback is also told of a kernel's fault.
    if (!isRefused) callback(stream, status, data);
    return status;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
    const cudaError_t status = call("cudaLaunchHostFunc", "", Timing::Waits, [&] {
        if (function == nullptr) reject({BadArgument::Reason::NullFunction});
        device().streams.require(stream);
        // The function may tell the rest of the program that the stream has come this far.
        device().waits.awaitTurnIn(stream);
    });
    if (status == cudaSuccess) function(data);
    return status;
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return createEvent("cudaEventCreate", event, cudaEventDefault); }
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
    return createEvent("cudaEventCreateWithFlags", event, flags);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    return call("cudaEventDestroy", "", Timing::Queued, [&] {
        device().streams.destroy(event);
        device().waits.forget(event);
    });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return recordEvent("cudaEventRecord", event, stream, cudaEventRecordDefault);
}
cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
    return recordEvent("cudaEventRecordWithFlags", event, stream, flags);
}

cudaError_t cudaEventQuery(cudaEvent_t event) { return waitFor(event, "cudaEventQuery"); }
cudaError_t cudaEventSynchronize(cudaEvent_t event) { return waitFor(event, "cudaEventSynchronize"); }

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
    return call("cudaEventElapsedTime", "", Timing::Queued, [&] {
        const double first = device().streams.millisecondsAt(start, Operand::FirstEvent);
        required(milliseconds) =
            static_cast<float>(device().streams.millisecondsAt(stop, Operand::SecondEvent) - first);
        device().waits.checkReached(stop);
        observeMadeUp(seen::MadeUpAnswer::Kind::ElapsedTime);
    });
}
