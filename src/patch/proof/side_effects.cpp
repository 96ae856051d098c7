// A patch is meant to change the values that its finding concerns, and all that is worked out from them. So both
// programs run again with those values masked. Whatever still differs is something else that the patch changed.

#include "base/text.hpp"
#include "patch/candidate.hpp"
#include "trace/rules/texture_rules.hpp"

namespace texelscope::patching {

namespace {

struct Concern {
    std::set<SiteKey> sites;
    std::set<EventKey> blocks;
    std::set<std::string> kernels;
    bool stoppedWork = false; ///< so the original did less, and may have printed why
};

/// The finding, and each other fault that its patch happens to cure.
Findings curedFindings(const Candidate& candidate) {
    Findings cured{candidate.finding};
    for (const Finding& old : candidate.before.result().findings) {
        const auto stays = [&](const Finding& now) { return now.isFault() && candidate.isSame(old, now); };
        if (old.isFault() && !old.cause && std::ranges::none_of(candidate.after.result().findings, stays))
            cured.push_back(old);
    }
    return cured;
}

std::set<SiteKey> sitesOf(const RunRecord& record) {
    std::set<SiteKey> keys;
    for (const LedgerSite& site : record.ledger().sites) keys.insert(record.keyOfSite(site.place, site.texture));
    return keys;
}

void addSites(const Candidate& candidate, std::span<const Finding> cured, Concern& concern) {
    const Trace& trace = candidate.before.result().trace;
    const auto add = [&](const TracedSite& site) {
        concern.sites.insert(candidate.before.keyOfSite(site.when.place, site.texture));
    };
    // One finding stands for all the sites that have the mistake.
    const bool isOfRule = std::ranges::any_of(cured, [](const Finding& f) { return f.site.has_value(); });
    for (const Finding& ruled : isOfRule ? textureFindings(trace) : Findings()) {
        const auto isAlike = [&](const Finding& f) { return f.id == ruled.id && f.isFault() == ruled.isFault(); };
        if (ruled.site && std::ranges::any_of(cured, isAlike)) add(trace.sites[*ruled.site]);
    }
    for (const TracedSite& site : trace.sites) {
        const auto isAboutItsTexture = [&](const Finding& finding) {
            return !finding.site && finding.place.line() == trace.textures[site.texture].when.place.line();
        };
        if (std::ranges::any_of(cured, isAboutItsTexture)) add(site);
    }
    std::ranges::set_symmetric_difference(sitesOf(candidate.before), sitesOf(candidate.after),
                                          std::inserter(concern.sites, concern.sites.end()));
}

/// Those that `own` wrote at a cured line or in a cured launch, and those that `other` cannot be compared on.
void addBlocks(const RunRecord& own, const RunRecord& other, std::span<const Finding> cured, Concern& concern) {
    for (std::size_t block = 0; block < own.ledger().blocks.size(); ++block) {
        const std::optional<std::size_t> twin = other.findBlock(own.keyOfBlock(block));
        if (!twin || other.ledger().blocks[*twin].bytes != own.ledger().blocks[block].bytes)
            concern.blocks.insert(own.keyOfBlock(block));
    }
    for (std::size_t step = 0; step < own.ledger().steps.size(); ++step) {
        const EventKey key = own.keyOfStep(step);
        const std::optional<std::size_t> twin = other.findStep(key);
        const bool hadFault = own.ledger().steps[step].hadFault;
        const bool twinHadFault = twin && other.ledger().steps[*twin].hadFault;
        const auto isConcerned = [&](const Finding& finding) {
            if (finding.site) return false;
            if (twin && hadFault != twinHadFault) return true;
            if (!finding.threads) return !key.lines.empty() && key.lines[0] == finding.place.line();
            return hadFault && finding.threads->kernel == own.kernelOf(step);
        };
        if (other.findStep({key.lines, 0}) && std::ranges::none_of(cured, isConcerned)) continue;
        for (const LedgerEntry& entry : own.entriesOf(step)) concern.blocks.insert(own.keyOfBlock(entry.block));
        concern.kernels.insert(own.kernelOf(step));
    }
}

Concern concernOf(const Candidate& candidate) {
    const Findings cured = curedFindings(candidate);
    Concern concern{.stoppedWork = std::ranges::any_of(cured, &Finding::stopsWork) ||
                                   candidate.before.result().run->process.signal != 0};
    addSites(candidate, cured, concern);
    addBlocks(candidate.before, candidate.after, cured, concern);
    addBlocks(candidate.after, candidate.before, cured, concern);
    return concern;
}

CheckResult maskedRun(const Trial& trial, const RunRecord& record, const Concern& concern) {
    Mask mask{.kernels = {concern.kernels.begin(), concern.kernels.end()}};
    for (const LedgerSite& site : record.ledger().sites) {
        if (concern.sites.contains(record.keyOfSite(site.place, site.texture))) mask.sites.push_back(site);
    }
    for (const EventKey& key : concern.blocks) {
        if (const auto block = record.findBlock(key)) mask.blocks.push_back(record.ledger().blocks[*block].address);
    }
    std::ranges::sort(mask.blocks);
    return trial.replay({mask});
}

/// A line that differs between two runs of the original, as a time from the processor's counter does, says nothing.
bool hasSameSteadyLines(std::string_view first, std::string_view again, std::string_view patched) {
    const std::array lines{split(first, '\n'), split(again, '\n'), split(patched, '\n')};
    if (lines[0].size() != lines[1].size() || lines[0].size() != lines[2].size()) return false;
    for (std::size_t i = 0; i < lines[0].size(); ++i) {
        if (lines[0][i] == lines[1][i] && lines[0][i] != lines[2][i]) return false;
    }
    return true;
}

bool hasSameSteadyFiles(const RunEnd& first, const RunEnd& again, const RunEnd& patched) {
    return first.files.size() == patched.files.size() && std::ranges::all_of(first.files, [&](const auto& file) {
               const auto holdsIt = [&](const RunEnd& end) {
                   return end.files.contains(file.first) && end.files.at(file.first) == file.second;
               };
               return holdsIt(patched) || !holdsIt(again);
           });
}

bool showsTheSame(const RunEnd& first, const RunEnd& again, const RunEnd& patched) {
    return first.process.exitCode == patched.process.exitCode && hasSameSteadyFiles(first, again, patched) &&
           hasSameSteadyLines(first.output, again.output, patched.output) &&
           hasSameSteadyLines(first.errors, again.errors, patched.errors);
}

} // namespace

SideEffects sideEffectsOf(const Candidate& candidate) {
    if (!candidate.before.result().run || giveSameResults(candidate.before, candidate.after)) return SideEffects::None;
    const Concern concern = concernOf(candidate);
    const CheckResult first = maskedRun(candidate.original, candidate.before, concern);
    if (first.run->stopped != StopReason::None) return SideEffects::Unknown;
    const CheckResult patched = maskedRun(*candidate.patched, candidate.after, concern);
    if (patched.run->stopped != StopReason::None) return SideEffects::Unknown;

    const RunRecord firstRecord(first, nullptr);
    const bool sameMemory =
        !firstDifference(firstRecord, RunRecord(patched, &candidate.revision), {concern.blocks, concern.stoppedWork});
    if (sameMemory && (concern.stoppedWork || showsTheSame(*first.run, *first.run, *patched.run)))
        return SideEffects::None;

    const CheckResult again = maskedRun(candidate.original, candidate.before, concern);
    if (firstDifference(firstRecord, RunRecord(again, nullptr), {concern.blocks})) return SideEffects::Unknown;
    return sameMemory && showsTheSame(*first.run, *again.run, *patched.run) ? SideEffects::None : SideEffects::Some;
}

} // namespace texelscope::patching
