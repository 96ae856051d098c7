#include "emulator/os/signals.hpp"

#include <cerrno>
#include <sys/prctl.h>
#include <unistd.h>

namespace texelscope::emulator {

Address Interruption::instruction() const { return static_cast<Address>(context_.uc_mcontext.gregs[REG_RIP]); }

bool Interruption::wasAsleep() const { return context_.uc_mcontext.gregs[REG_RAX] == -EINTR; }

Place Interruption::place(const Modules& modules) const {
    Place place = modules.here();
    // The other addresses are return addresses, which lie just past their instruction.
    const CallStack own = modules.placeOf(instruction()).addresses;
    if (!own.empty() && !place.empty() && place.addresses[0] == own[0]) ++place.addresses[0].offset;
    return place;
}

void handleSignal(int signal, SignalHandler handler) {
    struct sigaction action{};
    action.sa_sigaction = handler;
    // A kernel's crash leaves its handler for good, so the signal must not stay blocked.
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
    ::sigaction(signal, &action, nullptr);
}

void dieOf(int signal) {
    if (signal != 0) {
        std::signal(signal, SIG_DFL);
        std::raise(signal);
    }
    ::_exit(1);
}

void dieWithParent() { ::prctl(PR_SET_PDEATHSIG, SIGKILL); }

} // namespace texelscope::emulator
