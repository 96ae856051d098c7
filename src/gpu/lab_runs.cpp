#include "gpu/gpu.hpp"
#include "labs/lab_settings.hpp"

namespace texelscope {

LabResult runLabOnGpu(const Scenario& scenario) {
    lab::Report report;
    if (scenario.lab == Lab::Table) report = lab::run(labSettings(scenario.table));
    if (scenario.lab == Lab::Pitched) report = lab::run(labSettings(scenario.pitched));
    if (scenario.lab == Lab::Shared) report = lab::run(labSettings(scenario.shared));

    LabResult result{.values = report.values,
                     .localBytes = report.localBytes,
                     .pitch = report.pitch,
                     .roundTripMatches = report.roundTripMatches,
                     .inputsAsRead = report.inputsAsRead};
    for (const auto& call : report.calls) result.calls.push_back({call.name, "", call.status});
    for (const auto& timing : report.timings)
        result.timings.push_back({timing.method, timing.milliseconds, timing.agrees});
    for (const auto& access : report.accesses)
        result.accesses.push_back({access.thread, access.phase, access.index, access.write != 0});
    return result;
}

} // namespace texelscope
