#pragma once

#include "program/build.hpp"

namespace texelscope {

struct CheckOptions;

/// How a program is built and run, to be kept for another window. That may start in another folder, so files and
/// folders are named in full.
struct ProgramSetup {
    BuildOptions build;
    std::vector<std::string> arguments;
    std::string input;
    std::string folder;
    double seconds = RunLimits().seconds;
    double stallSeconds = RunLimits().stallSeconds;
    std::size_t memoryMebibytes = RunLimits().memoryMebibytes;
    std::size_t outputMebibytes = RunLimits().outputMebibytes;
    std::size_t threads = 0;
    bool operator==(const ProgramSetup&) const = default;
};

class ProgramDocument;

/// Without its edits.
ProgramSetup setupOf(ProgramDocument& program);
CheckOptions optionsFor(const ProgramSetup& setup);

} // namespace texelscope
