#include "emulator/device/kernel_output.hpp"

#include "emulator/device/device.hpp"

namespace texelscope::emulator {

void KernelOutput::write(std::uint32_t launch, std::string_view text) {
    if (std::exchange(writingLaunch_, launch) != launch) writtenInRun_ = shownOfLaunch_ = 0;
    const std::string_view unshown = text.substr(std::min(shownOfLaunch_ - writtenInRun_, text.size()));
    std::fwrite(unshown.data(), 1, unshown.size(), file_);
    writtenInRun_ += text.size();
    shownOfLaunch_ += unshown.size();
}

void KernelOutput::takeBack(std::uint32_t launch) {
    for (auto piece = pieces_.lower_bound({launch, 0}); piece != pieces_.end(); piece = pieces_.erase(piece))
        heldBytes_ -= piece->second.size();
    if (writingLaunch_ == launch) writtenInRun_ = 0;
}

void KernelOutput::showBefore(const Position& end) {
    const std::scoped_lock lock(lock_);
    while (!pieces_.empty() && pieces_.begin()->first < end) {
        const std::string& text = pieces_.begin()->second;
        write(pieces_.begin()->first.first, text);
        heldBytes_ -= text.size();
        pieces_.erase(pieces_.begin());
    }
}

void KernelOutput::print(Worker& worker, std::string_view text) {
    // A GPU drops what does not fit its buffer of about this size. Here it is shown early.
    constexpr std::size_t mostHeldBytes = 8 << 20;
    if (!worker.threadIsSuspect()) ++worker.writes.sharedEffects;
    if (worker.device.ledger.masksKernel(worker.launch->kernel.name)) return;
    worker.printed += text;
    if (worker.printed.size() + heldBytes_ < mostHeldBytes) return;
    worker.awaitTurnToWrite();
    showBefore({worker.launch->number, worker.blockNumber()});
    write(worker.launch->number, worker.printed);
    worker.printed.clear();
}

void KernelOutput::hold(const RunningLaunch& launch, std::uint64_t firstBlock, std::string text) {
    const std::scoped_lock lock(lock_);
    heldBytes_ += text.size();
    pieces_[{launch.number, firstBlock}] = std::move(text);
    launchedAt_ = launch.place;
}

void KernelOutput::show() { showBefore({std::numeric_limits<std::uint32_t>::max(), 0}); }

std::optional<Place> KernelOutput::heldLaunch() const {
    return pieces_.empty() ? std::nullopt : std::optional(launchedAt_);
}

} // namespace texelscope::emulator
