// The compiler sends the host's calls of the clocks here. Runs that keep a ledger are
// compared with each other, so in those the time and the random device give the same values in every run. A
// replay gets the values of the run that it repeats.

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

std::chrono::nanoseconds timeOn(clockid_t clock) {
    if (device().ledger.isKept()) return nextRepeatableTime();
    timespec real{};
    ::clock_gettime(clock, &real);
    return device().detail.clockValue((real.tv_sec * 1s + real.tv_nsec * 1ns).count()) * 1ns;
}

} // namespace

#pragma GCC visibility push(default)
extern "C" {

std::clock_t texelscopeProcessorTime() {
    return device().ledger.isKept() ? nextRepeatableTime() % 24h / 1us : device().detail.clockValue(std::clock());
}

std::time_t texelscopeTime(std::time_t* result) {
    const std::time_t now = timeOn(CLOCK_REALTIME) / 1s;
    if (result != nullptr) *result = now;
    return now;
}

int texelscopeClockGetTime(clockid_t clock, timespec* result) {
    if (::clock_gettime(clock, result) != 0) return -1;
    const std::chrono::nanoseconds now = timeOn(clock);
    *result = {now / 1s, now % 1s / 1ns};
    return 0;
}

int texelscopeTimespecGet(timespec* result, int base) {
    return texelscopeClockGetTime(CLOCK_REALTIME, result) == 0 ? base : 0;
}

int texelscopeGetTimeOfDay(timeval* result, struct timezone* zone) {
    if (const int status = ::gettimeofday(result, zone); status != 0 || result == nullptr) return status;
    const std::chrono::nanoseconds now = timeOn(CLOCK_REALTIME);
    *result = {now / 1s, now % 1s / 1us};
    return 0;
}

std::int64_t texelscopeSteadyNow() { return timeOn(CLOCK_MONOTONIC).count(); }
std::int64_t texelscopeSystemNow() { return timeOn(CLOCK_REALTIME).count(); }

unsigned texelscopeRandomDevice(std::random_device* source) {
    static std::mt19937 repeatable;
    const std::scoped_lock lock(device().lock);
    return device().ledger.isKept() ? static_cast<unsigned>(repeatable())
                                    : static_cast<unsigned>(device().detail.clockValue((*source)()));
}
}
#pragma GCC visibility pop
