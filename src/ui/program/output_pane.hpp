#pragma once

#include "ui/program/program_scene.hpp"

namespace texelscope {

/// What the program printed, with what changed since the earlier run, and what a GPU printed.
class OutputPane {
public:
    /// Before the other two.
    void update(const ProgramScene& scene);
    [[nodiscard]] float heightWanted(const ProgramScene& scene) const;
    void draw(const ProgramScene& scene);

private:
    struct Row {
        std::string_view text;
        enum class Kind : std::uint8_t { Same, Old, New, Errors, Gap } kind = Kind::Same;
    };

    void listRows();
    void addRow(Row row);

    // The rows point into these.
    ProgramRunPtr latest_;
    ProgramRunPtr earlier_;
    std::vector<Row> rows_;
    std::size_t changed_ = 0;
    bool showsOld_ = true;
};

} // namespace texelscope
