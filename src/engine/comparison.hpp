#pragma once

#include "engine/engine.hpp"

namespace texelscope {

enum class Comparison : std::uint8_t { None, Pinned, GpuAndModel, HardwareAndExact, AddressModes, Filters };

struct Variant {
    std::string label;
    Evaluation evaluation;
};

struct ComparisonResult {
    std::vector<Variant> variants;

    /// For two variants of one shape: the largest difference, and how many values differ at all.
    std::optional<double> largestDifference;
    std::size_t differingValues = 0;
};

/// Runs the variants of `request` that a comparison shows. `pinned` is A, and the request's scenario B.
ComparisonResult runComparison(Engine& engine, Comparison comparison, Request request, const Scenario& pinned);

} // namespace texelscope
