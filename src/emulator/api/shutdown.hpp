#pragma once

#include "emulator/device/device.hpp"

#include <unistd.h>

namespace texelscope::emulator {

/// However a program ends, its trace is written first. One thread does nothing but wait for an early end: it parks the
/// others, and then has the device to itself.
class Shutdown {
public:
    /// On the main thread. Where the device has no folder, nothing is written.
    explicit Shutdown(Device& device);

    /// For an end that is the program's own.
    void endNormally();
    /// From any thread, in a kernel too. A signal of 0 exits with 1.
    [[noreturn]] void endWith(Observation last, int signal);
    /// In the handler of a signal from outside.
    void interrupt(int signal, const Interruption& interruption);

private:
    [[noreturn]] void awaitEarlyEnd();
    [[nodiscard]] Observation whereItWasStopped() const;
    void save();

    Device& device_;
    pid_t process_ = ::getpid();
    ParkableThread& mainThread_;
    Semaphore asked_;
    std::atomic<bool> begun_ = false;
    std::atomic<bool> saved_ = false;
    std::atomic<int> signal_ = 0;
    std::optional<Observation> last_;
};

} // namespace texelscope::emulator
