#include "emulator/replay/write_history.hpp"

#include "emulator/device/device.hpp"

#include <ranges>

namespace texelscope::emulator {

namespace {

constexpr std::size_t mappedWordBytes = 4;
/// Otherwise an entry is 0, or 1 more than its block's number.
constexpr std::uint32_t severalBlocks = ~0U;

std::vector<std::size_t> firstEntriesOf(std::span<const Range> buffers) {
    // The first entry says whether the map is complete.
    std::vector<std::size_t> firsts{1};
    for (const Range& buffer : buffers) firsts.push_back(firsts.back() + divideUp(buffer.bytes, mappedWordBytes));
    return firsts;
}

} // namespace

WriterMap::WriterMap(std::vector<Range> buffers)
    : buffers_(std::move(buffers)), firstEntries_(firstEntriesOf(buffers_)),
      memory_({0, roundUp(firstEntries_.back() * sizeof(Entry), pageBytes)}, Reservation::Forks::Share),
      entries_(at<Entry>(memory_.range().first)) {}

std::span<WriterMap::Entry> WriterMap::entriesOf(const Range& bytes) const {
    const auto after = std::ranges::upper_bound(buffers_, bytes.first, {}, &Range::first);
    if (after == buffers_.begin() || !std::prev(after)->overlaps(bytes) || bytes.bytes == 0) return {};
    const Range& buffer = *std::prev(after);
    const std::size_t first = (bytes.first - buffer.first) / mappedWordBytes;
    const std::size_t end = divideUp(std::min(bytes.end(), buffer.end()) - buffer.first, mappedWordBytes);
    return {entries_ + firstEntries_[static_cast<std::size_t>(after - buffers_.begin()) - 1] + first, end - first};
}

void WriterMap::add(const Range& written, std::uint64_t block) const {
    const auto own = static_cast<std::uint32_t>(std::min<std::uint64_t>(block + 1, severalBlocks));
    for (Entry& entry : entriesOf(written)) {
        std::uint32_t known = 0;
        if (!entry.compare_exchange_strong(known, own, std::memory_order_relaxed) && known != own)
            entry.store(severalBlocks, std::memory_order_relaxed);
    }
}

WriterMap::Writers WriterMap::of(const Range& bytes) const {
    Writers writers;
    for (const std::uint32_t entry : entriesOf(bytes)) {
        if (entry == 0) continue;
        writers.areSeveral =
            writers.areSeveral || entry == severalBlocks || writers.block.value_or(entry - 1) != entry - 1;
        writers.block = entry - 1;
    }
    return writers;
}

Range WriteHistory::followed() const {
    const Range buffer = device_.buffers.rangeOf(part_.buffer);
    return buffer.holds(buffer.first + part_.offset, part_.bytes) ? Range{buffer.first + part_.offset, part_.bytes}
                                                                  : Range();
}

std::vector<std::uint8_t> WriteHistory::valueNow() const {
    const Range range = followed();
    return {at<std::uint8_t>(range.first), at<std::uint8_t>(range.end())};
}

void WriteHistory::add(PastWrite write) {
    ++count_;
    writes_.push_back(std::move(write));
    if (writes_.size() > History::mostKept) writes_.pop_front();
}

/// The host's own code is not followed, so only a change shows that it wrote.
void WriteHistory::noteHostsWrite() {
    std::vector<std::uint8_t> now = valueNow();
    if (value_.empty() && map_ == nullptr && mappedMemory.contains(followed().first)) value_.resize(now.size());
    if (!now.empty() && !value_.empty() && now != value_)
        add({.by = PastWrite::By::Host, .launch = device_.launcher.endedCount(), .value = now});
    value_ = std::move(now);
}

void WriteHistory::beginLaunch() {
    noteHostsWrite();
    range_ = followed();
    device_.probes.turnOnWhere([&](ProbeKind kind) { return range_.bytes != 0 && isWrite(kind); });
}

void WriteHistory::addOfThread(Worker& worker, ThreadsWrite write, const Range& written, const void* bytes) {
    if (map_ != nullptr) map_->add(written, worker.blockNumber());
    if (range_.bytes == 0 || !written.overlaps(range_)) return;
    write.by.block = worker.blockNumber();
    write.range = commonPart(written, range_);
    const auto* const first = static_cast<const std::uint8_t*>(bytes) + (write.range.first - written.first);
    write.bytes.assign(first, first + write.range.bytes);
    WorkersWrites& own = ofWorkers_.own();
    // The members of one struct come one by one.
    for (ThreadsWrite& earlier : own.last | std::views::reverse | std::views::take(warpLanes)) {
        if (earlier.by != write.by) continue;
        if (write.isAtomic || earlier.range.end() != write.range.first) break;
        earlier.range.bytes += write.range.bytes;
        earlier.bytes.insert(earlier.bytes.end(), write.bytes.begin(), write.bytes.end());
        return;
    }
    ++own.count;
    own.last.push_back(std::move(write));
    if (own.last.size() > History::mostKept) own.last.pop_front();
}

void WriteHistory::onProbe(Worker& worker, const ProbeHit& hit) {
    if (!isWrite(hit.probe.kind)) return;
    const bool isRange = hit.probe.kind == ProbeKind::WriteRange;
    addOfThread(worker, {{0, hit.thread}, hit.caller, hit.probe.kind == ProbeKind::Atomic},
                {hit.first, isRange ? hit.second : hit.probe.bytes}, at(isRange ? hit.first : addressOf(&hit.second)));
}

void WriteHistory::onWarpProbe(Worker& worker, const WarpHit& hit) {
    const bool isRange = hit.probe.kind == ProbeKind::WriteRange;
    Range run;
    forEachLane(hit.lanes, [&](unsigned lane) {
        const Range written{hit.firsts[lane], isRange ? hit.seconds[lane] : hit.probe.bytes};
        if (written.overlaps(range_)) onProbe(worker, hit.ofLane(lane));
        if (map_ == nullptr) return;
        if (written.first != run.end()) map_->add(std::exchange(run, {written.first, 0}), worker.blockNumber());
        run.bytes += written.bytes;
    });
    if (map_ != nullptr) map_->add(run, worker.blockNumber());
}

void WriteHistory::onFetch(Worker& worker, const HeardFetch& fetch) {
    const Binding& binding = *fetch.site.binding;
    if (!binding.surface) return;
    if (const auto offset = binding.landingAt(binding.surfacePlaceOf(fetch.words), fetch.form).offset)
        addOfThread(worker, {{0, fetch.thread}, fetch.site.caller},
                    {binding.texture->first + *offset, fetch.form.type.bytes}, &fetch.words[firstWrittenWord]);
}

void WriteHistory::endLaunch(const RunningLaunch& launch, const ByteSet* changed) {
    if (changed != nullptr && range_.bytes != 0 && changed->firstIn(range_)) {
        const std::size_t kept = std::min<std::size_t>(countOfLastLaunch_, writes_.size());
        count_ += countOfLastLaunch_ - kept;
        for (PastWrite& write : std::vector(writes_.end() - static_cast<std::ptrdiff_t>(kept), writes_.end())) {
            write.launch = launch.number;
            add(std::move(write));
        }
    }
    std::vector<ThreadsWrite> all;
    std::uint64_t count = 0;
    for (WorkersWrites& own : ofWorkers_.all()) {
        std::ranges::move(own.last, std::back_inserter(all));
        count += own.count;
    }
    ofWorkers_.clear();
    if (count != 0) countOfLastLaunch_ = count;
    count_ += count - all.size();
    std::ranges::stable_sort(all, {}, [](const ThreadsWrite& write) { return write.by.block; });
    for (const ThreadsWrite& write : all) {
        std::vector<std::uint8_t> value = write.isAtomic ? std::vector<std::uint8_t>(range_.bytes) : value_;
        std::ranges::copy(write.bytes, value.begin() + range_.offsetOf(write.range.first));
        if (!write.isAtomic) value_ = value;
        add({write.isAtomic ? PastWrite::By::Atomic : PastWrite::By::Thread, launch.number,
             device_.modules.placeOf(write.caller), launch.kernel.name, positionOf(launch.traced(), write.by), value});
    }
    value_ = valueNow();
}

void WriteHistory::endTransfer(const QueuedTransfer& queued) {
    const Range range = followed();
    const Extent& box = queued.transfer.box;
    const TransferRows to(queued, TransferEnd::Destination);
    if (range.bytes == 0 || !range.overlaps({to.first(), to.span.reach})) return;
    for (std::size_t row = 0; row < box[1] * box[2]; ++row) {
        const Range written{to.start(row % box[1], row / box[1]), box[0]};
        if (!written.overlaps(range)) continue;
        PastWrite write{.by = queued.transfer.from ? PastWrite::By::Copy : PastWrite::By::Fill,
                        .launch = device_.launcher.endedCount(),
                        .place = device_.recorder.callPlace(),
                        .name = device_.recorder.callName(),
                        .value = value_ = valueNow()};
        if (const Range common = commonPart(written, range); queued.transfer.from) {
            const Address source = TransferRows(queued, TransferEnd::Source).start(row % box[1], row / box[1]);
            write.source = device_.buffers.partAt({source + (common.first - written.first), common.bytes});
        }
        add(std::move(write));
        return;
    }
}

History WriteHistory::finish() {
    noteHostsWrite();
    return {{writes_.begin(), writes_.end()}, count_};
}

} // namespace texelscope::emulator
