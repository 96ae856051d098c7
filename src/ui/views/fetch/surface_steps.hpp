#pragma once

#include "engine/engine.hpp"

#include <string>
#include <vector>

namespace texelscope {

/// One line of "This fetch".
struct ExplainedStep {
    std::string heading; ///< empty where it continues the step before
    std::string name;    ///< of its landmark
    std::string line;
    bool fault = false;
};

/// The way from a surface read to its bytes. Nothing for a texture fetch.
std::vector<ExplainedStep> surfaceReadSteps(const Evaluation& run, const Point& point);

/// What the surface writes did to the texels that a fetch reads. Nothing where there are no writes.
std::vector<ExplainedStep> surfaceWriteSteps(const Evaluation& run, const Footprint& footprint, std::size_t component);

} // namespace texelscope
