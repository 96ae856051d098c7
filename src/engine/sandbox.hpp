#pragma once

#include "base/process.hpp"
#include "engine/frame_socket.hpp"
#include "gpu/gpu.hpp"

#include <chrono>
#include <mutex>

namespace texelscope {

/// Runs what may kill a CUDA context in a child process, which is kept for as long as it stays healthy.
/// Threads take turns.
class Sandbox {
public:
    /// `command` must end up in serveSandbox.
    explicit Sandbox(std::vector<std::string> command, std::chrono::milliseconds limit = std::chrono::seconds(8));

    /// The one that all of this process's engines share, since a card in exclusive mode admits one child.
    static std::shared_ptr<Sandbox> shared(const std::filesystem::path& program);

    /// The GPU as the child finds it. This process opens no context.
    const GpuInfo& gpuInfo();

    // Both throw UserError when the child fails, dies or runs out of time.
    LabResult runLab(const Scenario& scenario);
    /// `image` is the compiled code of the user's own kernel, or empty for the built-in one.
    Outcome runTexture(const Scenario& scenario, const std::string& image);

private:
    enum class Job : std::uint8_t { Describe, Run };

    std::string exchange(Job job, const Scenario& scenario, const std::string& image);
    bool receiveWithin(std::chrono::milliseconds limit, std::string& frame);
    void start();
    void stop();

    std::vector<std::string> command_;
    std::chrono::milliseconds limit_;
    std::optional<ChildProcess> child_;
    std::optional<FrameSocket> socket_;
    Buffer sentValues_;
    std::optional<GpuInfo> gpuInfo_;
    std::mutex mutex_;
};

/// The child's side: answers requests on standard input until it closes.
void serveSandbox();

} // namespace texelscope
