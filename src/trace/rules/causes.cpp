#include "trace/rules/causes.hpp"

namespace texelscope {

namespace {

bool shareMemory(const Finding& a, const Finding& b) {
    return std::ranges::find_first_of(a.memory, b.memory) != a.memory.end();
}

bool sharePlace(const Finding& cause, const Finding& effect) {
    return std::ranges::any_of(effect.related, [&](const Remark& remark) {
        // With their callers, since one helper's line may allocate every block.
        const auto isSame = [&](const Remark& other) { return other.place.lines == remark.place.lines; };
        return !remark.place.lines.empty() && remark.role != Remark::Role::Launch &&
               (cause.place.lines == remark.place.lines || std::ranges::any_of(cause.related, isSame));
    });
}

/// For a call or a launch that did not do its job.
bool leavesUndone(const Finding& cause, const Finding& effect) {
    if (cause.step == effect.step && effect.stopsWork) return false;
    // After a kernel's fault, nothing runs.
    if (cause.threads || shareMemory(cause, effect) || sharePlace(cause, effect)) return true;
    if (!cause.memory.empty()) return false;
    // It failed to make something, so only what then lacks that follows from it.
    return effect.memory.empty() || effect.id == FindingId::HandleNull || !has(effect.id, Trait::AboutContents);
}

/// One slip in a kernel can trip several checks at once. Empty where these two are no such pair.
std::optional<bool> tripsAlong(const Finding& cause, const Finding& effect) {
    using enum FindingId;
    const bool sameLine = namesLine(cause, effect.place.line());
    const bool sameLaunch = cause.step == effect.step;
    const bool leavesMemory = effect.id == OutOfBounds || effect.id == SharedOutOfBounds;
    if (cause.id == ValueUnset && (leavesMemory || effect.id == RowOverrun || effect.id == HandleNull))
        return sameLaunch && (cause.place.line() == effect.place.line() || namesLine(effect, cause.place.line()));
    if (cause.id == RowOverrun && (leavesMemory || effect.id == SharedRace || effect.id == SharedUnwritten))
        return sameLaunch && (cause.place.line() == effect.place.line() || namesLine(effect, cause.place.line()));
    if (cause.id == SharedArraysOverlap && effect.id == SharedRace)
        return sameLaunch && (sameLine || namesLine(effect, cause.related.at(0).place.line()));
    // The read of an update that stands on a line of its own.
    if (cause.hint == Hint::NeedsAtomic && effect.id == cause.id && effect.hint != Hint::NeedsAtomic)
        return sameLaunch && namesLine(effect, cause.place.line()) &&
               effect.place.line().line <= cause.place.line().line;
    if (effect.id == SharedUnwritten) return cause.id == SharedRace ? sameLine : cause.stopsWork && sameLaunch;
    if (effect.id == ProgramCrashed) return effect.mayFollow && cause.id == OutOfBounds && sameLine;
    return std::nullopt;
}

} // namespace

bool namesLine(const Finding& finding, const SourceLine& line) {
    return finding.place.line() == line ||
           std::ranges::any_of(finding.related, [&](const Remark& remark) { return remark.place.line() == line; });
}

bool explains(const Finding& cause, const Finding& effect) {
    if (!cause.isFault() || &cause == &effect) return false;
    if (const std::optional<bool> along = tripsAlong(cause, effect)) return *along;
    if (!effect.mayFollow || cause.step > effect.step) return false;
    if (cause.stopsWork) return leavesUndone(cause, effect);
    const bool spoils = has(cause.id, Trait::SpoilsContents) || cause.hint == Hint::RowsOverlap;
    return cause.id != effect.id && has(effect.id, Trait::AboutContents) && spoils &&
           (namesLine(cause, effect.place.line()) || sharePlace(cause, effect) || shareMemory(cause, effect));
}

} // namespace texelscope
