#include "workspace/program/program_setup.hpp"

#include "workspace/program/program_document.hpp"

namespace texelscope {

ProgramSetup setupOf(ProgramDocument& program) {
    const auto inFull = [](const std::filesystem::path& path) {
        std::error_code ignored;
        return (path.empty() ? std::filesystem::current_path(ignored) : std::filesystem::absolute(path, ignored))
            .string();
    };
    const CheckOptions& options = program.options();
    const RunLimits& limits = options.limits;
    ProgramSetup setup{.build = options.build,
                       .arguments = options.arguments,
                       .input = options.input.value_or(""),
                       .folder = inFull(options.folder),
                       .seconds = limits.seconds,
                       .stallSeconds = limits.stallSeconds,
                       .memoryMebibytes = limits.memoryMebibytes,
                       .outputMebibytes = limits.outputMebibytes,
                       .threads = options.threads};
    setup.build.edited.clear();
    setup.build.encodings = program.text().chosenEncodings();
    for (std::string& folder : setup.build.includeFolders) folder = inFull(folder);
    for (std::string& file : setup.build.files) file = program.text().hasFile(file) ? inFull(file) : file;
    return setup;
}

CheckOptions optionsFor(const ProgramSetup& setup) {
    return {.build = setup.build,
            .arguments = setup.arguments,
            .limits = {.seconds = setup.seconds,
                       .stallSeconds = setup.stallSeconds,
                       .memoryMebibytes = setup.memoryMebibytes,
                       .outputMebibytes = setup.outputMebibytes},
            .threads = setup.threads,
            .input = setup.input,
            .folder = setup.folder};
}

} // namespace texelscope
