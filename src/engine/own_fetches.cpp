#include "engine/own_fetches.hpp"

#include "base/error.hpp"
#include "engine/own_kernel_program.hpp"
#include "engine/own_kernel_traits.hpp"

namespace texelscope {

OwnFetches::Band OwnFetches::recordAround(std::size_t block) const {
    // The first band is one block, which tells how many make about this number of fetches.
    constexpr std::size_t fetchesInBand = 1 << 19;
    const std::size_t fetchesInBlock =
        std::max(band_.fetches / std::max<std::size_t>(band_.blocks.end - band_.blocks.first, 1),
                 texelCount(program_->launch().block));
    const std::size_t length = band_.blocks.end == 0 ? 1 : divideUp(fetchesInBand, fetchesInBlock);
    const std::size_t first = block / length * length;
    // What earlier blocks leave behind may steer the fetches.
    Band band{{mayDependOnThreads(program_->scenario().kernel.source) ? 0 : first,
               std::min(first + length, texelCount(program_->launch().grid))}};

    CheckOptions options = program_->optionsFor(band.blocks, 0, "/dev/null");
    options.request.wantsDetail = true;
    const CheckResult result = program_->compiled().record(options);
    if (!result.run || result.run->process.exitCode != 0) refuse("the model could not run it");
    for (std::size_t site = 0; site < result.trace.sites.size(); ++site) {
        band.sites.push_back(std::make_shared<const SiteFetches>(result.trace, result.detail, site, std::nullopt));
        band.fetches += result.trace.sites[site].count;
    }
    return band;
}

std::vector<OwnFetch> OwnFetches::of(std::size_t sample) const {
    const Extent& shape = program_->shape();
    const Launch& launch = program_->launch();
    const Extent position{sample % shape[0], sample / shape[0] % shape[1], sample / shape[0] / shape[1]};
    if (!launchIsValid(launch)) return {};
    std::size_t block = 0;
    for (std::size_t axis = position.size(); axis-- > 0;) {
        if (position[axis] >= launch.threads(axis)) return {};
        block = block * launch.grid[axis] + position[axis] / launch.block[axis];
    }

    const std::scoped_lock lock(lock_);
    if (block < band_.blocks.first || block >= band_.blocks.end) band_ = recordAround(block);
    std::vector<OwnFetch> fetches;
    for (const std::shared_ptr<const SiteFetches>& site : band_.sites) {
        if (!site->isComplete()) return {};
        const auto [first, count] = site->ofThread(threadNumberAt(site->launch(), position));
        for (std::size_t i = first; i < first + count; ++i) fetches.push_back({site, (*site)[i]});
    }
    std::ranges::sort(fetches, {}, [](const OwnFetch& fetch) { return fetch.seen.order; });
    return fetches;
}

} // namespace texelscope
