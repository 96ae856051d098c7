#pragma once

#include "emulator/os/pages.hpp"
#include "emulator/os/signals.hpp"

#include <functional>
#include <pthread.h>

namespace texelscope::emulator {

/// A thread that can be stopped for good, so that another has the device's state to itself. It can also report a crash
/// when its stack is full.
class ParkableThread {
public:
    /// For the calling thread, whose own code is in `modules`.
    explicit ParkableThread(const Modules& modules);
    ParkableThread(const ParkableThread&) = delete;
    ParkableThread& operator=(const ParkableThread&) = delete;
    ~ParkableThread();

    [[nodiscard]] bool isCaller() const;
    /// Empty unless a signal has parked it.
    [[nodiscard]] const Place& parkedAt() const { return parkedAt_; }

    /// Any thread may call this.
    [[noreturn]] static void parkCaller();
    /// For a signal's handler. It returns if the thread may hold a lock that writing the trace needs.
    static void parkIfSafe(const Interruption& interruption);
    /// Parks those that `busy` lists, and asks it again until none is left. At last it parks them wherever they are.
    static void parkAll(const std::function<std::vector<ParkableThread*>()>& busy);

private:
    const Modules& modules_;
    pthread_t id_ = ::pthread_self();
    Reservation handlerStack_;
    stack_t formerHandlerStack_{};
    std::atomic<bool> parksAnywhere_ = false;
    std::atomic<bool> isParked_ = false;
    Place parkedAt_;
};

} // namespace texelscope::emulator
