#include "patch/proof.hpp"

#include "base/error.hpp"
#include "patch/subject.hpp"

namespace texelscope {

namespace {

/// Drops repeated edits, as of a variable that two fetches use. Returns whether a usable patch is left.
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

std::optional<ProvenPatch> tryPatch(CheckOptions options, const CheckResult& before, const Patch& patch) {
    Revision revision(before.sources.texts());
    revision.apply(patch);
    if (revision.changedFiles().empty()) return std::nullopt;
    options.build.edited = revision.texts();
    options.request = {};
    CheckResult after = checkProgram(options);
    if (!after.run || after.run->stopped != StopReason::None) return std::nullopt;
    return ProvenPatch{patch, std::move(revision), std::move(after)};
}

enum class Effect : std::uint8_t { Fails, Uncovers, Cures };

bool touches(const Revision& revision, const ProgramFinding& finding) {
    return revision.isNew(finding.place.line()) || std::ranges::any_of(finding.related, [&](const Remark& remark) {
               return revision.isNew(remark.place.line());
           });
}

Effect effectOf(const CheckResult& before, const ProgramFinding& target, const ProvenPatch& tried) {
    const CheckResult& after = tried.result;
    // All that is wrong with a program that could not be compiled was hidden.
    if (!before.run)
        return std::ranges::any_of(after.findings, &ProgramFinding::isFault) ? Effect::Uncovers : Effect::Cures;
    const auto isSame = [&](const ProgramFinding& old, const ProgramFinding& now) {
        return old.id == now.id && old.place.line() == tried.revision.originalOf(now.place.line());
    };
    // With no working texture or launch, what was wrong beyond it could not show.
    const bool hidOthers = target.stopsWork || target.id == FindingId::FetchFunctionMismatch;
    Effect effect = Effect::Cures;
    for (const ProgramFinding& now : after.findings) {
        if (isSame(target, now) && (now.isFault() || !target.isFault())) return Effect::Fails;
        if (!now.isFault() || now.cause) continue;
        const auto wasThere = [&](const ProgramFinding& old) {
            return isSame(old, now) && old.isFault() && old.cause != target.id;
        };
        if (std::ranges::any_of(before.findings, wasThere)) continue;
        const bool mislabels = tried.patch.guessesType && now.id == FindingId::DataTypeMismatch;
        const bool isOwnDoing =
            touches(tried.revision, now) && !now.site && !now.texture && now.id != FindingId::DescriptorUncleared;
        if (!hidOthers || isOwnDoing || now.id == FindingId::CompileError || mislabels) return Effect::Fails;
        effect = Effect::Uncovers;
    }
    const bool endsWorse = before.run->process.exitCode == 0 && after.run->process.exitCode != 0;
    if (endsWorse && effect == Effect::Cures) return Effect::Fails;
    return tried.patch.keepsOutput && after.run->output != before.run->output ? Effect::Fails : effect;
}

std::vector<Texture> settingsOf(const CheckResult& result) {
    std::vector<Texture> settings;
    settings.reserve(result.trace.textures.size());
    for (const TracedTexture& texture : result.trace.textures) settings.push_back(texture.setup.texture);
    return settings;
}

} // namespace

bool wantsPatch(const ProgramFinding& finding) {
    return !finding.cause && (finding.isFault() || finding.id == FindingId::ResizeShifted);
}

std::vector<Patch> proposePatches(const CheckResult& result, const ProgramFinding& finding) {
    using namespace patching;
    const Subject subject(result);
    Patches guesses;
    for (const auto add :
         {addCoordinatePatches, addRulePatches, addDescriptorPatches, addCopyPatches, addKernelPatches})
        add(subject, finding, guesses);
    Patches patches;
    for (Patch& patch : guesses) {
        if (tidy(patch) && std::ranges::count(patches, patch.edits, &Patch::edits) == 0)
            patches.push_back(std::move(patch));
    }
    return patches;
}

std::optional<ProvenPatch> provePatch(const CheckOptions& options, const CheckResult& result,
                                      const ProgramFinding& finding) {
    if (result.run && result.run->stopped != StopReason::None) return std::nullopt;
    std::optional<ProvenPatch> uncovering;
    for (const Patch& patch : proposePatches(result, finding)) {
        std::optional<ProvenPatch> tried = tryPatch(options, result, patch);
        const Effect effect = tried ? effectOf(result, finding, *tried) : Effect::Fails;
        if (effect == Effect::Cures) return tried;
        if (effect == Effect::Uncovers && !uncovering) uncovering = std::move(tried);
    }
    return uncovering;
}

std::optional<ProvenPatch> proveSettings(const CheckOptions& options, const CheckResult& plain,
                                         const CheckResult& overridden) {
    const patching::Subject subject(plain);
    std::array<Patch, 2> patches; // with the narrowest way for each texture, and with the widest
    for (const TracedTexture& texture : plain.trace.textures) {
        const Texture wanted = withOverrides(options.request, texture.when.place, texture.setup.texture);
        if (wanted == texture.setup.texture) continue;
        const std::vector<patching::Edits> ways = patching::settingEdits(subject, texture, wanted);
        if (ways.empty()) return std::nullopt;
        std::ranges::copy(ways.front(), std::back_inserter(patches[0].edits));
        std::ranges::copy(ways.back(), std::back_inserter(patches[1].edits));
    }
    for (Patch& patch : std::span(patches).first(patches[0] == patches[1] ? 1 : 2)) {
        patch.label = "Write the descriptor into the source";
        std::optional<ProvenPatch> tried = tidy(patch) ? tryPatch(options, plain, patch) : std::nullopt;
        if (tried && settingsOf(tried->result) == settingsOf(overridden)) return tried;
    }
    return std::nullopt;
}

ProgramRepair repairProgram(const CheckOptions& options, CheckResult first, std::span<const FindingId> skipped) {
    constexpr std::size_t mostSteps = 16;
    ProgramRepair repair{{}, Revision(first.sources.texts()), std::move(first)};
    for (std::size_t next = 0; next < repair.result.findings.size() && repair.steps.size() < mostSteps;) {
        const ProgramFinding finding = repair.result.findings[next++];
        std::optional<ProvenPatch> proven = wantsPatch(finding) && std::ranges::count(skipped, finding.id) == 0
                                                ? provePatch(options, repair.result, finding)
                                                : std::nullopt;
        if (!proven) continue;
        const SourceLine line = repair.revision.originalOf(finding.place.line());
        repair.steps.push_back(
            fmt::format("{}:{}: {} [{}]", line.file, line.line, proven->patch.label, keyOf(finding.id)));
        repair.revision.apply(proven->patch);
        repair.result = std::move(proven->result);
        next = 0;
    }
    return repair;
}

} // namespace texelscope
