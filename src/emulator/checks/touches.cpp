#include "emulator/checks/touches.hpp"

#include "emulator/device/device.hpp"
#include "emulator/device/filled.hpp"

namespace texelscope::emulator {

Touches::Touches(Worker& worker)
    : worker_(worker), directoryMemory_({0, sizeof(Group**) << (addressBits - tableBits)}),
      directory_(at<Group**>(directoryMemory_.range().first)) {}

Touches::Group*& Touches::slotOf(Address address) {
    Group**& table = directory_[address >> tableBits];
    if (table == nullptr)
        table = at<Group*>(tables_.emplace_back(Range{0, groupsInTable * sizeof(Group*)}).range().first);
    return table[address / groupBytes % groupsInTable];
}

Touches::Group& Touches::groupAt(Address address) {
    Group*& group = slotOf(address);
    if (group != nullptr) return *group;
    if (usedGroups_ == groups_.size()) groups_.emplace_back();
    group = &groups_[usedGroups_++];
    group->first = address - address % groupBytes;
    return *group;
}

PageBits& Touches::takeBits() {
    if (freeBits_.empty()) {
        if (usedBits_ == bits_.size()) bits_.emplace_back();
        freeBits_.push_back(&bits_[usedBits_++]);
    }
    PageBits& bits = *freeBits_.back();
    freeBits_.pop_back();
    return bits = noBits;
}

const PageBits* Touches::kept(const PageBits& bits) {
    return bits == allBits ? &allBits : bits == noBits ? &noBits : &(takeBits() = bits);
}

/// Most pages are soon touched all over, and from then on need no marks of their own.
void Touches::releaseFullBits() {
    const auto release = [&](PageBits*& bits) {
        if (bits == &none_ || bits == &all_) return true;
        if ((bits->front() & bits->back()) != allBits[0] || *bits != allBits) return false;
        freeBits_.push_back(std::exchange(bits, &all_));
        return true;
    };
    std::erase_if(unfinished_, [&](Page* page) {
        if (!release(page->plain) || !release(page->changed)) return false;
        page->isFreeToRead = page->changed == &none_ && page->readable == &allBits && !page->isMixed;
        return true;
    });
    unfinishedAtLastLook_ = unfinished_.size();
    blocksSinceLastLook_ = 0;
}

void Touches::beginBlock() {
    constexpr std::size_t mostIdleHistories = 256;
    // A look at a page costs far less than a block does.
    if (++blocksSinceLastLook_ > unfinished_.size()) releaseFullBits();
    forgetThreads();
    if (withHistories_.size() > mostIdleHistories) releaseHistories();
}

void Touches::findUsableBytes(Page& page, Address first) {
    Device& device = worker_.device;
    const Range whole{first, pageBytes};
    page.readable = page.writable = &noBits;
    if (cudaMemory.contains(first)) {
        if (!lastBlock_ || !lastBlock_->reserved.contains(first)) lastBlock_ = device.memory.blockAround(first);
        if (!lastBlock_ || lastBlock_->freedAt) return;
        page.writable = lastBlock_->hasDataInAll(whole) ? &allBits : kept(lastBlock_->dataBitsIn(first));
        const PageBits& isFilled = filled::bitsOf(first);
        if (&isFilled == &allBits) page.readable = page.writable;
        else if (&isFilled == &noBits || page.writable == &allBits) page.readable = &isFilled;
        else page.readable = kept(commonBits(isFilled, *page.writable));
    } else if (device.modules.holdsConstant(first) && device.modules.holdsConstant(whole.end() - 1)) {
        page.readable = &allBits;
    } else {
        PageBits readable{};
        PageBits writable{};
        for (const Variable* variable : device.variables.in(whole)) {
            if (variable->isHostCopy() || variable->awaitsValue) continue;
            setBits(readable, commonPart(variable->range, whole), true);
            setBits(writable, commonPart(variable->range, whole), !variable->isConstant);
        }
        page.readable = kept(readable);
        page.writable = kept(writable);
    }
}

Touches::Page& Touches::pageAt(Address address, bool writes) {
    constexpr std::size_t fewPages = 64;
    if (unfinished_.size() > 2 * unfinishedAtLastLook_ + fewPages) releaseFullBits();
    Group& group = groupAt(address);
    const std::size_t index = address / pageBytes % pagesInGroup;
    Page& page = group.pages[index];
    const Range range{pageOf(address), pageBytes};
    if (page.writable == nullptr) {
        const RaceSearch& search = worker_.launch->search;
        page = {.plain = &takeBits(), .changed = &none_, .isMixed = search.isMixed(range)};
        findUsableBytes(page, range.first);
        for (const Address line : search.watchedLinesIn(range)) {
            page.watched |= std::uint64_t{1} << lineInPage(line);
            page.isMixed = true;
        }
        group.known |= std::uint64_t{1} << index;
        unfinished_.push_back(&page);
    }
    if (writes && page.changed == &none_) {
        if (group.undo == nullptr) group.undo = &worker_.device.undo.groupAt(group.first);
        worker_.device.undo.save(*group.undo, range.first);
        if (page.plain == &all_) unfinished_.push_back(&page);
        page.changed = &takeBits();
        page.isFreeToRead = false;
    }
    return page;
}

bool Touches::prepare(Address address, Use use) {
    if (address >> addressBits != 0) return false;
    const bool wasKnown = find(address) != nullptr;
    const Page& page = pageAt(address, false);
    // A page that cannot be written may not even exist.
    if (use == Use::Read || page.changed != &none_ || page.writable == &noBits) return !wasKnown;
    pageAt(address, true);
    return true;
}

void Touches::learnFrom(const LineAccess& access, Use use) {
    const Page* const page = find(access.line);
    if (page == nullptr || page->isMixed) return;
    const Marks before{(*page->plain)[lineInPage(access.line)], (*page->changed)[lineInPage(access.line)]};
    if (Marks::of(use, access.bits).clashesWith(before) != 0) noteMixed(access.first());
}

std::uint64_t Touches::onlyWrittenIn(Address line) const {
    const Page* const page = find(line);
    // A read of written bytes would have shown the page to be mixed.
    if (page == nullptr || page->isMixed || page->isUpdated) return 0;
    return (*page->plain)[lineInPage(line)] & (*page->changed)[lineInPage(line)];
}

bool Touches::isAnyFilled(const Range& range) const {
    bool isFilled = false;
    forEachPart(range, lineBytes, [&](const Range& part) {
        const std::size_t line = lineInPage(part.first);
        const Page* const page = find(part.first);
        const std::uint64_t all =
            filled::bitsOf(pageOf(part.first))[line] | (page != nullptr ? (*page->changed)[line] : 0);
        isFilled = isFilled || (all & bitsInLine(part.first, part.bytes)) != 0;
    });
    return isFilled;
}

void Touches::beginHistories(Page& page) {
    page.histories = &takeBits();
    withHistories_.push_back(&page);
}

void Touches::releaseHistories() {
    for (Page* page : withHistories_) freeBits_.push_back(std::exchange(page->histories, nullptr));
    withHistories_.clear();
}

void Touches::noteMixed(Address address) {
    if (std::ranges::any_of(newlyMixed_, [&](const Range& range) { return range.contains(address); })) return;
    const BlockPointer block = worker_.device.memory.blockAround(address);
    const Variable* const variable = block ? nullptr : worker_.device.variables.holding(address);
    newlyMixed_.push_back(block ? block->reserved : variable != nullptr ? variable->range : Range{address, 1});
    worker_.launch->mustRepeat = true;
}

void Touches::addInLine(const Access& access) {
    const Range part{access.address, access.bytes};
    // Beside the atomics that it is made for, a peek is as harmless as they are.
    const Use use = access.has(texelscope_rt::Peek) ? Use::Atomic : access.use;
    const Marks marks = Marks::of(use, bitsInLine(part.first, part.bytes));
    Page& page = pageAt(part.first, marks.changed != 0);
    const std::size_t line = lineInPage(part.first);
    const Marks before{(*page.plain)[line], (*page.changed)[line]};
    const bool followsAny = before.clashesWith(marks) != 0;
    // No worker knows what the others fill, so only a run in order can tell which atomic finds no value.
    bool isContested = use == Use::Atomic && cudaMemory.contains(part.first) && !filled::hasAll(part);
    if (page.isMixed) {
        // The texture cache is not told of writes, so no barrier makes one safe to fetch.
        isContested = addMixed(page, marks, before, worker_.accessOfThread(part), worker_.runningWarp()) ||
                      isContested || (use == Use::Fetch && followsAny);
    } else if (followsAny) {
        noteMixed(part.first);
    }
    if (isContested) page.contested |= std::uint64_t{1} << line;
    if (isContested && !worker_.launch->search.isInOrder()) worker_.launch->mustRepeat = true;
    if ((page.watched >> line & 1) != 0) worker_.races.touchWatched(access);
    (*page.plain)[line] |= marks.plain;
    (*page.changed)[line] |= marks.changed;
}

void Touches::add(const Access& access) {
    forEachPart({access.address, access.bytes}, lineBytes, [&](const Range& part) {
        addInLine({part.first, part.bytes, access.use, access.caller, access.traits});
    });
}

void Touches::addUnchecked(const Access& access) {
    forEachPart({access.address, access.bytes}, pageBytes,
                [&](const Range& part) { setBits(*pageAt(part.first, true).changed, part, true); });
}

void Touches::absorb(Page& own, const Page& other, Address first) {
    own.contested |= other.contested;
    own.isUpdated = own.isUpdated || other.isUpdated;
    const bool isOnlyRead = own.changed == &none_ && *other.changed == noBits;
    for (std::size_t line = 0; !isOnlyRead && line < linesInPage; ++line) {
        const Marks owns{(*own.plain)[line], (*own.changed)[line]};
        const std::uint64_t clashes = owns.clashesWith({(*other.plain)[line], (*other.changed)[line]});
        if (clashes == 0) [[likely]]
            continue;
        own.contested |= std::uint64_t{1} << line;
        if (!own.isMixed) noteMixed(first + line * lineBytes + static_cast<std::size_t>(std::countr_zero(clashes)));
    }
    addBits(*own.plain, *other.plain);
    if (isOnlyRead) return;
    if (own.changed == &none_) own.changed = &takeBits();
    addBits(*own.changed, *other.changed);
}

void Touches::clear() {
    for (std::size_t i = 0; i < usedGroups_; ++i) {
        Group& group = groups_[i];
        slotOf(group.first) = nullptr;
        forEachBit(std::exchange(group.known, 0), [&](unsigned index) { group.pages[index].writable = nullptr; });
        group.undo = nullptr;
    }
    usedGroups_ = usedBits_ = unfinishedAtLastLook_ = blocksSinceLastLook_ = 0;
    freeBits_.clear();
    unfinished_.clear();
    newlyMixed_.clear();
    lastBlock_.reset();
    withHistories_.clear();
}

RunTouches Touches::takeSum(std::span<Worker* const> workers) {
    struct Owned {
        Group* group = nullptr;
        Touches* owner = nullptr;
    };
    std::vector<Owned> groups;
    for (Worker* worker : workers) {
        Touches& touches = worker->touches;
        for (std::size_t i = 0; i < touches.usedGroups_; ++i) groups.push_back({&touches.groups_[i], &touches});
    }
    const auto firstOf = [](const Owned& owned) { return owned.group->first; };
    std::ranges::sort(groups, {}, firstOf);

    RunTouches sum;
    const auto addPage = [&](std::span<const Owned> alike, unsigned index) {
        const auto knowsIt = [&](const Owned& owned) { return (owned.group->known >> index & 1) != 0; };
        const auto holder = std::ranges::find_if(alike, knowsIt);
        Page& page = holder->group->pages[index];
        const Range range{holder->group->first + index * pageBytes, pageBytes};
        for (const Owned& other : std::span(holder + 1, alike.end())) {
            if (knowsIt(other)) holder->owner->absorb(page, other.group->pages[index], range.first);
        }
        for (const auto& [bytes, bits] : {std::pair(&sum.plain, page.plain), std::pair(&sum.changed, page.changed)}) {
            if (bits == &holder->owner->all_) bytes->add(range);
            else if (bits != &holder->owner->none_) bytes->add(range.first, *bits);
        }
        sum.changesMixed =
            sum.changesMixed || page.isUpdated || (page.isMixed && page.changed != &holder->owner->none_);
        forEachBit(page.contested,
                   [&](unsigned line) { sum.contestedLines.push_back(range.first + line * lineBytes); });
    };
    for (auto first = groups.begin(); first != groups.end();) {
        const std::span alike(first, std::ranges::upper_bound(first, groups.end(), firstOf(*first), {}, firstOf));
        std::uint64_t known = 0;
        for (const Owned& owned : alike) known |= owned.group->known;
        forEachBit(known, [&](unsigned index) { addPage(alike, index); });
        first += std::ssize(alike);
    }
    for (Worker* worker : workers) {
        std::ranges::copy(worker->touches.newlyMixed_, std::back_inserter(sum.newlyMixed));
        worker->touches.clear();
    }
    return sum;
}

} // namespace texelscope::emulator
