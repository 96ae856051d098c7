#include "gpu/gpu.hpp"

namespace texelscope {

LabResult runLabOnGpu(const lab::Settings& settings) {
    const lab::Report report = std::visit([](const auto& chosen) { return lab::run(chosen); }, settings);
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
