#include "emulator/record/detail_recorder.hpp"

#include "emulator/device/filled.hpp"
#include "scenario/tables/function_table.hpp"

namespace texelscope::emulator {

bool DetailRecorder::beginLaunch(const std::vector<BlockPointer>& liveBlocks) {
    constexpr std::size_t mostLaunches = 64;
    constexpr std::size_t mostBlocks = 32;
    constexpr std::size_t largestBlock = 32 * limits::mebibyte;
    if (launches_++ >= mostLaunches) return false;
    // Half of what is left, so that one long launch does not starve the rest.
    shareLeft_ = launchShare_ = fetchBytesLeft_ / 2;
    for (const BlockPointer& block : liveBlocks) {
        if (marked_.size() < mostBlocks && block->range.bytes <= std::min(largestBlock, keptBytesLeft_))
            marked_.push_back({block, std::vector<std::uint8_t>(block->range.bytes)});
    }
    return true;
}

void DetailRecorder::takeBackLaunch() {
    shareLeft_ = launchShare_;
    for (Marked& marked : marked_) std::ranges::fill(marked.marks, 0);
}

void DetailRecorder::endLaunch(std::uint32_t launch) {
    fetchBytesLeft_ -= launchShare_ - std::max<std::ptrdiff_t>(shareLeft_, 0);
    for (Marked& marked : std::exchange(marked_, {})) keepSnapshot(marked, launch);
}

void DetailRecorder::keepSnapshot(Marked& marked, std::uint32_t launch) {
    const Range& range = marked.block->range;
    forEachPart(range, pageBytes, [&](const Range& part) {
        const PageBits& isFilled = filled::bitsOf(part.first);
        const std::span marks = std::span(marked.marks).subspan(part.first - range.first, part.bytes);
        if (marked.block->hasDataInAll(part) && &isFilled == &allBits) {
            for (std::uint8_t& mark : marks) mark |= byte_marks::filled;
            return;
        }
        const PageBits isData = marked.block->dataBitsIn(part.first);
        for (std::size_t i = 0; i < marks.size(); ++i) {
            if (hasBit(isFilled, i)) marks[i] |= byte_marks::filled;
            if (!hasBit(isData, i)) marks[i] |= byte_marks::padding;
        }
    });
    const auto index = static_cast<std::size_t>(std::ranges::find(listed_, marked.block) - listed_.begin());
    Snapshot snapshot{launch, index, keepBytes({at(range.first), range.bytes}),
                      keepBytes(std::as_bytes(std::span(marked.marks)))};
    if (snapshot.bytes.empty() || snapshot.marks.empty()) return;
    if (index == listed_.size()) listed_.push_back(marked.block);
    gathered.snapshots.push_back(std::move(snapshot));
}

void DetailRecorder::markAccess(const Access& access) {
    const auto after =
        std::ranges::upper_bound(marked_, access.address, {}, [](const Marked& m) { return m.block->range.first; });
    if (access.use == Use::Fetch || after == marked_.begin() ||
        !after[-1].block->range.holds(access.address, access.bytes))
        return;
    const std::uint8_t added = (access.reads() ? byte_marks::read : 0) | (access.writes() ? byte_marks::written : 0);
    for (std::uint8_t& byte :
         std::span(after[-1].marks).subspan(access.address - after[-1].block->range.first, access.bytes)) {
        // Several workers may read one byte at once, and they all add the same mark.
        const std::atomic_ref mark(byte);
        const std::uint8_t before = mark.load(std::memory_order_relaxed);
        if ((before & added) != added) mark.store(before | added, std::memory_order_relaxed);
    }
}

bool DetailRecorder::takeRoomForFetches(std::size_t bytes) {
    if (std::cmp_less(shareLeft_.load(), bytes)) return false;
    shareLeft_ -= static_cast<std::ptrdiff_t>(bytes);
    return true;
}

Buffer DetailRecorder::keepBytes(std::span<const std::byte> bytes) {
    const Buffer view = viewOf({addressOf(bytes.data()), bytes.size()});
    if (const auto same = std::ranges::find(kept_, view); same != kept_.end()) return *same;
    if (bytes.size() > keptBytesLeft_) return {};
    keptBytesLeft_ -= bytes.size();
    return kept_.emplace_back(view.copy());
}

void DetailRecorder::finish() {
    for (const BlockPointer& block : std::exchange(listed_, {})) {
        const PitchedRows& rows = block->rows.pitch != 0 ? block->rows : block->viewedRows;
        gathered.blocks.push_back({block->allocatedAt, block->kind, rows.pitch, rows.rowBytes, block->element});
    }
}

PassLog::PassLog(DetailRecorder& detail, const TracedSite& site)
    : detail_(detail), arguments_(argumentsOf(site.function).size()), width_(wordsInRecord(site)) {}

void PassLog::add(std::array<std::uint32_t, FetchPass::FirstArgument> who, std::span<const std::uint32_t> arguments,
                  const Words& value) {
    constexpr std::size_t recordsAtOnce = 256;
    ++count_;
    if (room_ == 0) {
        if (!detail_.takeRoomForFetches(recordsAtOnce * width_ * sizeof(std::uint32_t))) return;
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

} // namespace texelscope::emulator
