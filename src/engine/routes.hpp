#pragma once

#include "engine/engine.hpp"
#include "engine/error_study.hpp"

namespace texelscope {

struct RouteResult {
    std::string name;
    std::string whyNot; ///< set where it was not timed
    double milliseconds = 0;
    ErrorStudy error; ///< against exact interpolation, at a spread of the samples
};

/// Why this run's fetches cannot be timed by other routes, as a sentence; empty if they can.
std::string whyNoRoutes(const Evaluation& run);

/// Times the run's fetches on the GPU through each kind of texture, and through plain loads.
std::vector<RouteResult> compareRoutes(const Evaluation& run);

} // namespace texelscope
