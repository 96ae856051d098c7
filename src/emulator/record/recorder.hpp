#pragma once

#include "trace/trace.hpp"

#include <map>

namespace texelscope::emulator {

bool differOnlyInSize(const TextureSetup& a, const TextureSetup& b);

/// Builds the trace. Only the holder of the device's lock may use it.
class Recorder {
public:
    Trace trace;

    /// What is recorded from here on belongs to this call.
    void beginCall(std::string name, Place place);
    [[nodiscard]] const std::string& callName() const { return callName_; }
    [[nodiscard]] const Place& callPlace() const { return callPlace_; }
    /// The call is given the block or the variable that was made there.
    void noteMemory(const Place& madeAt);
    /// Counts calls and launches.
    [[nodiscard]] std::uint64_t step() const { return step_; }

    // One that was made at the same place before is only counted. Each returns the index of the one that is kept.
    std::size_t observe(Observation observation);
    std::size_t observe(Fact fact, Place place) { return observe({std::move(fact), {std::move(place)}, callName_}); }
    std::size_t observeInCall(Fact fact) { return observe(std::move(fact), callPlace_); }

    /// For what is learnt of it later.
    template <class Known> Known& factAt(std::size_t index) { return std::get<Known>(trace.observations[index].fact); }

    /// Adds an event, unless its place has had its share. `variant` tells kinds of event at one place apart.
    /// Returns the one that stands for it.
    template <class Event> Event& add(std::vector<Event>& events, Event event, std::size_t variant = 0) {
        constexpr std::size_t keptForEachPlace = 16;
        Share& share = shares_[{&events, variant, event.when.place.addresses}];
        if (share.count++ >= keptForEachPlace) {
            ++events[share.last].when.times;
        } else {
            share.last = events.size();
            event.when.step = step_;
            events.push_back(std::move(event));
        }
        return events[share.last];
    }

    /// Adds a set-up, unless its place has made its like before. Empty past the limit.
    std::optional<std::size_t> addTexture(TracedTexture texture);

private:
    struct Share {
        std::size_t count = 0;
        std::size_t last = 0;
    };

    std::string callName_;
    Place callPlace_;
    std::vector<CallStack> callMemory_;
    std::map<CallStack, std::vector<std::size_t>> texturesByPlace_;
    std::uint64_t step_ = 0;
    std::map<std::tuple<std::size_t, std::size_t, CallStack>, std::size_t> observed_;
    std::map<std::tuple<const void*, std::size_t, CallStack>, Share> shares_;
};

} // namespace texelscope::emulator
