#include "program/runtime/ledger_keeping.hpp"

#include "program/runtime/calls.hpp"
#include "program/runtime/transfer.hpp"
#include "program/runtime/watch.hpp"
#include "program/runtime/worker.hpp"

namespace texelscope::runtime {

namespace {

struct OpenLedger {
    std::mutex lock;
    std::vector<LedgerPlace> places;
    std::map<std::pair<std::vector<std::uint64_t>, std::string>, std::size_t> placeIndexes;
    std::vector<LedgerBlock> blocks;
    std::map<Address, std::size_t> blockIndexes;
    std::map<std::size_t, std::uint8_t*> marks; ///< by block, and all 0 between launches
    std::vector<LedgerStep> steps;
    std::vector<LedgerEntry> entries;
    std::vector<KeptWrites> kept;
};
OpenLedger& openLedger() { return immortal<OpenLedger>(); }

std::size_t indexOfPlace(const Place& place, const std::string& kernel = "") {
    OpenLedger& ledger = openLedger();
    const auto [entry, isNew] = ledger.placeIndexes.try_emplace({place.addresses, kernel}, ledger.places.size());
    if (isNew) ledger.places.push_back({place, kernel});
    return entry->second;
}

std::optional<std::size_t> indexOfBlockAt(Address address) {
    const OpenLedger& ledger = openLedger();
    const auto after = ledger.blockIndexes.upper_bound(address);
    if (after == ledger.blockIndexes.begin()) return std::nullopt;
    const LedgerBlock& block = ledger.blocks[std::prev(after)->second];
    return Range{block.address, block.bytes}.contains(address) ? std::optional(std::prev(after)->second) : std::nullopt;
}

std::size_t withHashOf(std::size_t hash, std::size_t offset, const Range& range) {
    constexpr std::size_t oddFactor = 0x100000001B3;
    return (hash * oddFactor + offset) * oddFactor +
           std::hash<std::string_view>()({at<char>(range.first), range.bytes});
}

Buffer copyOf(const Range& range) { return Buffer(Bytes(at(range.first), at(range.end()))); }

std::optional<WriteLog::Stretch> beginStretch(Address address) {
    OpenLedger& ledger = openLedger();
    const std::scoped_lock lock(ledger.lock);
    const std::optional<std::size_t> index = indexOfBlockAt(address);
    if (!index) return std::nullopt;
    const Range block{ledger.blocks[*index].address, ledger.blocks[*index].bytes};
    std::uint8_t*& marks = ledger.marks[*index];
    if (marks == nullptr) marks = at<std::uint8_t>(reserve({0, block.bytes}).first);
    return WriteLog::Stretch{block, *index, marks, address, address};
}

void enterWrites(const WriteLog::Stretch& stretch) {
    OpenLedger& ledger = openLedger();
    const std::size_t offset = stretch.first - stretch.block.first;
    const Range written{stretch.first, stretch.end - stretch.first};
    const std::span marks(stretch.marks + offset, written.bytes);
    const Range marked{addressOf(marks.data()), marks.size()};
    if (request().ledger->keptStep == ledger.steps.size())
        ledger.kept.push_back({stretch.index, offset, copyOf(written), copyOf(marked)});
    ledger.entries.push_back({ledger.steps.size(), stretch.index,
                              marks.size() - static_cast<std::size_t>(std::ranges::count(marks, 0)),
                              withHashOf(0, offset, written)});
    std::ranges::fill(marks, 0);
    // Giving large ones back keeps a program that frees its blocks within its memory.
    if (marked.bytes >= hugePage) discard(marked);
    if (isMaskedBlock(stretch.block.first)) std::memset(at(stretch.block.first), 0, stretch.block.bytes);
}

} // namespace

bool keepsLedger() { return request().ledger.has_value(); }

void listInLedger(const Range& range, const Place& place) {
    if (!keepsLedger()) return;
    OpenLedger& ledger = openLedger();
    const std::scoped_lock lock(ledger.lock);
    ledger.blockIndexes[range.first] = ledger.blocks.size();
    ledger.blocks.push_back({range.first, range.bytes, indexOfPlace(place)});
}

bool isMaskedBlock(Address address) {
    if (!keepsLedger()) return false;
    const std::optional<std::size_t> index = indexOfBlockAt(address);
    return index && std::ranges::binary_search(request().ledger->mask.blocks, openLedger().blocks[*index].address);
}

bool isMaskedSite(Address caller, std::size_t texture) {
    return keepsLedger() && std::ranges::any_of(request().ledger->mask.sites, [&](const LedgerSite& site) {
               return site.texture == texture && site.place.addresses[0] == caller;
           });
}

bool isMaskedKernel(std::string_view name) {
    return keepsLedger() && std::ranges::count(request().ledger->mask.kernels, name) > 0;
}

void WriteLog::add(const Access& access, bool afterFault) {
    if (access.use == Use::Atomic && !afterFault) ++sharedEffects;
    auto stretch = std::ranges::find_if(stretches, [&](const Stretch& s) { return s.block.contains(access.address); });
    if (stretch == stretches.end()) {
        const std::optional<Stretch> begun = beginStretch(access.address);
        if (!begun) return;
        stretch = stretches.insert(stretch, *begun);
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

void enterLaunch(const Grid& grid) {
    if (!keepsLedger()) return;
    LedgerStep step{indexOfPlace(grid.place, grid.kernel.name)};
    std::map<std::size_t, WriteLog::Stretch> joined;
    for (Worker* worker : grid.crew) {
        const WriteLog log = std::exchange(worker->writes, {});
        step.sharedEffects += log.sharedEffects;
        for (const auto& [key, hit] : worker->hits) step.hadFault = step.hadFault || hit.finding.isFault();
        for (const WriteLog::Stretch& stretch : log.stretches) {
            WriteLog::Stretch& whole = joined.try_emplace(stretch.index, stretch).first->second;
            whole.first = std::min(whole.first, stretch.first);
            whole.end = std::max(whole.end, stretch.end);
        }
    }
    for (const auto& [index, stretch] : joined) enterWrites(stretch);
    openLedger().steps.push_back(step);
}

void enterTransfer(const Side& to, const Side* from, const Extent& box) {
    if (!keepsLedger()) return;
    OpenLedger& ledger = openLedger();
    for (const Side* side : {&to, from}) {
        const std::optional<std::size_t> index = side != nullptr ? indexOfBlockAt(side->pointee.address) : std::nullopt;
        if (!index) continue;
        LedgerBlock& block = ledger.blocks[*index];
        if (const BlockPointer& own = side->pointee.block; own && own->element) block.element = own->element->type;
        LedgerEntry entry{ledger.steps.size(), *index, texelCount(box)};
        for (std::size_t row = 0; row < box[1] * box[2]; ++row) {
            const Address first = side->row(row % box[1], row / box[1]);
            entry.hash = withHashOf(entry.hash, first - block.address, {first, box[0]});
        }
        ledger.entries.push_back(entry);
    }
    ledger.steps.push_back({indexOfPlace(callPlace())});
}

Ledger finishedLedger(const Trace& trace) {
    OpenLedger& ledger = openLedger();
    std::vector<LedgerSite> sites;
    sites.reserve(trace.sites.size());
    for (const TracedSite& site : trace.sites) sites.push_back({site.when.place, site.texture});
    return {std::move(ledger.places),          std::move(sites),
            Shared(std::move(ledger.blocks)),  Shared(std::move(ledger.steps)),
            Shared(std::move(ledger.entries)), std::move(ledger.kept)};
}

} // namespace texelscope::runtime
