#pragma once

#include "patch/patch.hpp"
#include "program/check.hpp"

namespace texelscope {

/// A patch that was compiled and run.
struct ProvenPatch {
    Patch patch;
    Revision revision;
    CheckResult result;
};

/// Guesses at a patch for the finding, the likeliest first.
std::vector<Patch> proposePatches(const CheckResult& result, const ProgramFinding& finding);

/// The first guess with which the program still builds, loses the finding and its effects, and gains no other.
/// A failure that stopped the work may have hidden other mistakes, so those may come to light.
std::optional<ProvenPatch> provePatch(const CheckOptions& options, const CheckResult& result,
                                      const ProgramFinding& finding);

/// A patch with which the source as it stands makes the textures that `overridden` made. `plain` had no overrides.
std::optional<ProvenPatch> proveSettings(const CheckOptions& options, const CheckResult& plain,
                                         const CheckResult& overridden);

/// Whether a patch is looked for. Notes only guess at what was meant, so few are.
bool wantsPatch(const ProgramFinding& finding);

struct ProgramRepair {
    std::vector<std::string> steps;
    Revision revision;
    CheckResult result; ///< of the last run
};

/// Applies proven patches, one at a time, until none is left.
ProgramRepair repairProgram(const CheckOptions& options, CheckResult first, std::span<const FindingId> skipped = {});

} // namespace texelscope
