#pragma once

#include "emulator/checks/line_history.hpp"
#include "emulator/checks/race_search.hpp"
#include "emulator/device/memory.hpp"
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

    /// Adds an access if it needs no other check. A write that `Updates` reads its bytes first.
    template <Use Kind, bool Updates = false>
    [[gnu::always_inline]] bool tryAdd(const LineAccess& access, const RunningWarp& warp) {
        Page* const page = find(access.line);
        if (page == nullptr) return false;
        if (Kind == Use::Read && page->isFreeToRead) return true;
        if (Kind != Use::Read && page->changed == &none_) return false;
        const std::size_t line = lineInPage(access.line);
        const std::uint64_t bits = access.bits;
        std::uint64_t& plain = (*page->plain)[line];
        std::uint64_t& changed = (*page->changed)[line];
        if (Kind != Use::Read && (bits & ~(*page->writable)[line]) != 0) return false;
        if (const std::uint64_t unfilled = Kind != Use::Write || Updates ? bits & ~(*page->readable)[line] : 0;
            unfilled != 0 && (Kind == Use::Atomic || (unfilled & ~(changed & (*page->writable)[line])) != 0))
            return false;
        if (!page->isMixed) {
            if (Marks::of(Kind, bits).clashesWith({plain, changed}) != 0) return false;
        } else if (Kind == Use::Atomic || (page->watched >> line & 1) != 0 ||
                   addMixed(*page, Marks::of(Kind, bits), {plain, changed}, access, warp)) {
            return false;
        }
        if (Updates) page->isUpdated = true;
        if (Kind != Use::Atomic) plain |= bits;
        if (Kind != Use::Read) changed |= bits;
        return true;
    }
    /// Makes `tryAdd` know the page. Returns whether it did not yet.
    bool prepare(Address address, Use use);
    /// Where `tryAdd` has failed all the same: learns whether that was for want of knowing that the memory is mixed.
    void learnFrom(const LineAccess& access, Use use);
    /// A line's bytes that this worker is known to have written, and not to have read.
    [[nodiscard]] std::uint64_t onlyWrittenIn(Address line) const;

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
        bool isUpdated = false;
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

    struct alignas(lineBytes) History {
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

    /// Returns whether the line is contested. Adding the same again does no harm.
    [[gnu::always_inline]] bool addMixed(Page& page, Marks marks, Marks before, const LineAccess& access,
                                         const RunningWarp& warp) {
        if (page.histories == nullptr) [[unlikely]]
            beginHistories(page);
        std::uint64_t& index = (*page.histories)[lineInPage(access.line)];
        if (index < usedHistories_ && histories_[index].line == access.line) {
            History& history = histories_[index];
            return history.ofBlock.add(marks, access, warp) || marks.clashesWith(history.ofOtherBlocks) != 0;
        }
        if (usedHistories_ == histories_.size()) [[unlikely]]
            histories_.emplace_back();
        History& history = histories_[usedHistories_];
        index = usedHistories_++;
        history.line = access.line;
        history.ofOtherBlocks = before;
        history.ofBlock.begin(marks, access, warp);
        return marks.clashesWith(before) != 0;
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
