#include "trace/detail.hpp"

#include "scenario/tables/fetch_type.hpp"
#include "scenario/tables/function_table.hpp"
#include "trace/passing.hpp"

namespace texelscope {

namespace {

constexpr std::string_view requestFileName = "request.json";
constexpr std::string_view detailFileName = "detail.json";

} // namespace

Texture withOverrides(std::span<const TextureOverride> overrides, const Place& place, Texture settings) {
    const auto change = std::ranges::find(overrides, place.addresses, &TextureOverride::addresses);
    if (change == overrides.end()) return settings;
    for (std::size_t axis = 0; axis < settings.addressMode.size(); ++axis) {
        if (!change->addressMode[axis]) continue;
        settings.addressMode[axis] = *change->addressMode[axis];
        settings.stated.addressModes = std::max(settings.stated.addressModes, axis + 1);
    }
    settings.filterMode = change->filterMode.value_or(settings.filterMode);
    settings.readMode = change->readMode.value_or(settings.readMode);
    settings.normalizedCoords = change->normalizedCoords.value_or(settings.normalizedCoords);
    return settings;
}

std::size_t wordsInRecord(const TracedSite& site) {
    return FetchPass::FirstArgument + argumentsOf(site.function).size() + componentsOf(site.type);
}

void forEachPlace(RunDetail& detail, const std::function<void(Place&)>& visit) {
    for (BufferFacts& buffer : detail.buffers) visit(buffer.allocatedAt);
    for (PastWrite& write : detail.history.writes) visit(write.place);
    for (HostArray& array : detail.hostArrays) visit(array.allocatedAt);
    for (SharedChart& chart : detail.charts) std::ranges::for_each(chart.callers, visit);
    for (LedgerPlace& listed : detail.ledger.places) visit(listed.place);
    for (LedgerSite& site : detail.ledger.sites) visit(site.place);
}

void saveRequest(const RunRequest& request, const std::filesystem::path& folder) {
    passing::save(request, folder / requestFileName);
}

RunRequest loadRequest(const std::filesystem::path& folder) {
    return passing::load<RunRequest>(folder / requestFileName).value_or(RunRequest());
}

void saveDetail(const RunDetail& detail, const std::filesystem::path& folder) {
    passing::save(detail, folder / detailFileName);
}

RunDetail loadDetail(const std::filesystem::path& folder) {
    return passing::load<RunDetail>(folder / detailFileName).value_or(RunDetail());
}

} // namespace texelscope
