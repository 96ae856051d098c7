#include "base/assets.hpp"
#include "cli/commands.hpp"

namespace texelscope {

LoadedScenario loadArgument(const std::string& argument) {
    constexpr std::string_view prefix = "preset:";
    if (!argument.starts_with(prefix)) return loadScenario(argument);
    const std::string name = argument.substr(prefix.size());
    const std::string_view text = asset(fmt::format("presets/{}.toml", name));
    return text.empty() ? LoadedScenario{loadPreset(name)} : readScenario(std::string(text), argument);
}

int presetsCommand() {
    for (const std::string& name : presetNames()) fmt::print("preset:{:<34} {}\n", name, loadPreset(name).title);
    return exitClean;
}

} // namespace texelscope
