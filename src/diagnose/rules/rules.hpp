#pragma once

#include "diagnose/axis_values.hpp"
#include "diagnose/wording.hpp"

#include <fmt/format.h>

namespace texelscope {

// One family of rules to a file. Their fixes are only candidates until `proveFixes` has run them.

void checkChannel(const Evidence& evidence, Findings& findings);
void checkResource(const Evidence& evidence, Findings& findings);
void checkUpload(const Evidence& evidence, Findings& findings);
void checkCopyPitches(const Evidence& evidence, Findings& findings);
void checkFetch(const Evidence& evidence, Findings& findings);
void checkDescriptor(const Evidence& evidence, Findings& findings);
/// Runs the rules on coordinates below, each only where an earlier one has not explained them.
void checkCoordinates(const Evidence& evidence, Findings& findings);
/// Returns whether the coordinates seem to be in the wrong units.
bool checkUnits(const Evidence& evidence, const Axes& axes, Findings& findings);
/// Returns whether they seem made for a texture of another size: with its axes swapped, or counted in scalars.
bool checkReach(const Evidence& evidence, const Axes& axes, Findings& findings);
void checkAddressModes(const Evidence& evidence, const Axes& axes, Findings& findings);
void checkIndexes(const Evidence& evidence, const Axes& axes, Findings& findings);
void checkGradients(const Evidence& evidence, Findings& findings);
/// The surface object, and where its reads and writes go.
void checkSurfaceAccesses(const Evidence& evidence, Findings& findings);
/// Whether the bytes that a surface reads and writes mean in the array what they mean in the kernel.
void checkSurfaceValues(const Evidence& evidence, Findings& findings);
void checkLaunch(const Evidence& evidence, Findings& findings);

/// Comes after the causes, which it refers to. `statistics` are of the whole result, where they are known.
void checkSymptoms(const Evidence& evidence, const Statistics* statistics, Findings& findings);
void addNotes(const Evidence& evidence, Findings& findings);
/// Patterns of coordinates that are often a mistake and sometimes meant.
void noteSamplingHabits(const Evidence& evidence, Findings& findings);
/// How far the results are from exact interpolation, and which rounding puts them there.
void notePrecision(const Evidence& evidence, Findings& findings);

/// Comes last, since a key that another finding names needs no more said.
void noteIgnoredKeys(const Scenario& scenario, Findings& findings);

/// The same data in a 1D array, read with tex1D at the same texels.
Fix moveToArray(const Scenario& scenario);
Fix usePointFilter(const Scenario& scenario);
/// The same numbers as floats, in the host data, the descriptor and the fetch. Empty where that cannot be done.
std::optional<Fix> convertToFloats(const Evidence& evidence);

} // namespace texelscope
