#include "base/process.hpp"

#include "base/error.hpp"
#include "base/file_descriptor.hpp"
#include "base/leftovers.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <unistd.h>
#include <uv.h>

namespace texelscope {

namespace {

/// Pointers into the words and then null, as exec takes them.
std::vector<char*> wordList(std::vector<std::string>& words) {
    std::vector<char*> list(words.size() + 1);
    for (std::size_t i = 0; i < words.size(); ++i) list[i] = words[i].data();
    return list;
}

std::vector<std::string> environmentWith(const std::vector<std::string>& added) {
    std::vector<std::string> variables = added;
    for (char** inherited = environ; *inherited != nullptr; ++inherited) {
        const std::string_view name(*inherited, std::strcspn(*inherited, "="));
        const auto replacesIt = [&](std::string_view variable) {
            return variable.substr(0, variable.find('=')) == name;
        };
        if (std::ranges::none_of(added, replacesIt)) variables.emplace_back(*inherited);
    }
    return variables;
}

FileDescriptor openOutput(const std::filesystem::path& path) {
    if (path.empty()) return {};
    FileDescriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
    if (!file.isOpen()) refuse("cannot write {}: {}", path.string(), std::strerror(errno));
    return file;
}

uv_stdio_container_t streamFrom(int descriptor) { return {.flags = UV_INHERIT_FD, .data = {.fd = descriptor}}; }

} // namespace

/// libuv tells of a child's end through an event loop, so each child has a small one of its own.
struct ChildProcess::Watch {
    uv_loop_t loop{};
    uv_process_t process{.data = this};
    std::optional<ProcessEnd> end;
    bool ownGroup = false;

    Watch() {
        if (const int error = uv_loop_init(&loop); error != 0)
            refuse("cannot start a child process: {}", std::strerror(-error));
    }
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
    ~Watch() {
        uv_walk(&loop, [](uv_handle_t* handle, void*) { uv_close(handle, nullptr); }, nullptr);
        uv_run(&loop, UV_RUN_DEFAULT);
        uv_loop_close(&loop);
    }

    static void noteEnd(uv_process_t* ended, std::int64_t exitCode, int signal) {
        static_cast<Watch*>(ended->data)->end = {signal != 0 ? 128 + signal : static_cast<int>(exitCode), signal};
    }
};

ChildProcess::ChildProcess(std::vector<std::string> command, const ProcessOptions& options)
    : watch_(std::make_unique<Watch>()) {
    const FileDescriptor file = openOutput(options.outputFile);
    const int errors = file.isOpen() ? file.number() : options.errorDescriptor.value_or(STDERR_FILENO);
    const int output =
        file.isOpen() || options.outputToError ? errors : options.outputDescriptor.value_or(STDOUT_FILENO);
    watch_->ownGroup = options.ownGroup;
    std::array streams{streamFrom(options.inputDescriptor.value_or(STDIN_FILENO)), streamFrom(output),
                       streamFrom(errors)};
    std::vector<std::string> environment = environmentWith(options.environment);
    std::vector<char*> arguments = wordList(command);
    std::vector<char*> variables = wordList(environment);
    const uv_process_options_t setup{.exit_cb = Watch::noteEnd,
                                     .file = arguments[0],
                                     .args = arguments.data(),
                                     .env = variables.data(),
                                     .cwd = options.folder.empty() ? nullptr : options.folder.c_str(),
                                     .flags = options.ownGroup ? unsigned{UV_PROCESS_DETACHED} : 0U,
                                     .stdio_count = streams.size(),
                                     .stdio = streams.data()};
    leftovers::addChild([&] {
        if (const int error = uv_spawn(&watch_->loop, &watch_->process, &setup); error != 0) {
            const bool inThisFolder = error == UV_ENOENT && std::filesystem::exists(command[0]);
            refuse("cannot run {}: {}{}", command[0], std::strerror(-error),
                   inThisFolder ? "; write ./ before a program in this folder" : "");
        }
        return options.ownGroup ? -id() : id();
    });
}

ChildProcess::~ChildProcess() {
    send(SIGKILL);
    wait();
    leftovers::forgetChild(id());
}

ProcessEnd ChildProcess::wait() {
    while (!watch_->end) uv_run(&watch_->loop, UV_RUN_ONCE);
    return *watch_->end;
}

std::optional<ProcessEnd> ChildProcess::poll() {
    if (!watch_->end) uv_run(&watch_->loop, UV_RUN_NOWAIT);
    return watch_->end;
}

void ChildProcess::send(int signal) {
    if (!watch_->end) uv_kill(watch_->ownGroup ? -id() : id(), signal);
}

int ChildProcess::id() const { return watch_->process.pid; }

ProcessEnd runProcess(const std::vector<std::string>& command, const ProcessOptions& options) {
    ChildProcess child(command, options);
    const auto previous = std::signal(SIGINT, SIG_IGN);
    const ProcessEnd end = child.wait();
    std::signal(SIGINT, previous);
    return end;
}

} // namespace texelscope
