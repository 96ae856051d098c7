#include "emulator/device/kernel_output.hpp"

#include "emulator/device/device.hpp"

namespace texelscope::emulator {

void KernelOutput::showBefore(const Position& end) {
    const std::scoped_lock lock(lock_);
    while (!pieces_.empty() && pieces_.begin()->first < end) {
        const std::string& text = pieces_.begin()->second;
        std::fwrite(text.data(), 1, text.size(), file_);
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
    worker.awaitTurn();
    showBefore({worker.launch->number, worker.blockNumber()});
    std::fwrite(worker.printed.data(), 1, worker.printed.size(), file_);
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
