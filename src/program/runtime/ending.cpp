#include "program/runtime/ending.hpp"

#include "base/file_descriptor.hpp"
#include "base/limits.hpp"
#include "program/not_covered.hpp"
#include "program/runtime/blocks.hpp"
#include "program/runtime/calls.hpp"
#include "program/runtime/device_output.hpp"
#include "program/runtime/launch.hpp"
#include "program/runtime/sites.hpp"
#include "program/runtime/worker.hpp"
#include "trace/trace_file.hpp"

#include <csignal>
#include <fcntl.h>
#include <semaphore.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <thread>
#include <ucontext.h>

namespace texelscope::runtime {

namespace {

constexpr int parkSignal = SIGUSR2;
constexpr std::array crashSignals{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};

/// One thread does nothing but wait to end the program: it parks the others, and then has the state to itself.
struct Ending {
    std::filesystem::path folder;
    pid_t process = ::getpid();
    pthread_t mainThread = ::pthread_self();
    sem_t asked{};
    std::atomic<bool> begun = false;
    std::atomic<bool> written = false;
    std::atomic<bool> parksAnywhere = false;
    std::atomic<bool> mainIsParked = false;
    std::atomic<int> signal = 0;
    std::optional<ProgramFinding> last;
    std::optional<Place> mainPlace;
    run_protocol::Progress unshared;
    run_protocol::Progress* progress = &unshared;
};

Ending& ending() { return immortal<Ending>(); }

std::size_t numberIn(const char* variable, std::size_t fallback) {
    const char* text = std::getenv(variable);
    return text != nullptr ? std::strtoull(text, nullptr, 10) : fallback;
}

[[noreturn]] void park() {
    if (runningWorker != nullptr) runningWorker->parked = true;
    if (::pthread_equal(::pthread_self(), ending().mainThread) != 0) ending().mainIsParked = true;
    while (true) ::pause();
}

Address interruptedAt(void* context) {
    return static_cast<Address>(static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_RIP]);
}

/// The other addresses are return addresses, which lie just past their instruction.
Place interruptedPlace(void* context) {
    Place place = here();
    if (!place.empty() && place.addresses[0] == interruptedAt(context)) ++place.addresses[0];
    return place;
}

void onPark(int /*signal*/, siginfo_t* /*info*/, void* context) {
    // In a library or the runtime, the thread may hold a lock that writing the trace needs.
    const bool inProgram = image().constants.contains(interruptedAt(context));
    // A signal cuts a sleep short, and the program must not go on as if it were over.
    const bool wasAsleep = static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_RAX] == -EINTR;
    if (!inProgram && !wasAsleep && !ending().parksAnywhere) return;
    if (runningWorker != nullptr) runningWorker->stoppedAt = interruptedPlace(context);
    else if (::pthread_equal(::pthread_self(), ending().mainThread) != 0)
        ending().mainPlace = interruptedPlace(context);
    park();
}

void onStop(int signal, siginfo_t* info, void* context) {
    if (ending().begun.exchange(true)) return;
    ending().signal = signal;
    ::sem_post(&ending().asked);
    if (::pthread_equal(::pthread_self(), ending().mainThread) != 0) onPark(signal, info, context);
}

std::string_view causeOfCrash(int signal) {
    switch (signal) {
    case SIGFPE: return "it divides a whole number by zero";
    case SIGABRT: return "it aborts, as a failed assert or an uncaught exception does; its own message is above";
    case SIGILL: return "it runs past the end of a function that returns no value, or into a trap";
    default: return "it touches memory that is not its own, through a bad pointer or because its stack is full";
    }
}

void onCrash(int signal, siginfo_t* /*info*/, void* context) {
    if (runningWorker != nullptr) runningWorker->crash(signal, interruptedPlace(context));
    endWith({.id = FindingId::ProgramCrashed,
             .place = interruptedPlace(context),
             .message = fmt::format("the program crashes here: {}", causeOfCrash(signal))},
            signal);
}

void parkOthers() {
    constexpr int politeTries = 200;
    for (int tries = 0; tries < 2 * politeTries; ++tries) {
        ending().parksAnywhere = tries >= politeTries;
        bool busy = !ending().mainIsParked;
        if (busy) ::pthread_kill(ending().mainThread, parkSignal);
        for (const Worker* worker : allWorkers()) {
            if (!worker->active || worker->parked) continue;
            busy = true;
            ::pthread_kill(worker->thread, parkSignal);
        }
        if (!busy) return;
        std::this_thread::sleep_for(std::chrono::microseconds(500));
    }
}

/// `check` knows which limit it was, and words the finding.
ProgramFinding whereItWasStopped() {
    ProgramFinding finding{.id = FindingId::LimitReached, .place = ending().mainPlace.value_or(Place())};
    const Worker* first = nullptr;
    for (const Worker* worker : allWorkers()) {
        if (worker->active && !worker->stoppedAt.empty() &&
            (first == nullptr || worker->blockNumber() < first->blockNumber()))
            first = worker;
    }
    if (first == nullptr) return finding;
    finding.place = first->stoppedAt;
    finding.threads = first->culprits();
    finding.related = {{callPlace(), "the kernel is launched here"}};
    return finding;
}

void save() {
    if (ending().written.exchange(true) || ending().folder.empty()) return;
    noteUnnoticedLaunches();
    recorder().dropWithdrawn();
    addSitesTo(recorder().trace);
    try {
        if (keepsLedger()) detail().ledger = finishedLedger(recorder().trace);
        if (request().wantsDetail || keepsLedger()) saveDetail(detail(), ending().folder);
        saveTrace(recorder().trace, ending().folder);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "texelscope: %s\n", error.what());
    }
}

void awaitEnd() {
    while (::sem_wait(&ending().asked) != 0) {
    }
    parkOthers();
    gatherInterruptedLaunch();
    recorder().report(ending().last ? *ending().last : whereItWasStopped());
    save();
    ::fflush_unlocked(stdout);
    if (const int signal = ending().signal; signal != 0) {
        std::signal(signal, SIG_DFL);
        std::raise(signal);
    }
    ::_exit(1);
}

void shareProgress() {
    const FileDescriptor file(
        ::open((ending().folder / run_protocol::progressFileName).c_str(), O_RDWR | O_CREAT, 0600));
    if (!file.isOpen() || ::ftruncate(file.number(), sizeof(run_protocol::Progress)) != 0) return;
    void* const mapped =
        ::mmap(nullptr, sizeof(run_protocol::Progress), PROT_READ | PROT_WRITE, MAP_SHARED, file.number(), 0);
    if (mapped != MAP_FAILED) ending().progress = static_cast<run_protocol::Progress*>(mapped);
}

void handle(int signal, void (*handler)(int, siginfo_t*, void*)) {
    struct sigaction action{};
    action.sa_sigaction = handler;
    // A kernel's crash leaves its handler for good, so the signal must not stay blocked.
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
    ::sigaction(signal, &action, nullptr);
}

__attribute__((constructor)) void start() {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    reserve({cudaMemory.first, heapMemory.end() - cudaMemory.first});
    // Output that is on its way is not lost in a crash, and a prompt shows before its answer is read.
    std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
    // The first walk of the stack loads a library, which a signal handler must not do.
    here();
    if (const char* folder = std::getenv(run_protocol::folderVariable)) {
        ending().folder = folder;
        shareProgress();
    }
    ::sem_init(&ending().asked, 0, 0);
    std::thread(awaitEnd).detach();
    prepareThreadForSignals();
    for (const int signal : crashSignals) handle(signal, onCrash);
    handle(parkSignal, onPark);
    handle(SIGTERM, onStop);
    handle(SIGINT, onStop);
}

// A library's destructors run after those of the program.
__attribute__((destructor)) void finish() { writeTrace(); }

} // namespace

void endWith(ProgramFinding finding, int signal) {
    if (runningWorker != nullptr) finding.threads = runningWorker->culprits();
    if (ending().written) ::_exit(1);
    if (!ending().begun.exchange(true)) {
        ending().last = std::move(finding);
        ending().signal = signal;
        ::sem_post(&ending().asked);
    }
    park();
}

void endAsNotCovered(std::string_view what) {
    // The first block to come here is the one named, in every run.
    if (runningWorker != nullptr) runningWorker->awaitTurn();
    endWith({.id = FindingId::NotCovered, .place = here(), .message = notCoveredMessage(what)});
}

void writeTrace() {
    if (::getpid() != ending().process) return;
    if (ending().begun.exchange(true)) park();
    const std::scoped_lock lock(hostLock());
    reportLostOutput();
    save();
}

void prepareThreadForSignals() {
    constexpr std::size_t handlerBytes = 256 << 10;
    thread_local const Range room = reserve({0, handlerBytes});
    const stack_t stack{.ss_sp = at(room.first), .ss_flags = 0, .ss_size = room.bytes};
    ::sigaltstack(&stack, nullptr);
}

std::size_t memoryLimit() {
    static const std::size_t limit =
        saturatingProduct({numberIn(run_protocol::memoryVariable, tooLarge), limits::mebibyte});
    return limit;
}

void requireMemory(std::size_t bytes) {
    // Each byte has a byte of flags beside it.
    const std::size_t needed = 2 * (allocatedBytes() + bytes);
    if (needed <= memoryLimit()) return;
    endWith(
        {.id = FindingId::LimitReached,
         .place = here(),
         .message = fmt::format("the program was stopped here: its CUDA memory would take {} MiB with the checks on "
                                "it, and the limit is {} MiB. Free what is no longer needed, or raise --max-memory",
                                divideUp(needed, limits::mebibyte), memoryLimit() / limits::mebibyte)});
}

std::size_t threadLimit() {
    static const std::size_t limit = std::max<std::size_t>(numberIn(run_protocol::threadsVariable, 1), 1);
    return limit;
}

run_protocol::Progress& progress() { return *ending().progress; }

} // namespace texelscope::runtime

void texelscopeNotCovered(const char* what) { texelscope::runtime::endAsNotCovered(what); }
