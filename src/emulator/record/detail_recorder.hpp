#pragma once

#include "base/limits.hpp"
#include "emulator/record/buffer_list.hpp"
#include "trace/detail.hpp"

#include <atomic>
#include <mutex>

namespace texelscope::emulator {

/// Gathers the detail that the window asks for.
class DetailRecorder {
public:
    DetailRecorder(const BufferList& buffers, const RunRequest& request) : buffers_(buffers), request_(request) {}

    /// Returns whether the launch is recorded in detail, as only the first few are.
    bool beginLaunch();
    void takeBackLaunch();
    void endLaunch(std::uint32_t launch, const RunTouches& touches);

    /// Of every launch. `changed` is what it wrote.
    void noteLaunch(std::uint32_t launch, const ByteSet& changed, bool isRacing);
    /// Of the launches so far, or of as many as have one.
    [[nodiscard]] std::size_t fingerprint() const {
        return gathered.fingerprints.empty() ? 0 : gathered.fingerprints.back();
    }
    /// What a clock or a random device gives the program. A replay gets what the run before it got.
    std::int64_t clockValue(std::int64_t real);

    /// Returns whether the running launch may keep so many more bytes of fetches. Any worker may call this.
    bool takeRoomForFetches(std::size_t bytes);

    /// A copy of these bytes that lasts, shared with an earlier one that is the same. Empty past the limit.
    Buffer keepBytes(std::span<const std::byte> bytes);

    /// Its buffers are listed only by `finish`, since a later copy may tell one's type.
    RunDetail gathered;
    void finish(std::uint32_t launches);

private:
    const BufferList& buffers_;
    const RunRequest& request_;
    std::size_t launches_ = 0;
    std::mutex clockLock_;
    std::vector<std::int64_t> clockValues_;
    std::vector<Buffer> kept_;
    std::size_t keptBytesLeft_ = 192 * limits::mebibyte;
    std::ptrdiff_t fetchBytesLeft_ = 256 * limits::mebibyte;
    std::ptrdiff_t launchShare_ = 0;
    std::atomic<std::ptrdiff_t> shareLeft_ = 0;
};

/// One worker's fetches at one site, in a launch that is recorded in detail.
class PassLog {
public:
    PassLog(DetailRecorder& detail, const TracedSite& site);
    void add(std::array<std::uint32_t, FetchPass::FirstArgument> who, std::span<const std::uint32_t> arguments,
             const Words& value);
    void moveInto(FetchPass& pass, Bytes& records);

private:
    DetailRecorder& detail_;
    std::size_t arguments_;
    std::size_t width_;
    std::uint64_t count_ = 0;
    std::size_t room_ = 0; ///< in records
    std::vector<std::uint32_t> words_;
};

/// A Buffer that owns nothing.
inline Buffer viewOf(const Range& range) {
    return {std::shared_ptr<const std::byte>(std::shared_ptr<void>(), at(range.first)), range.bytes};
}

} // namespace texelscope::emulator
