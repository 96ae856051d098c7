#include "emulator/device/streams.hpp"

namespace texelscope::emulator {

cudaStream_t Streams::create() { return streams_.emplace(at<CUstream_st>(++lastHandle_), ++lastId_).first->first; }

void Streams::destroy(cudaStream_t stream) {
    if (streams_.erase(stream) == 0) reject({BadArgument::Reason::NoSuchStream}, cudaErrorInvalidResourceHandle);
}

StreamId Streams::require(cudaStream_t stream) const {
    constexpr Address lastBuiltIn = 2;
    if (addressOf(stream) <= lastBuiltIn) return 0;
    if (!streams_.contains(stream)) reject({BadArgument::Reason::NoSuchStream}, cudaErrorInvalidResourceHandle);
    return streams_.at(stream);
}

cudaEvent_t Streams::createEvent(bool timed) {
    return events_.emplace(at<CUevent_st>(++lastHandle_), Event{timed}).first->first;
}

void Streams::destroy(cudaEvent_t event) {
    require(event);
    events_.erase(event);
}

void Streams::require(cudaEvent_t event) const {
    if (!events_.contains(event)) reject({BadArgument::Reason::NoSuchEvent}, cudaErrorInvalidResourceHandle);
}

void Streams::record(cudaEvent_t event, std::uint64_t calls) {
    constexpr std::uint64_t nanosecondsForCall = 1000;
    require(event);
    events_.at(event).nanoseconds = calls * nanosecondsForCall + threadsRun_;
}

double Streams::millisecondsAt(cudaEvent_t event, Operand operand) const {
    require(event);
    const auto& [timed, nanoseconds] = events_.at(event);
    if (!timed) reject({BadArgument::Reason::UntimedEvent, operand}, cudaErrorInvalidResourceHandle);
    if (!nanoseconds) reject({BadArgument::Reason::UnrecordedEvent, operand}, cudaErrorInvalidResourceHandle);
    return static_cast<double>(*nanoseconds) / 1e6;
}

} // namespace texelscope::emulator
