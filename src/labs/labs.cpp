#include "labs/labs.hpp"

namespace texelscope {

namespace {

Findings examineLab(const Scenario& scenario, const LabResult& result) {
    if (scenario.lab == Lab::Table) return examineTable(scenario);
    return scenario.lab == Lab::Pitched ? examinePitched(scenario, result) : examineShared(scenario, result);
}

Examiner examinerFor(const DeviceProfile& device) {
    return [&device](const Scenario& s) {
        return s.lab == Lab::Texture ? examineTexture(s, device) : examineLab(s, modelLab(s, device));
    };
}

} // namespace

LabResult modelLab(const Scenario& scenario, const DeviceProfile& device) {
    if (scenario.lab == Lab::Table) return modelTable(scenario.table);
    return scenario.lab == Lab::Pitched ? modelPitched(scenario.pitched, device) : modelShared(scenario.shared);
}

Findings diagnoseLab(const Scenario& scenario, const DeviceProfile& device, const LabResult& result) {
    Findings findings = examineLab(scenario, result);
    proveFixes(findings, examinerFor(device));
    return findings;
}

Repair repairScenario(const Scenario& scenario, const DeviceProfile& device) {
    return repair(scenario, examinerFor(device));
}

std::pair<std::size_t, std::size_t> labAgreement(const LabResult& model, const LabResult& gpu) {
    std::pair<std::size_t, std::size_t> counts;
    for (std::size_t i = 0; i < model.values.size(); ++i) {
        if (!model.isDefined(i)) continue;
        ++counts.second;
        counts.first += i < gpu.values.size() && gpu.values[i] == model.values[i] ? 1 : 0;
    }
    return counts;
}

} // namespace texelscope
