#include "emulator/device/stream_order.hpp"

#include <ranges>

namespace texelscope::emulator {

namespace {

using StreamKind = seen::Work::Stream;

void join(StreamOrder::Clock& clock, const StreamOrder::Clock& other) {
    for (const auto& [queue, number] : other) clock[queue] = std::max(clock[queue], number);
}

std::uint64_t numberAt(const StreamOrder::Clock& clock, std::uint64_t queue) {
    const auto found = clock.find(queue);
    return found != clock.end() ? found->second : 0;
}

auto intervalOf(const Range& range) { return boost::icl::interval<Address>::right_open(range.first, range.end()); }

std::size_t bytesHeldBy(const Work& work) {
    std::size_t bytes = sizeof work;
    for (const UsedBytes& use : work.uses) {
        for (const ByteSet::Piece& piece : use.bytes.pieces())
            bytes += sizeof piece + (piece.bits ? sizeof(PageBits) : 0);
    }
    return bytes;
}

} // namespace

void StreamOrder::Lane::index() {
    if (goneFromIndex != 0 && goneFromIndex >= works.size()) {
        plain.clear();
        changed.clear();
        indexed = goneFromIndex = 0;
    }
    for (const auto& [number, work] : std::ranges::subrange(works.upper_bound(indexed), works.end())) {
        for (const UsedBytes& use : work.uses) {
            for (const ByteSet::Piece& piece : use.bytes.pieces()) {
                if (use.isPlain) plain.add(intervalOf(piece.range));
                if (use.changes) changed.add(intervalOf(piece.range));
            }
        }
        indexed = number;
    }
}

bool StreamOrder::Lane::mayClash(std::span<const UsedBytes> uses) {
    index();
    return std::ranges::any_of(uses, [&](const UsedBytes& use) {
        return std::ranges::any_of(use.bytes.pieces(), [&](const ByteSet::Piece& piece) {
            return (use.isPlain && boost::icl::intersects(changed, intervalOf(piece.range))) ||
                   (use.changes && boost::icl::intersects(plain, intervalOf(piece.range)));
        });
    });
}

void StreamOrder::Lane::erase(std::map<std::uint64_t, Work>::iterator work) {
    heldBytes -= bytesHeldBy(work->second);
    goneFromIndex += work->first <= indexed ? 1 : 0;
    works.erase(work);
}

StreamOrder::Lane& StreamOrder::laneOf(const Queue& queue) {
    Lane& lane = queues_[queue.id];
    lane.kind = queue.kind;
    return lane;
}

StreamOrder::Clock StreamOrder::reach(const Queue& queue) {
    Lane& own = laneOf(queue);
    // The default stream and the blocking ones wait for each other.
    for (const auto& [id, other] : queues_) {
        if (own.kind != other.kind && own.kind != StreamKind::NonBlocking && other.kind != StreamKind::NonBlocking)
            join(own.after, other.after);
    }
    return own.after;
}

void StreamOrder::makeWait(const Queue& queue, const Clock& point) { join(laneOf(queue).after, point); }

StreamOrder::Clock StreamOrder::endOf(const Queue& queue) {
    return queue.kind == StreamKind::Default ? reach(queue) : laneOf(queue).after;
}

void StreamOrder::add(const Queue& queue, Work work) {
    // A loop queues the same again and again, and the last of those stands for all.
    constexpr int mostCompared = 32;
    constexpr std::size_t mostHeldBytes = std::size_t{128} << 20;
    Lane& lane = laneOf(queue);
    for (const auto& [number, earlier] : lane.works | std::views::reverse | std::views::take(mostCompared)) {
        if (earlier.uses != work.uses || earlier.handles != work.handles) continue;
        lane.erase(lane.works.find(number));
        break;
    }
    while (lane.heldBytes > mostHeldBytes) {
        lane.lastForgotten = lane.works.begin()->first;
        lane.erase(lane.works.begin());
    }
    lane.after[queue.id] = ++lastNumber_;
    lane.heldBytes += bytesHeldBy(work);
    lane.works.emplace(lastNumber_, std::move(work));
}

void StreamOrder::finish(const Clock& point) {
    for (auto& [id, lane] : queues_) {
        const std::uint64_t last = numberAt(point, id);
        while (!lane.works.empty() && lane.works.begin()->first <= last) lane.erase(lane.works.begin());
        if (lane.lastForgotten <= last) lane.lastForgotten = 0;
    }
    const auto isOver = [&](const auto& entry) {
        const auto lane = queues_.find(entry.first);
        return lane == queues_.end() || lane->second.works.empty();
    };
    for (auto& [id, lane] : queues_) std::erase_if(lane.after, isOver);
    std::erase_if(queues_, [](const auto& entry) { return entry.second.after.empty(); });
}

const Work* StreamOrder::lastBefore(const Clock& point) const {
    const std::pair<const std::uint64_t, Work>* last = nullptr;
    for (const auto& [id, lane] : queues_) {
        const auto after = lane.works.upper_bound(numberAt(point, id));
        if (after != lane.works.begin() && (last == nullptr || std::prev(after)->first > last->first))
            last = &*std::prev(after);
    }
    return last != nullptr ? &last->second : nullptr;
}

std::optional<StreamOrder::Unfinished> StreamOrder::findAfter(const Clock& point, std::span<const UsedBytes> uses,
                                                              const Filter& holds) {
    for (auto& [id, lane] : queues_) {
        const std::ranges::subrange later(lane.works.upper_bound(numberAt(point, id)), lane.works.end());
        if (later.empty() || (!uses.empty() && !lane.mayClash(uses))) continue;
        for (const auto& [number, work] : later | std::views::reverse) {
            if (holds(work)) return Unfinished{&work, {{id, number}}};
        }
    }
    return std::nullopt;
}

bool StreamOrder::hasForgottenAfter(const Clock& point) const {
    return std::ranges::any_of(
        queues_, [&](const auto& entry) { return entry.second.lastForgotten > numberAt(point, entry.first); });
}

Range StreamOrder::freeAround(Address address, bool writes) {
    Address first = 0;
    Address end = std::numeric_limits<Address>::max();
    const auto narrow = [&](const Stretches& used) {
        const auto next = used.lower_bound(intervalOf({address, 1}));
        if (next != used.end()) end = std::min(end, next->lower());
        if (next != used.begin()) first = std::max(first, std::prev(next)->upper());
    };
    for (auto& [id, lane] : queues_) {
        lane.index();
        narrow(lane.changed);
        if (writes) narrow(lane.plain);
    }
    return end > address ? Range{first, end - first} : Range();
}

} // namespace texelscope::emulator
