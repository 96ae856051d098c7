#include "base/process.hpp"

#include "base/error.hpp"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace texelscope {

std::vector<char*> spawnList(std::vector<std::string>& words) {
    std::vector<char*> list(words.size() + 1);
    for (std::size_t i = 0; i < words.size(); ++i) list[i] = words[i].data();
    return list;
}

ProcessEnd runProcess(std::vector<std::string> command, const ProcessOptions& options) {
    std::vector<std::string> environment = options.environment;
    for (char** variable = environ; *variable != nullptr; ++variable) environment.emplace_back(*variable);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (!options.outputFile.empty())
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, options.outputFile.c_str(),
                                         O_WRONLY | O_CREAT | O_TRUNC, 0666);
    if (!options.outputFile.empty() || options.outputToError)
        posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    pid_t child = 0;
    const int error = posix_spawnp(&child, command[0].c_str(), &actions, nullptr, spawnList(command).data(),
                                   spawnList(environment).data());
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0)
        refuse("cannot run {}: {}{}", command[0], std::strerror(error),
               error == ENOENT && std::filesystem::exists(command[0]) ? "; write ./ before a program in this folder"
                                                                      : "");

    const auto previous = std::signal(SIGINT, SIG_IGN);
    int status = 0;
    while (::waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    std::signal(SIGINT, previous);
    return WIFSIGNALED(status) ? ProcessEnd{128 + WTERMSIG(status), WTERMSIG(status)} : ProcessEnd{WEXITSTATUS(status)};
}

} // namespace texelscope
