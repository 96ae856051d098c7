// The compiler sends the host's calls of the clocks here. Runs that keep a ledger are
// compared with each other, so in those the time and the random device give the same values in every run.

#include "emulator/api/process.hpp"

#include <chrono>
#include <random>
#include <sys/time.h>

using namespace texelscope::emulator;
using namespace std::chrono_literals;

namespace {

/// Long steps, so that a loop that runs for a second soon ends.
std::chrono::nanoseconds nextRepeatableTime() {
    constexpr auto start = 1'700'000'000s;
    static std::atomic<std::int64_t> looks = 0;
    return start + ++looks * 100ms;
}

timespec nextRepeatableTimespec() {
    const std::chrono::nanoseconds now = nextRepeatableTime();
    return {now / 1s, now % 1s / 1ns};
}

template <class Clock> std::int64_t ticksOf() {
    return (device().ledger.isKept() ? nextRepeatableTime() : Clock::now().time_since_epoch()).count();
}

} // namespace

#pragma GCC visibility push(default)
extern "C" {

std::clock_t texelscopeProcessorTime() {
    return device().ledger.isKept() ? nextRepeatableTime() % 24h / 1us : std::clock();
}

std::time_t texelscopeTime(std::time_t* result) {
    const std::time_t now = device().ledger.isKept() ? nextRepeatableTimespec().tv_sec : std::time(nullptr);
    if (result != nullptr) *result = now;
    return now;
}

int texelscopeClockGetTime(clockid_t clock, timespec* result) {
    if (!device().ledger.isKept()) return ::clock_gettime(clock, result);
    *result = nextRepeatableTimespec();
    return 0;
}

int texelscopeTimespecGet(timespec* result, int base) {
    return texelscopeClockGetTime(CLOCK_REALTIME, result) == 0 ? base : 0;
}

int texelscopeGetTimeOfDay(timeval* result, struct timezone* zone) {
    if (!device().ledger.isKept() || result == nullptr) return ::gettimeofday(result, zone);
    const timespec now = nextRepeatableTimespec();
    *result = {now.tv_sec, now.tv_nsec / 1000};
    return 0;
}

std::int64_t texelscopeSteadyNow() { return ticksOf<std::chrono::steady_clock>(); }
std::int64_t texelscopeSystemNow() { return ticksOf<std::chrono::system_clock>(); }

unsigned texelscopeRandomDevice(std::random_device* source) {
    static std::mt19937 repeatable;
    const std::scoped_lock lock(device().lock);
    return device().ledger.isKept() ? static_cast<unsigned>(repeatable()) : (*source)();
}
}
#pragma GCC visibility pop
