#include "base/error.hpp"
#include "base/limits.hpp"
#include "formats/scenarios/scenario_file.hpp"
#include "scenario/data/data_source.hpp"
#include "scenario/fetches/coordinates.hpp"
#include "scenario/fields/fields.hpp"
#include "scenario/plan/plan.hpp"
#include "scenario/surface/surface_functions.hpp"
#include "trace/scenarios.hpp"
#include "trace/trace_file.hpp"

#include <magic_enum/magic_enum.hpp>

namespace texelscope {

namespace {

/// A trace may come from a file, so it is held to the ranges that a scenario's file is.
void checkRanges(const Scenario& scenario) {
    for (const FieldId id : {FieldId::DataSize, FieldId::ChannelBits, FieldId::ResourceLevels,
                             FieldId::ResourcePitchInBytes, FieldId::ResourceSizeInBytes,
                             FieldId::ResourceOffsetInBytes, FieldId::TextureMaxAnisotropy, FieldId::FetchComponent}) {
        const Field& field = info(id);
        for (const double number : field.get(scenario).numbers) {
            if (number < field.min || number > field.max) refuse("{} is {}, which is out of range", field.key, number);
        }
    }
    if (scenario.data.size[0] == 0) refuse("its width is 0");
    const Plan plan = planFor(scenario, {});
    if (std::max({plan.hostBytes, plan.readBytes, plan.allocatedBytes}) > limits::dataBytes)
        refuse("it is larger than the {} MiB that a scenario may hold", limits::dataBytes / limits::mebibyte);
}

/// A texture may cover part of its buffer. The rest matters only where a fetch asks for it.
void dropUnreachedMemory(Scenario& scenario) {
    const std::optional<std::size_t> stated = scenario.resource.sizeInBytes;
    if (!stated) return;
    const std::size_t covered = std::min(*stated / storageOf(scenario).blockBytes, scenario.data.size[0]);
    const auto isBeyond = [&](const Point& point) { return point[0] >= static_cast<double>(covered); };
    if (covered == 0 || std::ranges::any_of(scenario.fetch.points.view(), isBeyond)) return;
    scenario.data.size[0] = covered;
    scenario.resource.sizeInBytes.reset();
}

SurfaceWrite writeLike(Function read) {
    for (const SurfaceWrite write : magic_enum::enum_values<SurfaceWrite>()) {
        if (write != SurfaceWrite::None && readLike(write) == read) return write;
    }
    refuse("{} cannot write", keyOf(read));
}

Surface writesOf(const TracedSite& site) {
    Surface surface{writeLike(site.function), site.type, site.boundaryMode};
    std::vector<SurfacePlace> places;
    std::vector<double> values;
    for (const KeptFetch& write : site.fetches) {
        places.push_back(placeOf(site.function, pointOf(site.function, write)));
        const auto* bytes = reinterpret_cast<const std::byte*>(&write.words[firstWrittenWord]);
        for (std::size_t c = 0; c < componentsOf(site.type); ++c)
            values.push_back(loadScalar(scalarOf(site.type), bytes, c));
    }
    surface.points = Shared<SurfacePlace>(std::move(places));
    surface.values = Shared<double>(std::move(values));
    return surface;
}

Fetch readsOf(const TracedSite& site) {
    std::vector<Point> points;
    points.reserve(site.fetches.size());
    for (const KeptFetch& fetch : site.fetches) points.push_back(pointOf(site.function, fetch));
    return {site.function, site.type, site.component, site.boundaryMode, Shared<Point>(std::move(points))};
}

void addContents(Scenario& scenario, const Buffer& contents, const HostSource& source) {
    const std::size_t bytes = planFor(scenario, {}).hostBytes;
    if (contents.size() < bytes) refuse("its contents are cut short");
    scenario.data.values =
        contents.size() == bytes ? contents : Buffer(Bytes(contents.data(), contents.data() + bytes));
    // Only whole numbers taken for floats, or the reverse, are told apart here: signs are often mixed on purpose.
    const ScalarType held = scenario.data.type;
    if (source.type && storageOf(scenario).isPlain() && bytesOf(*source.type) == bytesOf(held) &&
        (kindOf(*source.type) == ChannelKind::Float) != (kindOf(held) == ChannelKind::Float))
        scenario.data.type = *source.type;
}

} // namespace

Scenario scenarioOf(const Trace& trace, const TracedSite& site, Buffer contents) {
    if ((site.fetches.empty() && !trace.captured) || site.fetches.size() > limits::points)
        refuse("its fetches were counted but not kept");
    const TracedTexture& texture = trace.textures[site.texture];
    Scenario scenario = scenarioOf(texture.setup);
    if (site.writes && !trace.captured) scenario.surface = writesOf(site);
    else scenario.fetch = readsOf(site);
    checkRanges(scenario);
    dropUnreachedMemory(scenario);
    if (trace.captured) {
        scenario.fetch.functionAssumed = site.kernel.empty();
        assumeCoordinates(scenario);
    }
    if (contents.empty() && site.contents) contents = trace.contents[*site.contents];
    if (!contents.empty()) addContents(scenario, contents, site.source);
    // The rules need texels that differ, to tell whether a setting matters.
    else scenario.data.pattern = Pattern::Noise;

    const SourceLine line = site.when.place.line();
    scenario.title = fmt::format("{}:{}: {} in {}", std::filesystem::path(line.file).filename().string(), line.line,
                                 functionName(site), site.kernel);
    const std::string seen = trace.captured
                                 ? "A capture sees no coordinates, so these are assumed"
                                 : fmt::format("{} of the {} accesses at this line", site.fetches.size(), site.count);
    scenario.notes =
        fmt::format("{}, through what {} made at line {}. {}", seen, texture.call, texture.when.place.line().line,
                    site.contents ? "The data is what it held at the first launch."
                                  : "Its contents were not kept, so the data is noise.");
    return scenario;
}

Scenario judgedScenarioOf(const Trace& trace, const TracedSite& site) {
    const auto isZero = [](std::byte byte) { return byte == std::byte{0}; };
    if (site.when.times == 1 || !site.contents || !std::ranges::all_of(trace.contents[*site.contents].view(), isZero))
        return scenarioOf(trace, site);
    TracedSite unknown = site;
    unknown.contents.reset();
    return scenarioOf(trace, unknown);
}

Scenario picturedScenarioOf(const Trace& trace, const TracedSite& site) {
    const auto launch = site.fetches.empty()
                            ? trace.launches.end()
                            : std::ranges::find(trace.launches, site.fetches[0].launch, &TracedLaunch::number);
    if (launch == trace.launches.end() || site.writes) return scenarioOf(trace, site);
    const auto position = [&](const KeptFetch& fetch, std::size_t axis) {
        return std::size_t{fetch.block[axis]} * launch->block[axis] + fetch.thread[axis];
    };
    TracedSite sorted = site;
    std::ranges::stable_sort(sorted.fetches, {}, [&](const KeptFetch& f) {
        return std::tuple(f.launch, position(f, 2), position(f, 1), position(f, 0));
    });
    Scenario scenario = scenarioOf(trace, sorted);
    Extent shape{};
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
        shape[axis] = position(sorted.fetches.back(), axis) - position(sorted.fetches.front(), axis) + 1;
    if (texelCount(shape) == sorted.fetches.size() && shape[1] > 1) scenario.fetch.shape = shape;
    return scenario;
}

std::vector<std::filesystem::path> saveWithScenarios(const Trace& trace, const std::filesystem::path& folder) {
    saveTrace(trace, folder);
    std::vector<std::filesystem::path> files;
    for (const TracedSite& site : trace.sites) {
        std::filesystem::path& file = files.emplace_back();
        Scenario scenario;
        try {
            scenario = picturedScenarioOf(trace, site);
        } catch (const UserError&) {
            continue;
        }
        if (site.contents && scenario.data.values.size() == trace.contents[*site.contents].size())
            scenario.data =
                storedIn(scenario.data, std::filesystem::canonical(folder) / contentsFileName(*site.contents));
        file = folder / fmt::format("{:03}-line-{}.toml", files.size(), site.when.place.line().line);
        saveScenario(scenario, file);
    }
    return files;
}

} // namespace texelscope
