#include "emulator/record/detail_recorder.hpp"

#include "scenario/tables/function_table.hpp"

#include <boost/container_hash/hash.hpp>
#include <ranges>

namespace texelscope::emulator {

namespace {

/// A hash of an earlier one and of some of these bytes.
std::size_t fingerprintWith(std::size_t earlier, const ByteSet& changed) {
    constexpr std::size_t mostPieces = 16;
    for (const ByteSet::Piece& piece : changed.pieces() | std::views::take(mostPieces)) {
        // A device variable lies elsewhere in another build, and so comes in other pieces.
        if (!cudaMemory.contains(piece.range.first)) continue;
        const Range middle{piece.range.first + piece.range.bytes / 2 / pageBytes * pageBytes, pageBytes};
        changed.forEachRunIn(commonPart(piece.range, middle), [&](const Range& run) {
            boost::hash_range(earlier, at<char>(run.first), at<char>(run.end()));
        });
    }
    return earlier;
}

} // namespace

bool DetailRecorder::beginLaunch() {
    constexpr std::size_t mostLaunches = 64;
    if (!request_.wantsDetail || launches_++ >= mostLaunches) return false;
    // Half of what is left, so that one long launch does not starve the rest.
    shareLeft_ = launchShare_ = fetchBytesLeft_ / 2;
    return true;
}

void DetailRecorder::takeBackLaunch() { shareLeft_ = launchShare_; }

void DetailRecorder::endLaunch(std::uint32_t launch, const RunTouches& touches) {
    // A replay brings any other.
    constexpr std::size_t mostBuffers = 32;
    constexpr std::size_t largestBuffer = 32 * limits::mebibyte;
    fetchBytesLeft_ -= launchShare_ - std::max<std::ptrdiff_t>(shareLeft_, 0);
    const std::vector<BufferId> live = buffers_.live();
    for (const BufferId buffer : std::span(live).last(std::min(live.size(), mostBuffers))) {
        const Range range = buffers_.rangeOf(buffer);
        const Buffer bytes = range.bytes <= largestBuffer ? keepBytes(viewOf(range).view()) : Buffer();
        const Buffer marks = bytes.empty() ? Buffer() : keepBytes(buffers_.marksOf(buffer, touches).view());
        if (!marks.empty()) gathered.snapshots.push_back({launch, buffer, bytes, marks});
    }
}

void DetailRecorder::noteLaunch(std::uint32_t launch, const ByteSet& changed, bool isRacing) {
    constexpr std::size_t mostFingerprints = 256;
    if (!request_.wantsDetail && !request_.replay) return;
    while (gathered.fingerprints.size() < std::min<std::size_t>(launch, mostFingerprints))
        gathered.fingerprints.push_back(fingerprintWith(fingerprint(), changed));
    if (!isRacing) return;
    if (gathered.racing.empty() || gathered.racing.back().last + 1 != launch) gathered.racing.push_back({launch});
    gathered.racing.back().last = launch;
}

std::int64_t DetailRecorder::clockValue(std::int64_t real) {
    constexpr std::size_t mostKept = 1 << 20;
    if (!request_.wantsDetail && !request_.replay) return real;
    const std::scoped_lock lock(clockLock_);
    if (clockValues_.size() == mostKept) return real;
    const bool isKnown = request_.replay && clockValues_.size() < request_.replay->clockValues.size();
    return clockValues_.emplace_back(isKnown ? request_.replay->clockValues[clockValues_.size()] : real);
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

void DetailRecorder::finish(std::uint32_t launches) {
    gathered.buffers = buffers_.allFacts();
    gathered.launches = launches;
    gathered.clockValues = Shared(clockValues_);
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
