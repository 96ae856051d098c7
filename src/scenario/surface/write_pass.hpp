#pragma once

#include "scenario/plan/call.hpp"
#include "scenario/surface/surface_accesses.hpp"

namespace texelscope {

// The [surface] section with every part filled in. The GPU makes these writes, the model predicts them and the
// exporter prints them.

FetchType writtenType(const Scenario& scenario);
int writeStep(const Scenario& scenario);
/// Writes along x, along y, and through the slices.
Extent writeCount(const Scenario& scenario);

/// Refuses more writes than the product's limit.
SurfaceAccesses surfaceWritesOf(const Scenario& scenario);

/// Whether two writes may land on the same bytes. One thread then makes them all in order, so that the last one wins.
/// Refuses more such writes than the product's limit.
bool needsOrder(const Scenario& scenario, const SurfaceAccesses& writes);

/// Values of the written type, end to end. Write i takes value i, starting over at the end. Refuses any that do not
/// fit.
Buffer writtenValues(const Scenario& scenario);

Call surfaceCreationCall(const Scenario& scenario);
Call writeLaunchCall(const Scenario& scenario);

} // namespace texelscope
