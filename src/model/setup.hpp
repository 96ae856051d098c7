#pragma once

#include "outcome/outcome.hpp"
#include "scenario/plan/plan.hpp"

namespace texelscope {

// The runtime's checks, one by one so that diagnosis can report all that fail, and then in the runtime's own order.

/// Whether the extent makes sense for the array flags, whatever the device.
bool shapeSuitsFlags(const Scenario& scenario);
bool gatherFlagFits(const Scenario& scenario);

/// The largest size that the device allows for this kind of resource.
Extent sizeLimit(const Scenario& scenario, const DeviceProfile& device);
bool withinSizeLimit(const Scenario& scenario, const DeviceProfile& device);

// What the normalized and block-compressed kinds demand.
bool kindNeedsArray(const Scenario& scenario);
bool blocksLackRows(const Scenario& scenario);
bool blocksHaveSurfaceFlag(const Scenario& scenario);
bool kindRefusesReadMode(const Scenario& scenario);
bool kindNeedsSrgb(const Scenario& scenario);

bool filtersIntegers(const Scenario& scenario);
bool readModeIsInvalid(const Scenario& scenario);
bool seamlessIsInvalid(const Scenario& scenario);

/// Which of a scenario's numbers is to blame for a copy that CUDA refuses. Of several, the first here is.
enum class CopyFault : std::uint8_t { None, NoRoom, SplitsBlocks, SourcePitch, SourceRows, MemoryPitch };
CopyFault copyFault(const Plan& plan, const Copy& copy);

struct SetupPrediction {
    std::vector<Call> calls;
    bool hasTexture = false; ///< otherwise the handle stays 0
};

SetupPrediction predictSetup(const Scenario& scenario, const Plan& plan, const DeviceProfile& device);

} // namespace texelscope
