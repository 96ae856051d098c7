#include "base/leftovers.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "scenario/random/random_scenario.hpp"
#include "ui/shell/launch.hpp"

#include <CLI/CLI.hpp>

namespace {

using namespace texelscope;

void addBackendOption(CLI::App& command, BackendChoice& backend,
                      const char* help = "Where to run; auto takes the GPU if there is one") {
    const auto choose = [&backend](const std::string& name) {
        if (name == "auto") backend = BackendChoice::Auto;
        else backend = name == "cpu" ? BackendChoice::Cpu : BackendChoice::Cuda;
    };
    command.add_option_function<std::string>("--backend", choose, help)
        ->transform(CLI::IsMember({"auto", "cpu", "cuda"}, CLI::ignore_case));
}

void addProgramOptions(CLI::App& command, CheckOptions& options) {
    BuildOptions& build = options.build;
    RunLimits& limits = options.limits;
    command.add_option("-I", build.includeFolders, "A folder to look for headers in")
        ->type_name("DIR")
        ->allow_extra_args(false);
    command.add_option("-D", build.definitions, "Define a macro")->type_name("NAME[=VALUE]")->allow_extra_args(false);
    command.add_option("--std", build.standard, "The C++ standard")
        ->check(CLI::IsMember({"17", "20"}))
        ->capture_default_str();
    command.add_flag("--expt-relaxed-constexpr", build.relaxesConstexpr,
                     "Let device code call the host's constexpr functions, as nvcc does with it");
    command.add_flag("--openmp", build.usesOpenMp, "Follow OpenMP's pragmas, as nvcc does with -Xcompiler -fopenmp");
    const auto chooseEncodings = [&build](const std::vector<std::string>& choices) {
        for (const std::string& choice : choices) build.encodings.choose(choice);
    };
    command
        .add_option_function<std::vector<std::string>>("--encoding", chooseEncodings,
                                                       "How to read source that is not Unicode, such as GBK or CP932")
        ->type_name("[FILE=]NAME")
        ->allow_extra_args(false);
    command.add_option("--max-seconds", limits.seconds, "Stop the program after this long, less any wait for a core")
        ->check(CLI::Range(0.01, 1e9))
        ->capture_default_str();
    command
        .add_option(
            "--max-stall", limits.stallSeconds,
            "Stop it after this many seconds asleep or in one block, or a tenth of that in a loop that changes nothing")
        ->check(CLI::Range(0.01, 1e9))
        ->capture_default_str();
    command.add_option("--max-memory", limits.memoryMebibytes, "Stop it once it holds this many MiB")
        ->check(CLI::Range(32, 1 << 24))
        ->capture_default_str();
    command.add_option("--max-output", limits.outputMebibytes, "Stop it once it has printed this many MiB")
        ->check(CLI::Range(1, 1 << 16))
        ->capture_default_str();
    command.add_option("--threads", options.threads, "Run blocks on this many cores, not all")
        ->check(CLI::Range(1, 256));
}

void addAllowWrites(CLI::App& command, bool& allowsWrites) {
    command.add_flag("--allow-writes", allowsWrites,
                     "Run a program even where the system cannot keep those runs from changing files");
}

void addWindowOptions(CLI::App& command, WindowOptions& options) {
    addBackendOption(command, options.backend);
    command.add_flag("--no-interop", options.noInterop,
                     "Copy the GPU's samples through the host instead of using CUDA-OpenGL interop");
    command.add_flag("--allow-code", options.allowCode,
                     "Run a program, or a kernel that the scenario holds, without asking");
    addProgramOptions(command, options.check);
    command.add_option("--size", options.size, "The window's size in pixels")
        ->delimiter('x')
        ->type_name("WxH")
        ->check(CLI::Range(320, 16384));
    command.add_option("--scale", options.scale, "The interface's scale")->check(CLI::Range(0.5, 4.0));
    command.add_option("--theme", options.theme, "The colours")->check(CLI::IsMember({"dark", "light"}));
    command.add_option("--view", options.view, "What fills the centre")
        ->check(CLI::IsMember({"source", "result", "both", "3d"}));
    command.add_option("--step", options.step, "Open a lesson at this step")->check(CLI::PositiveNumber);
    command.add_flag("--reveal", options.reveals, "Show the answer to that step's question");
    command.add_flag("--present", options.present, "Start in presenter mode");
}

const std::string& onlyOne(const std::vector<std::string>& files) {
    if (files.size() > 1) refuse("{} was not expected: only a program has more than one file", files[1]);
    return files[0];
}

WindowOptions withFilesToOpen(WindowOptions options) {
    const std::vector<std::string>& files = options.check.build.files;
    if (!files.empty()) options.open = std::ranges::any_of(files, isSourceFile) ? files[0] : onlyOne(files);
    if (options.open == standardStream) options.scenario = readInput(options.open).file.scenario;
    return options;
}

/// A word with no ending and no folder, which names no file, was meant as a command.
void refuseMistypedCommand(const CLI::App& app, const std::string& word) {
    std::error_code ignored;
    if (word.starts_with('-') || word.find_first_of("./:") != std::string::npos ||
        std::filesystem::exists(word, ignored))
        return;
    if (word == "help") refuse("give --help to list the commands");
    std::vector<std::string_view> names;
    for (const CLI::App* command : app.get_subcommands([](const CLI::App* c) { return !c->get_group().empty(); }))
        names.emplace_back(command->get_name());
    refuse("\"{}\" is neither a command nor a file. The nearest command is {}, and --help lists them all", word,
           nearest(word, names));
}

void refuseMissingFile(const std::string& name) {
    std::error_code ignored;
    if (name != standardStream && name.find(':') == std::string::npos && !std::filesystem::exists(name, ignored))
        refuse("cannot open {}: there is no such file or folder", name);
}

CLI::App* addCheck(CLI::App& app, CheckCommand& options) {
    CLI::App* command = app.add_subcommand(
        "check", "Run a CUDA program's source with no GPU, and find its mistakes: check SOURCE... [-- ARG...]");
    command->add_option("SOURCE", options.check.build.files, "The program's .cu, .cpp and .c files")->required();
    addProgramOptions(*command, options.check);
    addBackendOption(*command, options.backend,
                     "cuda also builds it with nvcc, runs it on the GPU and compares the output");
    command->add_flag("--allow-faults", options.allowsFaults, "Send it to the GPU even if the model saw it fault");
    command->add_option("-o,--output", options.folder, "Save the trace here, with a scenario for each fetch site")
        ->type_name("DIR");
    command->add_flag("--json", options.json, "Print one JSON object, which holds the program's output too");
    command->add_flag("--notes", options.allNotes,
                      "Also show the notes that only describe a texture, such as its precision");
    const auto failOn = [&options](const std::vector<std::string>& reasons) {
        options.failsOnWarning = std::ranges::count(reasons, "warning") > 0;
        options.failsOnFailure = std::ranges::count(reasons, "failure") > 0;
    };
    command
        ->add_option_function<std::vector<std::string>>(
            "--fail-on", failOn, "Exit with 1 on a warning too, or on the program's own failure: warning,failure")
        ->check(CLI::IsMember({"error", "warning", "failure"}))
        ->delimiter(',')
        ->allow_extra_args(false);
    command->add_option("--sarif", options.sarifFile, "Also write the findings here, for a code host or an editor")
        ->type_name("FILE");
    return command;
}

CLI::App* addDebug(CLI::App& app, DebugCommand& options) {
    CLI::App* command = app.add_subcommand(
        "debug", "Print each step of one thread, with its values: debug SOURCE... --element 'out[7]' [-- ARG...]");
    command->add_option("SOURCE", options.check.build.files, "The program's .cu, .cpp and .c files")->required();
    command->add_option("--launch", options.launch, "Counted from 1; by default the last")
        ->check(CLI::Range(1U, std::numeric_limits<std::uint32_t>::max()));
    command->add_option("--thread", options.thread, "Its place in the whole grid: blockIdx * blockDim + threadIdx")
        ->type_name("X,Y,Z");
    command->add_option("--element", options.element, "The last thread that wrote this, through a kernel's pointer")
        ->type_name("NAME[INDEX]");
    command->add_option("--steps", options.steps, "Print only these, counted from 1")->type_name("FIRST-LAST");
    command->add_flag("--json", options.json, "Print one JSON object");
    addProgramOptions(*command, options.check);
    addAllowWrites(*command, options.allowsWrites);
    return command;
}

/// The last three are where the parser puts what it reads.
void addLessonCommands(CLI::App& app, int& exitCode, std::string& lesson, std::string& output, bool& allowCode) {
    const auto addWriter = [&](const char* name, const char* description) {
        CLI::App* command = app.add_subcommand(name, description);
        command->add_option("LESSON", lesson, "A lesson's file, a bundle, or lesson:NAME")->required();
        command->add_option("-o,--output", output, "The file to write")->required();
        return command;
    };
    app.add_subcommand("lessons", "List the built-in lessons, which open as lesson:NAME")->callback([&] {
        exitCode = lessonsCommand();
    });
    addWriter("bundle", "Write a lesson with its data and programs as one .zip file")->callback([&] {
        exitCode = bundleCommand(lesson, output);
    });
    CLI::App* handout = addWriter("handout", "Write a lesson as one web page, with its answers folded away");
    handout->add_flag("--allow-code", allowCode, "Run the lesson's own kernels and programs, for their pictures");
    handout->callback([&] { exitCode = handoutCommand(lesson, output, allowCode); });
}

/// Whether the command line is about a program's source.
bool namesSource(int argc, char** argv) {
    const std::span words = std::span(argv, static_cast<std::size_t>(argc)).subspan(1);
    if (words.empty()) return false;
    const std::string_view command = words[0];
    const bool mayTakeOne =
        command == "fix" || command == "screenshot" || command.starts_with('-') || isSourceFile(command);
    const auto divider = std::ranges::find(words, std::string_view("--"));
    return command == "check" || command == "debug" ||
           (mayTakeOne && std::any_of(words.begin(), divider, [](const char* word) { return isSourceFile(word); }));
}

/// Both sides of the -- are lists, so the parser cannot be left to tell them apart.
std::vector<std::string> takeProgramArguments(int& argc, char** argv) {
    const std::span words(argv, static_cast<std::size_t>(argc));
    const auto divider = std::ranges::find(words, std::string_view("--"));
    if (!namesSource(argc, argv) || divider == words.end()) return {};
    argc = static_cast<int>(divider - words.begin());
    return {divider + 1, words.end()};
}

/// People paste the line that they give nvcc. Its flags for the card and the optimizer mean nothing here.
void adaptCompilerFlags(int& argc, char** argv) {
    if (!namesSource(argc, argv)) return;
    const auto isIgnored = [](std::string_view word) {
        constexpr std::array<std::string_view, 19> whole{"--extended-lambda",
                                                         "-Xcompiler",
                                                         "-Wall",
                                                         "-pthread",
                                                         "-lgomp",
                                                         "--expt-extended-lambda",
                                                         "-O0",
                                                         "-O1",
                                                         "-O2",
                                                         "-O3",
                                                         "-g",
                                                         "-G",
                                                         "-lm",
                                                         "-lcudart",
                                                         "-lineinfo",
                                                         "-rdc=true",
                                                         "-std=c++11",
                                                         "-std=c++14",
                                                         "-std=c++17"};
        return std::ranges::count(whole, word) > 0 || word.starts_with("-arch=") || word.starts_with("-gencode=");
    };
    static std::string openMp = "--openmp";
    const auto asksForOpenMp = [](std::string_view word) {
        return word == "-fopenmp" || word == "-Xcompiler=-fopenmp";
    };
    std::replace_if(argv + 1, argv + argc, asksForOpenMp, openMp.data());
    argc = static_cast<int>(std::remove_if(argv + 1, argv + argc, isIgnored) - argv);
}

int dispatch(int argc, char** argv) {
    CLI::App app("Texelscope: a visual debugger and playground for CUDA textures.\nA FILE may also be a built-in "
                 "scenario, written preset:NAME, or - for standard input. An output may be - too.",
                 "texelscope");
    app.set_version_flag("--version", "texelscope " TEXELSCOPE_VERSION);
    app.require_subcommand(0, 1);
    int exitCode = exitClean;
    std::string file;
    std::string output;
    WindowOptions window{.check = {.arguments = takeProgramArguments(argc, argv)}};
    adaptCompilerFlags(argc, argv);
    std::vector<std::string>& files = window.check.build.files;
    const auto addFileToFile = [&](const char* name, const char* description, bool takesPrograms = false) {
        CLI::App* command = app.add_subcommand(name, description);
        if (takesPrograms) command->add_option("FILE", files, "A scenario, or a program's source files")->required();
        else command->add_option("FILE", file, "A scenario")->required();
        command->add_option("-o,--output", output, "The file to write")->required();
        return command;
    };

    app.add_option(
        "FILE", files,
        "A program's source files, a scenario, a lesson, a data file or a trace's folder to open in the window");
    addWindowOptions(app, window);

    CheckCommand check{.check = window.check};
    addCheck(app, check)->callback([&] { exitCode = checkCommand(check); });

    DebugCommand debug{.check = window.check};
    addDebug(app, debug)->callback([&] { exitCode = debugCommand(debug); });

    RunOptions run;
    CLI::App* command =
        app.add_subcommand("run", "Run and diagnose scenarios without a window; exits with 1 if a finding is an error");
    command->add_option("FILE", run.files, "Scenarios")->required();
    addBackendOption(*command, window.backend);
    command->add_flag("--json", run.json, "Print one JSON object for each file");
    command->add_flag("--allow-code", window.allowCode, "Run a kernel that the scenario holds");
    command->add_option("--samples", run.samplesFile, "Save the samples as .csv or .npy");
    command->callback([&] {
        // These two may also stand before the command's name.
        run.backend = window.backend;
        run.allowCode = window.allowCode;
        exitCode = runCommand(run);
    });

    std::vector<std::string> choices;
    command = addFileToFile("fix", "Apply the proven fixes that give nothing up, and list the others", true);
    addProgramOptions(*command, window.check);
    std::vector<std::string> skipped;
    command->add_option("--skip", skipped, "In a program, leave the findings with this id as they are")
        ->type_name("ID")
        ->allow_extra_args(false);
    command->add_option("--choose", choices, "Apply this finding's Nth fix, or its first, whatever it costs")
        ->type_name("ID[=N]")
        ->allow_extra_args(false);
    bool allowsWrites = false;
    addAllowWrites(*command, allowsWrites);
    command->callback([&] {
        const bool isProgram = std::ranges::any_of(files, isSourceFile);
        if (!isProgram && !skipped.empty()) refuse("--skip is for programs");
        exitCode = isProgram ? fixProgramCommand({window.check, output, skipped, choices, allowsWrites})
                             : fixCommand(onlyOne(files), output, choices);
    });

    std::string findingId;
    command = app.add_subcommand("explain", "Print a finding's page, with a wrong and a right example");
    command->add_option("ID", findingId, "A finding's id, such as half-texel-offset; without one, list them all");
    command->add_flag("--json", run.json, "Print one JSON object for each page");
    command->callback([&] { exitCode = explainCommand(findingId, run.json); });

    addFileToFile("export", "Write a standalone CUDA program")->callback([&] {
        exitCode = exportCommand(file, output);
    });

    command = addFileToFile("screenshot", "Draw the window once the result is in, and save it as PNG", true);
    addWindowOptions(*command, window);
    command->add_option("--figure", window.figure, "Draw just this, with its legend and no controls")
        ->check(CLI::IsMember({"pictures", "plot"}));
    command->add_option("--tab", window.tab, "The tab to show, such as plot or code");
    command->callback([&] {
        Screenshot shot = takeScreenshot(withFilesToOpen(window));
        if (files[0] == standardStream) shot.inputs.emplace_back(standardInputFile);
        if (output != standardStream) refuseToReplace(output, shot.inputs);
        writeOutput(output, shot.png);
    });

    CaptureCommand capture;
    command = app.add_subcommand("capture",
                                 "Record the textures of an unmodified CUDA program: capture -o DIR -- PROGRAM ARG...");
    command->add_option("-o,--output", capture.folder, "The folder for the scenarios")->required();
    command->add_flag("--json", capture.json,
                      "Print the report as JSON; the program's own output then goes to standard error");
    command->add_option("--max-mib", capture.maxMebibytes, "The most texel data to keep for each process")
        ->capture_default_str();
    command->add_option("--launch", capture.launch,
                        "Take contents at this kernel launch, counted from 1, rather than at the first after creation");
    command->add_option("PROGRAM", capture.program, "The program and its arguments")->required();
    command->callback([&] { exitCode = captureCommand(capture); });

    VerifyOptions verify;
    std::string disagreements = "texelscope-disagreements";
    command = app.add_subcommand("verify", "Compare the model with this machine's GPU; exits with 1 below 99.9%");
    command->add_option("--fetches", verify.fetches, "How many fetches to compare")
        ->check(CLI::PositiveNumber)
        ->capture_default_str();
    command->add_option("--seed", verify.seed, "Chooses the random scenarios")->capture_default_str();
    command->add_option("--points", verify.pointsPerScenario, "Fetches in each scenario")
        ->check(CLI::Range(1, 65536))
        ->capture_default_str();
    command->add_option("--groups", verify.groups, "Only these groups")
        ->check(CLI::IsMember(std::vector<std::string>(scenarioGroups().begin(), scenarioGroups().end())));
    command->add_option("-o,--output", disagreements, "The folder for scenarios that disagree")->capture_default_str();
    command->add_option("--record", output, "Write the GPU's answers to this .jsonl.gz file");
    command->callback([&] { exitCode = verifyCommand(verify, disagreements, output); });

    app.add_subcommand("presets", "List the built-in scenarios")->callback([&] { exitCode = presetsCommand(); });
    addLessonCommands(app, exitCode, file, output, window.allowCode);
    app.add_subcommand("worker")->group("")->callback(serveSandbox);

    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        // The flags of the command that was meant are what the parser stumbles over.
        if (argc > 1 && error.get_exit_code() != 0 && app.get_subcommands().empty())
            refuseMistypedCommand(app, argv[1]);
        return app.exit(error) == 0 ? exitClean : exitUnusable;
    }
    if (app.get_subcommands().empty()) {
        if (!files.empty()) refuseMistypedCommand(app, files[0]);
        std::ranges::for_each(files, refuseMissingFile);
        runWindow(withFilesToOpen(window));
    }
    if (std::fflush(stdout) != 0) refuse("cannot write the output: {}", std::strerror(errno));
    return exitCode;
}

} // namespace

int main(int argc, char** argv) {
    leftovers::clearOnSignals();
    try {
        return dispatch(argc, argv);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "texelscope: %s\n", printableLines(error.what()).c_str());
        return exitUnusable;
    }
}
