#pragma once

#include "emulator/device/refusal.hpp"
#include "emulator/os/addresses.hpp"
#include "trace/trace.hpp"

#include <map>

namespace texelscope::emulator {

/// Streams and events. Work is done as soon as it is queued, which is one of the orders that CUDA allows.
class Streams {
public:
    cudaStream_t create();
    // These two refuse a stream that was never made, or has been destroyed.
    void destroy(cudaStream_t stream);
    StreamId require(cudaStream_t stream) const;

    cudaEvent_t createEvent(bool timed);
    // Likewise for an event.
    void destroy(cudaEvent_t event);
    void require(cudaEvent_t event) const;
    void record(cudaEvent_t event, std::uint64_t calls);
    [[nodiscard]] double millisecondsAt(cudaEvent_t event, Operand operand) const;

    /// Events read a clock that counts calls and threads, so that a program prints the same times in every run.
    void countThreads(std::uint64_t threads) { threadsRun_ += threads; }

private:
    struct Event {
        bool timed = true;
        std::optional<std::uint64_t> nanoseconds;
    };

    Address lastHandle_ = 0x1000;
    StreamId lastId_ = 0;
    std::map<cudaStream_t, StreamId> streams_;
    std::map<cudaEvent_t, Event> events_;
    std::uint64_t threadsRun_ = 0;
};

} // namespace texelscope::emulator
