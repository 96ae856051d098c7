#include "program/build.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "program/compile_errors.hpp"
#include "program/compiler_input.hpp"
#include "program/rewriter.hpp"
#include "program/tokens.hpp"
#include "program/toolchain.hpp"

#include <fstream>
#include <oneapi/tbb/parallel_for_each.h>

namespace texelscope {

namespace fs = std::filesystem;

namespace {

struct Unit {
    std::string name;
    Language language{};
    fs::path stem; ///< of its files in the build's folder
    std::string text;
    UserLines userFiles;
    std::optional<std::string> failure; ///< the compiler's messages
    std::string warnings;
};

/// Empty for a header, which is compiled where it is included.
std::optional<Language> languageOf(const fs::path& file) {
    const std::string ending = lowerCase(file.extension().string());
    const auto isOneOf = [&](std::initializer_list<std::string_view> endings) {
        return std::ranges::count(endings, ending) > 0;
    };
    if (ending == ".cu") return Language::Cuda;
    if (ending == ".c") return Language::C;
    if (isSourceFile(file)) return Language::Cpp;
    if (isOneOf({".h", ".hpp", ".cuh"})) return std::nullopt;
    refuse("{} is not a .cu, .cpp or .c file{}", file.string(),
           ending == ".toml" ? "; a scenario goes to `texelscope run`" : ". Arguments for the program go after --");
}

void writeScratch(const fs::path& path, std::string_view text) {
    if (!(std::ofstream(path, std::ios::binary) << text << std::flush)) refuse("cannot write {}", path.string());
}

std::vector<Unit> unitsOf(const BuildOptions& options, const fs::path& folder) {
    std::vector<Unit> units;
    for (const std::string& file : options.files) {
        if (!options.edited.contains(file)) readSource(file, options.encodings);
        const std::optional<Language> language = languageOf(file);
        const bool isRepeated = std::ranges::any_of(
            units, [&](const Unit& unit) { return fs::weakly_canonical(unit.name) == fs::weakly_canonical(file); });
        if (language && !isRepeated) units.push_back({file, *language, folder / fmt::format("unit-{}", units.size())});
    }
    if (units.empty()) refuse("those are only headers. Name the .cu file that includes them");
    for (const std::string& included : options.includeFolders) {
        if (!fs::is_directory(included)) refuse("-I {}: there is no such folder", included);
    }
    // Where two files have the same inline function, the linker takes the first, and only a .cu file's suits kernels.
    std::ranges::stable_sort(units, {}, &Unit::language);
    return units;
}

void preprocess(Unit& unit, const CompilerInput& input, const Toolchain& toolchain) {
    const fs::path output = unit.stem.string() + ".i";
    Command command = toolchain.preprocessor(unit.language);
    command.insert(command.end(), input.flags.begin(), input.flags.end());
    command.insert(command.end(), {input.files.at(unit.name), "-o", output.string()});
    if (const RunEnd end = toolchain.run(command); end.process.exitCode != 0) unit.failure = end.errors;
    else unit.text = readFile(output, 4 * mostSourceBytes);
}

void compile(Unit& unit, const RewriteOptions& rewriting, const Toolchain& toolchain) {
    if (unit.failure) return;
    const fs::path input = unit.stem.string() + ".i";
    if (unit.language == Language::Cuda) {
        Rewritten rewritten = rewriteCuda(unit.text, rewriting);
        unit.userFiles = std::move(rewritten.userFiles);
        writeScratch(input, rewritten.text);
    } else {
        unit.userFiles = Tokens(unit.text, rewriting.ownHeaders).userFiles();
    }
    Command command = toolchain.compiler(unit.language);
    command.insert(command.end(), {input.string(), "-o", unit.stem.string() + ".o"});
    if (const RunEnd end = toolchain.run(command); end.process.exitCode != 0) unit.failure = end.errors;
    else unit.warnings = end.errors;
}

} // namespace

bool isSourceFile(const fs::path& file) {
    constexpr std::array<std::string_view, 5> endings{".cu", ".cpp", ".cc", ".cxx", ".c"};
    return std::ranges::count(endings, lowerCase(file.extension().string())) > 0;
}

Build buildProgram(const BuildOptions& options, const RunLimits& limits, const fs::path& folder) {
    std::vector<Unit> units = unitsOf(options, folder);
    Toolchain toolchain(options.standard, limits);
    if (units[0].language == Language::Cuda) toolchain.precompile();
    const CompilerInput input = prepareInput(options, folder);
    tbb::parallel_for_each(units, [&](Unit& unit) { preprocess(unit, input, toolchain); });
    RewriteOptions rewriting{toolchain.headers().string(), Toolchain::deviceAttribute(), toolchain.lambdaSpecifiers()};
    rewriting.sharesVariables = std::ranges::any_of(
        units, [&](const Unit& unit) { return namesOthersVariables(unit.text, rewriting.ownHeaders); });
    tbb::parallel_for_each(units, [&](Unit& unit) { compile(unit, rewriting, toolchain); });

    Build build{.sources = Sources(options.encodings)};
    std::vector<fs::path> objects;
    for (const Unit& unit : units) build.sources.add(unit.name, options.edited);
    for (const Unit& unit : units) {
        for (const auto& [file, lines] : unit.userFiles) {
            if (!isCompilersCopy(file, folder)) build.sources.add(file, options.edited, lines);
        }
        if (unit.failure)
            std::ranges::move(compileErrors(*unit.failure, unit.name, toolchain.headers(), build.sources),
                              std::back_inserter(build.errors));
        std::ranges::move(compileNotes(unit.warnings, build.sources), std::back_inserter(build.notes));
        objects.emplace_back(unit.stem.string() + ".o");
    }
    if (!build.errors.empty()) return build;
    fs::create_directory(folder / "bin");
    const fs::path program = folder / "bin" / fs::path(units[0].name).stem();
    if (const RunEnd end = toolchain.run(toolchain.linker(objects, program)); end.process.exitCode == 0)
        build.program = program;
    else build.errors = linkErrors(end.errors, units[0].name, build.sources);
    return build;
}

} // namespace texelscope
