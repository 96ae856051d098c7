// Runs a program so that nothing it does lasts. It reads the real files and writes to a layer in memory, has no
// network, and can neither see other processes nor leave any behind. This guards against accidents, not attacks.

#include "program/scratch/layered_root.hpp"
#include "program/scratch/protocol.hpp"

#include <csignal>
#include <fcntl.h>
#include <fstream>
#include <sched.h>
#include <span>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace texelscope::scratch {

namespace {

namespace fs = std::filesystem;

constexpr int exitFailure = 125;

/// An inherited descriptor would lead past the layer to a real file.
void closeInheritedFiles() {
    for (const fs::directory_entry& entry : fs::directory_iterator("/proc/self/fd")) {
        if (const int number = std::stoi(entry.path().filename()); number > STDERR_FILENO)
            ::fcntl(number, F_SETFD, FD_CLOEXEC);
    }
}

void enterNamespaces() {
    constexpr int kinds = CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWIPC;
    // Root needs no user namespace, and would lose its right to others' files in one.
    if (::unshare(kinds) == 0) return;
    const auto sameInside = [](unsigned id) { return std::to_string(id) + " " + std::to_string(id) + " 1"; };
    const std::string user = sameInside(::geteuid());
    const std::string group = sameInside(::getegid());
    require(::unshare(CLONE_NEWUSER | kinds) == 0, "cannot make a user namespace");
    const auto set = [](const char* file, const std::string& text) {
        require((std::ofstream(file) << text << std::flush).good(), "cannot set up a user namespace");
    };
    set("/proc/self/setgroups", "deny");
    set("/proc/self/uid_map", user);
    set("/proc/self/gid_map", group);
}

/// When the first process of a namespace ends, the kernel ends all the others.
pid_t startFirstProcess() {
    const pid_t first = ::fork();
    require(first >= 0, "cannot start a process");
    if (first > 0) return first;
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    std::signal(SIGCHLD, SIG_IGN);
    while (true) ::pause();
}

/// With no command, this only shows that the layer can be entered.
[[noreturn]] void becomeProgram(const LayeredRoot& root, std::span<char*> command) {
    root.enter();
    // So that a printed pointer is the same in every run.
    ::personality(ADDR_NO_RANDOMIZE);
    if (!command.empty()) require(::execv(command[0], command.data()) == 0, "cannot start the program");
    ::_exit(0);
}

/// Passes on requests to stop, and returns the program's wait status.
int superviseProgram(const LayeredRoot& root, const fs::path& folder, std::span<char*> command) {
    sigset_t awaited;
    sigset_t before;
    ::sigemptyset(&awaited);
    for (const int signal : {SIGTERM, SIGINT, SIGCHLD}) ::sigaddset(&awaited, signal);
    ::sigprocmask(SIG_BLOCK, &awaited, &before);
    const pid_t program = ::fork();
    require(program >= 0, "cannot start a process");
    if (program == 0) {
        ::sigprocmask(SIG_SETMASK, &before, nullptr);
        becomeProgram(root, command);
    }
    std::ofstream(folder / scratch_protocol::processFileName) << program;
    int status = 0;
    for (int signal = 0; ::waitpid(program, &status, WNOHANG) == 0;) {
        if (::sigwait(&awaited, &signal) == 0 && signal != SIGCHLD) ::kill(program, signal);
    }
    ::sigprocmask(SIG_SETMASK, &before, nullptr);
    return status;
}

int run(const fs::path& folder, std::size_t mebibytes, std::span<char*> command) {
    closeInheritedFiles();
    const rlimit none{};
    ::setrlimit(RLIMIT_CORE, &none);
    enterNamespaces();
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    const LayeredRoot root(folder, mebibytes);
    const pid_t first = startFirstProcess();
    const int status = superviseProgram(root, folder, command);
    ::kill(first, SIGKILL);
    ::waitpid(first, nullptr, 0);

    std::ofstream listing(folder / scratch_protocol::changesFileName);
    for (const auto& [path, hash] : root.changes()) listing << hash << ' ' << path.string() << '\0';
    listing.close();
    if (WIFSIGNALED(status)) {
        std::signal(WTERMSIG(status), SIG_DFL);
        std::raise(WTERMSIG(status));
    }
    return WEXITSTATUS(status);
}

} // namespace

} // namespace texelscope::scratch

int main(int argc, char** argv) {
    using namespace texelscope;
    const std::span words(argv, static_cast<std::size_t>(argc));
    if (words.size() < 3) return scratch::exitFailure;
    try {
        return scratch::run(words[1], std::stoull(words[2]), words.subspan(3));
    } catch (const std::exception& error) {
        std::ofstream(std::filesystem::path(words[1]) / scratch_protocol::failureFileName) << error.what();
        return scratch::exitFailure;
    }
}
