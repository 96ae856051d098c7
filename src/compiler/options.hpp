#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace texelscope::compiler {

using Words = std::vector<std::string>;

enum class Language : std::uint8_t { Cuda, Cpp, C };
enum class Side : std::uint8_t { Host, Device };

struct SourceInput {
    std::string path;
    Language language{};
};

/// nvcc's command line, less what means nothing on the model.
struct Options {
    enum class Goal : std::uint8_t { Program, SharedLibrary, Objects, Version };

    Goal goal = Goal::Program;
    std::vector<SourceInput> sources;
    Words linkerInputs; ///< objects, libraries and flags, in order
    std::string output;
    std::string request;
    Words flags; ///< each with its value, but for those two

    Words includeFolders;
    Words systemFolders;
    Words forcedIncludes;
    Words macros; ///< each starts with -D or -U
    std::string standard = "17";

    bool linksDeviceCode = false; ///< -rdc
    bool relaxesConstexpr = false;
    bool usesOpenMp = false;
    bool fuses = true;
    bool namesMemory = false; ///< this and the next are for the debugger
    bool addsProbes = false;
};

/// Throws UserError for a flag or a file that it does not know.
Options parseOptions(std::span<const std::string> words);

inline void append(Words& words, const Words& more) { words.insert(words.end(), more.begin(), more.end()); }

} // namespace texelscope::compiler
