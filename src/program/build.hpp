#pragma once

#include "program/sources.hpp"
#include "program/watched_run.hpp"

namespace texelscope {

struct BuildOptions {
    std::vector<std::string> files;
    std::vector<std::string> includeFolders;
    std::vector<std::string> definitions; ///< NAME or NAME=VALUE
    std::string standard = "17";
    SourceTexts edited; ///< compiled in place of the files. To reach a header, it must hold those that include it too
    bool operator==(const BuildOptions&) const = default;
};

/// Whether its ending is that of a source file, as opposed to a header or anything else.
bool isSourceFile(const std::filesystem::path& file);

struct Build {
    std::filesystem::path program; ///< empty if there are errors
    std::vector<ProgramFinding> errors;
    std::vector<ProgramFinding> notes;
    Sources sources;
};

/// The flags that make a compiler take the options' edited texts, and then the file to give it for each source.
/// Copies are written into `folder`.
struct CompilerInput {
    std::vector<std::string> flags;
    std::map<std::string, std::string> files;
};
CompilerInput prepareInput(const BuildOptions& options, const std::filesystem::path& folder);

/// Compiles in `folder`. Throws UserError for files that are no source code, or if there is no compiler.
Build buildProgram(const BuildOptions& options, const RunLimits& limits, const std::filesystem::path& folder);

} // namespace texelscope
