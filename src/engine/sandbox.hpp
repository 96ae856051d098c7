#pragma once

#include "base/process.hpp"
#include "engine/frame_socket.hpp"
#include "outcome/lab_result.hpp"
#include "scenario/scenario.hpp"

#include <chrono>

namespace texelscope {

/// Runs what may kill a CUDA context in a child process, which is kept for as long as it stays healthy.
class Sandbox {
public:
    /// `command` must end up in serveSandbox.
    explicit Sandbox(std::vector<std::string> command, std::chrono::milliseconds limit = std::chrono::seconds(8));

    // Both throw UserError when the child fails, dies or runs out of time.
    LabResult runLab(const Scenario& scenario);
    Outcome runOwnKernel(const Scenario& scenario, const std::string& image);

private:
    std::string exchange(const Scenario& scenario, const std::string& image);
    bool receiveWithin(std::chrono::milliseconds limit, std::string& frame);
    void start();
    void stop();

    std::vector<std::string> command_;
    std::chrono::milliseconds limit_;
    std::optional<ChildProcess> child_;
    std::optional<FrameSocket> socket_;
    Buffer sentValues_;
};

/// The child's side: answers requests on standard input until it closes.
void serveSandbox();

} // namespace texelscope
