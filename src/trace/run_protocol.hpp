#pragma once

#include <array>
#include <cstdint>

/// What passes between `check` and the emulator inside a running program.
namespace texelscope::run_protocol {

constexpr const char* folderVariable = "TEXELSCOPE_TRACE_FOLDER";
constexpr const char* memoryVariable = "TEXELSCOPE_MEMORY_MIB";
constexpr const char* threadsVariable = "TEXELSCOPE_THREADS";
constexpr const char* progressFileName = "progress";

/// The emulator keeps that file mapped, and `check` reads it when it likes.
struct Progress {
    std::uint64_t launches = 0;
    std::uint64_t blocks = 0; ///< of the running launch; 0 while the host runs
    std::uint64_t blocksStarted = 0;
    std::array<char, 64> kernel{};
    bool hasFinding = false;       ///< the running launch
    bool isPaused = false;         ///< before it, for questions
    std::int64_t reserveError = 0; ///< the errno, if the device's addresses could not be reserved
    bool operator==(const Progress&) const = default;
};

} // namespace texelscope::run_protocol
