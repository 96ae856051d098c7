#pragma once

#include "codegen/nvrtc.hpp"
#include "outcome/outcome.hpp"
#include "scenario/plan/device_profile.hpp"
#include "trace/site_fetches.hpp"

namespace texelscope {

class CompiledProgram;

struct OwnFetch {
    const SiteFetches* from = nullptr;
    SeenFetch seen;
};

/// The fetches that a scenario's own kernel made on the model.
struct OwnFetches {
    std::vector<SiteFetches> sites;
    Extent shape{}; ///< of the result

    /// In the order that the sample's thread made them. Empty past the limit on what is recorded.
    [[nodiscard]] std::vector<OwnFetch> of(std::size_t sample) const;
};

struct OwnKernelRun {
    Compilation compilation;
    std::string failure; ///< why a kernel that compiles gave no samples
    Outcome outcome;
    std::shared_ptr<const OwnFetches> fetches;
};

/// Runs own kernels as `check` runs a program. The last one is kept compiled, so a descriptor's edit is quick.
class OwnKernelModel {
public:
    /// Throws UserError if there is no C++ compiler.
    OwnKernelRun run(const Scenario& scenario, const DeviceProfile& device, bool wantsFetches);

private:
    std::string text_;
    std::shared_ptr<const CompiledProgram> program_;
};

} // namespace texelscope
