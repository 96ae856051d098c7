#pragma once

#include <cstddef>
#include <functional>
#include <optional>

namespace texelscope {

/// A descendant's thread, held still as a debugger holds it.
class PausedThread {
public:
    /// Calls `look` while the thread is paused, unless it ends first or the system forbids ptrace.
    static void visit(int thread, const std::function<void(const PausedThread&)>& look);

    /// A hash of its registers and the top of its stack, which is quick to take.
    [[nodiscard]] std::size_t hashOfRegisters() const;
    /// A hash of every private page that its process has written, which may take seconds. Empty if one is unreadable.
    [[nodiscard]] std::optional<std::size_t> hashOfMemory() const;
    /// Whether a register holds what `time` returns.
    [[nodiscard]] bool holdsTimeOfDay() const;

private:
    explicit PausedThread(int thread) : thread_(thread) {}

    int thread_;
};

} // namespace texelscope
