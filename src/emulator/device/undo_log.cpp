#include "emulator/device/undo_log.hpp"

#include <cstring>

namespace texelscope::emulator {

// A device variable shares its page with the host's, which a sanitizer fences in.
[[gnu::no_sanitize("address")]] UndoLog::Contents UndoLog::keep(const std::uint8_t* page) {
    if (cudaMemory.contains(addressOf(page)) || shadowMemory.contains(addressOf(page))) {
        if (std::memcmp(page, page + 1, pageBytes - 1) == 0) return {nullptr, page[0]};
    }
    if (usedCopies_ == copies_.size()) copies_.emplace_back();
    PageCopy& copy = copies_[usedCopies_++];
    copy = *reinterpret_cast<const PageCopy*>(page);
    return {&copy};
}

void UndoLog::save(Address page) {
    const std::scoped_lock lock(lock_);
    const auto [entry, isNew] = pages_.try_emplace(page);
    if (!isNew) return;
    entry->second.bytes = keep(at<std::uint8_t>(page));
    if (cudaMemory.contains(page)) entry->second.flags = keep(shadow::of(page));
}

template <class Visit> void UndoLog::forEachByte(const ByteSet& written, Visit visit) const {
    for (const auto& [range, bits] : written.pieces()) {
        const Saved* saved = nullptr;
        for (Address address = range.first; address < range.end(); ++address) {
            if (saved == nullptr || address % pageBytes == 0) saved = &pages_.at(address - address % pageBytes);
            if (bits && ((*bits)[address / lineBytes % linesInPage] & bitsInLine(address, 1)) == 0) continue;
            visit(*at<std::uint8_t>(address), saved->bytes.at(address));
            if (cudaMemory.contains(address)) visit(*shadow::of(address), saved->flags.at(address));
        }
    }
}

void UndoLog::restore(const ByteSet& written) const {
    forEachByte(written, [](std::uint8_t& now, std::uint8_t before) { now = before; });
}

bool UndoLog::isUnchanged(const ByteSet& written) const {
    bool isSame = true;
    forEachByte(written, [&](std::uint8_t now, std::uint8_t before) { isSame = isSame && now == before; });
    return isSame;
}

void UndoLog::clear() {
    // Clearing would visit every bucket that the largest launch needed.
    pages_ = decltype(pages_)();
    usedCopies_ = 0;
}

} // namespace texelscope::emulator
