#include "program/build.hpp"

#include "base/error.hpp"
#include "base/file_descriptor.hpp"
#include "base/files.hpp"
#include "base/installation.hpp"
#include "base/text.hpp"
#include "program/compile_errors.hpp"

#include <csignal>
#include <cstring>
#include <fcntl.h>

namespace texelscope {

namespace fs = std::filesystem;

namespace {

std::string endingOf(const fs::path& file) { return lowerCase(file.extension().string()); }

/// Less the headers, which are compiled where they are included, and the files that are named twice.
std::vector<std::string> sourcesOf(const BuildOptions& options) {
    std::vector<std::string> sources;
    for (const std::string& file : options.files) {
        if (!options.edited.contains(file)) readSource(file, options.encodings);
        const std::string ending = endingOf(file);
        if (ending == ".h" || ending == ".hpp" || ending == ".cuh") continue;
        if (!isSourceFile(file))
            refuse("{} is not a .cu, .cpp or .c file{}", file,
                   ending == ".toml" ? "; a scenario goes to `texelscope run`"
                                     : ". Arguments for the program go after --");
        if (std::ranges::count(sources, identityOf(file), identityOf) == 0) sources.push_back(file);
    }
    if (sources.empty()) refuse("those are only headers. Name the .cu file that includes them");
    std::ranges::stable_partition(sources, [](const std::string& file) { return endingOf(file) == ".cu"; });
    return sources;
}

fs::path writeRequest(const BuildOptions& options, const fs::path& folder) {
    compiler::Request request{options.edited};
    if (options.encodings.forAll) request.encodings[""] = encodingInfo(*options.encodings.forAll).key;
    for (const auto& [file, encoding] : options.encodings.byFile) request.encodings[file] = encodingInfo(encoding).key;
    writeFileAtomically(folder / "request.json",
                        nlohmann::json(request).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
    return folder / "request.json";
}

std::vector<std::string> commandFor(const BuildOptions& options, const std::vector<std::string>& sources,
                                    const fs::path& program) {
    const std::optional<fs::path> compiler = installedFile(compiler::programName);
    if (!compiler)
        refuse("{} is not beside this program, so it cannot run source code; install Texelscope again",
               compiler::programName);
    std::vector<std::string> command = languageFlags(options);
    command.insert(command.begin(), {compiler->string(), "-o", program.string()});
    for (const std::string& included : options.includeFolders) {
        if (!fs::is_directory(included)) refuse("-I {}: there is no such folder", included);
        command.insert(command.end(), {"-I", included});
    }
    for (const std::string& definition : options.definitions) command.insert(command.end(), {"-D", definition});
    // It would take a name that starts with one of these for a flag.
    for (const std::string& file : sources)
        command.push_back(file.starts_with('-') || file.starts_with('@') ? "./" + file : file);
    return command;
}

/// `file` is blamed if the compiler ends with no report.
compiler::Report runCompiler(const std::vector<std::string>& command, RunLimits limits, const fs::path& folder,
                             const std::string& file) {
    // A short limit is meant for the program.
    limits.seconds = std::max(limits.seconds, RunLimits().seconds);
    limits.memoryMebibytes = std::max(limits.memoryMebibytes, RunLimits().memoryMebibytes);
    limits.outputMebibytes = RunLimits().outputMebibytes;
    const FileDescriptor nothing(::open("/dev/null", O_RDONLY | O_CLOEXEC));
    const RunEnd end = runSupervised(
        command, {.environment = {"TMPDIR=" + folder.string()}, .inputDescriptor = nothing.number(), .ownGroup = true},
        limits);
    if (limits.stop.stop_requested()) throw Cancelled();
    if (end.stopped == StopReason::Time)
        refuse("the compiler took over {} s; raise --max-seconds if that is expected", limits.seconds);
    if (end.stopped == StopReason::Memory)
        refuse("the compiler took over {} MiB; raise --max-memory if that is expected", limits.memoryMebibytes);
    const nlohmann::json printed = nlohmann::json::parse(end.output, nullptr, false);
    if (printed.is_object()) return printed;
    if (end.process.signal == 0 || end.process.signal == SIGXFSZ)
        refuse("the compiler could not run: {}",
               end.process.signal != 0 ? ::strsignal(end.process.signal) : trimmed(end.errors));
    return {{{.line = {file},
              .text = fmt::format("the compiler crashes on this program ({}). It may nest too deeply",
                                  ::strsignal(end.process.signal))}}};
}

/// As the person would spell it, or as they did.
std::string nameFor(const std::string& reported, const BuildOptions& options) {
    for (const auto& [name, text] : options.edited) {
        if (identityOf(name) == identityOf(reported)) return name;
    }
    return reported.starts_with("./") ? reported.substr(2) : reported;
}

} // namespace

bool isSourceFile(const fs::path& file) {
    constexpr std::array<std::string_view, 5> endings{".cu", ".cpp", ".cc", ".cxx", ".c"};
    return std::ranges::count(endings, endingOf(file)) > 0;
}

std::vector<std::string> languageFlags(const BuildOptions& options) {
    std::vector<std::string> flags{"-std=c++" + options.standard, "--extended-lambda"};
    if (std::ranges::count(options.files, ".cu", endingOf) > 1) flags.emplace_back("-rdc=true");
    if (options.relaxesConstexpr) flags.emplace_back("--expt-relaxed-constexpr");
    if (options.usesOpenMp) flags.emplace_back("-Xcompiler=-fopenmp");
    return flags;
}

Build buildProgram(const BuildOptions& options, const RunLimits& limits, const fs::path& folder, Debugging debugging) {
    const std::vector<std::string> sources = sourcesOf(options);
    const fs::path program = folder / "bin" / fs::path(sources[0]).stem();
    std::vector<std::string> command = commandFor(options, sources, program);
    command.insert(command.end(), {std::string(compiler::requestFlag), writeRequest(options, folder).string()});
    if (debugging != Debugging::None) command.emplace_back(compiler::namesFlag);
    if (debugging == Debugging::Probes) command.emplace_back(compiler::probesFlag);
    if (std::error_code failure; !fs::create_directory(program.parent_path(), failure))
        refuse("cannot make {}: {}", program.parent_path().string(), failure.message());
    const compiler::Report report = runCompiler(command, limits, folder, sources[0]);
    if (!report.failure.empty()) refuse("{}", report.failure);

    Build build{.sources = Sources(options.encodings)};
    for (const std::string& file : sources) build.sources.add(file, options.edited);
    for (const auto& [file, skipped] : report.skippedLines)
        build.sources.add(nameFor(file, options), options.edited, skipped);
    build.errors = compileErrors(report.messages, sources[0], build.sources);
    build.notes = compileNotes(report.messages, build.sources);
    if (build.errors.empty()) build.program = program;
    return build;
}

} // namespace texelscope
