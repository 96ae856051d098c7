#include "emulator/api/process.hpp"

#include "emulator/checks/crashes.hpp"

namespace texelscope::emulator {

namespace {

/// At 0 every launch runs a thread at a time, so that tests can compare the two ways.
constexpr const char* lockstepVariable = "TEXELSCOPE_LOCKSTEP";

std::size_t numberIn(const char* variable, std::size_t fallback) {
    const char* text = std::getenv(variable);
    return text != nullptr ? std::strtoull(text, nullptr, 10) : fallback;
}

/// `folder` is empty for a program that was not started by `check`.
DeviceOptions optionsFor(const std::filesystem::path& folder) {
    return {.request = folder.empty() ? RunRequest() : loadRequest(folder),
            .folder = folder,
            .memoryLimit = saturatingProduct({numberIn(run_protocol::memoryVariable, tooLarge), limits::mebibyte}),
            .cores = std::max<std::size_t>(numberIn(run_protocol::threadsVariable, 1), 1),
            .usesLockstep = numberIn(lockstepVariable, 1) != 0,
            .stop = [](Observation last, int signal) { shutdown().endWith(std::move(last), signal); }};
}

run_protocol::Progress& progressIn(const std::filesystem::path& folder) {
    using run_protocol::Progress;
    void* const shared = folder.empty() ? nullptr : mapFile(folder / run_protocol::progressFileName, sizeof(Progress));
    return shared != nullptr ? *static_cast<Progress*>(shared) : *new Progress;
}

void onCrash(int signal, siginfo_t* /*details*/, void* context) {
    observeCrash(device(), signal, Interruption(context));
}

void onInterrupt(int signal, siginfo_t* /*details*/, void* context) {
    shutdown().interrupt(signal, Interruption(context));
}

__attribute__((constructor)) void start() {
    dieWithParent();
    // Output that is on its way is not lost in a crash, and a prompt shows before its answer is read.
    std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
    const char* const named = std::getenv(run_protocol::folderVariable);
    const std::filesystem::path folder = named != nullptr ? named : "";
    run_protocol::Progress& progress = progressIn(folder);
    try {
        std::construct_at(&processStorage.process, optionsFor(folder), progress);
    } catch (const std::system_error& error) {
        progress.reserveError = error.code().value();
        dieOf(0);
    }
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) handleSignal(signal, onCrash);
    for (const int signal : {SIGTERM, SIGINT}) handleSignal(signal, onInterrupt);
}

// A library's destructors run after those of the program.
__attribute__((destructor)) void finish() { shutdown().endNormally(); }

} // namespace

} // namespace texelscope::emulator
