#pragma once

#include "program/runtime/blocks.hpp"
#include "program/runtime/races.hpp"
#include "trace/detail.hpp"

namespace texelscope::runtime {

// Gathers the detail that the window asks for. A launch that is watched takes the slow path at every access.

const RunRequest& request();
RunDetail& detail();

/// For a launch that the trace keeps. Returns whether it is watched.
bool beginWatching();
void endWatching(std::uint32_t launch);

void markAccess(const Access& access);

/// A copy of these bytes that lasts, shared with an earlier one that is the same. Empty past the limit.
Buffer keepBytes(std::span<const std::byte> bytes);

/// One worker's fetches at one site in a watched launch.
class PassLog {
public:
    explicit PassLog(const TracedSite& site);
    void add(std::array<std::uint32_t, FetchPass::FirstArgument> who, std::span<const std::uint32_t> arguments,
             const Words& value);
    void moveInto(FetchPass& pass, Bytes& records);

private:
    std::size_t arguments_;
    std::size_t width_;
    std::uint64_t count_ = 0;
    std::size_t room_ = 0; ///< in records
    std::vector<std::uint32_t> words_;
};

} // namespace texelscope::runtime
