#include "trace/site_fetches.hpp"

#include "scenario/plan/call.hpp"
#include "scenario/tables/fetch_type.hpp"
#include "trace/scenarios.hpp"

#include <cmath>
#include <numeric>

namespace texelscope {

namespace {

std::uint32_t numberIn(const Index3& sides, const Index3& index) {
    return (index[2] * sides[1] + index[1]) * sides[0] + index[0];
}

Index3 indexIn(const Index3& sides, std::uint32_t number) {
    return {number % sides[0], number / sides[0] % sides[1], number / sides[0] / sides[1]};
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
                         std::optional<std::uint32_t> launch)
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
    size_ = textureLevels(scenario_)[0].size;
    normalized_ = readsNormalized(scenario_);
    texelBytes_ = texelOf(scenario_).bytes();

    takePasses(detail, site);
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

void SiteFetches::takePasses(const RunDetail& detail, std::size_t site) {
    std::uint64_t made = 0;
    for (const FetchPass& pass : detail.passes) {
        if (pass.site != site || pass.launch != launch_.number) continue;
        made += pass.count;
        const std::size_t before = records_.size();
        records_.resize(before + pass.records.size() / sizeof(std::uint32_t));
        std::ranges::copy(pass.records.view(), reinterpret_cast<std::byte*>(records_.data() + before));
    }
    isComplete_ = made == records_.size() / width_;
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
    SeenFetch fetch{threadAt(order_[index]), record[FetchPass::OrderInBlock], pointOf(site_.function, arguments)};
    // A surface moves a narrow value as its bytes, and a texture gives a word for each component.
    const bool isPacked = isNarrow(site_.type) && info(site_.function).readsSurface();
    const auto bytes = std::as_bytes(record.last(components));
    for (std::size_t c = 0; c < components; ++c)
        fetch.value[c] = isPacked ? static_cast<std::uint32_t>(
                                        static_cast<std::int64_t>(loadScalar(scalarOf(site_.type), bytes.data(), c)))
                                  : narrowed(site_.type, record.last(components)[c]);
    return fetch;
}

std::pair<std::size_t, std::size_t> SiteFetches::ofThread(ThreadNumber thread) const {
    const auto own = std::ranges::equal_range(order_, thread, {}, [&](std::size_t record) { return threadAt(record); });
    return {own.begin() - order_.begin(), own.size()};
}

Aim SiteFetches::aimOf(const Point& point) const {
    const auto arguments = argumentsOf(site_.function);
    const auto side = [&](std::size_t axis) { return static_cast<double>(size_[axis]); };
    if (arguments[0].role == Role::Direction) {
        const Footprint footprint = sampler_ ? sampler_->footprint(point) : Footprint();
        return {footprint.coordinate[0] * side(0), footprint.coordinate[1] * side(1), footprint.slice};
    }
    std::array<double, 3> place{0.5, 0.5, 0.5};
    for (std::size_t k = 0; k < arguments.size(); ++k) {
        const Role role = arguments[k].role;
        if (arguments[k].isSpatial()) place[k] = point[k] * (normalized_ ? side(k) : 1);
        if (role == Role::Index || role == Role::Row) place[k] = point[k] + 0.5;
        if (role == Role::Byte)
            place[0] = (point[k] + static_cast<double>(sizeOf(site_.type)) / 2) / static_cast<double>(texelBytes_);
        if (role == Role::Layer || role == Role::Slice) place[2] = point[k] + 0.5;
    }
    Aim aim{place[0], place[1], place[2] >= 0 ? static_cast<std::int64_t>(std::min(place[2], side(2) - 1)) : 0};
    for (std::size_t axis = 0; axis < place.size(); ++axis)
        aim.isOutside = aim.isOutside || !(place[axis] >= 0 && place[axis] <= side(axis));
    return aim;
}

Extent positionOf(const TracedLaunch& launch, ThreadNumber thread) {
    const Index3 block = indexIn(launch.grid, thread.block);
    const Index3 inBlock = indexIn(launch.block, thread.thread);
    Extent position{};
    for (std::size_t axis = 0; axis < position.size(); ++axis)
        position[axis] = std::size_t{block[axis]} * launch.block[axis] + inBlock[axis];
    return position;
}

ThreadNumber threadNumberAt(const TracedLaunch& launch, const Extent& position) {
    Index3 block{};
    Index3 inBlock{};
    for (std::size_t axis = 0; axis < position.size(); ++axis) {
        block[axis] = static_cast<std::uint32_t>(position[axis] / launch.block[axis]);
        inBlock[axis] = static_cast<std::uint32_t>(position[axis] % launch.block[axis]);
    }
    return {numberIn(launch.grid, block), numberIn(launch.block, inBlock)};
}

Coverage coverageOf(const SiteFetches& fetches) {
    const std::vector<Level> levels = textureLevels(fetches.scenario());
    const bool gathers = info(fetches.site().function).gathers;
    Coverage coverage{.reads = std::vector<float>(levels.back().endTexel()),
                      .highest = {static_cast<double>(levels[0].size[0]), static_cast<double>(levels[0].size[1])}};
    std::vector<std::size_t> texels;
    for (std::size_t i = 0; i < fetches.size(); ++i) {
        const Point point = fetches[i].point;
        const Aim aim = fetches.aimOf(point);
        coverage.outside += aim.isOutside ? 1 : 0;
        if (std::isfinite(aim.x) && std::isfinite(aim.y)) {
            coverage.lowest = {std::min(coverage.lowest[0], aim.x), std::min(coverage.lowest[1], aim.y)};
            coverage.highest = {std::max(coverage.highest[0], aim.x), std::max(coverage.highest[1], aim.y)};
        }
        if (!fetches.sampler()) continue;
        const Footprint footprint = fetches.sampler()->footprint(point);
        texels.clear();
        for (const Tap& tap : footprint.allTaps()) {
            if (!tap.used || tap.isBorder() || (tap.weight == 0 && !gathers)) continue;
            const std::size_t texel =
                levels[tap.level].index(static_cast<std::size_t>(tap.texel[0]), static_cast<std::size_t>(tap.texel[1]),
                                        static_cast<std::size_t>(tap.texel[2]));
            if (texel >= coverage.reads.size() || std::ranges::count(texels, texel) > 0) continue;
            texels.push_back(texel);
            ++coverage.reads[texel];
        }
    }
    coverage.unread = static_cast<std::size_t>(std::ranges::count(coverage.reads, 0.0F));
    return coverage;
}

} // namespace texelscope
