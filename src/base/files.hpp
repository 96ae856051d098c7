#pragma once

#include <atomic>
#include <exception>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace texelscope {

class Cancelled : public std::exception {
public:
    [[nodiscard]] const char* what() const noexcept override { return "cancelled"; }
};

/// Shared between a slow load and whoever waits for it.
struct Progress {
    std::atomic<float> fraction{0};
    std::atomic<bool> cancelled{false};
};

/// Throws Cancelled once the load is no longer wanted. `progress` may be null.
void report(Progress* progress, std::size_t done, std::size_t total);

/// Refuses folders, devices and files over `maxBytes` before reading anything.
std::string readFile(const std::filesystem::path& path, std::size_t maxBytes, Progress* progress = nullptr);

/// Leaves the old file or the new one, whenever the process dies.
void writeFileAtomically(const std::filesystem::path& path, std::string_view content);

/// Refuses an output that is one of the inputs, under any name or link.
void refuseToReplace(const std::filesystem::path& output, std::span<const std::filesystem::path> inputs);

/// Whether there is a file at `path` that holds anything but `content`.
bool holdsOtherContent(const std::filesystem::path& path, std::string_view content);

/// A private folder that is removed with its owner.
class TemporaryFolder {
public:
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

std::filesystem::path executablePath();

} // namespace texelscope
