#pragma once

#include "emulator/checks/race_search.hpp"
#include "emulator/device/access.hpp"

#include <deque>
#include <list>

namespace texelscope::emulator {

class Worker;

/// Two bits for each byte of a line. A read sets the first, an atomic the second and a write both, so two accesses can
/// race just where one has the first bit and the other the second.
struct Marks {
    std::uint64_t plain = 0;
    std::uint64_t changed = 0;

    static constexpr Marks of(Use use, std::uint64_t bytes) {
        return {use != Use::Atomic ? bytes : 0, use == Use::Write || use == Use::Atomic ? bytes : 0};
    }
    [[nodiscard]] bool clashWith(const Marks& other) const {
        return ((plain & other.changed) | (changed & other.plain)) != 0;
    }
    void add(const Marks& other) {
        plain |= other.plain;
        changed |= other.changed;
    }
};

/// Which bytes of device memory one worker's threads touch during one run of a launch. See race_search.hpp.
class Touches {
public:
    explicit Touches(Worker& worker);

    /// Before the access happens.
    void add(const Access& access);
    /// Likewise, where that is quick. It returns false, and does nothing, where it is not.
    [[gnu::always_inline]] bool tryAdd(Address address, std::size_t bytes, Use use) {
        Page* const* const table = directory_[address >> tableBits];
        Page* const page = table != nullptr ? table[address / pageBytes % pagesInTable] : nullptr;
        if (page == nullptr || (use == Use::Write && !page->isSaved) || address % lineBytes + bytes > lineBytes)
            return false;
        const std::size_t line = address / lineBytes % linesInPage;
        const Marks marks = Marks::of(use, bitsInLine(address, bytes));
        if (page->isMixed) return tryAddMixed(*page, line, marks);
        if (page->lines[line].clashWith(marks)) return false;
        page->lines[line].add(marks);
        return true;
    }
    /// For a write that must only be taken back with the launch.
    void addUnchecked(const Access& access);

    void beginBlock() { recents_.clear(); }
    /// Empties the records of one run's workers.
    static RunTouches takeSum(std::span<Worker* const> workers);

private:
    struct Page {
        bool isMixed = false;
        bool isSaved = false; ///< in the undo log
        Address first = 0;
        std::uint64_t watched = 0; ///< this and the next have a bit for each line
        std::uint64_t contested = 0;
        std::array<Marks, linesInPage> lines{};
        std::array<std::uint32_t, linesInPage> recents{}; ///< indexes, which count only if the entry points back
    };

    /// What the running block has done to a line of mixed memory, by how that stands to the thread that came last.
    struct Recent {
        Address line = 0;
        std::uint64_t time = 0;
        unsigned thread = 0;
        Marks own;
        Marks ofOtherLanes; ///< since its warp last met
        Marks ofWarp;       ///< of its other lanes, since the last barrier
        Marks ofOtherWarps; ///< likewise
        Marks ofOtherBlocks;
    };

    // An address leads to its page in two steps.
    static constexpr int addressBits = 47;
    static constexpr int tableBits = 30;
    static constexpr std::size_t pagesInTable = (std::size_t{1} << tableBits) / pageBytes;

    Page*& slotOf(Address address);
    Page& pageAt(Address address, bool writes);
    [[gnu::noinline]] bool tryAddMixed(Page& page, std::size_t line, Marks marks);
    /// Returns whether the line is contested.
    bool addMixed(Page& page, std::size_t line, const Marks& marks);
    void addInLine(const Access& access);
    void noteMixed(Address address);
    void absorb(const Page& other);
    void clear();

    Worker& worker_;
    Reservation directoryMemory_;
    Page*** directory_;
    std::list<Reservation> tables_;
    std::deque<Page> pages_; ///< kept for the next run
    std::size_t usedPages_ = 0;
    std::vector<Recent> recents_;
    std::vector<Range> newlyMixed_;
};

} // namespace texelscope::emulator
