#pragma once

#include "codegen/nvrtc.hpp"
#include "outcome/outcome.hpp"
#include "scenario/plan/device_profile.hpp"
#include "scenario/scenario.hpp"

#include <stop_token>

namespace texelscope {

class OwnFetches;
class OwnKernelProgram;

struct OwnKernelRun {
    Compilation compilation;
    std::string failure; ///< why a kernel that compiles gave no samples
    Outcome outcome;
};

/// Runs own kernels as `check` runs a program. The last one is kept compiled, so a descriptor's edit is quick.
/// Both calls throw UserError if there is no C++ compiler.
class OwnKernelModel {
public:
    /// Throws Cancelled if the run is a long one, and `unwanted` is asked to stop.
    OwnKernelRun run(const Scenario& scenario, const DeviceProfile& device, const std::stop_token& unwanted);
    /// Runs nothing until they are asked for.
    std::shared_ptr<const OwnFetches> fetchesOf(const Scenario& scenario, const DeviceProfile& device);

private:
    const OwnKernelProgram& prepare(const Scenario& scenario, const DeviceProfile& device);

    std::shared_ptr<const OwnKernelProgram> program_;
};

} // namespace texelscope
