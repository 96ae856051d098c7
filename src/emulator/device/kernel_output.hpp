#pragma once

#include "emulator/device/launches.hpp"

#include <cstdio>
#include <mutex>

namespace texelscope::emulator {

/// What kernels print is held back until the host waits for them, as CUDA does, and shown in the order of the blocks.
class KernelOutput {
public:
    explicit KernelOutput(std::FILE* file) : file_(file) {}

    // Any worker may call these two.
    void print(Worker& worker, std::string_view text);
    void hold(const RunningLaunch& launch, std::uint64_t firstBlock, std::string text);

    /// Forgets the text of a run that is to be repeated.
    void takeBack(std::uint32_t launch);
    void show();
    /// The last launch whose text has not been shown, if any has not.
    [[nodiscard]] std::optional<Place> heldLaunch() const;

private:
    using Position = std::pair<std::uint32_t, std::uint64_t>;

    void write(std::uint32_t launch, std::string_view text);
    void showBefore(const Position& end);

    std::FILE* file_;
    std::mutex lock_;
    std::map<Position, std::string> pieces_;
    std::atomic<std::size_t> heldBytes_ = 0;
    Place launchedAt_;
    // A launch that prints much shows it before it ends, and must not show that again if it is repeated.
    std::uint32_t writingLaunch_ = 0;
    std::size_t writtenInRun_ = 0;
    std::size_t shownOfLaunch_ = 0;
};

} // namespace texelscope::emulator
