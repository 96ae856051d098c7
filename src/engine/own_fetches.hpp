#pragma once

#include "codegen/own_kernel.hpp"
#include "trace/site_fetches.hpp"

#include <mutex>

namespace texelscope {

class OwnKernelProgram;

struct OwnFetch {
    std::shared_ptr<const SiteFetches> from;
    SeenFetch seen;
};

/// The fetches that a scenario's own kernel makes on the model. To record a fetch costs far more than to make it, so
/// only the blocks around a sample that is asked for are run for this.
class OwnFetches {
public:
    explicit OwnFetches(std::shared_ptr<const OwnKernelProgram> program) : program_(std::move(program)) {}

    /// In the order that the sample's thread made them. Empty past the limit on what is recorded. It may run the
    /// kernel, so it is not for the window's thread.
    [[nodiscard]] std::vector<OwnFetch> of(std::size_t sample) const;

private:
    struct Band {
        BlockRange blocks;
        std::vector<std::shared_ptr<const SiteFetches>> sites;
        std::uint64_t fetches = 0;
    };

    [[nodiscard]] Band recordAround(std::size_t block) const;

    std::shared_ptr<const OwnKernelProgram> program_;
    mutable std::mutex lock_;
    mutable Band band_; ///< the last that was recorded
};

} // namespace texelscope
