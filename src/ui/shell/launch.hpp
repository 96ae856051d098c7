#pragma once

#include "engine/engine.hpp"
#include "formats/lessons/lesson.hpp"
#include "program/check.hpp"

namespace texelscope {

struct WindowOptions {
    std::string open;                 ///< a path, preset:NAME or lesson:NAME
    std::optional<Scenario> scenario; ///< opened in its place
    CheckOptions check;               ///< for a program. Its files, where it has any, start with `open`
    BackendChoice backend = BackendChoice::Auto;
    bool noInterop = false;
    bool allowCode = false;
    bool present = false;
    std::array<int, 2> size{}; ///< 0 takes the remembered size
    float scale = 0;
    std::string theme;
    std::string tab;
    std::string view;     ///< source, result, both or 3d
    std::size_t step = 0; ///< of a lesson, counted from 1
    bool reveals = false; ///< the answer to that step's question
    std::string figure;   ///< pictures or plot, for a screenshot of that alone

    /// Hidden, with default settings and no files of its own. Works without a display.
    bool offscreen = false;
    bool keepsWork = false;           ///< unsaved work is kept safe from a kill, and abandoned work is offered
    std::filesystem::path executable; ///< texelscope's own, where that is not this process
};

void runWindow(WindowOptions options);

struct Screenshot {
    std::string png;
    std::vector<std::filesystem::path> inputs; ///< the files that were read
};
Screenshot takeScreenshot(WindowOptions options);

/// A lesson as one HTML page. `executable` is texelscope's own, where that is not this process.
std::string makeHandout(const Lesson& lesson, bool allowCode, const std::filesystem::path& executable = {});

} // namespace texelscope
