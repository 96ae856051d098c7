#include "program/runtime/watch.hpp"

#include "base/limits.hpp"
#include "program/run_protocol.hpp"
#include "scenario/tables/function_table.hpp"

#include <atomic>

namespace texelscope::runtime {

namespace {

constexpr std::size_t mostWatchedLaunches = 64;
constexpr std::size_t mostWatchedBlocks = 32;
constexpr std::size_t largestWatchedBlock = 32 * limits::mebibyte;

struct Marked {
    BlockPointer block;
    std::vector<std::uint8_t> marks;
};

struct Watching {
    RunDetail detail;
    std::size_t launches = 0;
    std::vector<Marked> marked;       ///< by address
    std::vector<BlockPointer> listed; ///< as in the detail
    std::vector<Buffer> kept;
    std::size_t keptBytesLeft = 192 * limits::mebibyte;
    std::ptrdiff_t recordBytesLeft = 256 * limits::mebibyte;
    std::ptrdiff_t launchShare = 0;
    std::atomic<std::ptrdiff_t> shareLeft = 0;
};
Watching& watching() { return immortal<Watching>(); }

void keepSnapshot(Marked& watched, std::uint32_t launch) {
    const Range& range = watched.block->range;
    const std::uint8_t* const flags = shadow::of(range.first);
    for (std::size_t i = 0; i < range.bytes; ++i)
        watched.marks[i] |= ((flags[i] & shadow::filled) != 0 ? byte_marks::filled : 0) |
                            ((flags[i] & shadow::padding) != 0 ? byte_marks::padding : 0);
    std::vector<BlockPointer>& listed = watching().listed;
    const auto index = static_cast<std::size_t>(std::ranges::find(listed, watched.block) - listed.begin());
    Snapshot snapshot{launch, index, keepBytes({at(range.first), range.bytes}),
                      keepBytes(std::as_bytes(std::span(watched.marks)))};
    if (snapshot.bytes.empty() || snapshot.marks.empty()) return;
    if (index == listed.size()) listed.push_back(watched.block);
    watching().detail.snapshots.push_back(std::move(snapshot));
}

} // namespace

const RunRequest& request() {
    static const RunRequest& asked = *new RunRequest([] {
        const char* folder = std::getenv(run_protocol::folderVariable);
        return folder != nullptr ? loadRequest(folder) : RunRequest();
    }());
    return asked;
}

RunDetail& detail() {
    // A later copy may have told a block's type.
    RunDetail& gathered = watching().detail;
    gathered.blocks.clear();
    for (const BlockPointer& block : watching().listed) {
        const PitchedRows& rows = block->rows.pitch != 0 ? block->rows : block->viewedRows;
        gathered.blocks.push_back({block->allocatedAt, block->kind, rows.pitch, rows.rowBytes, block->element});
    }
    return gathered;
}

bool beginWatching() {
    Watching& state = watching();
    if (!request().wantsDetail || state.launches++ >= mostWatchedLaunches) return false;
    // Half of what is left, so that one long launch does not starve the rest.
    state.shareLeft = state.launchShare = state.recordBytesLeft / 2;
    for (const BlockPointer& block : liveBlocks()) {
        if (state.marked.size() < mostWatchedBlocks &&
            block->range.bytes <= std::min(largestWatchedBlock, state.keptBytesLeft))
            state.marked.push_back({block, std::vector<std::uint8_t>(block->range.bytes)});
    }
    return true;
}

void endWatching(std::uint32_t launch) {
    Watching& state = watching();
    state.recordBytesLeft -= state.launchShare - std::max<std::ptrdiff_t>(state.shareLeft, 0);
    for (Marked& watched : std::exchange(state.marked, {})) keepSnapshot(watched, launch);
}

void markAccess(const Access& access) {
    std::vector<Marked>& marked = watching().marked;
    const auto after =
        std::ranges::upper_bound(marked, access.address, {}, [](const Marked& m) { return m.block->range.first; });
    if (access.use == Use::Fetch || after == marked.begin() ||
        !after[-1].block->range.holds(access.address, access.bytes))
        return;
    const std::uint8_t added = (access.reads() ? byte_marks::read : 0) | (access.writes() ? byte_marks::written : 0);
    for (std::uint8_t& mark :
         std::span(after[-1].marks).subspan(access.address - after[-1].block->range.first, access.bytes)) {
        if ((mark & added) != added) mark |= added;
    }
}

Buffer keepBytes(std::span<const std::byte> bytes) {
    Watching& state = watching();
    const Buffer view(std::shared_ptr<const std::byte>(std::shared_ptr<void>(), bytes.data()), bytes.size());
    if (const auto same = std::ranges::find(state.kept, view); same != state.kept.end()) return *same;
    if (bytes.size() > state.keptBytesLeft) return {};
    state.keptBytesLeft -= bytes.size();
    return state.kept.emplace_back(view.copy());
}

PassLog::PassLog(const TracedSite& site) : arguments_(argumentsOf(site.function).size()), width_(wordsInRecord(site)) {}

void PassLog::add(std::array<std::uint32_t, FetchPass::FirstArgument> who, std::span<const std::uint32_t> arguments,
                  const Words& value) {
    constexpr std::size_t recordsAtOnce = 256;
    ++count_;
    if (room_ == 0) {
        const auto bytes = static_cast<std::ptrdiff_t>(recordsAtOnce * width_ * sizeof(std::uint32_t));
        if (watching().shareLeft < bytes) return;
        watching().shareLeft -= bytes;
        room_ = recordsAtOnce;
    }
    --room_;
    words_.insert(words_.end(), who.begin(), who.end());
    words_.insert(words_.end(), arguments.begin(), arguments.begin() + static_cast<std::ptrdiff_t>(arguments_));
    words_.insert(words_.end(), value.begin(), value.begin() + (width_ - who.size() - arguments_));
}

void PassLog::moveInto(FetchPass& pass, Bytes& records) {
    const std::vector<std::uint32_t> words = std::move(words_);
    const auto bytes = std::as_bytes(std::span(words));
    pass.count += count_;
    records.insert(records.end(), bytes.begin(), bytes.end());
}

} // namespace texelscope::runtime
