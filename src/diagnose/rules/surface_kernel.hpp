#pragma once

#include "diagnose/rules/rules.hpp"
#include "scenario/surface/surface_accesses.hpp"

#include <algorithm>
#include <functional>

namespace texelscope {

/// The writing kernel or the reading one. The same rules hold for both, and only their fields differ.
struct SurfaceKernel {
    SurfaceAccesses accesses;
    bool writes;
    FieldId functionField;
    FieldId modeField;
    FieldId xField;

    /// "3 of 8 writes are"
    [[nodiscard]] std::string share(std::size_t count) const {
        const std::string_view noun = writes ? "write" : "read";
        if (accesses.size() == 1) return fmt::format("the only {} is", noun);
        return fmt::format("{} of {} {}s {}", count, accesses.size(), noun, count == 1 ? "is" : "are");
    }
    /// "starting with surf2Dwrite at (4, 0)"
    [[nodiscard]] std::string naming(const AccessCount& some) const {
        return fmt::format("{} {}", some.count == 1 ? "namely" : "starting with", accesses.describe(some.first));
    }
    /// Marks the samples with such an x. Writes have no samples.
    template <class Holds> [[nodiscard]] AffectedArgument samplesWhereX(Holds holds) const {
        return writes ? AffectedArgument() : [holds](std::size_t k, double value) { return k == 0 && holds(value); };
    }
};

SurfaceKernel writingKernel(const Scenario& scenario);
SurfaceKernel readingKernel(const Scenario& scenario);

/// That kernel's accesses in an edit of its scenario.
SurfaceAccesses accessesIn(const Scenario& edited, const SurfaceKernel& kernel);
bool landsInside(const Scenario& edited, const SurfaceKernel& kernel);

/// Bytes in the element that the kernel's author would count: a texel, or a value that spans several.
std::size_t elementBytes(const Scenario& scenario, const SurfaceKernel& kernel);

template <class Value> std::size_t distinctCount(std::vector<Value> values) {
    std::ranges::sort(values);
    return values.size() - std::ranges::unique(values).size();
}
std::size_t distinctPlaces(const SurfaceAccesses& listed);

using AxisMove = std::function<std::int64_t(std::int64_t)>;

/// Moves every access along one axis. Empty if two places would merge, or if the scenario cannot state the new ones.
std::optional<Scenario> withAxisMoved(Scenario scenario, const SurfaceKernel& kernel, std::size_t axis,
                                      const AxisMove& move);

/// Says whether x counts elements or is merely misaligned.
Finding misalignedX(const Scenario& scenario, const SurfaceKernel& kernel, const AccessCount& misaligned);

} // namespace texelscope
