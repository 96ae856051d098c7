#include "cli/commands.hpp"

namespace texelscope {

int presetsCommand() {
    for (const std::string& name : presetNames()) fmt::print("preset:{:<34} {}\n", name, loadPreset(name).title);
    return exitClean;
}

} // namespace texelscope
