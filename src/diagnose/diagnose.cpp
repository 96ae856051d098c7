#include "diagnose/diagnose.hpp"

#include "diagnose/rules/rules.hpp"
#include "model/surface_run.hpp"
#include "scenario/surface/surface_functions.hpp"

namespace texelscope {

namespace {

Findings findFaults(const Evidence& evidence, const Outcome* observed) {
    Findings findings;
    const bool throughTexture = !readsSurface(evidence.scenario);
    for (const auto check : {checkChannel, checkResource, checkUpload, checkSurfaceAccesses, checkSurfaceValues})
        check(evidence, findings);
    if (throughTexture) {
        for (const auto check : {checkFetch, checkDescriptor, checkCoordinates, checkGradients})
            check(evidence, findings);
    }
    checkLaunch(evidence, findings);
    std::ranges::stable_partition(findings, &Finding::isFault);
    std::ranges::stable_partition(findings, [](const Finding& f) { return mayFail(f.verdict); });

    const Call* failure = observed != nullptr ? observed->firstFailure() : nullptr;
    if (failure != nullptr && (findings.empty() || !mayFail(findings[0].verdict))) {
        findings.insert(findings.begin(),
                        {FindingId::CudaError, Severity::Error, Verdict::Rejected, FieldId::ResourceType,
                         fmt::format("{} failed with {}. The model does not expect that on {}, so no rule can say why. "
                                     "Check that the device is free and has enough memory",
                                     failure->name, failure->status, evidence.device.name)});
        return findings;
    }
    // A write that faults leaves no samples to judge.
    if (!throughTexture || writeFault(evidence.scenario) != SurfaceFault::None) return findings;
    checkSymptoms(evidence, observed != nullptr ? &observed->statistics : nullptr, findings);
    return findings;
}

} // namespace

Findings examineTexture(const Scenario& scenario, const DeviceProfile& device, const Outcome* observed) {
    const Evidence evidence(scenario, device);
    Findings findings = findFaults(evidence, observed);
    addNotes(evidence, findings);
    noteIgnoredKeys(scenario, findings);
    return findings;
}

Findings diagnoseTexture(const Scenario& scenario, const DeviceProfile& device, const Outcome* observed) {
    Findings findings = examineTexture(scenario, device, observed);
    // Notes cost more to find, so a candidate is searched for them only where it should clear one.
    const bool notesHaveFixes =
        std::ranges::any_of(findings, [](const Finding& f) { return !f.isFault() && !f.fixes.empty(); });
    proveFixes(scenario, findings, [&](const Scenario& candidate) {
        return notesHaveFixes ? examineTexture(candidate, device) : findFaults(Evidence(candidate, device), nullptr);
    });
    return findings;
}

} // namespace texelscope
