#include "cli/streams.hpp"

#include "base/assets.hpp"
#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/data/data_files.hpp"
#include "formats/lessons/lesson.hpp"
#include "formats/scenarios/scenario_writer.hpp"
#include "program/scratch_run.hpp"
#include "scenario/data/data_source.hpp"
#include "scenario/fields/spelling.hpp"

#include <array>
#include <cstring>
#include <unistd.h>

namespace texelscope {
namespace {

std::string readStandardInput() {
    std::string text;
    std::array<char, BUFSIZ> chunk{};
    while (std::feof(stdin) == 0 && text.size() <= limits::documentBytes) {
        text.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), stdin));
        if (std::ferror(stdin) != 0) refuse("cannot read standard input: {}", std::strerror(errno));
    }
    return text;
}

/// Files that people give by mistake, and whose TOML error would tell them nothing.
void refuseOtherKinds(const std::filesystem::path& path) {
    const std::string ending = lowerCase(path.extension().string());
    const auto isOneOf = [&](std::initializer_list<std::string_view> endings) {
        return std::ranges::find(endings, ending) != endings.end();
    };
    if (isOneOf({".cu", ".cuh", ".cpp"}))
        refuse("{}: this is source code, not a scenario. Give it to `texelscope check`", path.string());
    if (isOneOf({".png", ".jpg", ".jpeg", ".exr", ".tif", ".tiff", ".pgm", ".ppm", ".bmp", ".hdr", ".nrrd", ".npy",
                 ".npz", ".csv", ".tsv", ".raw", ".bin"})) {
        refuse("{}: this is data, not a scenario. Open it in the window, or name it in a scenario's data.files",
               path.string());
    }
}

} // namespace

Input readInput(const std::string& argument) {
    constexpr std::string_view presetPrefix = "preset:";
    Input input;
    if (argument.starts_with(presetPrefix)) {
        const std::string name = argument.substr(presetPrefix.size());
        loadPreset(name); // refuses an unknown name, giving the nearest
        input.file.text = asset(fmt::format("presets/{}.toml", name));
    } else if (argument == standardStream) {
        input.file.text = readStandardInput();
    } else if (isTextureFile(argument)) {
        // It says enough about itself to stand for a scenario that names it.
        const std::filesystem::path path = std::filesystem::absolute(argument);
        input.file = {path, fmt::format("version = {}\n\n[data]\nfiles = [{}]\n", formatVersion,
                                        quotedToml(path.filename().string()))};
        try {
            input.file.scenario = readScenario(input.file.text, argument).scenario;
        } catch (const UserError&) {
            loadDataFiles(std::array{std::filesystem::path(argument)}); // refuses it without naming a line of that text
            throw;
        }
        return input;
    } else {
        refuseOtherKinds(argument);
        input.file = {std::filesystem::absolute(argument), readFile(argument, limits::documentBytes)};
    }
    try {
        LoadedScenario loaded = readScenario(input.file.text, argument);
        input.file.scenario = std::move(loaded.scenario);
        input.lines = std::move(loaded.lines);
    } catch (const UserError&) {
        if (isLesson(input.file.text, argument))
            refuse("{0}: this is a lesson, not a scenario. Open it in the window: texelscope {0}", argument);
        throw;
    }
    return input;
}

std::string inputToReplay(const Sources& sources) {
    if (!readsInput(sources)) return "";
    if (::isatty(STDIN_FILENO) != 0)
        fmt::print(stderr, "texelscope: the program runs more than once. Type all of its input, and then Ctrl+D\n");
    return readStandardInput();
}

bool settleScratchLayer(std::string_view command, bool allowsWrites) {
    const std::string reason = whyNoScratchLayer();
    if (reason.empty() || allowsWrites) return reason.empty();
    const std::string warning = fmt::format(
        "{} runs the program several times, and this system cannot keep those runs from changing your files ({})",
        command, reason);
    if (::isatty(STDIN_FILENO) == 0) refuse("{}. Add --allow-writes if that does no harm", warning);
    fmt::print(stderr, "texelscope: {}.\nRun it all the same? [y/N] ", warning);
    std::array<char, 16> answer{};
    const std::string word = std::fgets(answer.data(), answer.size(), stdin) != nullptr ? lowerCase(answer.data()) : "";
    if (trimmed(word) != "y" && trimmed(word) != "yes") refuse("nothing was run or written");
    return false;
}

void protectInput(const Input& input, const std::filesystem::path& output) {
    if (output == standardStream) return;
    refuseToReplace(output,
                    std::array{input.file.path.empty() ? std::filesystem::path(standardInputFile) : input.file.path});
    refuseToReplace(output, filesRead(input.file.scenario));
}

void writeOutput(const std::filesystem::path& output, std::string_view content) {
    if (output != standardStream) writeFileAtomically(output, content);
    else if (std::fwrite(content.data(), 1, content.size(), stdout) != content.size())
        refuse("cannot write the output: {}", std::strerror(errno));
}

std::FILE* reportStream(const std::filesystem::path& output) { return output == standardStream ? stderr : stdout; }

} // namespace texelscope
