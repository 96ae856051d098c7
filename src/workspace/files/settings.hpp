#pragma once

#include "workspace/program/program_setup.hpp"

#include <filesystem>
#include <string>
#include <vector>

namespace texelscope {

struct KnownLesson {
    std::string file;
    std::string title;
    bool operator==(const KnownLesson&) const = default;
};

/// What the window remembers between runs.
struct Settings {
    bool lightTheme = false;
    float scale = 0;     ///< 0 follows the monitor
    int windowWidth = 0; ///< 0 suits the monitor
    int windowHeight = 0;
    // Pane sizes, before scaling, and shares.
    float editorWidth = 330;
    float inspectorWidth = 280;
    float tabsShare = 0.33F;
    float sourceShare = 0.5F;
    std::vector<std::string> recentFiles;
    std::vector<KnownLesson> lessons;             ///< the user's own, newest first
    std::map<std::string, ProgramSetup> programs; ///< for those of the recent files that start a program

    void remember(const std::filesystem::path& file);
    void rememberLesson(const std::filesystem::path& file, const std::string& title);
    /// Does nothing unless its first file is a recent one.
    void updateProgram(ProgramSetup setup);
    bool operator==(const Settings&) const = default;
};

std::filesystem::path configFolder();
std::filesystem::path stateFolder();

/// A missing or damaged file gives the defaults.
Settings loadSettings();
void saveSettings(const Settings& settings);

} // namespace texelscope
