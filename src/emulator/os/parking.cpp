#include "emulator/os/parking.hpp"

#include <thread>
#include <unistd.h>

namespace texelscope::emulator {

namespace {

constexpr int parkSignal = SIGUSR2;
constexpr std::size_t handlerStackBytes = 256 << 10;

thread_local ParkableThread* callingThread = nullptr;

} // namespace

ParkableThread::ParkableThread(const Modules& modules) : modules_(modules), handlerStack_({0, handlerStackBytes}) {
    const stack_t stack{.ss_sp = at(handlerStack_.range().first), .ss_flags = 0, .ss_size = handlerStackBytes};
    ::sigaltstack(&stack, &formerHandlerStack_);
    callingThread = this;
}

ParkableThread::~ParkableThread() {
    if (!isCaller()) return;
    callingThread = nullptr;
    ::sigaltstack(&formerHandlerStack_, nullptr);
}

bool ParkableThread::isCaller() const { return callingThread == this; }

void ParkableThread::parkCaller() {
    if (callingThread != nullptr) callingThread->isParked_ = true;
    while (true) ::pause();
}

void ParkableThread::parkIfSafe(const Interruption& interruption) {
    ParkableThread* const self = callingThread;
    if (self == nullptr || self->isParked_) return;
    // After a sleep that was cut short, the program must not go on as if it were over.
    if (!self->modules_.holdsCode(interruption.instruction()) && !interruption.wasAsleep() && !self->parksAnywhere_)
        return;
    self->parkedAt_ = interruption.place(self->modules_);
    parkCaller();
}

void ParkableThread::parkAll(const std::function<std::vector<ParkableThread*>()>& busy) {
    constexpr int politeTries = 200;
    handleSignal(parkSignal,
                 [](int /*signal*/, siginfo_t* /*details*/, void* context) { parkIfSafe(Interruption(context)); });
    for (int tries = 0; tries < 2 * politeTries; ++tries) {
        bool anyRuns = false;
        for (ParkableThread* thread : busy()) {
            if (thread->isParked_) continue;
            anyRuns = true;
            thread->parksAnywhere_ = tries >= politeTries;
            ::pthread_kill(thread->id_, parkSignal);
        }
        if (!anyRuns) return;
        std::this_thread::sleep_for(std::chrono::microseconds(500));
    }
}

} // namespace texelscope::emulator
