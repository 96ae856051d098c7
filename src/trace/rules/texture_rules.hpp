#pragma once

#include "trace/trace.hpp"

namespace texelscope {

/// A scenario's finding, as one of a program.
Finding placedFinding(Finding finding, const Occasion& when);

Remark creationRemark(const Place& place);

/// The texture rules alone, on each site and each refused set-up. A symptom follows its cause.
Findings textureFindings(const Trace& trace);

} // namespace texelscope
