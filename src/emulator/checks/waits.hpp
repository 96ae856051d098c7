#pragma once

#include "emulator/device/access.hpp"
#include "emulator/device/stream_order.hpp"

#include <atomic>
#include <texelscope/types.h>

namespace texelscope::emulator {

class Device;

/// Finds uses of memory and textures that come before queued work is sure to be done with them. The model does work
/// as soon as it is queued, so only this knows what a GPU might still be doing. What any of the host's threads has
/// waited for counts as done for all of them.
class Waits {
public:
    explicit Waits(Device& device) : device_(device) {}

    // For the running call, whose stream and event must exist.
    /// `changesNothing` is asked only where two writes clash.
    void check(cudaStream_t stream, const Work& work, const std::function<bool()>& changesNothing = {});
    void add(cudaStream_t stream, Work work);
    void record(cudaEvent_t event, cudaStream_t stream);
    void makeWait(cudaStream_t stream, cudaEvent_t event);
    void forget(cudaEvent_t event) { events_.erase(event); }
    void await(cudaStream_t stream);
    /// For a call that takes its own place in the stream, and waits for that.
    void awaitTurnIn(cudaStream_t stream);
    void await(cudaEvent_t event);
    void awaitAll();
    void checkReached(cudaEvent_t event);
    void checkDestruction(std::uint64_t handle);

    /// Whether work that a launch in this stream would not wait for changes any of this memory.
    bool isBeingChanged(cudaStream_t stream, const Range& range);

    /// Before an access of the host's code.
    [[gnu::always_inline]] void checkHost(Address address, std::size_t bytes, bool writes) {
        if (usedOnHost_.overlaps({address, bytes})) [[unlikely]]
            checkHostSlowly({address, bytes}, writes);
    }
    /// After that check: the part of `range`, around the address, for which it would find nothing.
    [[nodiscard]] Range freePartOf(const Range& range, Address address, bool writes) const;
    /// The host waits for a kernel, or hands it something, through a flag at this address.
    void signal(Address address);

private:
    [[gnu::noinline]] void checkHostSlowly(const Range& range, bool writes);
    void finish(const StreamOrder::Clock& point);

    Range usedOnHost_; ///< spans the memory that both the host and unfinished work may use
    Device& device_;
    StreamOrder order_;
    std::map<cudaEvent_t, StreamOrder::Clock> events_;
    std::atomic<std::uint64_t> queuedCount_ = 0;
};

} // namespace texelscope::emulator
