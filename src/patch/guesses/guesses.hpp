#pragma once

#include "patch/patch.hpp"
#include "program/check.hpp"

namespace texelscope {

/// Whether a patch is looked for. Notes only guess at what was meant, so few are.
bool wantsPatch(const Finding& finding);

/// Guesses at a patch for the finding, the likeliest first.
std::vector<Patch> proposePatches(const CheckResult& result, const Finding& finding);

/// Drops repeated edits, as of a variable that two fetches use. Returns whether a usable patch is left.
bool tidy(Patch& patch);

} // namespace texelscope
