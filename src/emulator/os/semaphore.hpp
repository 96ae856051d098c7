#pragma once

#include <chrono>
#include <semaphore.h>

namespace texelscope::emulator {

/// Unlike the standard library's, it may be posted in a signal's handler.
class Semaphore {
public:
    Semaphore() { ::sem_init(&semaphore_, 0, 0); }
    Semaphore(const Semaphore&) = delete;
    Semaphore& operator=(const Semaphore&) = delete;
    ~Semaphore() { ::sem_destroy(&semaphore_); }

    void post() { ::sem_post(&semaphore_); }
    /// For a wait that is mostly shorter than it takes to wake a thread.
    void awaitEagerly() {
        const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(100);
        while (::sem_trywait(&semaphore_) != 0) {
            if (std::chrono::steady_clock::now() > end) {
                await();
                return;
            }
        }
    }
    void await() {
        while (::sem_wait(&semaphore_) != 0) {
        }
    }

private:
    sem_t semaphore_{};
};

} // namespace texelscope::emulator
