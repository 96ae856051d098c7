#include "base/text.hpp"
#include "diagnose/rules/surface_kernel.hpp"
#include "model/surface_run.hpp"
#include "scenario/edits/edits.hpp"
#include "scenario/surface/surface_hazard.hpp"
#include "scenario/surface/write_pass.hpp"

#include <algorithm>
#include <fmt/ranges.h>

namespace texelscope {
namespace {

Finding surfaceUnavailable(const Scenario& scenario) {
    Finding finding{FindingId::SurfaceUnavailable, Severity::Error, Verdict::Rejected, FieldId::ResourceType};
    if (isArray(scenario.resource)) {
        finding.field = FieldId::ChannelKind;
        finding.message = "cudaCreateSurfaceObject refuses this array, because it is block-compressed. A surface reads "
                          "and writes plain bytes, and cannot unpack a block. Keep the data in a plain array, or only "
                          "read it through a texture";
        return finding;
    }
    finding.message = fmt::format("cudaCreateSurfaceObject refuses {}, because a surface can only be made on a CUDA "
                                  "array. Put the data in an array, or reach this memory through its pointer",
                                  describe(geometryOf(scenario)));
    Scenario next = scenario;
    next.resource = {.surfaceLoadStore = true};
    finding.fixes.push_back({"Use an array", withMatchingFetch(scenario, next),
                             "Make it with the flag cudaArraySurfaceLoadStore. An array has no pointer, so every "
                             "kernel must reach it through a surface or a texture."});
    return finding;
}

std::string coordinatesTaken(Geometry geometry) {
    std::vector<std::string_view> names;
    for (const Argument& argument : argumentsOf(surfaceReadFor(geometry))) names.push_back(argument.name);
    return fmt::format("Pass it ({}), with x in bytes.", fmt::join(names, ", "));
}

Finding surfaceFunctionMismatch(const Scenario& scenario, const SurfaceKernel& kernel) {
    const Geometry geometry = geometryOf(scenario);
    const std::string_view right = kernel.writes ? keyOf(surfaceWriteFor(geometry)) : keyOf(surfaceReadFor(geometry));
    Finding finding{
        FindingId::FetchFunctionMismatch, Severity::Error, Verdict::Undefined, kernel.functionField,
        fmt::format("{} is not meant for {}, since each shape of array has its own surface function. What a GPU then "
                    "does is undefined, and may stop the kernel; the model {}. Use {}",
                    kernel.accesses.name, describe(geometry), kernel.writes ? "writes nothing" : "reads 0", right)};
    Scenario next = kernel.writes ? withWriteFunction(scenario, surfaceWriteFor(geometry))
                                  : withFunction(scenario, surfaceReadFor(geometry));
    // The right function may lack the argument that tells the places apart.
    if (!kernel.accesses.list || distinctPlaces(accessesIn(next, kernel)) == distinctPlaces(kernel.accesses))
        finding.fixes.push_back({fmt::format("Use {}", right), std::move(next), coordinatesTaken(geometry)});
    return finding;
}

std::string surfaceBounds(const SurfaceShape& shape, const SurfaceAccesses& accesses) {
    const std::size_t width = sizeOf(accesses.type);
    const std::string row = fmt::format("A row has {}", bytesText(shape.rowBytes));
    if (shape.rowBytes < width) return fmt::format("{}, too few for one {}", row, keyOf(accesses.type));
    std::string text = fmt::format("{}, so x may be 0 to {}", row, (shape.rowBytes / width - 1) * width);
    for (const Argument& argument : argumentsOf(accesses.like).subspan(1))
        text += fmt::format(", {} 0 to {}", argument.name, (placeAxis(argument) == 1 ? shape.rows : shape.slices) - 1);
    return text;
}

/// Whether the coordinates of an axis overshoot `extent` as they would after one multiplication too many.
bool looksMultiplied(const SurfaceAccesses& accesses, std::size_t axis, std::int64_t factor, std::int64_t extent) {
    const std::int64_t unit = axis == 0 ? factor * static_cast<std::int64_t>(sizeOf(accesses.type)) : factor;
    std::vector<std::int32_t> values = accesses.axes[axis];
    std::erase(values, 0);
    // One value may be a multiple by chance, and one just past the end is a commoner slip.
    if (factor == 1 || distinctCount(values) < 2 || std::ranges::max(values) <= extent) return false;
    // A grid that would shrink to a corner has a stride on purpose, and spare threads.
    if (!accesses.list && 2 * (std::ranges::max(values) / factor + unit / factor) < extent) return false;
    return std::ranges::all_of(values, [&](std::int32_t value) { return value % unit == 0; });
}

struct ExtraMultiplication {
    std::string advice;
    Fix fix;
};

/// Found only if undoing it brings every access inside.
std::optional<ExtraMultiplication> extraMultiplication(const Scenario& scenario, const SurfaceKernel& kernel) {
    const SurfaceShape shape = surfaceShape(scenario);
    const std::array extents{shape.rowBytes, shape.rows, shape.slices};
    const auto element = static_cast<std::int64_t>(elementBytes(scenario, kernel));
    Scenario next = scenario;
    std::vector<std::string> causes;
    std::vector<std::string_view> names;
    for (const Argument& argument : argumentsOf(kernel.accesses.like)) {
        const std::size_t axis = placeAxis(argument);
        if (!looksMultiplied(kernel.accesses, axis, element, static_cast<std::int64_t>(extents[axis]))) continue;
        auto divided = withAxisMoved(next, kernel, axis, [&](std::int64_t value) { return value / element; });
        if (!divided) return std::nullopt;
        next = std::move(*divided);
        names.emplace_back(argument.name);
        causes.push_back(axis == 0 ? "x seems to be multiplied by the element's size twice"
                                   : fmt::format("{} seems to be in bytes, which only x should be", argument.name));
    }
    if (names.empty() || !landsInside(next, kernel)) return std::nullopt;
    const std::string label = fmt::format("Divide {} by {}", fmt::join(names, " and "), element);
    return ExtraMultiplication{fmt::format("{}, because {}", label, fmt::join(causes, ", and ")), {label, next}};
}

/// Another mode stops the trap, but puts no access right.
Fix useBoundaryMode(const Scenario& scenario, const SurfaceKernel& kernel, BoundaryMode mode, std::size_t outside) {
    Fix fix = fixBy(fmt::format("Use {}", cudaNameOf(mode)), scenario, [&](Scenario& s) {
        // The automatic range would otherwise grow with the new mode.
        if (!kernel.writes && !kernel.accesses.list) s = withArgumentMapped(s, 0, 1, 0);
        (kernel.writes ? s.surface.boundaryMode : s.fetch.boundaryMode) = mode;
    });
    const std::string_view read = mode == BoundaryMode::Zero ? "give 0" : "repeat the edge";
    const std::string effect = kernel.writes ? "Writes outside the array are then dropped, with no error."
                                             : fmt::format("Reads outside the array then {}, with no error.", read);
    // Spare threads and a stencil's rim leave the work inside as it was meant. If nothing is inside, it is all lost.
    (outside == kernel.accesses.size() ? fix.tradeOff : fix.followUp) = effect;
    return fix;
}

std::string whereOutside(const SurfaceShape& shape, const SurfaceKernel& kernel, const AccessCount& outside) {
    return fmt::format("{} outside the array, {}. {}", kernel.share(outside.count), kernel.naming(outside),
                       surfaceBounds(shape, kernel.accesses));
}

Finding outsideWithoutTrap(const Scenario& scenario, const SurfaceKernel& kernel, const AccessCount& outside) {
    const SurfaceAccesses& accesses = kernel.accesses;
    const SurfaceShape shape = surfaceShape(scenario);
    std::string_view effect = kernel.writes ? "is dropped" : "gives 0";
    if (accesses.mode == BoundaryMode::Clamp && shape.rowBytes >= sizeOf(accesses.type))
        effect = "goes to the nearest place inside";
    const std::string rule = fmt::format("In {} mode, a {} outside the array {}, with no error", keyOf(accesses.mode),
                                         kernel.writes ? "write" : "read", effect);
    Finding finding{FindingId::SurfaceOutOfRange, Severity::Note, Verdict::AsTold, kernel.modeField};
    if (!kernel.writes && !accesses.list && !scenario.fetch.grid.from && !scenario.fetch.grid.to) {
        finding.message = "the automatic grid reaches past the edges on purpose, to show the boundary mode. " + rule;
        return finding;
    }
    const auto extra = extraMultiplication(scenario, kernel);
    finding.message = fmt::format("{}. {}. {}", whereOutside(shape, kernel, outside), rule,
                                  extra ? extra->advice : "If that is not meant, check the coordinates");
    return finding;
}

Finding outsideTheSurface(const Scenario& scenario, const SurfaceKernel& kernel, const AccessCount& outside) {
    const SurfaceAccesses& accesses = kernel.accesses;
    if (accesses.mode != BoundaryMode::Trap) return outsideWithoutTrap(scenario, kernel, outside);
    const SurfaceShape shape = surfaceShape(scenario);
    const auto extra = extraMultiplication(scenario, kernel);
    Finding finding{FindingId::SurfaceTrap, Severity::Error, Verdict::Rejected, kernel.modeField,
                    fmt::format("{}. In trap mode, which is CUDA's default, such an access stops the kernel, and every "
                                "later call fails. {}",
                                whereOutside(shape, kernel, outside),
                                extra ? extra->advice : "Keep the accesses inside, or choose another boundary mode")};
    // Another mode would hide a known cause, and clamped writes would land on those at the edge.
    finding.fixes.push_back(extra ? extra->fix : useBoundaryMode(scenario, kernel, BoundaryMode::Zero, outside.count));
    if (!extra && !kernel.writes)
        finding.fixes.push_back(useBoundaryMode(scenario, kernel, BoundaryMode::Clamp, outside.count));
    if (!kernel.writes) {
        finding.affects = [shape, like = accesses.like, width = sizeOf(accesses.type)](std::size_t k, double value) {
            Point alone{};
            alone[k] = value;
            return landingOf(shape, placeOf(like, alone), width, BoundaryMode::Trap).outside;
        };
    }
    return finding;
}

/// Element indices that happen to be aligned raise no error, and may as well be meant as bytes, so this is a note.
void noteXThatMayCountElements(const Scenario& scenario, const SurfaceKernel& kernel, Findings& findings) {
    const std::size_t element = elementBytes(scenario, kernel);
    const std::size_t rowBytes = surfaceShape(scenario).rowBytes;
    const auto [lowest, highest] = std::ranges::minmax(kernel.accesses.axes[0]);
    if (element == 1 || lowest == highest || lowest < 0) return;
    const std::size_t scaled = static_cast<std::size_t>(highest) * element;
    if (scaled >= rowBytes || 2 * scaled < rowBytes) return;
    findings.push_back(
        {FindingId::SurfaceXStopsShort, Severity::Note, Verdict::AsTold, kernel.xField,
         fmt::format("x goes no further than {}, which is in element {} of a row's {}. A surface takes x in bytes, "
                     "where a texture takes it in texels. If x is meant to count elements, multiply it by {}",
                     highest, static_cast<std::size_t>(highest) / element, rowBytes / element, element)});
}

void checkKernelAccesses(const Scenario& scenario, const SurfaceKernel& kernel, Findings& findings) {
    if (!isDefinedOn(scenario, kernel.accesses.like)) {
        findings.push_back(surfaceFunctionMismatch(scenario, kernel));
    } else if (const AccessCount misaligned = misalignedAmong(kernel.accesses); misaligned.count > 0) {
        findings.push_back(misalignedX(scenario, kernel, misaligned));
    } else {
        const AccessCount outside = outsideAmong(kernel.accesses, surfaceShape(scenario));
        if (outside.count > 0) findings.push_back(outsideTheSurface(scenario, kernel, outside));
        noteXThatMayCountElements(scenario, kernel, findings);
    }
}

void noteSurfaceEffects(const Evidence& evidence, Findings& findings) {
    const Scenario& scenario = evidence.scenario;
    const auto note = [&](FindingId id, FieldId field, std::string message) {
        findings.push_back({id, Severity::Note, Verdict::AsTold, field, std::move(message)});
    };
    if (!scenario.resource.surfaceLoadStore) {
        note(FindingId::SurfaceFlagMissing, FieldId::ResourceSurfaceLoadStore,
             "the array is made without the flag cudaArraySurfaceLoadStore. An H100 makes the surface all the same, "
             "but CUDA documents the flag as required. Pass it when you allocate the array");
    }
    if (!writesSurface(scenario) || evidence.sampler() == nullptr) return;
    if (const std::size_t overwritten = afterSurfaceWrites(evidence.sampler()->scenario()).overwritten;
        overwritten > 0) {
        note(FindingId::SurfaceWritesOverlap, writingKernel(scenario).xField,
             fmt::format("a write lands on an earlier write of another value {}. Here the writes are made in order, "
                         "so the last one wins, but the threads of a real kernel would race. Give each place to one "
                         "thread only",
                         counted(overwritten, "time")));
    }
    if (hasMipLevels(scenario)) {
        note(FindingId::SurfaceLevelsStale, FieldId::ResourceLevels,
             "the writes reach only mip level 0, since the surface is made on that level. CUDA never updates the "
             "other levels, so they keep their old texels. Write each level through a surface of its own");
    }
}

} // namespace

void checkSurfaceAccesses(const Evidence& evidence, Findings& findings) {
    const Scenario& scenario = evidence.scenario;
    // With no array, no surface is asked for, and another rule says why there is none.
    if (!usesSurface(scenario) || evidence.setup.calls.front().failed()) return;
    if (!canHaveSurface(scenario)) {
        findings.push_back(surfaceUnavailable(scenario));
        return;
    }
    if (writesSurface(scenario)) checkKernelAccesses(scenario, writingKernel(scenario), findings);
    if (readsSurface(scenario)) checkKernelAccesses(scenario, readingKernel(scenario), findings);
    noteSurfaceEffects(evidence, findings);
}

} // namespace texelscope
