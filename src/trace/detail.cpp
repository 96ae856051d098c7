#include "trace/detail.hpp"

#include "base/files.hpp"
#include "base/limits.hpp"
#include "scenario/tables/fetch_type.hpp"
#include "scenario/tables/function_table.hpp"
#include "trace/trace_json.hpp"

#include <fstream>
#include <map>

namespace texelscope {

namespace {

constexpr std::string_view requestFileName = "request.json";
constexpr std::string_view detailFileName = "detail.json";
constexpr std::string_view arraysFileName = "detail.bin";

/// The arrays are too large for JSON, which says only where each lies in a file of them.
void forEachArray(auto& detail, auto visit) {
    for (auto& pass : detail.passes) {
        visit(pass.records);
        visit(pass.contents);
    }
    for (auto& snapshot : detail.snapshots) {
        visit(snapshot.bytes);
        visit(snapshot.marks);
    }
    for (auto& chart : detail.charts) visit(chart.touches);
    visit(detail.ledger.blocks);
    visit(detail.ledger.steps);
    visit(detail.ledger.entries);
    for (auto& kept : detail.ledger.kept) {
        visit(kept.bytes);
        visit(kept.marks);
    }
}

} // namespace

Texture withOverrides(const RunRequest& request, const Place& place, Texture settings) {
    const auto change = std::ranges::find(request.overrides, place.addresses, &TextureOverride::addresses);
    if (change == request.overrides.end()) return settings;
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
    for (InspectedBlock& block : detail.blocks) visit(block.allocatedAt);
    for (SharedChart& chart : detail.charts) std::ranges::for_each(chart.callers, visit);
    for (LedgerPlace& listed : detail.ledger.places) visit(listed.place);
    for (LedgerSite& site : detail.ledger.sites) visit(site.place);
}

void saveRequest(const RunRequest& request, const std::filesystem::path& folder) {
    trace_json::writeJson(trace_json::toJson(request), folder / requestFileName);
}

RunRequest loadRequest(const std::filesystem::path& folder) {
    RunRequest request;
    if (std::ifstream file(folder / requestFileName); file)
        trace_json::fromJson(trace_json::Json::parse(file), "the request", request);
    return request;
}

void saveDetail(const RunDetail& detail, const std::filesystem::path& folder) {
    trace_json::Json json = trace_json::toJson(detail);
    std::ofstream file(folder / arraysFileName, std::ios::binary);
    std::map<const void*, std::streamoff> written;
    json["arrays"] = trace_json::Json::array();
    forEachArray(detail, [&](const auto& array) {
        const auto bytes = std::as_bytes(array.view());
        const auto [entry, isNew] = written.try_emplace(bytes.data(), file.tellp());
        if (isNew) file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
        json["arrays"].push_back({entry->second, bytes.size()});
    });
    if (!file.flush()) refuse("cannot write {}", (folder / arraysFileName).string());
    trace_json::writeJson(json, folder / detailFileName);
}

RunDetail loadDetail(const std::filesystem::path& folder) {
    RunDetail detail;
    std::ifstream listing(folder / detailFileName);
    const auto json = trace_json::Json::parse(listing, nullptr, false);
    if (json.is_discarded()) return detail;
    trace_json::fromJson(json, "the detail", detail);
    std::ifstream file(folder / arraysFileName, std::ios::binary);
    const auto read = [&]<class Item>(const trace_json::Json& extent, Shared<Item>& array) {
        std::vector<Item> items(std::min(extent.at(1).get<std::size_t>(), limits::dataBytes) / sizeof(Item));
        file.seekg(extent.at(0).get<std::streamoff>());
        if (!file.read(reinterpret_cast<char*>(items.data()), std::ssize(std::as_bytes(std::span(items)))))
            refuse("{} is cut short", arraysFileName);
        array = Shared<Item>(std::move(items));
    };
    std::map<trace_json::Json, Buffer> known;
    std::size_t next = 0;
    forEachArray(detail, [&]<class Item>(Shared<Item>& array) {
        const trace_json::Json& extent = json.at("arrays").at(next++);
        if constexpr (std::is_same_v<Item, std::byte>) {
            if (!known.contains(extent)) read(extent, known[extent]);
            array = known[extent];
        } else {
            read(extent, array);
        }
    });
    return detail;
}

} // namespace texelscope
