// Stands in for nvcc. What it builds runs on the emulator.

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "compiler/code_generator.hpp"
#include "compiler/debug_lines.hpp"
#include "compiler/front/input_files.hpp"
#include "compiler/job.hpp"
#include "compiler/linker.hpp"

#include <atomic>
#include <fmt/ranges.h>
#include <llvm/Support/Threading.h>
#include <llvm/Support/thread.h>
#include <llvm/Support/xxhash.h>

namespace texelscope::compiler {

namespace fs = std::filesystem;

namespace {

struct Task {
    Job job;
    std::string stem;
    Words objects;
    Report report;
};

/// Clang recurses deeply, so these threads have larger stacks than a pool's.
void runOnAllCores(std::vector<Task>& tasks) {
    constexpr unsigned stackBytes = 64 << 20;
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        for (std::size_t i = next++; i < tasks.size(); i = next++)
            tasks[i].report = compile(tasks[i].job, tasks[i].stem, tasks[i].objects);
    };
    std::vector<llvm::thread> threads;
    while (threads.size() < std::min<std::size_t>(tasks.size(), llvm::hardware_concurrency().compute_thread_count()))
        threads.emplace_back(std::optional(stackBytes), work);
    for (llvm::thread& thread : threads) thread.join();
}

/// The device's side of a file comes first, so that its messages do.
std::vector<Task> tasksFor(const Options& options, InputFiles& inputs, const Toolchain& toolchain,
                           const fs::path& folder) {
    std::vector<Task> tasks;
    for (const SourceInput& source : options.sources) {
        // One source may be compiled twice, with other macros.
        const std::string identity =
            fmt::format("{} {}", fs::absolute(source.path).string(), fmt::join(options.macros, " "));
        const std::string fileId = fmt::format("{:016x}", llvm::xxh3_64bits(identity));
        for (const Side side : {Side::Device, Side::Host}) {
            if (side == Side::Device && source.language != Language::Cuda) continue;
            tasks.push_back(
                {{options, inputs, toolchain, source, side, fileId}, folder / std::to_string(tasks.size())});
        }
    }
    return tasks;
}

Report build(const Options& options, const Request& request) {
    const Toolchain toolchain;
    const TemporaryFolder folder;
    InputFiles inputs(request, toolchain);
    std::vector<Task> tasks = tasksFor(options, inputs, toolchain, folder.path());
    prepareCodeGenerator();
    runOnAllCores(tasks);
    Report report;
    for (Task& task : tasks) report.add(std::move(task.report));
    if (report.hasErrors()) return report;

    Words objects;
    for (const Task& task : tasks) {
        append(objects, task.objects);
        if (options.goal != Options::Goal::Objects || task.job.isDevice()) continue;
        const std::string named = fs::path(task.job.source.path).filename().replace_extension(".o");
        report.add(joinObjects(std::exchange(objects, {}), options.output.empty() ? named : options.output));
    }
    if (options.goal == Options::Goal::Objects) return report;
    append(objects, options.linkerInputs);
    if (options.usesOpenMp) objects.push_back(Toolchain::openMpLibrary());
    const std::string output = options.output.empty() ? "a.out" : options.output;
    report.add(link(toolchain, objects, output, options.goal == Options::Goal::SharedLibrary));
    if (!options.request.empty() && !report.hasErrors()) writeCodeLines(output, toolchain);
    return report;
}

void print(const Report& report) {
    const auto printAt = [](const Line& line, std::string_view kind, const std::string& text) {
        const std::string place =
            line.number == 0 ? std::string(programName) : fmt::format("{}:{}", line.file, line.number);
        fmt::println(stderr, "{}: {}: {}", printable(place), kind, printable(text));
    };
    for (const Message& message : report.messages) {
        printAt(message.line, message.isError() ? "error" : "warning",
                message.advice.empty() ? message.text : message.text + ". " + message.advice);
        if (!message.relatedText.empty()) printAt(message.related, "note", message.relatedText);
    }
    if (!report.failure.empty()) printAt({}, "error", report.failure);
}

int run(const Words& words) {
    Options options;
    Report report;
    try {
        options = parseOptions(words);
        if (options.goal == Options::Goal::Version) {
            fmt::println("{}: builds for Texelscope's model of a GPU\nCuda compilation tools, release 13.0, V13.0.0",
                         programName);
            return 0;
        }
        Request request;
        if (!options.request.empty())
            request = nlohmann::json::parse(readFile(options.request, 1024 * limits::mebibyte));
        report = build(options, request);
    } catch (const std::exception& error) {
        report.failure = error.what();
    }
    if (options.request.empty()) print(report);
    else fmt::print("{}", nlohmann::json(report).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
    return report.hasErrors() ? 1 : 0;
}

} // namespace

} // namespace texelscope::compiler

int main(int argc, char** argv) { return texelscope::compiler::run({argv + 1, argv + argc}); }
