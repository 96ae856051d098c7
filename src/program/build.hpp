#pragma once

#include "program/sources.hpp"
#include "program/supervised_run.hpp"

namespace texelscope {

struct BuildOptions {
    std::vector<std::string> files;
    std::vector<std::string> includeFolders;
    std::vector<std::string> definitions; ///< NAME or NAME=VALUE
    std::string standard = "17";
    SourceTexts edited; ///< compiled in place of the files
    ChosenEncodings encodings;
    bool relaxesConstexpr = false; ///< device code may call the host's constexpr functions
    bool usesOpenMp = false;
    bool operator==(const BuildOptions&) const = default;
};

/// What a build adds for the debugger. Each has all of the one before.
enum class Debugging : std::uint8_t { None, Names, Probes };

/// Whether its ending is that of a source file, as opposed to a header or anything else.
bool isSourceFile(const std::filesystem::path& file);

/// What our compiler and nvcc are both told about the language.
std::vector<std::string> languageFlags(const BuildOptions& options);

struct Build {
    std::filesystem::path program; ///< empty if there are errors
    Findings errors;
    Findings notes;
    Sources sources;
};

/// Compiles in `folder`. Throws UserError for files that are no source code, or if the compiler cannot work.
Build buildProgram(const BuildOptions& options, const RunLimits& limits, const std::filesystem::path& folder,
                   Debugging debugging = Debugging::None);

} // namespace texelscope
