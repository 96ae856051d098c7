#pragma once

#include "patch/proof/trial.hpp"

namespace texelscope {

/// A patch that was compiled and run. The strings are whole sentences, and may hold the program's own text.
struct ProvenPatch {
    Patch patch;
    Revision revision;
    std::string gives;
    std::string cost;     ///< why it may not be what was meant; may be empty
    std::string followUp; ///< what else to do or to look at; may be empty
    std::shared_ptr<const Trial> trial;
};

/// No patch, one that is safe to apply unasked, or those that the person must choose from.
struct PatchOffer {
    std::vector<ProvenPatch> patches;
    bool isChoice = false;

    [[nodiscard]] bool isAutomatic() const { return !patches.empty() && !isChoice; }
};

/// Tries each guess for one of the trial's findings. A guess passes if the program still builds, loses the finding,
/// gains no other, and keeps every value that the finding does not concern. A failure that stopped the work may have
/// hidden other mistakes, so those may come to light.
PatchOffer provePatches(const Trial& original, const Finding& finding);

/// A change with which the source as it stands makes the textures that `overridden` made. `plain` had no overrides.
std::optional<Revision> proveSettings(const CheckOptions& options, const CheckResult& plain,
                                      const CheckResult& overridden);

} // namespace texelscope
