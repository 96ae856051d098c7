#include "base/limits.hpp"
#include "base/text.hpp"
#include "capture/capture_report.hpp"
#include "cli/commands.hpp"
#include "cli/report.hpp"
#include "diagnose/outline.hpp"
#include "trace/trace_file.hpp"

#include <fmt/ranges.h>
#include <unistd.h>

namespace texelscope {

namespace {

void prepareFolder(const std::filesystem::path& folder, const std::filesystem::path& raw) {
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
        if (entry.path().extension() == ".toml" || entry.path().filename() == traceFileName)
            refuse("{} already holds scenarios or a trace, which a capture would overwrite; name another folder",
                   folder.string());
    }
    std::filesystem::create_directories(raw, error);
    if (error) refuse("cannot make {}: {}", raw.string(), error.message());
}

Json captureJson(const Capture& capture, const std::vector<SavedCall>& calls, const ProcessEnd& end) {
    Json textures = Json::array();
    Json surfaces = Json::array();
    for (const SavedCall& saved : calls) {
        const CapturedCall& call = saved.call;
        Json entry{{"file", call.scenario ? Json(saved.file.string()) : Json()},
                   {"call", call.call},
                   {"status", call.status},
                   {"site", call.site},
                   {"count", call.count},
                   {"kernels", call.kernels},
                   {"remark", call.remark.empty() ? Json() : Json(call.remark)}};
        if (call.scenario)
            entry["fetch"] = {{"function", keyOf(call.scenario->fetch.function)},
                              {"type", keyOf(call.scenario->fetch.type)},
                              {"assumed", call.scenario->fetch.functionAssumed}};
        entry["findings"] = FindingReport("", saved.lines).json(saved.findings);
        (call.makesSurface() ? surfaces : textures).push_back(std::move(entry));
    }
    Json findings = FindingReport("", {}).json(findingsOf(capture.faults));
    for (std::size_t i = 0; i < capture.faults.size(); ++i) findings[i]["site"] = capture.faults[i].site;
    return {{"exit_code", end.exitCode},
            {"signal", end.signal != 0 ? Json(end.signal) : Json()},
            {"processes", capture.processes},
            {"textures", textures},
            {"surfaces", surfaces},
            {"findings", findings},
            {"without_ptx", capture.withoutPtx},
            {"problems", capture.problems}};
}

std::string captureText(const Capture& capture, const std::vector<SavedCall>& calls, const ProcessEnd& end) {
    std::string text;
    if (const auto missing = missingPtxFinding(capture)) text = fmt::format("warning: {}\n\n", sentencesOf(*missing));
    text += end.signal != 0
                ? fmt::format("The program was ended by signal {} ({}).\n", end.signal, strsignal(end.signal))
                : fmt::format("The program exited with {}.\n", end.exitCode);
    if (calls.empty())
        text += capture.processes == 0 ? "It never started CUDA.\n" : "It made no texture or surface object.\n";
    for (const SavedCall& saved : calls) {
        const CapturedCall& call = saved.call;
        const std::string name = call.scenario ? saved.file.string() : "not shown";
        text += fmt::format("\n{}: {}\n", name, describe(call));
        if (!call.sites.empty())
            text += fmt::format("  {} with {} by {}\n", call.sites[0].writes ? "written" : "read",
                                functionName(call.sites[0]), fmt::join(call.kernels, ", "));
        if (!call.remark.empty()) text += fmt::format("  {}\n", call.remark);
        text += FindingReport(name, saved.lines).text(saved.findings);
    }
    const Findings unplaced = findingsOf(capture.faults);
    for (std::size_t i = 0; i < unplaced.size(); ++i)
        text += fmt::format("\n{}: {} [{}]\n  in {}\n", nameOf(unplaced[i].severity), sentencesOf(unplaced[i]),
                            keyOf(unplaced[i].id), printable(capture.faults[i].site));
    for (const std::string& problem : capture.problems) text += fmt::format("\nwarning: {}\n", problem);
    const auto first = std::ranges::find_if(calls, [](const SavedCall& saved) { return hasFaults(saved.findings); });
    const std::string hint = explainHint(outline(first != calls.end() ? first->findings : unplaced));
    return hint.empty() ? text : text + "\n" + hint;
}

} // namespace

int captureCommand(const CaptureCommand& options) {
    if (options.folder == standardStream) refuse("capture writes a folder, which cannot go to standard output");
    // Asked of a child that then ends, so that the program has the card to itself.
    const GpuInfo gpu = Sandbox::shared(executablePath())->gpuInfo();
    if (!gpu.usable)
        refuse("capture runs your program on a GPU, and there is none: {}. Capture on a machine with one; the folder "
               "then opens anywhere",
               gpu.whyNot);
    const std::filesystem::path raw = options.folder / fmt::format("logs-{}", ::getpid());
    prepareFolder(options.folder, raw);
    ProcessEnd end;
    try {
        end = runUnderCapture(options.program, raw,
                              {saturatingProduct({options.maxMebibytes, limits::mebibyte}), options.launch,
                               options.json, gpuPresence().driverVersion});
    } catch (const UserError&) {
        std::filesystem::remove(raw);
        throw;
    }
    const Capture capture = decodeCapture(raw);
    const std::vector<SavedCall> calls = saveCapture(capture, options.folder, gpu.profile);
    std::filesystem::remove_all(raw);
    if (capture.processes == 0 && !capture.problems.empty())
        refuse("nothing was captured: {}. The program exited with {}", capture.problems[0], end.exitCode);

    if (options.json) printJson(captureJson(capture, calls, end));
    else fmt::print("{}", captureText(capture, calls, end));
    const bool faulty = hasErrors(findingsOf(capture.faults)) ||
                        std::ranges::any_of(calls, [](const SavedCall& saved) { return hasErrors(saved.findings); });
    return faulty ? exitFaults : exitClean;
}

} // namespace texelscope
