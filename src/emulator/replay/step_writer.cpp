#include "emulator/replay/step_writer.hpp"

#include "base/error.hpp"
#include "emulator/device/device.hpp"

#include <fcntl.h>

namespace texelscope::emulator {

using step_log::Kind;

StepWriter::StepWriter(Device& device, ThreadNumber thread, const std::filesystem::path& file,
                       std::function<void()> onTooLong)
    : device_(device), thread_(thread), file_(::open(file.c_str(), O_WRONLY | O_CREAT | O_TRUNC, S_IRUSR | S_IWUSR)),
      onTooLong_(std::move(onTooLong)) {
    if (!file_.isOpen()) refuse("cannot write {}", file.string());
}

bool StepWriter::isFollowed(const Worker& worker, unsigned thread) const {
    return thread == thread_.thread && worker.blockNumber() == thread_.block;
}

void StepWriter::beginBlock(Worker& worker) {
    if (worker.blockNumber() != thread_.block) return;
    device_.probes.turnOnWhere([](ProbeKind /*kind*/) { return true; });
    answer_.stackFirst = worker.scheduler.stacks().first;
    answer_.stackBytes = worker.scheduler.stacks().bytes;
    for (std::size_t i = 0; i < worker.shared.count(); ++i) {
        SharedVariable& variable = worker.shared[i];
        answer_.shared.push_back({variable.seen.name, variable.range.first, variable.range.bytes});
        variable.used = false;
    }
    writeCounts_ = {};
    lastSharedWrites_.assign(worker.shared.count(), {});
}

void StepWriter::endBlock(Worker& worker) {
    if (worker.blockNumber() == thread_.block) device_.probes.turnOnWhere([](ProbeKind /*kind*/) { return false; });
}

void StepWriter::flush() {
    const auto bytes = std::as_bytes(std::span(words_));
    const bool fits =
        writtenBytes_ + bytes.size() <= step_log::mostBytes &&
        ::pwrite(file_.number(), bytes.data(), bytes.size(), static_cast<off_t>(writtenBytes_)) == std::ssize(bytes);
    if (fits) writtenBytes_ += bytes.size();
    else answer_.end = question::Steps::Answer::End::TooLong;
    words_.clear();
}

void StepWriter::add(Kind kind, std::size_t probe, std::size_t number) {
    constexpr std::size_t wordsAtOnce = 1 << 15;
    constexpr std::uint32_t probeMask = (1U << 24) - 1;
    if (words_.size() >= wordsAtOnce) {
        flush();
        if (answer_.end == question::Steps::Answer::End::TooLong) onTooLong_();
    }
    words_.push_back(std::bit_cast<std::uint64_t>(
        step_log::Head{static_cast<std::uint32_t>(probe) & probeMask, kind, static_cast<std::uint32_t>(number)}));
}

void StepWriter::addBytes(const Range& range) {
    const std::size_t first = words_.size();
    words_.resize(first + step_log::wordsFor(range.bytes));
    if (range.bytes != 0) std::memcpy(&words_[first], at(range.first), range.bytes);
}

void StepWriter::noteWrite(Worker& worker, const ProbeHit& hit) {
    const SharedWrite write{hit.thread, writeCounts_[hit.thread]++};
    const std::size_t array = worker.shared.indexAround(hit.first);
    const Range& range = worker.shared[array].range;
    const std::size_t bytes = hit.probe.kind == ProbeKind::WriteRange ? hit.second : hit.probe.bytes;
    if (!range.holds(hit.first, bytes)) return;
    lastSharedWrites_[array].resize(range.bytes);
    std::fill_n(lastSharedWrites_[array].begin() + range.offsetOf(hit.first), bytes, write);
}

void StepWriter::addWriter(Worker& worker, Address read) {
    const std::size_t array = worker.shared.indexAround(read);
    const std::size_t offset = read - worker.shared[array].range.first;
    if (offset >= lastSharedWrites_[array].size()) return;
    if (const SharedWrite& write = lastSharedWrites_[array][offset]; write.thread != mostThreads)
        add(Kind::Writer, write.thread, write.earlier);
}

void StepWriter::onProbe(Worker& worker, const ProbeHit& hit) {
    if (isCutShort_ && worker.blockNumber() == thread_.block) {
        answer_.end = question::Steps::Answer::End::Stalled;
        onTooLong_();
    }
    if (isWrite(hit.probe.kind) && worker.blockNumber() == thread_.block) noteWrite(worker, hit);
    if (!isFollowed(worker, hit.thread)) return;
    const texelscope_rt::Probe& probe = hit.probe;
    // The program itself does not make this read, and what its line would set from it has no value.
    hasReadNothing_ = (hasReadNothing_ && probe.kind != ProbeKind::Line) ||
                      (probe.kind == ProbeKind::Read && hit.first == addressOf(meaninglessBytes.data()));
    if (hasReadNothing_ && (probe.kind == ProbeKind::Value || hit.first == addressOf(meaninglessBytes.data()))) return;
    const auto addAccess = [&](Kind kind, std::size_t bytes) {
        add(kind, probe.number, bytes);
        words_.push_back(hit.first);
        addBytes({hit.first, std::min<std::size_t>(static_cast<std::uint32_t>(bytes), step_log::mostAccessBytes)});
    };
    depth_ += probe.kind == ProbeKind::Enter ? 1 : probe.kind == ProbeKind::Leave ? -1 : 0;
    switch (probe.kind) {
    case ProbeKind::Line: add(Kind::Line, probe.number); break;
    case ProbeKind::Enter: add(Kind::Enter, probe.number); break;
    case ProbeKind::Leave: add(Kind::Leave, probe.number); break;
    case ProbeKind::LoopBegin: add(Kind::LoopBegin, probe.number); break;
    case ProbeKind::LoopTurn: add(Kind::LoopTurn, probe.number); break;
    case ProbeKind::LoopEnd: add(Kind::LoopEnd, probe.number); break;
    case ProbeKind::LoopEndAtTest: add(Kind::LoopEndAtTest, probe.number); break;
    case ProbeKind::Value:
        add(Kind::Value, probe.number, std::min<Bits>(hit.first, std::numeric_limits<std::uint32_t>::max()));
        words_.push_back(hit.second);
        break;
    case ProbeKind::Bytes:
        add(Kind::Bytes, probe.number, hit.second);
        addBytes({hit.first, hit.second});
        break;
    case ProbeKind::Read:
        addAccess(Kind::Read, hit.second);
        addWriter(worker, hit.first);
        break;
    case ProbeKind::WriteRange: addAccess(Kind::Write, hit.second); break;
    case ProbeKind::Swap:
    case ProbeKind::Write: addAccess(Kind::Write, probe.bytes); break;
    case ProbeKind::Atomic: addAccess(Kind::Atomic, probe.bytes); break;
    }
}

void StepWriter::onFetch(Worker& worker, const HeardFetch& fetch) {
    if (!isFollowed(worker, fetch.thread)) return;
    std::vector<question::Steps::UsedTexture>& textures = answer_.textures;
    const std::uint64_t handle = fetch.site.handle;
    const auto index = static_cast<std::size_t>(
        std::ranges::find(textures, handle, &question::Steps::UsedTexture::handle) - textures.begin());
    if (index == textures.size()) {
        const TextureObject* const texture = fetch.site.binding->texture;
        textures.push_back({handle});
        if (texture != nullptr) textures.back() = {handle, texture->setup, texture->first, true};
    }
    add(Kind::Fetch, 0, index);
    const texelscope_rt::FetchForm& form = fetch.form;
    const step_log::Fetch logged{functionOf(form), fetchTypeOf(form), form.component, boundaryModeOf(form),
                                 form.writes,      fetch.words,       valueOf(fetch)};
    addBytes({addressOf(&logged), sizeof logged});
}

void StepWriter::onBarrier(Worker& worker) {
    const std::uint32_t waiting = worker.scheduler.lanesOf(thread_.thread / warpLanes).atBarrier;
    if (worker.blockNumber() != thread_.block || (waiting >> thread_.thread % warpLanes & 1) == 0) return;
    add(Kind::Barrier);
    for (std::size_t i = 0; i < worker.shared.count(); ++i) {
        const SharedVariable& variable = worker.shared[i];
        const std::span now(at(variable.range.first), variable.range.bytes);
        if (!variable.used || std::ranges::equal(now, sharedAtLastBarrier_[i])) continue;
        sharedAtLastBarrier_[i].assign(now.begin(), now.end());
        add(Kind::Shared, i, now.size());
        addBytes(variable.range);
    }
}

void StepWriter::onFinding(Worker& worker) {
    if (isFollowed(worker, worker.scheduler.current())) add(Kind::Finding);
}

void StepWriter::takeBack() {
    words_.clear();
    writtenBytes_ = 0;
    depth_ = 0;
    sharedAtLastBarrier_.clear();
    answer_ = {};
}

question::Steps::Answer StepWriter::finish(bool isStopped) {
    flush();
    if (::ftruncate(file_.number(), static_cast<off_t>(writtenBytes_)) != 0) refuse("cannot write a thread's steps");
    using enum question::Steps::Answer::End;
    const bool hasEnded = depth_ == 0 && writtenBytes_ != 0;
    if (hasEnded && answer_.end == Stalled) answer_.end = Whole;
    else if (answer_.end == Whole && (depth_ != 0 || (isStopped && !hasEnded))) answer_.end = Stopped;
    return answer_;
}

} // namespace texelscope::emulator
