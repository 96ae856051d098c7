#pragma once

#include "patch/proof/run_record.hpp"
#include "patch/proof/trial.hpp"

namespace texelscope::patching {

/// A guess that has been built and run, beside the program as it was.
struct Candidate {
    Candidate(const Trial& unpatched, const Finding& mistake, Patch guess, Revision changed)
        : original(unpatched), finding(mistake), patch(std::move(guess)), revision(std::move(changed)),
          patched(std::make_shared<const Trial>(original.revised(revision))) {}
    Candidate(const Candidate&) = delete;
    Candidate& operator=(const Candidate&) = delete;

    /// Whether a finding of the patched program is this one of the original.
    [[nodiscard]] bool isSame(const Finding& old, const Finding& now) const {
        return old.id == now.id && old.place.line() == after.originalOf(now.place.line());
    }

    const Trial& original;
    const Finding& finding;
    Patch patch;
    Revision revision;
    std::shared_ptr<const Trial> patched;
    RunRecord before{original.result(), nullptr};
    RunRecord after{patched->result(), &revision};
};

/// Whether the patch leaves alone every value that its finding does not concern.
enum class SideEffects : std::uint8_t { None, Some, Unknown };
SideEffects sideEffectsOf(const Candidate& candidate);

// Each gives whole sentences, or nothing.

/// What a guard takes away that was no mistake.
std::string lostWritesOf(const Candidate& candidate);
/// Why the patch may not be what the person meant, though it does no harm elsewhere.
std::string doubtAbout(const Candidate& candidate);
/// Names an axis that the patch leaves as it is, and that may be wrong too.
std::string unjudgedAxisOf(const Candidate& candidate);

/// What one run gives that another does not. The trials are replayed if that shows only in device memory.
std::string describeDifference(const Trial& trial, const RunRecord& record, const Trial& otherTrial,
                               const RunRecord& other);

} // namespace texelscope::patching
