#pragma once

#include "program/runtime/addresses.hpp"
#include "trace/trace.hpp"

#include <map>
#include <mutex>

namespace texelscope::runtime {

/// State that must outlive the program's own destructors, which may still call CUDA.
template <class State> State& immortal() {
    static auto* const state = new State;
    return *state;
}

/// Held by a host thread while it is in the runtime.
std::recursive_mutex& hostLock();

/// The program's lines that led to the caller.
Place here();

/// Builds the trace. Only the holder of the host's lock may use it.
class Recorder {
public:
    Trace trace;
    std::uint64_t step = 0; ///< counts calls and launches

    /// A finding that was made at the same place before is only counted. Returns its index.
    std::size_t report(ProgramFinding finding);

    /// Takes back a guess that a later call has shown to be wrong.
    void withdraw(std::size_t finding);
    void dropWithdrawn();

    /// Adds an event, unless its place has had its share. `variant` tells kinds of event at one place apart.
    /// Returns whether it was added.
    template <class Event> bool add(std::vector<Event>& events, Event event, int variant = 0) {
        constexpr std::size_t keptForEachPlace = 16;
        Share& share = shares_[{addressOf(&events), variant, event.when.place.addresses}];
        if (share.count++ >= keptForEachPlace) {
            ++events[share.last].when.times;
            return false;
        }
        share.last = events.size();
        event.when.step = step;
        events.push_back(std::move(event));
        return true;
    }

private:
    struct Share {
        std::size_t count = 0;
        std::size_t last = 0;
    };
    std::map<std::tuple<Address, int, std::vector<std::uint64_t>>, Share> shares_;
    std::map<std::tuple<FindingId, Severity, std::vector<std::uint64_t>>, std::size_t> reported_;
    std::vector<std::size_t> withdrawn_;
};

inline Recorder& recorder() { return immortal<Recorder>(); }

/// "1 byte", "12 bytes".
std::string bytesText(std::size_t bytes);

} // namespace texelscope::runtime
