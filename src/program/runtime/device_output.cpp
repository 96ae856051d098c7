#include "program/runtime/device_output.hpp"

#include "program/runtime/worker.hpp"

namespace texelscope::runtime {

namespace {

/// A GPU drops what does not fit its buffer of about this size. Here it is shown early.
constexpr std::size_t mostHeldBytes = 8 << 20;

using Position = std::pair<std::uint32_t, std::uint64_t>;

struct Output {
    std::mutex lock;
    std::map<Position, std::string> pieces;
    std::atomic<std::size_t> bytes = 0;
    Place launchedAt;
};
Output& output() { return immortal<Output>(); }

void showBefore(const Position& end) {
    const std::scoped_lock lock(output().lock);
    auto& pieces = output().pieces;
    while (!pieces.empty() && pieces.begin()->first < end) {
        const std::string& text = pieces.begin()->second;
        std::fwrite(text.data(), 1, text.size(), stdout);
        output().bytes -= text.size();
        pieces.erase(pieces.begin());
    }
}

} // namespace

void printFromKernel(Worker& worker, std::string_view text) {
    if (!worker.threadHadFault()) ++worker.writes.sharedEffects;
    if (isMaskedKernel(worker.grid->kernel.name)) return;
    worker.printed += text;
    if (worker.printed.size() + output().bytes < mostHeldBytes) return;
    worker.awaitTurn();
    showBefore({worker.grid->number, worker.blockNumber()});
    std::fwrite(worker.printed.data(), 1, worker.printed.size(), stdout);
    worker.printed.clear();
}

void queueDeviceOutput(std::uint32_t launch, std::uint64_t firstBlock, std::string text) {
    const std::scoped_lock lock(output().lock);
    output().bytes += text.size();
    output().pieces[{launch, firstBlock}] = std::move(text);
    output().launchedAt = runningWorker->grid->place;
}

void showDeviceOutput() { showBefore({std::numeric_limits<std::uint32_t>::max(), 0}); }

void reportLostOutput() {
    if (output().pieces.empty()) return;
    recorder().report({FindingId::PrintfLost, Severity::Warning, output().launchedAt,
                       "what this kernel printed never appears, because the program ends without waiting for it. Call "
                       "cudaDeviceSynchronize after the launch"});
}

} // namespace texelscope::runtime
