#include "emulator/record/detail_recorder.hpp"

#include "emulator/device/filled.hpp"
#include "scenario/tables/function_table.hpp"

namespace texelscope::emulator {

namespace {

std::vector<std::uint8_t> marksOf(const Block& block, const RunTouches& touches) {
    std::vector<std::uint8_t> all(block.range.bytes, byte_marks::filled);
    const auto marksIn = [&](const Range& part) {
        return std::span(all).subspan(part.first - block.range.first, part.bytes);
    };
    forEachPart(block.range, pageBytes, [&](const Range& part) {
        const PageBits& isFilled = filled::bitsOf(part.first);
        if (block.hasDataInAll(part) && &isFilled == &allBits) return;
        const PageBits isData = block.dataBitsIn(part.first);
        const std::span marks = marksIn(part);
        for (std::size_t i = 0; i < marks.size(); ++i) {
            marks[i] = hasBit(isFilled, i) ? byte_marks::filled : 0;
            if (!hasBit(isData, i)) marks[i] |= byte_marks::padding;
        }
    });
    touches.plain.forEachRunIn(block.range, [&](const Range& run) {
        for (std::uint8_t& mark : marksIn(run)) mark |= byte_marks::read;
    });
    touches.changed.forEachRunIn(block.range, [&](const Range& run) {
        for (std::uint8_t& mark : marksIn(run))
            mark = (mark & byte_marks::padding) | byte_marks::filled | byte_marks::written;
    });
    return all;
}

} // namespace

bool DetailRecorder::beginLaunch(const std::vector<BlockPointer>& liveBlocks) {
    constexpr std::size_t mostLaunches = 64;
    constexpr std::size_t mostBlocks = 32;
    constexpr std::size_t largestBlock = 32 * limits::mebibyte;
    if (launches_++ >= mostLaunches) return false;
    // Half of what is left, so that one long launch does not starve the rest.
    shareLeft_ = launchShare_ = fetchBytesLeft_ / 2;
    for (const BlockPointer& block : liveBlocks) {
        if (watched_.size() < mostBlocks && block->range.bytes <= std::min(largestBlock, keptBytesLeft_))
            watched_.push_back(block);
    }
    return true;
}

void DetailRecorder::takeBackLaunch() { shareLeft_ = launchShare_; }

void DetailRecorder::endLaunch(std::uint32_t launch, const RunTouches& touches) {
    fetchBytesLeft_ -= launchShare_ - std::max<std::ptrdiff_t>(shareLeft_, 0);
    for (const BlockPointer& block : std::exchange(watched_, {})) keepSnapshot(block, launch, touches);
}

void DetailRecorder::keepSnapshot(const BlockPointer& block, std::uint32_t launch, const RunTouches& touches) {
    const Buffer bytes = keepBytes({at(block->range.first), block->range.bytes});
    if (bytes.empty()) return;
    const Buffer marks = keepBytes(std::as_bytes(std::span<const std::uint8_t>(marksOf(*block, touches))));
    if (marks.empty()) return;
    const auto index = static_cast<std::size_t>(std::ranges::find(listed_, block) - listed_.begin());
    if (index == listed_.size()) listed_.push_back(block);
    gathered.snapshots.push_back({launch, index, bytes, marks});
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
