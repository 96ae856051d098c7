#include "base/text.hpp"
#include "diagnose/rules/surface_kernel.hpp"
#include "model/surface_run.hpp"
#include "scenario/surface/write_pass.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace texelscope {
namespace {

/// Whether every x would do as an element's index in a row. A stencil reaches a little past the ends.
bool xFitsElements(const Scenario& scenario, const SurfaceKernel& kernel) {
    constexpr std::int64_t reach = 1;
    const auto [lowest, highest] = std::ranges::minmax(kernel.accesses.axes[0]);
    const auto elements = static_cast<std::int64_t>(surfaceShape(scenario).rowBytes / sizeOf(kernel.accesses.type));
    return lowest != highest && lowest >= -reach && highest < elements + reach;
}

/// The same bytes at the same places, written a component at a time. Only for a grid with no gaps.
std::optional<Fix> writeComponentsSingly(const Scenario& scenario) {
    constexpr std::size_t mostListedValues = 4096;
    const FetchType type = writtenType(scenario);
    const ScalarType scalar = scalarOf(type);
    Scenario next = scenario;
    Surface& surface = next.surface;
    Extent count = writeCount(scenario);
    count[0] *= componentsOf(type);
    if (!surface.points.empty() || std::cmp_not_equal(writeStep(scenario), sizeOf(type)) ||
        (surface.values.empty() && texelCount(count) > mostListedValues))
        return std::nullopt;
    if (surface.values.empty()) {
        // A pattern depends on the type, so its values are listed.
        const Buffer made = writtenValues(scenario);
        std::vector<double> values(texelCount(count));
        for (std::size_t i = 0; i < values.size(); ++i) values[i] = loadScalar(scalar, made.data(), i);
        surface.values = Shared<double>(std::move(values));
    }
    surface.type = typeHolding(scalar, 1);
    surface.count = count;
    surface.xStep.reset();
    return Fix{fmt::format("Write one {} at a time", keyOf(typeHolding(scalar, 1))), std::move(next),
               fmt::format("Each {} then takes {} writes, with x {} apart.", keyOf(type), componentsOf(type),
                           bytesText(bytesOf(scalar)))};
}

/// For x * size + 1 where (x + 1) * size was meant: each misaligned x lies close to one aligned x of the list.
std::optional<Scenario> withNeighboursInBytes(const Scenario& scenario, const SurfaceKernel& kernel) {
    const auto width = static_cast<std::int64_t>(sizeOf(kernel.accesses.type));
    const auto element = static_cast<std::int64_t>(elementBytes(scenario, kernel));
    const std::set<std::int64_t> xs(kernel.accesses.axes[0].begin(), kernel.accesses.axes[0].end());
    const auto centreOf = [&](std::int64_t x) -> std::optional<std::int64_t> {
        const std::int64_t past = (x % width + width) % width;
        const std::int64_t below = x - past;
        const std::int64_t above = below + width;
        if (xs.contains(below) && (!xs.contains(above) || 2 * past < width)) return below;
        if (xs.contains(above) && (!xs.contains(below) || 2 * past > width)) return above;
        return std::nullopt;
    };
    if (!std::ranges::all_of(xs, [&](std::int64_t x) { return centreOf(x).has_value(); })) return std::nullopt;
    return withAxisMoved(scenario, kernel, 0, [&](std::int64_t x) {
        const std::int64_t centre = centreOf(x).value_or(x);
        return centre + (x - centre) * element;
    });
}

} // namespace

Finding misalignedX(const Scenario& scenario, const SurfaceKernel& kernel, const AccessCount& misaligned) {
    const SurfaceAccesses& accesses = kernel.accesses;
    const auto width = static_cast<std::int32_t>(sizeOf(accesses.type));
    const std::vector<std::int32_t>& xs = accesses.axes[0];
    // Bytes that are all off by the same amount were counted as bytes.
    const bool shifted =
        std::ranges::all_of(xs, [&](std::int32_t x) { return (std::int64_t{x} - xs[0]) % width == 0; });
    const bool stepsByOne = kernel.writes && !accesses.list && writeStep(scenario) == 1 && xs.size() > 1;
    const auto element = static_cast<std::int64_t>(elementBytes(scenario, kernel));
    const auto multiplied = withAxisMoved(scenario, kernel, 0, [&](std::int64_t x) { return x * element; });
    const std::string multiply = fmt::format("Multiply x by {}", element);
    const std::string_view consequence =
        "CUDA leaves a misaligned access undefined in every boundary mode: it may stop the kernel with "
        "cudaErrorMisalignedAddress, as the model assumes, or go to a lower x";
    Finding finding{FindingId::SurfaceMisaligned, Severity::Error, Verdict::Undefined, kernel.xField};
    finding.affects = kernel.samplesWhereX([width](double x) { return std::fmod(x, width) != 0; });
    if (stepsByOne || (!shifted && xFitsElements(scenario, kernel))) {
        finding.id = FindingId::SurfaceXInElements;
        finding.message =
            fmt::format("{} misaligned, since x must be a multiple of {}, the size of {}. Your x seems to count "
                        "elements, but {} takes it in bytes, so element {} starts at x = {}. {}. {}",
                        kernel.share(misaligned.count), width, keyOf(accesses.type), accesses.name, misaligned.first[0],
                        misaligned.first[0] * element, consequence, multiply);
        if (multiplied) finding.fixes.push_back({multiply, *multiplied});
        return finding;
    }
    if (kernel.writes && !accesses.list && shifted) finding.field = FieldId::SurfaceXOffset;
    std::string advice = fmt::format("Work x out as the element's index times {}", element);
    if (const auto singly = kernel.writes ? writeComponentsSingly(scenario) : std::nullopt)
        finding.fixes.push_back(*singly);
    // Rounding x would only guess at the place, so it is never offered.
    if (shifted && !accesses.list && xs.size() > 1) {
        const auto started =
            withAxisMoved(scenario, kernel, 0, [&](std::int64_t x) { return x + xs[0] * (element - 1); });
        if (started && landsInside(*started, kernel))
            finding.fixes.push_back({fmt::format("Multiply the first x by {}", element), *started});
    } else if (multiplied && landsInside(*multiplied, kernel)) {
        finding.fixes.push_back({multiply, *multiplied});
    } else if (const auto spread = accesses.list ? withNeighboursInBytes(scenario, kernel) : std::nullopt) {
        advice = fmt::format("To reach the next element, add {} to x and not 1", element);
        finding.fixes.push_back({fmt::format("Multiply the steps to the neighbours by {}", element), *spread});
    }
    finding.message = fmt::format(
        "{} misaligned, {}. A surface takes x in bytes, and it must be a multiple of {}, the size of {}. {}. {}",
        kernel.share(misaligned.count), kernel.naming(misaligned), width, keyOf(accesses.type), consequence, advice);
    return finding;
}

} // namespace texelscope
