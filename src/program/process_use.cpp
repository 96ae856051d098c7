#include "program/process_use.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <fmt/format.h>
#include <fstream>
#include <sstream>
#include <sys/syscall.h>
#include <unistd.h>
#include <vector>

namespace texelscope {

namespace {

/// A `stat` file from its third field on. The second is a name, which may hold spaces.
std::istringstream statusIn(const std::filesystem::path& folder) {
    std::string line;
    std::getline(std::ifstream(folder / "stat"), line);
    return std::istringstream(line.substr(line.rfind(')') + 1));
}

bool isRunnable(const std::filesystem::path& thread) { return (statusIn(thread) >> std::ws).peek() == 'R'; }

/// With the time of the children that it has waited for.
double secondsOf(int process) {
    constexpr int fieldsBeforeTimes = 11;
    std::istringstream fields = statusIn(fmt::format("/proc/{}", process));
    std::string skipped;
    for (int i = 0; i < fieldsBeforeTimes; ++i) fields >> skipped;
    std::array<double, 4> ticks{};
    for (double& part : ticks) fields >> part;
    return (ticks[0] + ticks[1] + ticks[2] + ticks[3]) / static_cast<double>(::sysconf(_SC_CLK_TCK));
}

struct SystemCall {
    long number = -1;
    std::array<std::uint64_t, 4> arguments{};
};

SystemCall systemCallIn(const std::filesystem::path& thread) {
    SystemCall call;
    std::ifstream fields(thread / "syscall");
    if (!(fields >> call.number)) return {};
    for (std::uint64_t& argument : call.arguments) fields >> std::hex >> argument;
    return call;
}

struct Family {
    std::vector<int> processes;
    std::vector<std::filesystem::path> threads;
};

/// Any of them may end while it is listed, or afterwards.
Family familyOf(int process) {
    Family family{{process}};
    for (std::size_t i = 0; i < family.processes.size(); ++i) {
        std::error_code gone;
        for (std::filesystem::directory_iterator thread(fmt::format("/proc/{}/task", family.processes[i]), gone), end;
             thread != end; thread.increment(gone)) {
            std::ifstream children(family.threads.emplace_back(thread->path()) / "children");
            for (int child = 0; children >> child;) family.processes.push_back(child);
        }
    }
    return family;
}

} // namespace

ProcessorUse processorUseOf(int process) {
    const Family family = familyOf(process);
    ProcessorUse use{.runnable = static_cast<std::size_t>(std::ranges::count_if(family.threads, isRunnable))};
    for (const int member : family.processes) use.seconds += secondsOf(member);
    return use;
}

std::optional<int> loneThreadOf(int process) {
    Family family = familyOf(process);
    std::erase_if(family.threads, [](const std::filesystem::path& thread) {
        const SystemCall call = systemCallIn(thread);
        const std::uint64_t timeLimit = call.arguments[3];
        return call.number == SYS_futex && timeLimit == 0;
    });
    if (family.threads.size() != 1 || !isRunnable(family.threads[0])) return std::nullopt;
    return std::stoi(family.threads[0].filename().string());
}

std::size_t residentBytesOf(int process) {
    std::size_t allPages = 0;
    std::size_t residentPages = 0;
    std::ifstream(fmt::format("/proc/{}/statm", process)) >> allPages >> residentPages;
    return residentPages * static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
}

bool waitsForTerminal(int process) {
    const SystemCall call = systemCallIn(fmt::format("/proc/{}", process));
    return call.number == SYS_read && call.arguments[0] == STDIN_FILENO && ::isatty(STDIN_FILENO) != 0;
}

} // namespace texelscope
