#include "base/leftovers.hpp"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <mutex>
#include <semaphore.h>
#include <set>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace texelscope::leftovers {

namespace fs = std::filesystem;

namespace {

struct Registry {
    std::mutex lock;
    std::set<fs::path> paths;
    std::set<int> children;
    sem_t signalled{};
    std::atomic<int> signal = 0;
};

/// Never destroyed, since a signal may come while the process exits.
Registry& registry() {
    static auto* const only = new Registry;
    return *only;
}

std::unique_lock<std::mutex> lockUnlessEnding() {
    while (registry().signal != 0) ::pause();
    return std::unique_lock(registry().lock);
}

bool isRunning(int child) {
    siginfo_t end{};
    return ::waitid(P_PID, static_cast<id_t>(std::abs(child)), &end, WEXITED | WNOHANG | WNOWAIT) == 0 &&
           end.si_pid == 0;
}

/// TERM comes first, so that a compiler removes its own temporary files.
void endChildren() {
    constexpr auto timeToEnd = std::chrono::seconds(2);
    const std::set<int>& children = registry().children;
    for (const int signal : {SIGTERM, SIGKILL}) {
        for (const int child : children) {
            if (isRunning(child)) ::kill(child, signal);
        }
        const auto deadline = std::chrono::steady_clock::now() + timeToEnd;
        while (std::ranges::any_of(children, isRunning) && std::chrono::steady_clock::now() < deadline)
            std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
}

void removeTree(const fs::path& path) {
    // Another thread may add a file while the folder is being emptied.
    constexpr int mostTries = 10;
    std::error_code error;
    for (int tries = 0; tries < mostTries && (tries == 0 || error); ++tries) fs::remove_all(path, error);
}

void clearWhenSignalled() {
    while (::sem_wait(&registry().signalled) != 0) {
    }
    registry().lock.lock();
    endChildren();
    std::ranges::for_each(registry().paths, removeTree);
    std::signal(registry().signal, SIG_DFL);
    std::raise(registry().signal);
}

void onSignal(int signal) {
    int none = 0;
    if (registry().signal.compare_exchange_strong(none, signal)) ::sem_post(&registry().signalled);
}

} // namespace

void clearOnSignals() {
    ::sem_init(&registry().signalled, 0, 0);
    std::thread(clearWhenSignalled).detach();
    for (const int signal : {SIGTERM, SIGHUP, SIGINT, SIGPIPE}) {
        if (std::signal(signal, onSignal) == SIG_IGN) std::signal(signal, SIG_IGN);
    }
    std::atexit([] { lockUnlessEnding(); });
}

fs::path addPath(const std::function<fs::path()>& make) {
    const auto lock = lockUnlessEnding();
    return *registry().paths.insert(make()).first;
}

void removePath(const fs::path& path) {
    removeTree(path);
    const auto lock = lockUnlessEnding();
    registry().paths.erase(path);
}

void addChild(const std::function<int()>& start) {
    const auto lock = lockUnlessEnding();
    registry().children.insert(start());
}

void forgetChild(int id) {
    const auto lock = lockUnlessEnding();
    registry().children.erase(id);
    registry().children.erase(-id);
}

} // namespace texelscope::leftovers
