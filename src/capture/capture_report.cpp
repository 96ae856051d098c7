#include "capture/capture_report.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "diagnose/diagnose.hpp"
#include "formats/scenario_file.hpp"
#include "formats/scenario_writer.hpp"
#include "scenario/data_source.hpp"
#include "scenario/shape.hpp"

namespace texelscope {

namespace {

void saveAndDiagnose(SavedCall& saved, Scenario scenario, const std::filesystem::path& stem,
                     const DeviceProfile& device) {
    const CapturedCall& call = saved.call;
    scenario.title = fmt::format("{}: {} of {}", stem.filename().string(), describe(geometryOf(scenario)),
                                 describe(scenario.data.size));
    scenario.notes = describe(call) + ".";
    if (!call.remark.empty()) scenario.notes += fmt::format(" Note: {}.", call.remark);
    for (const HandleFault& fault : call.faults) scenario.notes += fmt::format(" Error: {}.", fault.message);
    if (!scenario.data.values.empty()) {
        scenario.data = storedIn(scenario.data, stem.string() + ".bin");
        writeFileAtomically(scenario.data.files[0],
                            {reinterpret_cast<const char*>(scenario.data.values.data()), scenario.data.values.size()});
    }
    saved.file = stem.string() + ".toml";
    saveScenario(scenario, saved.file);
    saved.lines = sourceLines(saved.file);
    const Findings found = diagnoseTexture(scenario, device);
    saved.findings.insert(saved.findings.end(), found.begin(), found.end());
}

} // namespace

std::string describe(const CapturedCall& call) {
    return fmt::format("{} returned {} in {}{}", call.call, call.status, printable(call.site),
                       call.count > 1 ? fmt::format(", {} times", call.count) : "");
}

Findings findingsOf(std::span<const HandleFault> faults) {
    Findings findings;
    for (const HandleFault& fault : faults) {
        const Verdict verdict = fault.id == FindingId::HandleNull ? Verdict::Silent : Verdict::Undefined;
        findings.push_back({fault.id, Severity::Error, verdict, FieldId::FetchFunction, fault.message});
    }
    return findings;
}

std::vector<SavedCall> saveCapture(const Capture& capture, const std::filesystem::path& folder,
                                   const DeviceProfile& device) {
    std::vector<SavedCall> all;
    for (const CapturedCall& call : capture.calls) {
        SavedCall& saved = all.emplace_back(SavedCall{.call = call, .findings = findingsOf(call.faults)});
        std::string_view kind = call.call.find("Tex") != std::string::npos ? "texture" : "array";
        if (call.call.find("Memcpy") != std::string::npos) kind = "copy";
        if (call.scenario)
            saveAndDiagnose(saved, *call.scenario,
                            std::filesystem::canonical(folder) / fmt::format("{:03}-{}", all.size(), kind), device);
        if (call.failed &&
            std::ranges::find(saved.findings, Verdict::Rejected, &Finding::verdict) == saved.findings.end()) {
            const std::string hint =
                call.scenario ? "Nothing in the recorded set-up explains that. Check that no host pointer is passed "
                                "where device memory is wanted, and that no earlier kernel has failed"
                              : fmt::format("The cause was not looked for: {}", call.remark);
            saved.findings.insert(saved.findings.begin(),
                                  {FindingId::CudaError, Severity::Error, Verdict::Rejected, FieldId::ResourceType,
                                   fmt::format("{} returned {}. {}", call.call, call.status, hint)});
        }
    }
    return all;
}

} // namespace texelscope
