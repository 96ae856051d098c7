#include "cli/commands.hpp"
#include "codegen/program.hpp"

namespace texelscope {

int exportCommand(const std::string& file, const std::filesystem::path& output) {
    const Input input = readInput(file);
    protectInput(input, output);
    if (output == standardStream) {
        const Program program = generateProgram(input.file.scenario, "data.bin");
        if (!program.dataFile.empty()) refuse("this program needs a data file beside it, so give -o a file's name");
        writeOutput(output, program.text());
        return exitClean;
    }
    for (const std::filesystem::path& written : exportProgram(input.file.scenario, output))
        fmt::print("wrote {}\n", written.string());
    return exitClean;
}

} // namespace texelscope
