#include "trace/site_fetches.hpp"

#include "scenario/plan/call.hpp"
#include "scenario/tables/fetch_type.hpp"
#include "trace/scenarios.hpp"

#include <cmath>
#include <numeric>
#include <ranges>

namespace texelscope {

namespace {

std::uint32_t numberIn(const Index3& sides, const Index3& index) {
    return (index[2] * sides[1] + index[1]) * sides[0] + index[0];
}

/// A launch that the trace only counted is like the last one that it kept of its kernel.
TracedLaunch launchNumbered(const Trace& trace, const TracedSite& site, std::uint32_t number) {
    TracedLaunch found{.kernel = site.kernel, .grid = {1, 1, 1}, .block = {1, 1, 1}};
    for (const TracedLaunch& launch : trace.launches) {
        const bool hasThreads = std::ranges::min(launch.grid) > 0 && std::ranges::min(launch.block) > 0;
        if (launch.kernel == site.kernel && launch.number != 0 && launch.number <= number && hasThreads) found = launch;
    }
    found.number = number;
    return found;
}

} // namespace

SiteFetches::SiteFetches(const Trace& trace, const RunDetail& detail, std::size_t site,
                         std::optional<std::uint32_t> launch, IfCut ifCut)
    : site_(trace.sites[site]), width_(wordsInRecord(site_)) {
    const auto isWanted = [&](const FetchPass& pass) { return pass.site == site && pass.launch == launch; };
    if (std::ranges::none_of(detail.passes, isWanted) &&
        (!launch || std::ranges::count(site_.fetches, *launch, &KeptFetch::launch) == 0))
        launch = site_.fetches.empty() ? 0 : site_.fetches[0].launch;
    launch_ = launchNumbered(trace, site_, *launch);

    const auto pass = std::ranges::find_if(detail.passes, isWanted);
    scenario_ = scenarioOf(trace, site_, pass != detail.passes.end() ? pass->contents : Buffer());
    // The texture is shown as the writes left it, so they are not made again.
    if (site_.writes) {
        scenario_.surface = {};
        scenario_.fetch = {site_.function, site_.type, 0, site_.boundaryMode};
    }
    if (trace.textures[site_.texture].status == successStatus) sampler_ = std::make_shared<const Sampler>(scenario_);
    aims_.emplace(scenario_, sampler_.get());

    takePasses(detail, site, ifCut);
    if (records_.empty()) {
        takeSample();
        isComplete_ = site_.count != 0 && site_.fetches.size() == site_.count;
    }
    order_.resize(records_.size() / width_);
    std::iota(order_.begin(), order_.end(), 0U);
    std::ranges::stable_sort(order_, {}, [&](std::size_t record) {
        return std::pair(threadAt(record), records_[record * width_ + FetchPass::OrderInBlock]);
    });
}

void SiteFetches::takePasses(const RunDetail& detail, std::size_t site, IfCut ifCut) {
    auto own = detail.passes | std::views::filter([&](const FetchPass& pass) {
                   return pass.site == site && pass.launch == launch_.number;
               });
    isComplete_ = std::ranges::all_of(
        own, [&](const FetchPass& pass) { return pass.count * width_ * sizeof(std::uint32_t) == pass.records.size(); });
    if (!isComplete_ && ifCut == IfCut::TakeSample) return;
    for (const FetchPass& pass : own) {
        const std::size_t before = records_.size();
        records_.resize(before + pass.records.size() / sizeof(std::uint32_t));
        std::ranges::copy(pass.records.view(), reinterpret_cast<std::byte*>(records_.data() + before));
    }
}

void SiteFetches::takeSample() {
    const std::size_t arguments = argumentsOf(site_.function).size();
    for (const KeptFetch& kept : site_.fetches) {
        if (kept.launch != launch_.number) continue;
        Words value = sampler_ ? sampler_->fetch(pointOf(site_.function, kept)) : Words();
        if (site_.writes) std::ranges::copy(std::span(kept.words).subspan(firstWrittenWord), value.begin());
        records_.insert(records_.end(), {numberIn(launch_.grid, kept.block),
                                         numberIn(launch_.block, {kept.thread[0], kept.thread[1], kept.thread[2]}), 0});
        std::ranges::copy(std::span(kept.words).first(arguments), std::back_inserter(records_));
        std::ranges::copy(std::span(value).first(componentsOf(site_.type)), std::back_inserter(records_));
    }
}

ThreadNumber SiteFetches::threadAt(std::size_t record) const {
    return {records_[record * width_ + FetchPass::Block], records_[record * width_ + FetchPass::Thread]};
}

SeenFetch SiteFetches::operator[](std::size_t index) const {
    const auto record = std::span(records_).subspan(order_[index] * width_, width_);
    const std::size_t components = componentsOf(site_.type);
    KeptFetch arguments;
    std::ranges::copy(record.first(width_ - components).subspan(FetchPass::FirstArgument), arguments.words.begin());
    return {threadAt(order_[index]), record[FetchPass::OrderInBlock], pointOf(site_.function, arguments),
            valueByComponent(site_.function, site_.type, record.last(components))};
}

std::pair<std::size_t, std::size_t> SiteFetches::ofThread(ThreadNumber thread) const {
    const auto own = std::ranges::equal_range(order_, thread, {}, [&](std::size_t record) { return threadAt(record); });
    return {own.begin() - order_.begin(), own.size()};
}

Words valueByComponent(Function function, FetchType type, std::span<const std::uint32_t> words) {
    // A surface moves a narrow value as its bytes, and a texture gives a word for each component.
    const bool isPacked = isNarrow(type) && info(function).readsSurface();
    Words value{};
    for (std::size_t c = 0; c < componentsOf(type); ++c)
        value[c] = isPacked ? static_cast<std::uint32_t>(
                                  static_cast<std::int64_t>(loadScalar(scalarOf(type), std::as_bytes(words).data(), c)))
                            : narrowed(type, words[c]);
    return value;
}

Coverage coverageOf(const SiteFetches& fetches) {
    CoverageTally tally(fetches.scenario(), fetches.sampler().get());
    for (std::size_t i = 0; i < fetches.size(); ++i) tally.add(fetches[i].point);
    return std::move(tally).finish();
}

} // namespace texelscope
