#include "ui/views/fetch/surface_steps.hpp"

#include "scenario/surface/surface_hazard.hpp"

#include <fmt/ranges.h>
#include <set>

namespace texelscope {
namespace {

std::string hexBytes(std::span<const std::byte> bytes) {
    std::string listed;
    for (const std::byte byte : bytes)
        listed += fmt::format("{}{:02x}", listed.empty() ? "" : " ", static_cast<unsigned>(byte));
    return listed;
}

void addBoundsSteps(const Scenario& scenario, const SurfacePlace& asked, const SurfaceLanding& landing,
                    std::vector<ExplainedStep>& steps) {
    const Fetch& fetch = scenario.fetch;
    const SurfaceShape shape = surfaceShape(scenario);
    const std::array<std::string, 3> extents{fmt::format("in {} bytes", shape.rowBytes),
                                             fmt::format("of {}", shape.rows), fmt::format("of {}", shape.slices)};
    for (const Argument& argument : argumentsOf(fetch.function)) {
        const std::size_t axis = placeAxis(argument);
        SurfacePlace alone{};
        alone[axis] = asked[axis];
        const bool outside = landingOf(shape, alone, axis == 0 ? sizeOf(fetch.type) : 1, fetch.boundaryMode).outside;
        std::string line =
            fmt::format("{}  {} {}: {}", argument.name, asked[axis], extents[axis], outside ? "outside" : "inside");
        if (landing.place[axis] != asked[axis]) line += fmt::format(" \u2192 {}", landing.place[axis]);
        steps.push_back({axis == 0 ? "Bounds" : "", fmt::format("bounds.{}", argument.name), line});
    }
    if (!landing.outside) return;
    const bool traps = landing.fault == SurfaceFault::Trap;
    std::string_view effect = landing.offset ? "the nearest place is read" : "it reads 0";
    if (traps) effect = "the kernel would be stopped";
    steps.push_back({"", "boundary", fmt::format("{}: {}", keyOf(fetch.boundaryMode), effect), traps});
}

} // namespace

std::vector<ExplainedStep> surfaceReadSteps(const Evaluation& run, const Point& point) {
    const Scenario& scenario = run.scenario();
    const Fetch& fetch = scenario.fetch;
    if (!readsSurface(scenario)) return {};
    if (!run.sampler)
        return {
            {"Nothing is read", "surface", "The surface object was not created, so the kernel is not launched.", true}};
    if (!isDefinedOn(scenario, fetch.function)) {
        return {{"Nothing is read", "surface",
                 fmt::format("{} on {} is undefined. The model shows 0.", keyOf(fetch.function),
                             describe(geometryOf(scenario))),
                 true}};
    }
    const SurfacePlace asked = placeOf(fetch.function, point);
    const SurfaceLanding landing = SurfaceReader(scenario).landing(point);
    const std::size_t width = sizeOf(fetch.type);
    const bool misaligned = landing.fault == SurfaceFault::Misaligned;
    std::vector<ExplainedStep> steps{
        {"x is in bytes", "alignment",
         fmt::format("{} is {} multiple of {}, the size of {}{}", asked[0], misaligned ? "no" : "a", width,
                     keyOf(fetch.type), misaligned ? ": undefined, and may fault" : ""),
         misaligned}};
    if (misaligned) return steps;

    addBoundsSteps(scenario, asked, landing, steps);
    if (landing.offset) {
        const std::size_t texelBytes = run.sampler->format().bytes();
        const auto x = static_cast<std::size_t>(landing.place[0]);
        const std::size_t first = x / texelBytes;
        const std::size_t last = (x + width - 1) / texelBytes;
        std::string texels =
            last == first ? fmt::format("texel {}", first) : fmt::format("texels {} to {}", first, last);
        if (width < texelBytes) texels += fmt::format(", from its byte {}", x % texelBytes);
        steps.push_back(
            {"The bytes, with no conversion", "texel", fmt::format("{} / {} \u2192 {}", x, texelBytes, texels)});
        steps.push_back({"", "bytes", hexBytes(run.sampler->memory().view().subspan(*landing.offset, width))});
    }
    if (landing.fault == SurfaceFault::None && run.outcome.status() != successStatus &&
        !surfaceHazard(scenario).empty())
        steps.push_back({"No sample comes back", "stopped",
                         "Another access faults. This one alone would give the result below.", true});
    return steps;
}

std::vector<ExplainedStep> surfaceWriteSteps(const Evaluation& run, const Footprint& footprint, std::size_t component) {
    if (!run.source || run.source->beforeWrites.empty()) return {};
    const SourceTexels& source = *run.source;
    const std::size_t channel =
        std::min(channelOfComponent(run.scenario().fetch, component), source.format.channels - 1);
    std::vector<ExplainedStep> steps;
    std::set<std::size_t> listed;
    for (const Tap& tap : footprint.allTaps()) {
        if (!tap.used || tap.isBorder()) continue;
        const Level& level = source.levels[tap.level];
        const std::size_t texel =
            level.index(static_cast<std::size_t>(tap.texel[0]), static_cast<std::size_t>(tap.texel[1]),
                        static_cast<std::size_t>(tap.texel[2]));
        if (!listed.insert(texel).second) continue;
        const auto valueIn = [&](const Buffer& memory) {
            return formatScalar(source.format.type, loadScalar(source.format.type, memory.data(),
                                                               texel * source.format.channels + channel));
        };
        const std::string before = valueIn(source.beforeWrites);
        const std::string after = valueIn(source.memory);
        steps.push_back(
            {steps.empty() ? "Before and after the writes" : "", fmt::format("written{}", steps.size()),
             fmt::format("[{}] {}", fmt::join(std::span(tap.texel).first(level.size[2] > 1 ? 3 : 2), ","),
                         before == after ? before + ", unchanged" : fmt::format("{} \u2192 {}", before, after))});
    }
    if (source.writesFault && !readsSurface(run.scenario()))
        steps.push_back({"No sample comes back", "stopped",
                         "A write faults. The other writes alone would give the result below.", true});
    return steps;
}

} // namespace texelscope
