#include "patch/proof/proof.hpp"

#include "base/text.hpp"
#include "patch/candidate.hpp"
#include "patch/guesses/guesses.hpp"
#include "patch/guesses/subject.hpp"

namespace texelscope {

namespace {

using namespace patching;

enum class Effect : std::uint8_t { Fails, Uncovers, Cures };

bool touches(const Revision& revision, const Finding& finding) {
    return revision.isNew(finding.place.line()) || std::ranges::any_of(finding.related, [&](const Remark& remark) {
               return revision.isNew(remark.place.line());
           });
}

/// Whether a fault that is left says that the patch is not what was meant, even if the original had it too.
bool showsGuessWrong(const Candidate& tried, const Finding& left) {
    using enum FindingId;
    const Finding& target = tried.finding;
    if (left.id == DataTypeMismatch || left.id == FetchTypeMismatch)
        return tried.patch.guessesType && (!target.texture || left.texture == target.texture);
    if (left.id == MemoryUnfilled) return target.id == CopyExtentMismatch || target.id == LaunchInvalid;
    return left.id == SharedOutOfBounds && left.id == target.id && touches(tried.revision, left);
}

Effect effectOf(const Candidate& tried) {
    if (!tried.patched->finished()) return Effect::Fails;
    const CheckResult& before = tried.before.result();
    const CheckResult& after = tried.after.result();
    const Finding& target = tried.finding;
    // All that is wrong with a program that could not be compiled was hidden.
    if (!before.run) return std::ranges::any_of(after.findings, &Finding::isFault) ? Effect::Uncovers : Effect::Cures;
    const auto hasSettings = [&](const TracedTexture& texture) {
        Texture made = texture.setup.texture;
        made.stated = tried.patch.settings->stated;
        return made == *tried.patch.settings;
    };
    if (tried.patch.settings && std::ranges::none_of(after.trace.textures, hasSettings)) return Effect::Fails;
    // With no working texture or launch, what was wrong beyond it could not show.
    const bool hidOthers = target.stopsWork || target.id == FindingId::FetchFunctionMismatch;
    Effect effect = Effect::Cures;
    for (const Finding& now : after.findings) {
        if (tried.isSame(target, now) && (now.isFault() || !target.isFault())) return Effect::Fails;
        if (!now.isFault() || now.cause) continue;
        if (showsGuessWrong(tried, now)) return Effect::Fails;
        const auto wasThere = [&](const Finding& old) {
            return tried.isSame(old, now) && old.isFault() && old.cause != target.id;
        };
        if (std::ranges::any_of(before.findings, wasThere)) continue;
        const bool isOwnDoing =
            touches(tried.revision, now) && !now.site && !now.texture && now.id != FindingId::DescriptorUncleared;
        if (!hidOthers || isOwnDoing || now.id == FindingId::CompileError) return Effect::Fails;
        effect = Effect::Uncovers;
    }
    const bool endsWorse = before.run->process.exitCode == 0 && after.run->process.exitCode != 0;
    return endsWorse && effect == Effect::Cures ? Effect::Fails : effect;
}

struct Passed {
    std::unique_ptr<Candidate> candidate;
    Effect effect{};
    std::string cost;

    [[nodiscard]] auto rank() const { return std::pair(cost.empty(), effect); }
};

std::optional<Passed> tryPatch(const Trial& original, const Finding& finding, const Patch& patch) {
    Revision revision(original.result().sources.texts());
    revision.apply(patch);
    if (revision.changedFiles().empty()) return std::nullopt;
    Passed passed{std::make_unique<Candidate>(original, finding, patch, std::move(revision))};
    passed.effect = effectOf(*passed.candidate);
    if (passed.effect == Effect::Fails) return std::nullopt;
    passed.cost = lostWritesOf(*passed.candidate);
    if (!passed.cost.empty()) return passed;
    const SideEffects sideEffects = patch.setsOnlyUnset ? SideEffects::None : sideEffectsOf(*passed.candidate);
    if (sideEffects == SideEffects::Some) return std::nullopt;
    passed.cost = doubtAbout(*passed.candidate);
    if (passed.cost.empty() && sideEffects == SideEffects::Unknown)
        passed.cost = "The program's runs could not be compared, so it may change other values too.";
    return passed;
}

/// Whether the second is only another way to the end of the first. Guesses with one label are, and so are all guards,
/// but for one with a likely bound that the first lacks.
bool hasSameAim(const Patch& first, const Patch& second) {
    if (first.narrowing == Narrowing::None || second.narrowing == Narrowing::None) return first.label == second.label;
    return std::ranges::includes(first.likelyBounds, second.likelyBounds);
}

/// The writes that a likely guard drops may be the very ones that it was meant to stop, as those past a region are.
bool outranks(const Passed& first, const Passed& second) {
    const bool isRival = second.effect >= first.effect && !std::ranges::includes(first.candidate->patch.likelyBounds,
                                                                                 second.candidate->patch.likelyBounds);
    return first.rank() > second.rank() && !isRival;
}

/// The best of the guesses that pass, less those that give the same results as an earlier one.
std::vector<Passed> bestGuesses(const Trial& original, const Finding& finding) {
    std::vector<Passed> best;
    for (const Patch& patch : proposePatches(original.result(), finding)) {
        const auto reachesItsAim = [&](const Passed& kept) {
            return hasSameAim(kept.candidate->patch, patch) && kept.rank() == std::pair(true, Effect::Cures);
        };
        if (std::ranges::any_of(best, reachesItsAim)) continue;
        std::optional<Passed> passed = tryPatch(original, finding, patch);
        if (!passed) continue;
        std::erase_if(best, [&](const Passed& kept) { return outranks(*passed, kept); });
        const auto makesItNeedless = [&](const Passed& kept) {
            return outranks(kept, *passed) ||
                   (passed->cost.empty() && kept.cost.empty() && hasSameAim(kept.candidate->patch, patch));
        };
        if (std::ranges::any_of(best, makesItNeedless)) continue;
        const auto twin = std::ranges::find_if(
            best, [&](const Passed& kept) { return giveSameResults(kept.candidate->after, passed->candidate->after); });
        if (twin == best.end()) best.push_back(std::move(*passed));
        else twin->candidate->patch.likelyBounds.merge(passed->candidate->patch.likelyBounds);
    }
    return best;
}

std::vector<Texture> settingsOf(const CheckResult& result) {
    std::vector<Texture> settings;
    settings.reserve(result.trace.textures.size());
    for (const TracedTexture& texture : result.trace.textures) settings.push_back(texture.setup.texture);
    return settings;
}

} // namespace

PatchOffer provePatches(const Trial& original, const Finding& finding) {
    if (original.result().run && !original.finished()) return {};
    const std::vector<Passed> best = bestGuesses(original, finding);
    PatchOffer offer{.isChoice = best.size() > 1};
    for (const Passed& passed : best) {
        const Candidate& own = *passed.candidate;
        offer.isChoice = offer.isChoice || !passed.cost.empty() || !own.patch.followUp.empty();
        const Candidate& rival = *best[&passed == best.data() ? best.size() - 1 : 0].candidate;
        const std::string gives = &rival == &own
                                      ? describeDifference(*own.patched, own.after, original, own.before)
                                      : describeDifference(*own.patched, own.after, *rival.patched, rival.after);
        const std::string followUp(trimmed(own.patch.followUp + " " + unjudgedAxisOf(own)));
        offer.patches.push_back({own.patch, own.revision, gives, passed.cost, followUp, own.patched});
    }
    return offer;
}

std::optional<Revision> proveSettings(const CheckOptions& options, const CheckResult& plain,
                                      const CheckResult& overridden) {
    const Subject subject(plain);
    std::array<Patch, 2> patches; // with the narrowest way for each texture, and with the widest
    for (const TracedTexture& texture : plain.trace.textures) {
        const Texture wanted = withOverrides(options.request.overrides, texture.when.place, texture.setup.texture);
        if (wanted == texture.setup.texture) continue;
        const std::vector<Edits> ways = settingEdits(subject, texture, wanted);
        if (ways.empty()) return std::nullopt;
        std::ranges::copy(ways.front(), std::back_inserter(patches[0].edits));
        std::ranges::copy(ways.back(), std::back_inserter(patches[1].edits));
    }
    for (Patch& patch : std::span(patches).first(patches[0] == patches[1] ? 1 : 2)) {
        if (!tidy(patch)) continue;
        Revision revision(plain.sources.texts());
        revision.apply(patch);
        CheckOptions patched = options;
        patched.build.edited = revision.texts();
        const Trial trial(patched);
        if (trial.finished() && settingsOf(trial.result()) == settingsOf(overridden)) return revision;
    }
    return std::nullopt;
}

} // namespace texelscope
