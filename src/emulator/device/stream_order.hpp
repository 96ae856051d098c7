#pragma once

#include "emulator/device/byte_set.hpp"
#include "trace/facts/streams.hpp"

#include <boost/icl/interval_set.hpp>
#include <functional>
#include <map>
#include <span>

namespace texelscope::emulator {

/// Some of the bytes that queued work uses. As with Marks, a read is plain, an atomic changes, and a write does both.
struct UsedBytes {
    ByteSet bytes;
    bool isPlain = false;
    bool changes = false;
    bool isRough = false; ///< all of a texture or a buffer, of which the work may read only a part

    [[nodiscard]] bool clashesWith(const UsedBytes& other) const {
        return (isPlain && other.changes) || (changes && other.isPlain);
    }
    bool operator==(const UsedBytes&) const = default;
};

struct Work {
    seen::Work seen;
    std::vector<UsedBytes> uses;
    std::vector<std::uint64_t> handles; ///< of the textures and surfaces that it uses
};

/// A stream, by which its work is ordered.
struct Queue {
    std::uint64_t id = 0;
    seen::Work::Stream kind{};
};

/// The work that a GPU might not have finished yet, and the order that CUDA promises for it.
class StreamOrder {
public:
    /// For each queue, the number of the last work that comes before some point.
    using Clock = std::map<std::uint64_t, std::uint64_t>;
    struct Unfinished {
        const Work* work = nullptr;
        Clock end; ///< to wait for it
    };
    using Filter = std::function<bool(const Work&)>;

    /// The point that something which is put into the queue now must wait for.
    Clock reach(const Queue& queue);
    void makeWait(const Queue& queue, const Clock& point);
    void add(const Queue& queue, Work work);
    /// Of the work that is in the queue already.
    Clock endOf(const Queue& queue);
    /// The host has waited for this point.
    void finish(const Clock& point);
    void finishAll() { queues_.clear(); }
    [[nodiscard]] bool isIdle() const { return queues_.empty(); }

    /// The latest work that does not lie before `point` and for which `holds`. With `uses`, it is asked only of queues
    /// whose work may clash with those.
    std::optional<Unfinished> findAfter(const Clock& point, std::span<const UsedBytes> uses, const Filter& holds);
    /// Whether such work had to be forgotten, for lack of room.
    [[nodiscard]] bool hasForgottenAfter(const Clock& point) const;
    /// The last work before a point that the host has not waited for, or null.
    [[nodiscard]] const Work* lastBefore(const Clock& point) const;
    /// The stretch around an address that no work changes, or with `writes` none uses. It may be empty.
    Range freeAround(Address address, bool writes);

private:
    using Stretches = boost::icl::interval_set<Address>;

    struct Lane {
        seen::Work::Stream kind{};
        Clock after;
        std::map<std::uint64_t, Work> works; ///< by number
        std::size_t heldBytes = 0;
        std::uint64_t lastForgotten = 0;
        // They cover the works up to `indexed`, and perhaps some that are gone. Only another queue's search needs them.
        Stretches plain;
        Stretches changed;
        std::uint64_t indexed = 0;
        std::size_t goneFromIndex = 0;

        void index();
        [[nodiscard]] bool mayClash(std::span<const UsedBytes> uses);
        void erase(std::map<std::uint64_t, Work>::iterator work);
    };

    Lane& laneOf(const Queue& queue);

    std::map<std::uint64_t, Lane> queues_;
    std::uint64_t lastNumber_ = 0;
};

} // namespace texelscope::emulator
