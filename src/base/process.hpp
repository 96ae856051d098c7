#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace texelscope {

struct ProcessOptions {
    std::vector<std::string> environment; ///< NAME=value, added to this process's own
    std::filesystem::path outputFile;     ///< takes standard output and error
    bool outputToError = false;
};

struct ProcessEnd {
    int exitCode = 0; ///< 128 + the signal, as in a shell, if one ended it
    int signal = 0;
};

/// Pointers into the words and then null, as posix_spawn takes them.
std::vector<char*> spawnList(std::vector<std::string>& words);

/// Runs a program, found on PATH, with no shell, and waits for it. Ctrl+C ends the program but not the caller.
ProcessEnd runProcess(std::vector<std::string> command, const ProcessOptions& options = {});

} // namespace texelscope
