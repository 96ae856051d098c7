#include "trace/trace.hpp"

#include "scenario/tables/function_table.hpp"
#include "scenario/tables/scalar.hpp"

#include <fmt/ranges.h>
#include <map>
#include <tuple>
#include <unordered_set>

namespace texelscope {

namespace {

/// Keeps an even spread, and every fetch that is the first with one of its coordinates, since the rules look at those.
void thinFetches(std::vector<KeptFetch>& fetches) {
    constexpr std::size_t spread = 2048;
    const std::size_t stride = divideUp(fetches.size(), spread);
    std::array<std::unordered_set<std::uint32_t>, 4> seen;
    std::vector<KeptFetch> kept;
    for (std::size_t i = 0; i < fetches.size(); ++i) {
        bool wanted = i % stride == 0;
        for (std::size_t k = 0; k < seen.size(); ++k) wanted = seen[k].insert(fetches[i].words[k]).second || wanted;
        if (wanted) kept.push_back(fetches[i]);
    }
    fetches = std::move(kept);
}

auto identityOf(const TracedSite& site) {
    return std::tuple(site.when.place.line(), site.texture, site.kernel, site.function, site.type, site.component,
                      site.boundaryMode, site.writes);
}

} // namespace

void forEachPlace(Trace& trace, const std::function<void(Place&)>& visit) {
    const auto visitOccasions = [&](auto& events) {
        for (auto& event : events) visit(event.when.place);
    };
    visitOccasions(trace.calls);
    visitOccasions(trace.allocations);
    visitOccasions(trace.copies);
    visitOccasions(trace.launches);
    visitOccasions(trace.textures);
    visitOccasions(trace.sites);
    for (TracedTexture& texture : trace.textures) visit(texture.allocatedAt);
    for (TracedSite& site : trace.sites) visit(site.source.place);
    for (Observation& observation : trace.observations) forEachPlace(observation, visit);
    for (Finding& finding : trace.findings) {
        visit(finding.place);
        for (Remark& remark : finding.related) visit(remark.place);
    }
}

bool TracedCall::failed() const { return status != successStatus && status != "CUDA_SUCCESS"; }

CallPurpose purposeOf(std::string_view call) {
    const auto names = [&](std::string_view part) { return call.find(part) != std::string_view::npos; };
    // A reference is bound anew by a launch, whose name has the kernel's in it.
    if (!call.starts_with("cu")) return CallPurpose::Texture;
    if (names("Memcpy")) return CallPurpose::Copy;
    if (names("Surf")) return CallPurpose::Surface;
    return names("Array") && !names("Tex") ? CallPurpose::Array : CallPurpose::Texture;
}

std::string launchCallName(std::string_view kernel) { return fmt::format("the launch of {}", kernel); }

std::string launchArguments(const Launch& launch) {
    return fmt::format("{} blocks of {} threads", fmt::join(launch.grid, " x "), fmt::join(launch.block, " x "));
}

std::string functionName(Function function, bool writes) {
    const std::string_view name = keyOf(function);
    return writes ? std::string(name.substr(0, name.rfind("read"))) + "write" : std::string(name);
}

Point pointOf(Function function, const KeptFetch& fetch) {
    const auto arguments = argumentsOf(function);
    Point point{};
    for (std::size_t k = 0; k < arguments.size(); ++k)
        point[k] = wordValue(arguments[k].isInteger() ? ChannelKind::Signed : ChannelKind::Float, fetch.words[k]);
    return point;
}

std::vector<std::size_t> joinSitesByLine(Trace& trace) {
    using Identity = decltype(identityOf({}));
    std::vector<Identity> identities(trace.sites.size());
    std::ranges::transform(trace.sites, identities.begin(), identityOf);
    std::map<Identity, std::vector<TracedSite>> groups;
    for (TracedSite& site : trace.sites) groups[identityOf(site)].push_back(std::move(site));
    trace.sites.clear();
    for (auto& [identity, group] : groups) {
        std::ranges::stable_sort(group, {}, [](const TracedSite& site) { return site.when.step; });
        TracedSite& joined = trace.sites.emplace_back(std::move(group[0]));
        if (group.size() == 1) continue;
        for (const TracedSite& other : std::span(group).subspan(1)) {
            joined.count += other.count;
            joined.when.times = std::max(joined.when.times, other.when.times);
            joined.fetches.insert(joined.fetches.end(), other.fetches.begin(), other.fetches.end());
        }
        std::ranges::stable_sort(joined.fetches, {}, [](const KeptFetch& f) {
            return std::tuple(f.launch, f.block[2], f.block[1], f.block[0], f.thread[2], f.thread[1], f.thread[0]);
        });
        thinFetches(joined.fetches);
    }
    std::ranges::stable_sort(trace.sites, {}, [](const TracedSite& site) { return site.when.step; });
    std::map<Identity, std::size_t> joinedAt;
    for (std::size_t i = 0; i < trace.sites.size(); ++i) joinedAt[identityOf(trace.sites[i])] = i;
    std::vector<std::size_t> indexes(identities.size());
    std::ranges::transform(identities, indexes.begin(), [&](const Identity& identity) { return joinedAt[identity]; });
    return indexes;
}

} // namespace texelscope
