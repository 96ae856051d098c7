#pragma once

#include "outcome/outcome.hpp"

#include <filesystem>

namespace texelscope {

/// A scenario with a GPU's answers. A file holds one JSON object a line, compressed with gzip.
struct Recording {
    std::string name;
    std::string group;
    std::string scenario;
    std::string status;
    std::string failedCall;
    std::vector<std::vector<std::uint32_t>> bits; ///< empty after a failed call
    std::optional<std::string> finding;           ///< where stated: the id to raise, or empty for a sound set-up
};

Recording recordingOf(std::string name, std::string group, std::string scenario, const Outcome& outcome);
std::vector<Recording> readRecordings(const std::filesystem::path& path);
void writeRecordings(const std::filesystem::path& path, std::span<const Recording> recordings);

} // namespace texelscope
