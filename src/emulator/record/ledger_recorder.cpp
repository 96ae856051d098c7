#include "emulator/record/ledger_recorder.hpp"

#include "emulator/device/transfers.hpp"

namespace texelscope::emulator {

namespace {

std::size_t withHashOf(std::size_t hash, std::size_t offset, const Range& range) {
    constexpr std::size_t oddFactor = 0x100000001B3;
    return (hash * oddFactor + offset) * oddFactor +
           std::hash<std::string_view>()({at<char>(range.first), range.bytes});
}

Buffer bytesIn(const Range& range) { return Buffer(Bytes(at(range.first), at(range.end()))); }

} // namespace

std::size_t LedgerRecorder::indexOfPlace(const Place& place, const std::string& kernel) {
    const auto [entry, isNew] = placeIndexes_.try_emplace({place.addresses, kernel}, places_.size());
    if (isNew) places_.push_back({place, kernel});
    return entry->second;
}

std::optional<std::size_t> LedgerRecorder::indexOfBlockAt(Address address) const {
    const auto after = blockIndexes_.upper_bound(address);
    if (after == blockIndexes_.begin()) return std::nullopt;
    const LedgerBlock& block = blocks_[std::prev(after)->second];
    return Range{block.address, block.bytes}.contains(address) ? std::optional(std::prev(after)->second) : std::nullopt;
}

void LedgerRecorder::addBlock(const Range& range, const Place& place) {
    if (!isKept()) return;
    const std::scoped_lock lock(lock_);
    blockIndexes_[range.first] = blocks_.size();
    blocks_.push_back({range.first, range.bytes, indexOfPlace(place)});
}

bool LedgerRecorder::masksBlock(Address address) const {
    if (!isKept()) return false;
    const std::optional<std::size_t> index = indexOfBlockAt(address);
    return index && std::ranges::binary_search(request_->mask.blocks, blocks_[*index].address);
}

bool LedgerRecorder::masksSite(const Place& place, std::size_t texture) const {
    return isKept() && std::ranges::any_of(request_->mask.sites, [&](const LedgerSite& site) {
               return site.texture == texture && site.place.addresses == place.addresses;
           });
}

bool LedgerRecorder::masksKernel(std::string_view name) const {
    return isKept() && std::ranges::count(request_->mask.kernels, name) > 0;
}

std::optional<WriteLog::Stretch> LedgerRecorder::beginStretch(Address address) {
    const std::scoped_lock lock(lock_);
    const std::optional<std::size_t> index = indexOfBlockAt(address);
    if (!index) return std::nullopt;
    const Range block{blocks_[*index].address, blocks_[*index].bytes};
    const Reservation& marks = marks_.try_emplace(*index, Range{0, block.bytes}).first->second;
    return WriteLog::Stretch{block, *index, at<std::uint8_t>(marks.range().first), address, address};
}

void LedgerRecorder::addWrite(WriteLog& log, const Access& access, bool afterFault) {
    if (access.use == Use::Atomic && !afterFault) ++log.sharedEffects;
    auto stretch = std::ranges::find_if(log.stretches,
                                        [&](const WriteLog::Stretch& s) { return s.block.contains(access.address); });
    if (stretch == log.stretches.end()) {
        const std::optional<WriteLog::Stretch> begun = beginStretch(access.address);
        if (!begun) return;
        stretch = log.stretches.insert(stretch, *begun);
    }
    const Address end = std::min(access.address + access.bytes, stretch->block.end());
    stretch->first = std::min(stretch->first, access.address);
    stretch->end = std::max(stretch->end, end);
    for (std::uint8_t& mark :
         std::span(stretch->marks + (access.address - stretch->block.first), end - access.address)) {
        if (afterFault) mark |= write_marks::afterFault;
        else if ((mark & write_marks::count) != write_marks::count) ++mark;
    }
}

void LedgerRecorder::addWrites(WriteLog& log, const ByteSet& changed) {
    if (!isKept()) return;
    changed.forEachRunIn({0, ~Address{0}},
                         [&](const Range& run) { addWrite(log, {run.first, run.bytes, Use::Write}, false); });
}

void LedgerRecorder::takeBack(const WriteLog& log) {
    for (const WriteLog::Stretch& stretch : log.stretches)
        std::fill_n(stretch.marks + (stretch.first - stretch.block.first), stretch.end - stretch.first, 0);
}

void LedgerRecorder::addEntry(const WriteLog::Stretch& stretch) {
    const std::size_t offset = stretch.first - stretch.block.first;
    const Range written{stretch.first, stretch.end - stretch.first};
    const std::span marks(stretch.marks + offset, written.bytes);
    const Range marked{addressOf(marks.data()), marks.size()};
    if (countsWrites()) kept_.push_back({stretch.index, offset, bytesIn(written), bytesIn(marked)});
    entries_.push_back({steps_.size(), stretch.index,
                        marks.size() - static_cast<std::size_t>(std::ranges::count(marks, 0)),
                        withHashOf(0, offset, written)});
    std::ranges::fill(marks, 0);
    // Giving large ones back keeps a program that frees its blocks within its memory.
    if (marked.bytes >= hugePageBytes) discardPages(marked);
    if (masksBlock(stretch.block.first)) std::memset(at(stretch.block.first), 0, stretch.block.bytes);
}

void LedgerRecorder::addLaunch(const Place& place, const std::string& kernel, std::span<const WriteLog> logs,
                               bool hadFault) {
    if (!isKept()) return;
    LedgerStep step{indexOfPlace(place, kernel), hadFault};
    std::map<std::size_t, WriteLog::Stretch> joined;
    for (const WriteLog& log : logs) {
        step.sharedEffects += log.sharedEffects;
        for (const WriteLog::Stretch& stretch : log.stretches) {
            WriteLog::Stretch& whole = joined.try_emplace(stretch.index, stretch).first->second;
            whole.first = std::min(whole.first, stretch.first);
            whole.end = std::max(whole.end, stretch.end);
        }
    }
    for (const auto& [index, stretch] : joined) addEntry(stretch);
    steps_.push_back(step);
}

void LedgerRecorder::addTransfer(const Place& place, const QueuedTransfer& done) {
    if (!isKept()) return;
    const Extent& box = done.transfer.box;
    for (const TransferEnd end : done.transfer.ends()) {
        const TransferRows rows(done, end);
        const std::optional<std::size_t> index = indexOfBlockAt(rows.first());
        if (!index) continue;
        LedgerBlock& block = blocks_[*index];
        if (const BlockPointer& own = rows.pointee.block; own && own->element) block.element = own->element->type;
        LedgerEntry entry{steps_.size(), *index, texelCount(box)};
        for (std::size_t row = 0; row < box[1] * box[2]; ++row) {
            const Address first = rows.start(row % box[1], row / box[1]);
            entry.hash = withHashOf(entry.hash, first - block.address, {first, box[0]});
        }
        entries_.push_back(entry);
    }
    steps_.push_back({indexOfPlace(place)});
}

Ledger LedgerRecorder::finish(const Trace& trace) {
    std::vector<LedgerSite> sites;
    sites.reserve(trace.sites.size());
    for (const TracedSite& site : trace.sites) sites.push_back({site.when.place, site.texture});
    return {std::move(places_),          std::move(sites), Shared(std::move(blocks_)), Shared(std::move(steps_)),
            Shared(std::move(entries_)), std::move(kept_)};
}

} // namespace texelscope::emulator
