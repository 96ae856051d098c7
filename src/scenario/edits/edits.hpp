#pragma once

#include "scenario/fetches/coordinates.hpp"

#include <functional>

namespace texelscope {

// Edits that touch several fields at once. The editor and the fixes share them.

/// Changes the function and rearranges the coordinates so that they name the same places.
Scenario withFunction(const Scenario& scenario, Function function);

/// Takes `next`, whose resource differs, with its natural function and coordinates that name the same places.
Scenario withMatchingFetch(const Scenario& before, Scenario next);

/// Changes the write, and drops the coordinates that the new one does not take.
Scenario withWriteFunction(Scenario scenario, SurfaceWrite function);

/// The same data as layers or as a volume.
Scenario withLayers(const Scenario& scenario, bool layered);

/// Multiplies argument `k` by `scale` and adds `shift`, in the list or in the grid.
Scenario withArgumentMapped(Scenario scenario, std::size_t k, double scale, double shift);

/// Turns normalized coordinates on or off and rescales the coordinates to match.
Scenario withNormalization(const Scenario& scenario, bool normalized);

/// Drops typed mip levels that the resource no longer has.
Scenario withWholeLevels(Scenario scenario);

/// Replaces the grid by at most `most` of its points.
Scenario withPointList(Scenario scenario, std::size_t most);

/// New data under a descriptor and a fetch that suit it, keeping the filter and address modes where they can stay.
Scenario withData(const Scenario& scenario, Data data);

} // namespace texelscope
