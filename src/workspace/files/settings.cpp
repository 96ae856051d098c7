#include "workspace/files/settings.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"
#include "workspace/program/program_setup_json.hpp"

namespace texelscope {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(KnownLesson, file, title)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Settings, lightTheme, scale, windowWidth, windowHeight, editorWidth,
                                                inspectorWidth, tabsShare, sourceShare, recentFiles, lessons, programs)

namespace {

std::filesystem::path xdgFolder(const char* variable, const char* fallback) {
    const char* chosen = std::getenv(variable);
    if (chosen != nullptr && chosen[0] == '/') return std::filesystem::path(chosen) / "texelscope";
    const char* home = std::getenv("HOME");
    return std::filesystem::path(home != nullptr ? home : ".") / fallback / "texelscope";
}

std::string recentNameOf(const std::filesystem::path& file) {
    return std::filesystem::absolute(file).lexically_normal().string();
}

} // namespace

void Settings::remember(const std::filesystem::path& file) {
    const std::string name = recentNameOf(file);
    std::erase(recentFiles, name);
    recentFiles.insert(recentFiles.begin(), name);
    recentFiles.resize(std::min<std::size_t>(recentFiles.size(), 10));
    std::erase_if(programs, [&](const auto& program) { return std::ranges::count(recentFiles, program.first) == 0; });
}

void Settings::updateProgram(ProgramSetup setup) {
    const std::filesystem::path first = setup.build.files[0];
    // Text that has no file yet keeps a bare name.
    if (first.is_absolute() && std::ranges::count(recentFiles, recentNameOf(first)) != 0)
        programs[recentNameOf(first)] = std::move(setup);
}

void Settings::rememberLesson(const std::filesystem::path& file, const std::string& title) {
    constexpr std::size_t mostLessons = 30;
    remember(file);
    std::erase_if(lessons, [&](const KnownLesson& known) { return known.file == recentFiles[0]; });
    lessons.insert(lessons.begin(), {recentFiles[0], title});
    lessons.resize(std::min(lessons.size(), mostLessons));
}

std::filesystem::path configFolder() { return xdgFolder("XDG_CONFIG_HOME", ".config"); }
std::filesystem::path stateFolder() { return xdgFolder("XDG_STATE_HOME", ".local/state"); }

Settings loadSettings() {
    try {
        Settings settings = nlohmann::json::parse(readFile(configFolder() / "settings.json", limits::documentBytes));
        settings.scale = settings.scale > 0 ? std::clamp(settings.scale, 0.5F, 4.0F) : 0;
        settings.windowWidth = std::clamp(settings.windowWidth, 0, 16384);
        settings.windowHeight = std::clamp(settings.windowHeight, 0, 16384);
        return settings;
    } catch (const std::exception&) {
        return {};
    }
}

void saveSettings(const Settings& settings) {
    std::error_code ignored;
    std::filesystem::create_directories(configFolder(), ignored);
    writeFileAtomically(configFolder() / "settings.json",
                        nlohmann::json(settings).dump(2, ' ', false, nlohmann::json::error_handler_t::replace));
}

} // namespace texelscope
