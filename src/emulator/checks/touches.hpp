#pragma once

#include "emulator/checks/line_history.hpp"
#include "emulator/checks/race_search.hpp"
#include "emulator/device/undo_log.hpp"

#include <deque>
#include <list>

namespace texelscope::emulator {

class Worker;

/// Which bytes of device memory one worker's threads touch during one run of a launch. See race_search.hpp.
class Touches {
public:
    explicit Touches(Worker& worker);

    /// Before an access of the running thread that has passed its other checks.
    void add(const Access& access);
    /// For a write that must only be taken back with the launch.
    void addUnchecked(const Access& access);

    /// Adds an access from `start` on that needs no other check, or the part of one that lies in a page. Where it
    /// returns false, it may have added some of the lines.
    template <Use Kind> [[gnu::always_inline]] bool tryAdd(const Range& part, Address start, const Lanes& lanes) {
        Page* const page = find(part.first);
        return page != nullptr && tryAddInPage<Kind>(*page, part, start, lanes);
    }
    /// Makes `tryAdd` know the page. Returns whether it did not yet.
    bool prepare(Address address, Use use);
    /// Where `tryAdd` has failed all the same: learns whether that was for want of knowing that the memory is mixed.
    void learnFrom(const Range& range, Use use);

    /// Of bytes in CUDA's memory, with what this worker has written.
    [[nodiscard]] bool isAnyFilled(const Range& range) const;

    void beginBlock();
    /// For where no thread of the block that has run so far will run again, nor be waited for.
    void forgetThreads() { usedHistories_ = 0; }
    /// Empties the records of one run's workers.
    static RunTouches takeSum(std::span<Worker* const> workers);

private:
    struct Page {
        /// The bytes that can be used with no other check, or null for a page that is not yet known.
        const PageBits* writable = nullptr;
        const PageBits* readable = nullptr;
        // Each is `none_` or `all_` where it can be.
        PageBits* plain = nullptr;
        PageBits* changed = nullptr;
        PageBits* histories = nullptr; ///< if it is mixed: indexes, which count only where the entry points back
        std::uint64_t watched = 0;     ///< this and the next have a bit for each line
        std::uint64_t contested = 0;
        bool isMixed = false;
        bool isFreeToRead = false;
    };

    static constexpr std::size_t pagesInGroup = UndoLog::pagesInGroup;
    static constexpr std::size_t groupBytes = pagesInGroup * pageBytes;
    struct Group {
        std::array<Page, pagesInGroup> pages;
        std::uint64_t known = 0; ///< a bit for each
        Address first = 0;
        UndoLog::Group* undo = nullptr;
    };

    struct History {
        Address line = 0;
        Marks ofOtherBlocks;
        LineHistory ofBlock;
    };

    // An address leads to its group in two steps.
    static constexpr int addressBits = 47;
    static constexpr int tableBits = 32;
    static constexpr std::size_t groupsInTable = (std::size_t{1} << tableBits) / groupBytes;

    [[nodiscard, gnu::always_inline]] Page* find(Address address) const {
        if (address >> addressBits != 0) return nullptr;
        Group* const* const table = directory_[address >> tableBits];
        Group* const group = table != nullptr ? table[address / groupBytes % groupsInTable] : nullptr;
        Page* const page = group != nullptr ? &group->pages[address / pageBytes % pagesInGroup] : nullptr;
        return page != nullptr && page->writable != nullptr ? page : nullptr;
    }

    template <Use Kind>
    [[gnu::always_inline]] bool tryAddInPage(Page& page, const Range& range, Address start, const Lanes& lanes) {
        if (Kind == Use::Read && page.isFreeToRead) return true;
        if (Kind != Use::Read && page.changed == &none_) return false;
        const PageBits& usable = Kind == Use::Read ? *page.readable : *page.writable;
        PageBits& plain = *page.plain;
        PageBits& changed = *page.changed;
        for (Address first = range.first, end = range.end(); first != end;) {
            const Range part{first, std::min(end, lineOf(first) + lineBytes) - first};
            const std::size_t line = lineInPage(first);
            const std::uint64_t bits = bitsInLine(first, part.bytes);
            const Marks marks = Marks::of(Kind, bits);
            const Marks before{plain[line], changed[line]};
            if ((bits & ~usable[line]) != 0 &&
                (Kind != Use::Read || (bits & ~(changed[line] & (*page.writable)[line])) != 0))
                return false;
            if (Kind == Use::Atomic && (page.isMixed || (bits & ~(*page.readable)[line]) != 0)) return false;
            if (!page.isMixed) {
                if (marks.clashesWith(before) != 0) return false;
            } else if ((page.watched >> line & 1) != 0 || addMixed(page, marks, before, part, start, lanes)) {
                return false;
            }
            if (Kind != Use::Atomic) plain[line] = before.plain | bits;
            if (Kind != Use::Read) changed[line] = before.changed | bits;
            first = part.end();
        }
        return true;
    }

    /// Returns whether the line is contested. Adding the same again does no harm.
    [[gnu::always_inline]] bool addMixed(Page& page, Marks marks, Marks before, Range part, Address start,
                                         const Lanes& lanes) {
        if (page.histories == nullptr) [[unlikely]]
            beginHistories(page);
        std::uint64_t& index = (*page.histories)[lineInPage(part.first)];
        if (index >= usedHistories_ || histories_[index].line != lineOf(part.first)) {
            if (usedHistories_ == histories_.size()) [[unlikely]]
                histories_.emplace_back();
            index = usedHistories_++;
            histories_[index].line = lineOf(part.first);
            histories_[index].ofOtherBlocks = before;
            histories_[index].ofBlock.clear();
        }
        History& history = histories_[index];
        return history.ofBlock.add(marks, part, start, lanes) || marks.clashesWith(history.ofOtherBlocks) != 0;
    }
    void beginHistories(Page& page);
    void releaseHistories();
    void addInLine(const Access& access);
    void noteMixed(Address address);

    Group*& slotOf(Address address);
    Group& groupAt(Address address);
    Page& pageAt(Address address, bool writes);
    void findUsableBytes(Page& page, Address first);
    PageBits& takeBits();
    const PageBits* kept(const PageBits& bits);
    void releaseFullBits();
    void absorb(Page& own, const Page& other, Address first);
    void clear();

    Worker& worker_;
    Reservation directoryMemory_;
    Group*** directory_;
    std::list<Reservation> tables_;
    PageBits none_{};
    PageBits all_ = allBits;

    // These two are kept for the next run.
    std::deque<Group> groups_;
    std::deque<PageBits> bits_;
    std::size_t usedGroups_ = 0;
    std::size_t usedBits_ = 0;
    std::vector<PageBits*> freeBits_;
    std::vector<Page*> unfinished_; ///< those with marks of their own, which may yet come to be all set
    std::size_t unfinishedAtLastLook_ = 0;
    std::size_t blocksSinceLastLook_ = 0;
    BlockPointer lastBlock_;

    std::vector<History> histories_; ///< of the mixed lines that the running block has touched; kept for the next
    std::size_t usedHistories_ = 0;
    std::vector<Page*> withHistories_;
    std::vector<Range> newlyMixed_;
};

} // namespace texelscope::emulator
