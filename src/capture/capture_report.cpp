#include "capture/capture_report.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "capture/captured_trace.hpp"
#include "diagnose/diagnose.hpp"
#include "formats/scenarios/scenario_file.hpp"
#include "formats/scenarios/scenario_writer.hpp"
#include "scenario/data/data_source.hpp"
#include "scenario/data/shape.hpp"
#include "trace/rules/observed.hpp"
#include "trace/trace_file.hpp"

#include <magic_enum/magic_enum.hpp>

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
    for (const Finding& fault : saved.findings)
        scenario.notes += fmt::format(" {}: {}.", capitalized(nameOf(fault.severity)), fault.message);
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
    const seen::UnexplainedFailure failure{call.scenario ? std::nullopt : std::optional(call.remark)};
    return judgeObservation({failure, call.when, call.call, call.status}, true).value();
}

} // namespace

std::string describe(const CapturedCall& call) {
    return fmt::format("{} returned {} in {}{}", call.call, call.status, printable(call.site),
                       call.count > 1 ? fmt::format(", {} times", call.count) : "");
}

Findings findingsOf(std::span<const CapturedFault> faults) {
    Findings findings;
    for (const CapturedFault& fault : faults) findings.push_back(judgeObservation(fault.observation, true).value());
    return findings;
}

std::optional<Finding> missingPtxFinding(const Capture& capture) {
    if (capture.withoutPtx.empty()) return std::nullopt;
    return judgeObservation({seen::MissingPtx{capture.withoutPtx}}, true);
}

std::vector<SavedCall> saveCapture(const Capture& capture, const std::filesystem::path& folder,
                                   const DeviceProfile& device) {
    std::vector<SavedCall> all;
    for (const CapturedCall& call : capture.calls) {
        SavedCall& saved = all.emplace_back(SavedCall{.call = call, .findings = findingsOf(call.faults)});
        const std::string kind = lowerCase(magic_enum::enum_name(purposeOf(call.call)));
        const std::string name = fmt::format("{:03}-{}", all.size(), kind);
        if (call.scenario) saveAndDiagnose(saved, *call.scenario, std::filesystem::canonical(folder) / name, device);
        if (call.failed &&
            std::ranges::find(saved.findings, Verdict::Rejected, &Finding::verdict) == saved.findings.end())
            saved.findings.insert(saved.findings.begin() + std::ssize(call.faults), unexplainedFailure(call));
    }
    saveTrace(traceOf(capture, all), folder);
    return all;
}

} // namespace texelscope
