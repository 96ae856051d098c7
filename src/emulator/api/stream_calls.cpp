#include "emulator/api/call.hpp"

using namespace texelscope;
using namespace texelscope::emulator;

namespace {

cudaError_t createStream(std::string_view name, cudaStream_t* stream) {
    return call(name, "", Timing::Queued, [&] { required(stream) = device().streams.create(); });
}

/// For a call on a stream or an event that has nothing to do but to wait, if even that.
cudaError_t callOn(auto handle, std::string_view name, Timing timing) {
    return call(name, "", timing, [&] { device().streams.require(handle); });
}

} // namespace

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return createStream("cudaStreamCreate", stream); }
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
    return createStream("cudaStreamCreateWithFlags", stream);
}
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned /*flags*/, int /*priority*/) {
    return createStream("cudaStreamCreateWithPriority", stream);
}
cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return callOn(stream, "cudaStreamSynchronize", Timing::Waits);
}
cudaError_t cudaStreamQuery(cudaStream_t stream) { return callOn(stream, "cudaStreamQuery", Timing::Waits); }
cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* /*memory*/, size_t /*bytes*/, unsigned /*flags*/) {
    return callOn(stream, "cudaStreamAttachMemAsync", Timing::Queued);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    return call("cudaStreamDestroy", "", Timing::Queued, [&] { device().streams.destroy(stream); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
    return call("cudaStreamWaitEvent", "", Timing::Queued, [&] {
        device().streams.require(stream);
        device().streams.require(event);
    });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data, unsigned /*flags*/) {
    const cudaError_t status = callOn(stream, "cudaStreamAddCallback", Timing::Waits);
    callback(stream, status, data);
    return status;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
    const cudaError_t status = callOn(stream, "cudaLaunchHostFunc", Timing::Waits);
    if (status == cudaSuccess) function(data);
    return status;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
    return call("cudaEventCreate", fmt::format("flags {}", flags), Timing::Queued,
                [&] { required(event) = device().streams.createEvent((flags & cudaEventDisableTiming) == 0); });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    return call("cudaEventDestroy", "", Timing::Queued, [&] { device().streams.destroy(event); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return call("cudaEventRecord", "", Timing::Queued, [&] {
        device().streams.require(stream);
        device().streams.record(event, device().recorder.step());
    });
}

cudaError_t cudaEventQuery(cudaEvent_t event) { return callOn(event, "cudaEventQuery", Timing::Waits); }
cudaError_t cudaEventSynchronize(cudaEvent_t event) { return callOn(event, "cudaEventSynchronize", Timing::Waits); }

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
    return call("cudaEventElapsedTime", "", Timing::Queued, [&] {
        const double first = device().streams.millisecondsAt(start, Operand::FirstEvent);
        required(milliseconds) =
            static_cast<float>(device().streams.millisecondsAt(stop, Operand::SecondEvent) - first);
        observeMadeUp(seen::MadeUpAnswer::Kind::ElapsedTime);
    });
}
