#pragma once

#include "emulator/device/refusal.hpp"
#include "emulator/device/stream_order.hpp"
#include "emulator/os/addresses.hpp"
#include "trace/trace.hpp"

#include <map>

namespace texelscope::emulator {

/// A lower number comes first.
constexpr int leastStreamPriority = 0;
constexpr int greatestStreamPriority = -5;

/// What a program can set on a stream and read back. It changes no result.
struct StreamAttributes {
    int priority = leastStreamPriority;
    cudaAccessPolicyWindow window{};
    cudaSynchronizationPolicy policy{-1}; ///< as CUDA reports one that was never set
    cudaLaunchMemSyncDomainMap domainMap{0, 1};
    cudaLaunchMemSyncDomain domain = cudaLaunchMemSyncDomainDefault;

    // They refuse what CUDA does.
    void get(cudaLaunchAttributeID which, cudaLaunchAttributeValue& value) const;
    void set(cudaLaunchAttributeID which, const cudaLaunchAttributeValue& value);
};

/// Streams and events. Work is done as soon as it is queued, which is one of the orders that CUDA allows.
class Streams {
public:
    struct Stream {
        StreamId id = 0;
        unsigned flags = cudaStreamDefault;
        StreamAttributes attributes;
    };

    cudaStream_t create(unsigned flags = cudaStreamDefault, int priority = leastStreamPriority);
    // These three refuse a stream that was never made, or has been destroyed.
    void destroy(cudaStream_t stream);
    StreamId require(cudaStream_t stream) const;
    Stream& live(cudaStream_t stream);
    /// Of one that exists, for the calling thread.
    [[nodiscard]] Queue queueOf(cudaStream_t stream) const;
    /// Whether all work so far is in order with that of the default stream.
    [[nodiscard]] bool haveAllBlocked() const { return haveAllBlocked_; }

    cudaEvent_t createEvent(bool timed);
    // Likewise for an event.
    void destroy(cudaEvent_t event);
    void require(cudaEvent_t event) const;
    void record(cudaEvent_t event, std::uint64_t calls);
    [[nodiscard]] double millisecondsAt(cudaEvent_t event, Operand operand) const;

    /// Events read a clock that counts calls and threads, so that a program prints the same times in every run.
    void countThreads(std::uint64_t threads) { threadsRun_ += threads; }

    /// Destroys all of both. `place` is that of the call.
    void reset(const Place& place);

private:
    struct Event {
        bool timed = true;
        std::optional<std::uint64_t> nanoseconds;
    };

    /// Refuses a handle that a reset ended.
    void requireNotReset(Address handle, BadArgument::Reason reason) const;

    Address lastHandle_ = 0x1000;
    StreamId lastId_ = 0;
    Stream legacy_;
    Stream perThread_;
    std::map<cudaStream_t, Stream> streams_;
    std::map<cudaEvent_t, Event> events_;
    std::map<Address, Place> endedByReset_;
    bool haveAllBlocked_ = true;
    std::uint64_t threadsRun_ = 0;
};

} // namespace texelscope::emulator
