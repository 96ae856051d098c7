#include "emulator/record/buffer_list.hpp"

#include "emulator/device/filled.hpp"
#include "emulator/device/launches.hpp"
#include "emulator/device/pointers.hpp"
#include "emulator/device/variables.hpp"

#include <ranges>

namespace texelscope::emulator {

namespace {

constexpr std::uint32_t neverEnds = std::numeric_limits<std::uint32_t>::max();

std::optional<TexelFormat> elementOf(texelscope_rt::TypeFacts type) {
    const std::optional<ScalarType> scalar = scalarTypeOf(type);
    if (!scalar) return std::nullopt;
    return TexelFormat{*scalar, std::clamp<std::size_t>(type.bytes / type.scalarBytes, 1, 4)};
}

/// The commonest distance from one touched stretch to the next; 0 if there are too few.
std::size_t rowDistanceIn(const ByteSet& touched, const Range& buffer) {
    // Such as the other members of a struct.
    constexpr std::size_t widestGapInRow = 32;
    std::map<std::size_t, std::size_t> counts;
    Range row;
    touched.forEachRunIn(buffer, [&](const Range& run) {
        if (row.bytes != 0 && run.first - row.end() < widestGapInRow) {
            row = spanning(row, run);
            return;
        }
        if (row.bytes != 0) ++counts[run.first - row.first];
        row = run;
    });
    return counts.empty() ? 0
                          : std::ranges::max_element(counts, {}, [](const auto& count) { return count.second; })->first;
}

} // namespace

void BufferList::add(const BlockPointer& block, std::uint32_t endedLaunches, std::size_t allocation) {
    if (!isKept_) return;
    const BufferId id = nextId_++;
    live_[block->range.first] = &(entries_[id] = {{.id = id,
                                                   .allocatedAt = block->allocatedAt,
                                                   .kind = block->kind,
                                                   .address = block->range.first,
                                                   .bytes = block->range.bytes,
                                                   .life = {endedLaunches + 1, neverEnds}},
                                                  block,
                                                  allocation});
}

void BufferList::add(const Variable& variable, std::uint32_t endedLaunches) {
    const bool isRegistered = variable.kind == MemoryKind::Pinned;
    if (!isKept_ || (variable.name.empty() && !isRegistered)) return;
    const BufferId id = nextId_++;
    live_[variable.range.first] = &(entries_[id] = {{.id = id,
                                                     .name = variable.name,
                                                     .allocatedAt = variable.declaredAt,
                                                     .kind = variable.kind,
                                                     .address = variable.range.first,
                                                     .bytes = variable.range.bytes,
                                                     .element = elementOf(variable.type),
                                                     .life = {endedLaunches + 1, neverEnds}}});
    live_[variable.range.first]->facts.rowBytes = live_[variable.range.first]->facts.pitch = variable.rowBytes;
}

void BufferList::remove(Address first, std::uint32_t endedLaunches) {
    constexpr BufferId mostListed = 1 << 14;
    Entry* const entry = holding(first);
    if (entry == nullptr) return;
    entry->facts.life.last = endedLaunches;
    live_.erase(first);
    if (entry->facts.life.first > endedLaunches || entries_.size() > mostListed) entries_.erase(entry->facts.id);
}

BufferList::Entry* BufferList::holding(Address address) {
    const std::optional<BufferPart> part = partAt({address, 1});
    return part ? &entries_.at(part->buffer) : nullptr;
}

std::optional<BufferPart> BufferList::partAt(const Range& range) const {
    const auto after = live_.upper_bound(range.first);
    if (after == live_.begin()) return std::nullopt;
    const BufferFacts& facts = std::prev(after)->second->facts;
    if (!Range{facts.address, facts.bytes}.contains(range.first)) return std::nullopt;
    return BufferPart{facts.id, range.first - facts.address, range.bytes};
}

Range BufferList::rangeOf(BufferId buffer) const {
    const auto found = entries_.find(buffer);
    if (found == entries_.end() || found->second.facts.life.last != neverEnds) return {};
    return {found->second.facts.address, found->second.facts.bytes};
}

void BufferList::describeArray(const Block& block, std::vector<Extent> levels) {
    if (Entry* const entry = holding(block.range.first)) entry->facts.levels = std::move(levels);
}

void BufferList::name(const Block& block, std::size_t countBefore, const char* name, texelscope_rt::TypeFacts type) {
    Entry* const entry = holding(block.range.first);
    if (entry == nullptr || entry->allocation <= countBefore) return;
    entry->facts.name = name;
    Entry* const namesake = holding(std::exchange(lastWithName_[name], block.range.first));
    entry->hasNamesake = namesake != nullptr && namesake != entry && namesake->facts.name == name;
    if (entry->hasNamesake) namesake->hasNamesake = true;
    if (block.kind != MemoryKind::Array && elementOf(type)) entry->facts.element = elementOf(type);
}

void BufferList::noteTransferTo(Address address) {
    if (Entry* const entry = holding(address)) entry->facts.isCopiedTo = true;
}

void BufferList::beginLaunch(const RunningLaunch& launch) {
    if (!isKept_) return;
    for (const auto& [parameter, pointer] : launch.pointerArguments()) {
        Entry* const entry = holding(pointer);
        if (entry == nullptr) continue;
        if (entry->facts.name.empty() || (std::exchange(entry->hasNamesake, false) && *parameter->name != '\0'))
            entry->facts.name = parameter->name;
        if (!entry->facts.element && parameter->type.pointers == 1)
            entry->facts.element = elementOf(parameter->type.facts);
    }
}

void BufferList::learnRows(const RunTouches& touches) {
    for (Entry* entry : live_ | std::views::values) {
        const Range range{entry->facts.address, entry->facts.bytes};
        entry->rowDistance = rowDistanceIn(touches.changed.firstIn(range) ? touches.changed : touches.plain, range);
    }
}

/// The first launch that writes it tells the most, and until then the first that is given it.
void BufferList::addClues(Entry& entry, const RunningLaunch& launch, bool writes) {
    constexpr std::size_t mostNumbers = 64;
    std::optional<LaunchClues>& clues = entry.facts.clues;
    if (clues && (clues->writes || !writes)) return;
    const TracedLaunch traced = launch.traced();
    const std::span arguments = launch.queued.arguments;
    std::vector<std::uint32_t> numbers(std::min(arguments.size() / sizeof(std::uint32_t), mostNumbers));
    std::memcpy(numbers.data(), arguments.data(), std::span(numbers).size_bytes());
    std::erase_if(numbers, [&](std::uint32_t number) { return number < 2 || entry.facts.bytes % number != 0; });
    clues = {traced.grid, traced.block, std::move(numbers), entry.rowDistance, writes};
}

void BufferList::endLaunch(const RunningLaunch& launch, const ByteSet& changed) {
    constexpr std::size_t mostRanges = 4096;
    if (!isKept_) return;
    for (const ByteSet::Piece& piece : changed.pieces()) {
        // Several variables may lie in one piece.
        auto next = live_.upper_bound(piece.range.first);
        for (next = next == live_.begin() ? next : std::prev(next);
             next != live_.end() && next->first < piece.range.end(); ++next) {
            std::vector<LaunchRange>& writers = next->second->facts.writers;
            if ((!writers.empty() && writers.back().last == launch.number) ||
                !changed.firstIn({next->first, next->second->facts.bytes}))
                continue;
            if (writers.empty() || (writers.back().last + 1 != launch.number && writers.size() < mostRanges))
                writers.push_back({launch.number});
            writers.back().last = launch.number;
            addClues(*next->second, launch, true);
        }
    }
    for (const Address word : launch.argumentWords()) {
        if (Entry* const entry = holding(word)) addClues(*entry, launch, false);
    }
    if (launch.recordsDetail) learnRows({});
}

std::vector<BufferId> BufferList::live() const {
    std::vector<BufferId> ids;
    ids.reserve(live_.size());
    for (const auto& [first, entry] : live_) ids.push_back(entry->facts.id);
    std::ranges::sort(ids);
    return ids;
}

Buffer BufferList::marksOf(BufferId buffer, const RunTouches& touches) const {
    const Range range = rangeOf(buffer);
    const BlockPointer& block = entries_.at(buffer).block;
    Bytes all(range.bytes, std::byte{byte_marks::filled});
    const auto marksIn = [&](const Range& part) {
        return std::span(reinterpret_cast<std::uint8_t*>(&all[part.first - range.first]), part.bytes);
    };
    forEachPart(block ? range : Range(), pageBytes, [&](const Range& part) {
        const PageBits& isFilled = filled::bitsOf(part.first);
        if (block->hasDataInAll(part) && &isFilled == &allBits) return;
        const PageBits isData = block->dataBitsIn(part.first);
        const std::span marks = marksIn(part);
        for (std::size_t i = 0; i < marks.size(); ++i) {
            marks[i] = hasBit(isFilled, i) ? byte_marks::filled : 0;
            if (!hasBit(isData, i)) marks[i] |= byte_marks::padding;
        }
    });
    touches.plain.forEachRunIn(range, [&](const Range& run) {
        for (std::uint8_t& mark : marksIn(run)) mark |= byte_marks::read;
    });
    touches.changed.forEachRunIn(range, [&](const Range& run) {
        for (std::uint8_t& mark : marksIn(run))
            mark = (mark & byte_marks::padding) | byte_marks::filled | byte_marks::written;
    });
    return Buffer(std::move(all));
}

BufferFacts BufferList::factsOf(const Entry& entry) {
    BufferFacts facts = entry.facts;
    if (!entry.block) return facts;
    const PitchedRows& rows = entry.block->rows.pitch != 0 ? entry.block->rows : entry.block->viewedRows;
    facts.pitch = rows.pitch;
    facts.rowBytes = rows.rowBytes;
    facts.rowsInSlice = rows.inSlice;
    // Bytes are often only the way that something else is passed on.
    if (const std::optional<TexelFormat>& copied = entry.block->element;
        copied && (!facts.element || (facts.element->bytes() == 1 && copied->bytes() > 1)))
        facts.element = copied;
    return facts;
}

std::vector<BufferFacts> BufferList::liveFacts() const {
    std::vector<BufferFacts> all;
    all.reserve(live_.size());
    for (const auto& [first, entry] : live_) all.push_back(factsOf(*entry));
    return all;
}

std::vector<BufferFacts> BufferList::allFacts() const {
    std::vector<BufferFacts> all;
    all.reserve(entries_.size());
    for (const auto& [id, entry] : entries_) all.push_back(factsOf(entry));
    return all;
}

} // namespace texelscope::emulator
