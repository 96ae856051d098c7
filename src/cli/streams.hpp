#pragma once

#include "formats/scenarios/scenario_file.hpp"
#include "formats/scenarios/scenario_reader.hpp"
#include "program/sources.hpp"

namespace texelscope {

/// In place of a file's name, standard input or output.
constexpr std::string_view standardStream = "-";

/// Leads to the file that standard input was redirected from, if it was.
constexpr const char* standardInputFile = "/dev/stdin";

/// A scenario that was named on the command line.
struct Input {
    ScenarioFile file; ///< its path is empty for a preset and for standard input
    SourceLines lines;
};

/// Reads a file, standard input, or a built-in preset written as preset:NAME.
Input readInput(const std::string& argument);

/// For a program that is run more than once: all of standard input if the program may read it, and else nothing.
std::string inputToReplay(const Sources& sources);

/// Returns whether a command's runs get a scratch layer. Where they cannot, the person must agree to that.
bool settleScratchLayer(std::string_view command, bool allowsWrites);

/// Refuses an output that would replace the scenario or its data.
void protectInput(const Input& input, const std::filesystem::path& output);

void writeOutput(const std::filesystem::path& output, std::string_view content);

/// Where a command's report goes, so that it stays out of the output.
std::FILE* reportStream(const std::filesystem::path& output);

} // namespace texelscope
