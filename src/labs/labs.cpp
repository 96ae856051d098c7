#include "labs/labs.hpp"

#include "base/enum_table.hpp"
#include "labs/pitched/pitched_lab.hpp"
#include "labs/shared/shared_lab.hpp"
#include "labs/table/table_lab.hpp"

namespace texelscope {

namespace {

constexpr std::array labs{tableLab, pitchedLab, sharedLab};
static_assert(describesEveryValue(labs, 1), "each value needs a row, in the same order");

Examiner examinerFor(const DeviceProfile& device) {
    return [&device](const Scenario& s) {
        return s.lab == Lab::Texture ? examineTexture(s, device) : info(s.lab).examine(s, modelLab(s, device));
    };
}

} // namespace

const LabInfo& info(Lab lab) { return rowOf(labs, lab); }

LabResult modelLab(const Scenario& scenario, const DeviceProfile& device) {
    return info(scenario.lab).model(scenario, device);
}

Findings diagnoseLab(const Scenario& scenario, const DeviceProfile& device, const LabResult& result) {
    Findings findings = info(scenario.lab).examine(scenario, result);
    proveFixes(scenario, findings, examinerFor(device));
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
