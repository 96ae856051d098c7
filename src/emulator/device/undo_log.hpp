#pragma once

#include "emulator/device/byte_set.hpp"

#include <deque>
#include <mutex>
#include <unordered_map>

namespace texelscope::emulator {

/// What the pages that a launch writes held before it, so that it can be run again.
class UndoLog {
public:
    /// Any worker may call this, and must before its first write to the page.
    void save(Address page);

    // While no worker runs.
    void restore(const ByteSet& written) const;
    [[nodiscard]] bool isUnchanged(const ByteSet& written) const;
    void clear();

private:
    using PageCopy = std::array<std::uint8_t, pageBytes>;

    /// Fresh and cleared memory, and nearly all flags, are one byte throughout.
    struct Contents {
        const PageCopy* copy = nullptr;
        std::uint8_t everyByte = 0;

        [[nodiscard]] std::uint8_t at(Address address) const {
            return copy != nullptr ? (*copy)[address % pageBytes] : everyByte;
        }
    };
    struct Saved {
        Contents bytes;
        Contents flags;
    };

    Contents keep(const std::uint8_t* page);
    /// Gives `visit` each byte or flag, and its old value.
    template <class Visit> void forEachByte(const ByteSet& written, Visit visit) const;

    std::mutex lock_;
    std::unordered_map<Address, Saved> pages_;
    std::deque<PageCopy> copies_; ///< kept for the next launch, since fresh pages are slow
    std::size_t usedCopies_ = 0;
};

} // namespace texelscope::emulator
