#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace texelscope {

/// Unless these say otherwise, a child shares this process's standard streams and other inherited descriptors.
struct ProcessOptions {
    std::vector<std::string> environment; ///< NAME=value, added to this process's own or replacing one
    std::filesystem::path outputFile;     ///< takes standard output and error
    bool outputToError = false;
    std::optional<int> inputDescriptor; ///< becomes standard input
    std::optional<int> outputDescriptor;
    std::optional<int> errorDescriptor;
    std::filesystem::path folder; ///< to start in
    bool ownGroup = false; ///< its own children then get the signals that it is sent, and Ctrl+C does not reach it
};

struct ProcessEnd {
    int exitCode = 0; ///< 128 + the signal, as in a shell, if one ended it
    int signal = 0;
};

/// A running program, which is killed if its owner goes first.
class ChildProcess {
public:
    /// Starts a program, found on PATH, with no shell. Throws UserError if that fails.
    ChildProcess(std::vector<std::string> command, const ProcessOptions& options);
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    ~ChildProcess();

    ProcessEnd wait();
    /// Empty while it runs.
    std::optional<ProcessEnd> poll();
    void send(int signal);
    [[nodiscard]] int id() const;

private:
    struct Watch;
    std::unique_ptr<Watch> watch_;
};

/// Runs a program and waits for it. Ctrl+C ends the program but not the caller.
ProcessEnd runProcess(const std::vector<std::string>& command, const ProcessOptions& options = {});

} // namespace texelscope
