#include "trace/trace_file.hpp"

#include "base/files.hpp"
#include "base/limits.hpp"
#include "scenario/tables/function_table.hpp"
#include "trace/trace_json.hpp"

#include <cmath>

namespace texelscope {

namespace {

using trace_json::Json;

constexpr std::string_view fetchesFileName = "fetches.bin";
static_assert(sizeof(KeptFetch) == 64 && std::has_unique_object_representations_v<KeptFetch>);

/// Of each argument's finite values. It follows from the kept fetches, so it is written for other readers only.
Json rangeJson(const TracedSite& site) {
    const auto arguments = argumentsOf(site.function);
    std::vector<Point> points;
    points.reserve(site.fetches.size());
    for (const KeptFetch& fetch : site.fetches) points.push_back(pointOf(site.function, fetch));
    Json ranges = Json::object();
    for (std::size_t k = 0; k < arguments.size() && arguments[k].role != Role::Gradient; ++k) {
        double lowest = std::numeric_limits<double>::infinity();
        double highest = -lowest;
        for (const Point& point : points) {
            if (!std::isfinite(point[k])) continue;
            lowest = std::min(lowest, point[k]);
            highest = std::max(highest, point[k]);
        }
        ranges[arguments[k].name] = {lowest, highest};
    }
    return ranges;
}

Json parseShallow(const std::string& text) {
    return Json::parse(text, [](int depth, Json::parse_event_t /*event*/, const Json& /*parsed*/) {
        if (std::cmp_greater(depth, limits::nesting)) refuse("it is nested more than {} deep", limits::nesting);
        return true;
    });
}

std::size_t countAt(const Json& object, const char* key) {
    std::size_t count = 0;
    trace_json::fromJson(object.value(key, Json()), key, count);
    return count;
}

void readSites(const Json& listed, std::string_view records, Trace& trace) {
    for (std::size_t i = 0; i < trace.sites.size(); ++i) {
        TracedSite& site = trace.sites[i];
        const std::size_t kept = countAt(listed[i], "kept");
        if (kept > records.size() / sizeof(KeptFetch)) refuse("{} is cut short", fetchesFileName);
        site.fetches.resize(kept);
        std::ranges::copy(records.substr(0, kept * sizeof(KeptFetch)), reinterpret_cast<char*>(site.fetches.data()));
        records.remove_prefix(kept * sizeof(KeptFetch));
        if (site.texture >= trace.textures.size()) refuse("site {} names a texture that is not listed", i);
        if (site.contents >= trace.contents.size()) refuse("site {} names contents that are not listed", i);
    }
}

Trace readTrace(const std::filesystem::path& folder) {
    const Json json = parseShallow(readFile(folder / traceFileName, limits::documentBytes));
    if (!json.is_object() || json.value("format", Json()) != "texelscope-trace") refuse("it is not a trace");
    if (const std::size_t version = countAt(json, "version"); version != traceVersion)
        refuse("it has version {}, and this Texelscope reads version {}", version, traceVersion);
    Trace trace;
    trace_json::fromJson(json, "the trace", trace);
    for (std::size_t i = 0, count = countAt(json, "contentFiles"); i < count; ++i) {
        const auto bytes = std::make_shared<std::string>(readFile(folder / contentsFileName(i), limits::dataBytes));
        trace.contents.emplace_back(
            std::shared_ptr<const std::byte>(bytes, reinterpret_cast<const std::byte*>(bytes->data())), bytes->size());
    }
    readSites(json["sites"], readFile(folder / fetchesFileName, limits::dataBytes), trace);
    return trace;
}

} // namespace

std::string contentsFileName(std::size_t index) { return fmt::format("contents-{}.bin", index); }

void saveTrace(const Trace& trace, const std::filesystem::path& folder) {
    Json json{{"format", "texelscope-trace"}, {"version", traceVersion}, {"contentFiles", trace.contents.size()}};
    json.update(trace_json::toJson(trace));
    std::string records;
    for (std::size_t i = 0; i < trace.sites.size(); ++i) {
        const TracedSite& site = trace.sites[i];
        json["sites"][i]["range"] = rangeJson(site);
        json["sites"][i]["kept"] = site.fetches.size();
        records.append(reinterpret_cast<const char*>(site.fetches.data()), site.fetches.size() * sizeof(KeptFetch));
    }
    for (std::size_t i = 0; i < trace.contents.size(); ++i) {
        const Buffer& contents = trace.contents[i];
        writeFileAtomically(folder / contentsFileName(i),
                            {reinterpret_cast<const char*>(contents.data()), contents.size()});
    }
    writeFileAtomically(folder / fetchesFileName, records);
    writeFileAtomically(folder / traceFileName, json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n");
}

Trace loadTrace(const std::filesystem::path& folder) {
    const std::string name = (folder / traceFileName).string();
    try {
        return readTrace(folder);
    } catch (const UserError& error) {
        refuse("cannot read {}: {}", name, error.what());
    } catch (const Json::exception& error) {
        refuse("cannot read {}: it is not valid JSON: {}", name, error.what());
    }
}

} // namespace texelscope
