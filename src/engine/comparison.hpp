#pragma once

#include "engine/engine.hpp"
#include "engine/error_study.hpp"
#include "formats/scenarios/view.hpp"

namespace texelscope {

struct Variant {
    std::string label;
    Evaluation evaluation;
};

struct ComparisonResult {
    std::vector<Variant> variants;

    std::optional<ErrorStudy> difference; ///< for two variants of one shape
};

/// The scenario with samples all over its texture, at steps that share no factor with its size. A regular grid may land
/// only on weights that the hardware holds exactly.
Scenario withTellingCoordinates(Scenario scenario);

/// Runs the variants of `request` that a comparison shows. `pinned` is A, and the request's scenario B.
ComparisonResult runComparison(Engine& engine, Comparison comparison, Request request, const Scenario& pinned);

} // namespace texelscope
