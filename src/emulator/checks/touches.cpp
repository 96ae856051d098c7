#include "emulator/checks/touches.hpp"

#include "emulator/device/device.hpp"

namespace texelscope::emulator {

namespace {

template <class Visit> void forEachLine(Access access, Visit visit) {
    for (const Address end = access.address + access.bytes; access.address < end; access.address += access.bytes) {
        access.bytes = std::min(end - access.address, lineBytes - access.address % lineBytes);
        visit(access);
    }
}

} // namespace

Touches::Touches(Worker& worker)
    : worker_(worker), directoryMemory_({0, sizeof(Page**) << (addressBits - tableBits)}),
      directory_(at<Page**>(directoryMemory_.range().first)) {}

Touches::Page*& Touches::slotOf(Address address) {
    Page**& table = directory_[address >> tableBits];
    if (table == nullptr) table = at<Page*>(tables_.emplace_back(Range{0, pagesInTable * sizeof(Page*)}).range().first);
    return table[address / pageBytes % pagesInTable];
}

Touches::Page& Touches::pageAt(Address address, bool writes) {
    Page*& page = slotOf(address);
    if (page == nullptr) {
        if (usedPages_ == pages_.size()) pages_.emplace_back();
        page = &pages_[usedPages_++];
        const Range range{address - address % pageBytes, pageBytes};
        const RaceSearch& search = worker_.launch->search;
        *page = {.isMixed = search.isMixed(range), .first = range.first};
        for (const Address line : search.watchedLinesIn(range)) {
            page->watched |= std::uint64_t{1} << line / lineBytes % linesInPage;
            page->isMixed = true;
        }
    }
    if (writes && !std::exchange(page->isSaved, true)) worker_.device.undo.save(page->first);
    return *page;
}

[[gnu::always_inline]] inline bool Touches::addMixed(Page& page, std::size_t line, const Marks& marks) {
    const SyncClock& clock = worker_.scheduler.clock();
    const unsigned thread = worker_.scheduler.current();
    const Address address = page.first + line * lineBytes;
    std::uint32_t& index = page.recents[line];
    if (index >= recents_.size() || recents_[index].line != address) {
        index = static_cast<std::uint32_t>(recents_.size());
        recents_.push_back({.line = address, .ofOtherBlocks = page.lines[line]});
    }
    Recent& recent = recents_[index];
    if (recent.time < clock.lastBarrier) {
        recent = {.line = address, .ofOtherBlocks = recent.ofOtherBlocks};
    } else if (recent.thread / warpLanes != thread / warpLanes) {
        recent.ofOtherWarps.add(std::exchange(recent.ofWarp, {}));
        recent.own = recent.ofOtherLanes = {};
    } else if (recent.time < clock.lastMeeting[thread / warpLanes]) {
        recent.own = recent.ofOtherLanes = {};
    } else if (recent.thread != thread) {
        recent.ofOtherLanes.add(std::exchange(recent.own, {}));
    }
    recent.time = clock.now;
    recent.thread = thread;
    recent.own.add(marks);
    recent.ofWarp.add(marks);
    page.lines[line].add(marks);
    return marks.clashWith(recent.ofOtherLanes) || marks.clashWith(recent.ofOtherWarps) ||
           marks.clashWith(recent.ofOtherBlocks);
}

bool Touches::tryAddMixed(Page& page, std::size_t line, Marks marks) {
    // Adding the same again does no harm.
    return (page.watched >> line & 1) == 0 && !addMixed(page, line, marks);
}

void Touches::noteMixed(Address address) {
    if (std::ranges::any_of(newlyMixed_, [&](const Range& range) { return range.contains(address); })) return;
    const BlockPointer block = worker_.device.memory.blockAround(address);
    const Variable* const variable = block ? nullptr : worker_.device.variables.holding(address);
    newlyMixed_.push_back(block ? block->reserved : variable != nullptr ? variable->range : Range{address, 1});
    worker_.launch->mustRepeat = true;
}

void Touches::addInLine(const Access& access) {
    // Beside the atomics that it is made for, a peek is as harmless as they are.
    const Use use = access.has(texelscope_rt::Peek) ? Use::Atomic : access.use;
    const Marks marks = Marks::of(use, bitsInLine(access.address, access.bytes));
    Page& page = pageAt(access.address, marks.changed != 0);
    const std::size_t line = access.address / lineBytes % linesInPage;
    const bool followsAny = page.lines[line].clashWith(marks);
    if (!page.isMixed) {
        if (followsAny) noteMixed(access.address);
        page.lines[line].add(marks);
        return;
    }
    // The texture cache is not told of writes, so no barrier makes one safe to fetch.
    if (addMixed(page, line, marks) || (use == Use::Fetch && followsAny)) {
        page.contested |= std::uint64_t{1} << line;
        if (!worker_.launch->search.isInOrder()) worker_.launch->mustRepeat = true;
    }
    if ((page.watched >> line & 1) != 0) worker_.races.touchWatched(access);
}

void Touches::add(const Access& access) {
    forEachLine(access, [this](const Access& part) { addInLine(part); });
}

void Touches::addUnchecked(const Access& access) {
    forEachLine(access, [this](const Access& part) {
        pageAt(part.address, true).lines[part.address / lineBytes % linesInPage].changed |=
            bitsInLine(part.address, part.bytes);
    });
}

void Touches::absorb(const Page& other) {
    Page& own = pageAt(other.first, false);
    own.contested |= other.contested;
    for (std::size_t line = 0; line < linesInPage; ++line) {
        if (own.lines[line].clashWith(other.lines[line])) [[unlikely]] {
            own.contested |= std::uint64_t{1} << line;
            const std::uint64_t changed = own.lines[line].changed | other.lines[line].changed;
            if (!own.isMixed)
                noteMixed(own.first + line * lineBytes + static_cast<std::size_t>(std::countr_zero(changed)));
        }
        own.lines[line].add(other.lines[line]);
    }
}

void Touches::clear() {
    for (std::size_t i = 0; i < usedPages_; ++i) slotOf(pages_[i].first) = nullptr;
    usedPages_ = 0;
    newlyMixed_.clear();
}

RunTouches Touches::takeSum(std::span<Worker* const> workers) {
    Touches& all = workers[0]->touches;
    RunTouches sum;
    for (Worker* worker : workers.subspan(1)) {
        Touches& other = worker->touches;
        for (std::size_t i = 0; i < other.usedPages_; ++i) all.absorb(other.pages_[i]);
        std::ranges::copy(other.newlyMixed_, std::back_inserter(all.newlyMixed_));
        other.clear();
    }
    std::vector<std::pair<Address, const Page*>> inOrder(all.usedPages_);
    for (std::size_t i = 0; i < all.usedPages_; ++i) inOrder[i] = {all.pages_[i].first, &all.pages_[i]};
    std::ranges::sort(inOrder);
    PageBits bits;
    for (const auto& [first, page] : inOrder) {
        std::ranges::transform(page->lines, bits.begin(), &Marks::plain);
        sum.plain.add(first, bits);
        std::ranges::transform(page->lines, bits.begin(), &Marks::changed);
        sum.changed.add(first, bits);
        for (std::uint64_t lines = page->contested; lines != 0; lines &= lines - 1)
            sum.contestedLines.push_back(first + static_cast<std::size_t>(std::countr_zero(lines)) * lineBytes);
    }
    sum.newlyMixed = all.newlyMixed_;
    all.clear();
    return sum;
}

} // namespace texelscope::emulator
