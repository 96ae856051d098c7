// Any guard stops an overrun if it stops enough threads. The right one stops only those that overran, and those that
// wrote what another thread writes too, as the threads past the end of a row do.

#include "base/text.hpp"
#include "patch/candidate.hpp"

#include <fmt/format.h>

namespace texelscope::patching {

namespace {

bool isGuardedLaunch(const Candidate& candidate, const RunRecord& record, std::size_t step) {
    return record.kernelOf(step) == candidate.finding.threads->kernel;
}

std::size_t bytesWritten(const RunRecord& record, std::size_t step, const EventKey& block) {
    for (const LedgerEntry& entry : record.entriesOf(step)) {
        if (record.keyOfBlock(entry.block) == block) return entry.bytes;
    }
    return 0;
}

std::string unwrittenBytes(const Candidate& candidate) {
    const RunRecord& before = candidate.before;
    const RunRecord& after = candidate.after;
    for (std::size_t step = 0; step < before.ledger().steps.size(); ++step) {
        const std::optional<std::size_t> twin = after.findStep(before.keyOfStep(step));
        // A guard in a function that several kernels call reaches them all.
        if (!twin || before.kernelOf(step).empty()) continue;
        if (!isGuardedLaunch(candidate, before, step) && !before.ledger().steps[step].hadFault) continue;
        for (const LedgerEntry& entry : before.entriesOf(step)) {
            const std::size_t left = bytesWritten(after, *twin, before.keyOfBlock(entry.block));
            if (left < entry.bytes)
                return fmt::format("It drops valid writes: {} of the {} that {} wrote in {} stay untouched.",
                                   entry.bytes - left, bytesText(entry.bytes), before.kernelOf(step),
                                   before.nameOfBlock(entry.block));
        }
        const std::uint64_t had = before.ledger().steps[step].sharedEffects;
        if (const std::uint64_t left = after.ledger().steps[*twin].sharedEffects; left < had)
            return fmt::format("It drops {} of the {} valid atomic operations and prints in {}.", had - left, had,
                               before.kernelOf(step));
    }
    return "";
}

std::size_t changedValidBytes(const KeptWrites& old, const KeptWrites& now, Narrowing narrowing) {
    std::size_t changed = 0;
    for (std::size_t i = 0; i < old.marks.size(); ++i) {
        const auto mark = std::to_integer<std::uint8_t>(old.marks[i]);
        const std::size_t same = old.offset + i - now.offset;
        if (mark == 0 || (mark & write_marks::afterFault) != 0 || same >= now.marks.size()) continue;
        const int writes = std::to_integer<int>(now.marks[same]) & write_marks::count;
        const bool lostSecondWriter = narrowing == Narrowing::Threads && writes < mark;
        if (!lostSecondWriter && old.bytes[i] != now.bytes[same]) ++changed;
    }
    return changed;
}

/// Only the first launch that differs had the same input in both runs.
std::string changedValues(const Candidate& candidate) {
    const RunRecord& after = candidate.after;
    const std::size_t entry = firstDifference(candidate.before, after).value_or(after.ledger().entries.size());
    if (entry == after.ledger().entries.size()) return "";
    const std::size_t step = after.ledger().entries[entry].step;
    const std::optional<std::size_t> twin = candidate.before.findStep(after.keyOfStep(step));
    if (!twin || !isGuardedLaunch(candidate, after, step)) return "";
    const CheckResult old = candidate.original.replay({.keptStep = twin});
    const CheckResult now = candidate.patched->replay({.keptStep = step});
    for (const KeptWrites& written : now.detail.ledger.kept) {
        const auto& kept = old.detail.ledger.kept;
        const auto earlier =
            std::ranges::find(kept, candidate.before.findBlock(after.keyOfBlock(written.block)), &KeptWrites::block);
        const std::size_t changed =
            earlier != kept.end() ? changedValidBytes(*earlier, written, candidate.patch.narrowing) : 0;
        if (changed > 0)
            return fmt::format("It changes {} in {} that threads with no overrun wrote.", bytesText(changed),
                               after.nameOfBlock(written.block));
    }
    return "";
}

} // namespace

std::string lostWritesOf(const Candidate& candidate) {
    if (candidate.patch.narrowing == Narrowing::None) return "";
    const std::string unwritten = unwrittenBytes(candidate);
    return unwritten.empty() ? changedValues(candidate) : unwritten;
}

} // namespace texelscope::patching
