#pragma once

#include "program/build.hpp"

namespace texelscope {

/// What makes nvcc see a program as Texelscope does: with its edits, and in UTF-8.
struct CompilerInput {
    std::vector<std::string> flags;
    std::map<std::string, std::string> files; ///< the one to compile for each of the options' files
};

/// Unless every file can be compiled as it is, this writes a copy of each into `folder`, the headers too.
CompilerInput prepareInput(const BuildOptions& options, const std::filesystem::path& folder);

/// A program's files and every header that they may include, whatever their conditions come to.
std::vector<std::filesystem::path> reachablePaths(const BuildOptions& options);

} // namespace texelscope
