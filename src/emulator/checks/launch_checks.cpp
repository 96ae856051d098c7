#include "emulator/checks/launch_checks.hpp"

#include "emulator/device/device.hpp"

namespace texelscope::emulator {

void checkArguments(Device& device, const RunningLaunch& launch) {
    for (const Address word : launch.argumentWords()) {
        const Variable* variable = device.modules.holdsVariable(word) ? device.variables.holding(word) : nullptr;
        if (variable != nullptr && variable->isHostCopy())
            device.recorder.observeInCall(seen::VariablePassed{variable->seen()});
    }
}

void checkDynamicSharedUse(Device& device, const RunningLaunch& launch) {
    const auto usedIt = [](const Worker* worker) { return worker->shared.dynamic().used; };
    if (launch.queued.sharedBytes > 0 && std::ranges::none_of(launch.workers, usedIt))
        device.recorder.observeInCall(seen::UnusedDynamicShared{launch.queued.sharedBytes});
}

} // namespace texelscope::emulator
