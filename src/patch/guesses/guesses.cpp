#include "patch/guesses/guesses.hpp"

#include "patch/guesses/subject.hpp"

namespace texelscope {

namespace {

using namespace patching;

Patches guessesFor(const Subject& subject, const Finding& finding) {
    Patches guesses;
    for (const auto add :
         {addCoordinatePatches, addRulePatches, addDescriptorPatches, addCopyPatches, addLaunchPatches, addPitchPatches,
          addRacePatches, addWaitPatches, addStartPatches, addSidePatches, addGuardPatches})
        add(subject, finding, guesses);
    Patches patches;
    for (Patch& patch : guesses) {
        if (tidy(patch) && std::ranges::count(patches, patch.edits, &Patch::edits) == 0)
            patches.push_back(std::move(patch));
    }
    return patches;
}

/// The places that ignore one block's pitch may agree with each other, so they are patched together.
std::optional<Patch> pitchEverywhere(const Subject& subject, const CheckResult& result, const Finding& finding) {
    const std::vector<SourceLine> block = misreadPitchedBlock(result.trace, finding);
    Patch all{"Use the pitch wherever this memory is used"};
    std::size_t places = 0;
    for (const Finding& other : result.findings) {
        if (block.empty() || misreadPitchedBlock(result.trace, other) != block) continue;
        const Patches guesses = guessesFor(subject, other);
        if (guesses.empty()) return std::nullopt;
        std::ranges::copy(guesses[0].edits, std::back_inserter(all.edits));
        ++places;
    }
    return places > 1 && tidy(all) ? std::optional(all) : std::nullopt;
}

} // namespace

bool wantsPatch(const Finding& finding) {
    return !finding.cause && (finding.isFault() || finding.id == FindingId::ResizeShifted);
}

std::vector<Patch> proposePatches(const CheckResult& result, const Finding& finding) {
    const Subject subject(result);
    Patches patches = guessesFor(subject, finding);
    if (std::optional<Patch> all = pitchEverywhere(subject, result, finding))
        patches.insert(patches.begin(), std::move(*all));
    return patches;
}

bool tidy(Patch& patch) {
    std::vector<TextEdit> kept;
    for (const TextEdit& edit : patch.edits) {
        if (std::ranges::count(kept, edit) > 0) continue;
        const auto overlaps = [&](const TextEdit& other) {
            return other.file == edit.file && other.offset < edit.offset + edit.length &&
                   edit.offset < other.offset + other.length;
        };
        if (std::ranges::any_of(kept, overlaps)) return false;
        kept.push_back(edit);
    }
    patch.edits = std::move(kept);
    return !patch.edits.empty();
}

} // namespace texelscope
