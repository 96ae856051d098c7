#include "capture/capture_report.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "capture/captured_trace.hpp"
#include "diagnose/diagnose.hpp"
#include "formats/scenarios/scenario_file.hpp"
#include "formats/scenarios/scenario_writer.hpp"
#include "scenario/data/data_source.hpp"
#include "scenario/data/shape.hpp"
#include "trace/trace_file.hpp"

namespace texelscope {

namespace {

Findings diagnoseCaptured(const Scenario& scenario, const DeviceProfile& device) {
    Findings findings = diagnoseTexture(scenario, device);
    for (Finding& finding : findings) {
        // The contents are those of one moment, and a kernel may fill them later.
        if (isSymptom(finding.id) && causeOf(findings, finding) == nullptr) finding.severity = Severity::Note;
    }
    return findings;
}

void saveAndDiagnose(SavedCall& saved, Scenario scenario, const std::filesystem::path& stem,
                     const DeviceProfile& device) {
    const CapturedCall& call = saved.call;
    scenario.title = fmt::format("{}: {} of {}", stem.filename().string(), describe(geometryOf(scenario)),
                                 describe(scenario.data.size));
    scenario.notes = describe(call) + ".";
    if (!call.remark.empty()) scenario.notes += fmt::format(" Note: {}.", call.remark);
    for (const CapturedFault& fault : call.faults)
        scenario.notes += fmt::format(" {}: {}.", capitalized(nameOf(fault.finding.severity)), fault.finding.message);
    if (!scenario.data.values.empty()) {
        scenario.data = storedIn(scenario.data, stem.string() + ".bin");
        writeFileAtomically(scenario.data.files[0],
                            {reinterpret_cast<const char*>(scenario.data.values.data()), scenario.data.values.size()});
    }
    saved.file = stem.string() + ".toml";
    saveScenario(scenario, saved.file);
    saved.lines = sourceLines(saved.file);
    const Findings found = diagnoseCaptured(scenario, device);
    saved.findings.insert(saved.findings.end(), found.begin(), found.end());
}

Finding unexplainedFailure(const CapturedCall& call) {
    const std::string hint = call.scenario
                                 ? "Nothing in the recorded set-up explains that. Check that no host pointer is passed "
                                   "where device memory is wanted, and that no earlier kernel has failed"
                                 : fmt::format("The cause was not looked for: {}", call.remark);
    return {FindingId::CudaError, Severity::Error, Verdict::Rejected, FieldId::ResourceType,
            fmt::format("{} returned {}. {}", call.call, call.status, hint)};
}

} // namespace

std::string describe(const CapturedCall& call) {
    return fmt::format("{} returned {} in {}{}", call.call, call.status, printable(call.site),
                       call.count > 1 ? fmt::format(", {} times", call.count) : "");
}

Findings findingsOf(std::span<const CapturedFault> faults) {
    Findings findings;
    for (const CapturedFault& fault : faults) {
        const ProgramFinding& seen = fault.finding;
        const bool isStale = seen.id == FindingId::HandleDestroyed || seen.id == FindingId::MemoryFreed;
        const bool isOfFetch =
            isStale || seen.id == FindingId::HandleNull || seen.id == FindingId::SurfaceValueUnconverted;
        findings.push_back({seen.id, seen.severity,
                            seen.stopsWork ? Verdict::Rejected
                            : isStale      ? Verdict::Undefined
                                           : Verdict::Silent,
                            isOfFetch ? FieldId::FetchFunction : FieldId::ResourceType, seen.message});
    }
    return findings;
}

std::string missingPtxAdvice(const Capture& capture) {
    const std::vector<std::string>& kernels = capture.withoutPtx;
    if (kernels.empty()) return "";
    return fmt::format(
        "the program has no PTX for {}{}, so no fetch there was checked. Build it with -arch=sm_90 (your "
        "card's number) in place of -arch=native, or add -gencode arch=compute_90,code=compute_90. Or "
        "give its source to texelscope check",
        printable(kernels[0]), kernels.size() > 1 ? " and " + counted(kernels.size() - 1, "more kernel") : "");
}

std::vector<SavedCall> saveCapture(const Capture& capture, const std::filesystem::path& folder,
                                   const DeviceProfile& device) {
    std::vector<SavedCall> all;
    std::size_t surfaces = 0;
    for (const CapturedCall& call : capture.calls) {
        SavedCall& saved = all.emplace_back(SavedCall{.call = call, .findings = findingsOf(call.faults)});
        std::string_view kind = call.call.find("Tex") != std::string::npos ? "texture" : "array";
        if (call.call.find("Memcpy") != std::string::npos) kind = "copy";
        // Surfaces are counted apart, so that scripts find the other files under the names that they always had.
        const std::string name = call.makesSurface() ? fmt::format("surface-{:03}", ++surfaces)
                                                     : fmt::format("{:03}-{}", all.size() - surfaces, kind);
        if (call.scenario) saveAndDiagnose(saved, *call.scenario, std::filesystem::canonical(folder) / name, device);
        if (call.failed &&
            std::ranges::find(saved.findings, Verdict::Rejected, &Finding::verdict) == saved.findings.end())
            saved.findings.insert(saved.findings.begin() + std::ssize(call.faults), unexplainedFailure(call));
    }
    saveTrace(traceOf(capture, all), folder);
    return all;
}

} // namespace texelscope
