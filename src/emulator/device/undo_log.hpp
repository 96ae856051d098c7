#pragma once

#include "emulator/device/byte_set.hpp"

#include <atomic>
#include <map>
#include <mutex>

namespace texelscope::emulator {

/// What the pages that a launch writes held before it, so that it can be run again.
class UndoLog {
    struct SavedPage {
        enum class Stage : std::uint8_t { Unsaved, BeingSaved, Saved };

        std::atomic<Stage> stage = Stage::Unsaved;
        /// Fresh and cleared memory is one word throughout, and needs no copy.
        std::uint32_t everyWord = 0;
        const std::uint8_t* copy = nullptr;
    };

public:
    static constexpr std::size_t pagesInGroup = 64;
    using Group = std::array<SavedPage, pagesInGroup>;

    UndoLog();

    // Any worker may call these two, and must before its first write to the page.
    Group& groupAt(Address first);
    void save(Group& group, Address page);
    /// Before a write that lies outside any block, and so is not among the changed bytes.
    void saveStray(const Range& written);

    // While no worker runs.
    void restore(const ByteSet& written) const;
    [[nodiscard]] bool isUnchanged(const ByteSet& written) const;
    void clear();

private:
    using Whole = std::array<std::uint8_t, pageBytes>;

    /// Gives `visit` each byte, and its old value.
    template <class Visit> void forEachByte(const ByteSet& written, Visit visit) const;

    std::mutex lock_;
    std::map<Address, Group> groups_;
    std::map<Address, Whole> strayPages_;
    Reservation copies_; ///< its pages are kept for the next launch, since fresh ones are slow
    std::atomic<std::size_t> usedCopies_ = 0;
};

} // namespace texelscope::emulator
