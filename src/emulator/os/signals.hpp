#pragma once

#include "emulator/os/modules.hpp"

#include <csignal>

namespace texelscope::emulator {

/// What a thread was doing when a signal came.
class Interruption {
public:
    explicit Interruption(void* context) : context_(*static_cast<const ucontext_t*>(context)) {}

    [[nodiscard]] Address instruction() const;
    /// Whether it cut a sleep or a wait short.
    [[nodiscard]] bool wasAsleep() const;
    [[nodiscard]] Place place(const Modules& modules) const;

private:
    const ucontext_t& context_;
};

using SignalHandler = void (*)(int signal, siginfo_t* details, void* context);
void handleSignal(int signal, SignalHandler handler);

/// Ends the process as that signal would have with no handler, or with exit code 1 if it is 0.
[[noreturn]] void dieOf(int signal);

void dieWithParent();

} // namespace texelscope::emulator
