#pragma once

#include "scenario/fields/field_id.hpp"
#include "scenario/scenario.hpp"

namespace texelscope {

struct CodeLine {
    std::string text;
    std::vector<FieldId> fields; ///< those of the scenario that it comes from

    [[nodiscard]] bool comesFrom(FieldId field) const;
};

struct Program {
    std::vector<CodeLine> lines;
    Buffer dataFile; ///< data too large to print, which the program reads at run time

    [[nodiscard]] std::string text() const;
};

/// A standalone CUDA program that does what the scenario does, mistakes included, and sums up its samples.
Program generateProgram(const Scenario& scenario, std::string_view dataFileName = "scenario.bin");

/// The same for CuPy. Refuses what CuPy's textures cannot do.
Program generateScript(const Scenario& scenario, std::string_view dataFileName);

/// Writes the program, or for a name that ends in .py the script, and its data beside it where that is large. Returns
/// the files written.
std::vector<std::filesystem::path> exportProgram(const Scenario& scenario, const std::filesystem::path& path);

} // namespace texelscope
