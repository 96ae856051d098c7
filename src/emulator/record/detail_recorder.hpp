#pragma once

#include "base/limits.hpp"
#include "emulator/checks/race_search.hpp"
#include "emulator/device/memory.hpp"
#include "trace/detail.hpp"

#include <atomic>

namespace texelscope::emulator {

/// Gathers the detail that the window asks for.
class DetailRecorder {
public:
    /// Returns whether the launch is recorded in detail, as only the first few are.
    bool beginLaunch(const std::vector<BlockPointer>& liveBlocks);
    void takeBackLaunch();
    void endLaunch(std::uint32_t launch, const RunTouches& touches);

    /// Returns whether the running launch may keep so many more bytes of fetches. Any worker may call this.
    bool takeRoomForFetches(std::size_t bytes);

    /// A copy of these bytes that lasts, shared with an earlier one that is the same. Empty past the limit.
    Buffer keepBytes(std::span<const std::byte> bytes);

    /// Its blocks are listed only by `finish`, since a later copy may tell a block's type.
    RunDetail gathered;
    void finish();

private:
    void keepSnapshot(const BlockPointer& block, std::uint32_t launch, const RunTouches& touches);

    std::size_t launches_ = 0;
    std::vector<BlockPointer> watched_; ///< in the running launch
    std::vector<BlockPointer> listed_;  ///< as in the detail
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
