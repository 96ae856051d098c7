#pragma once

#include "outcome/outcome.hpp"
#include "scenario/fetches/coordinates.hpp"

namespace texelscope {

/// A header, then the arguments and the value of each sample. `outcome` must hold its samples.
std::string samplesAsCsv(Function function, const Coordinates& coordinates, const Outcome& outcome);

/// Shape (slices, rows, columns, components), less the leading and trailing axes of length 1.
std::string samplesAsNpy(const Outcome& outcome);

/// As .npy where the path ends so, and otherwise as CSV.
void saveSamples(const Scenario& scenario, const Outcome& outcome, const std::filesystem::path& path);

} // namespace texelscope
