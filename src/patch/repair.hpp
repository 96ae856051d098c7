#pragma once

#include "patch/proof/proof.hpp"

namespace texelscope {

/// One of the patches that a finding offers as a choice, counted from 1.
struct PatchChoice {
    FindingId id{};
    std::size_t number = 1;
};

struct RepairPlan {
    std::vector<FindingId> skipped;
    std::vector<PatchChoice> choices; ///< each is taken once, at the first finding with its id that is a choice
};

struct RepairStep {
    SourceLine line; ///< in the original source
    FindingId id{};
    std::string label;
    std::string followUp;
};

struct OpenChoice {
    Finding finding;
    PatchOffer offer;
};

struct ProgramRepair {
    std::vector<RepairStep> steps;
    Revision revision;
    std::shared_ptr<const Trial> last;
    std::vector<OpenChoice> choices; ///< for the findings of `last`
};

/// Applies proven patches, one at a time, until none is left. Throws UserError for a choice that names no patch.
ProgramRepair repairProgram(std::shared_ptr<const Trial> first, RepairPlan plan = {});

} // namespace texelscope
