#include "emulator/device/undo_log.hpp"

#include "emulator/device/filled.hpp"
#include "emulator/device/memory.hpp"

#include <cstring>
#include <thread>

namespace texelscope::emulator {

UndoLog::UndoLog() : copies_({0, 2 * totalMemory}) {
    // A small launch should not have to clear a huge page.
    preferHugePages({copies_.range().first + hugePageBytes, copies_.range().bytes - hugePageBytes});
}

UndoLog::Group& UndoLog::groupAt(Address first) {
    const std::scoped_lock lock(lock_);
    return groups_[first];
}

// A device variable shares its page with the host's, which a sanitizer fences in.
[[gnu::no_sanitize("address")]] void UndoLog::save(Group& group, Address page) {
    using enum SavedPage::Stage;
    auto& saved = group[page / pageBytes % pagesInGroup];
    if (auto stage = Unsaved; !saved.stage.compare_exchange_strong(stage, BeingSaved)) {
        while (saved.stage != Saved) std::this_thread::yield();
        return;
    }
    constexpr std::size_t word = sizeof saved.everyWord;
    if (cudaMemory.contains(page) && &filled::bitsOf(page) == &noBits) {
        saved.everyWord = 0;
    } else if (cudaMemory.contains(page) && std::memcmp(at(page), at(page + word), pageBytes - word) == 0) {
        saved.everyWord = *at<std::uint32_t>(page);
    } else {
        Whole& copy = at<Whole>(copies_.range().first)[usedCopies_++];
        copy = *at<Whole>(page);
        saved.copy = copy.data();
    }
    saved.stage.store(Saved, std::memory_order_release);
}

void UndoLog::saveStray(const Range& written) {
    const std::scoped_lock lock(lock_);
    forEachPart(written, pageBytes, [&](const Range& part) {
        strayPages_.try_emplace(pageOf(part.first), *at<Whole>(pageOf(part.first)));
    });
}

template <class Visit> void UndoLog::forEachByte(const ByteSet& written, Visit visit) const {
    for (const ByteSet::Piece& piece : written.pieces()) {
        forEachPart(piece.range, pageBytes, [&](const Range& part) {
            const SavedPage& saved =
                std::prev(groups_.upper_bound(part.first))->second[part.first / pageBytes % pagesInGroup];
            const auto repeated = std::bit_cast<std::array<std::uint8_t, sizeof saved.everyWord>>(saved.everyWord);
            for (Address address = part.first; address < part.end(); ++address) {
                if (piece.bits && !hasBit(*piece.bits, address)) continue;
                visit(*at<std::uint8_t>(address),
                      saved.copy != nullptr ? saved.copy[address % pageBytes] : repeated[address % repeated.size()]);
            }
        });
    }
}

void UndoLog::restore(const ByteSet& written) const {
    // These come first, since a page may have been saved after other bytes of it had changed.
    for (const auto& [page, copy] : strayPages_) *at<Whole>(page) = copy;
    forEachByte(written, [](std::uint8_t& now, std::uint8_t before) { now = before; });
}

bool UndoLog::isUnchanged(const ByteSet& written) const {
    bool isSame = true;
    forEachByte(written, [&](std::uint8_t now, std::uint8_t before) { isSame = isSame && now == before; });
    return isSame;
}

void UndoLog::clear() {
    groups_.clear();
    strayPages_.clear();
    usedCopies_ = 0;
}

} // namespace texelscope::emulator
