#include "patch/proof/run_record.hpp"

#include <deque>
#include <fmt/format.h>

namespace texelscope::patching {

void RunRecord::Events::add(const std::vector<SourceLine>& lines) {
    auto& [kept, events] = *byLines_.try_emplace(lines).first;
    keys_.emplace_back(&kept, events.size());
    events.push_back(keys_.size() - 1);
}

std::optional<std::size_t> RunRecord::Events::find(const EventKey& key) const {
    const auto found = byLines_.find(key.lines);
    if (found == byLines_.end() || key.turn >= found->second.size()) return std::nullopt;
    return found->second[key.turn];
}

RunRecord::RunRecord(const CheckResult& result, const Revision* revision) : result_(result), revision_(revision) {
    std::vector<std::vector<SourceLine>> lines;
    lines.reserve(ledger().places.size());
    for (const LedgerPlace& listed : ledger().places) lines.push_back(originalOf(listed.place));
    for (const LedgerBlock& block : ledger().blocks.view()) blocks_.add(lines.at(block.place));
    for (const LedgerStep& step : ledger().steps.view()) steps_.add(lines.at(step.place));
}

SourceLine RunRecord::originalOf(const SourceLine& line) const {
    return revision_ != nullptr ? revision_->originalOf(line) : line;
}

std::vector<SourceLine> RunRecord::originalOf(const Place& place) const {
    std::vector<SourceLine> lines = place.lines;
    for (SourceLine& line : lines) line = originalOf(line);
    return lines;
}

SiteKey RunRecord::keyOfSite(const Place& place, std::size_t texture) const {
    return {originalOf(place.line()), originalOf(result_.trace.textures.at(texture).when.place)};
}

const std::string& RunRecord::kernelOf(std::size_t step) const {
    return ledger().places[ledger().steps[step].place].kernel;
}

std::span<const LedgerEntry> RunRecord::entriesOf(std::size_t step) const {
    const std::span<const LedgerEntry> all = ledger().entries.view();
    const auto [first, end] = std::ranges::equal_range(all, step, {}, &LedgerEntry::step);
    return {first, end};
}

std::string RunRecord::nameOfBlock(std::size_t block) const {
    const std::vector<SourceLine> lines = keyOfBlock(block).lines;
    return lines.empty() ? "device memory" : fmt::format("the memory from {}:{}", lines[0].file, lines[0].line);
}

std::optional<std::size_t> firstDifference(const RunRecord& first, const RunRecord& second, const Exemptions& exempt) {
    std::map<EventKey, std::deque<std::size_t>> awaited;
    for (const LedgerEntry& entry : first.ledger().entries.view()) {
        if (EventKey key = first.keyOfBlock(entry.block); !exempt.blocks.contains(key))
            awaited[std::move(key)].push_back(entry.hash);
    }
    const std::span<const LedgerEntry> entries = second.ledger().entries.view();
    for (std::size_t i = 0; i < entries.size(); ++i) {
        const EventKey key = second.keyOfBlock(entries[i].block);
        if (exempt.blocks.contains(key)) continue;
        std::deque<std::size_t>& hashes = awaited[key];
        if (hashes.empty() ? !exempt.mayGoOn : hashes.front() != entries[i].hash) return i;
        if (!hashes.empty()) hashes.pop_front();
    }
    const bool didLess = std::ranges::any_of(awaited, [](const auto& block) { return !block.second.empty(); });
    return didLess ? std::optional(entries.size()) : std::nullopt;
}

bool giveSameResults(const RunRecord& first, const RunRecord& second) {
    const auto visibleOf = [](const RunRecord& record) {
        const RunEnd& end = *record.result().run;
        return std::tie(end.output, end.errors, end.files, end.process.exitCode);
    };
    return visibleOf(first) == visibleOf(second) && !firstDifference(first, second);
}

} // namespace texelscope::patching
