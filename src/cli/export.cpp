#include "cli/commands.hpp"
#include "codegen/program.hpp"

namespace texelscope {

int exportCommand(const std::string& file, const std::filesystem::path& output) {
    for (const std::filesystem::path& written : exportProgram(loadArgument(file).scenario, output))
        fmt::print("wrote {}\n", written.string());
    return exitClean;
}

} // namespace texelscope
