#pragma once

#include "scenario/scenario.hpp"

namespace texelscope {

struct CodeLine {
    std::string text;
    std::string_view fields; ///< the keys of the scenario fields that it comes from, separated by spaces

    [[nodiscard]] bool comesFrom(std::string_view key) const;
};

struct Program {
    std::vector<CodeLine> lines;
    Buffer dataFile; ///< data too large to print, which the program reads at run time

    [[nodiscard]] std::string text() const;
};

/// A standalone CUDA program that does what the scenario does, mistakes included, and prints its samples.
Program generateProgram(const Scenario& scenario, std::string_view dataFileName = "scenario.bin");

/// Writes the program, and its data beside it where that is large. Returns the files written.
std::vector<std::filesystem::path> exportProgram(const Scenario& scenario, const std::filesystem::path& path);

} // namespace texelscope
