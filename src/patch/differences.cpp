// Says in a sentence what one run gives that another does not.

#include "base/text.hpp"
#include "patch/candidate.hpp"
#include "scenario/tables/scalar.hpp"

#include <fmt/ranges.h>

namespace texelscope::patching {

namespace {

std::string printedDifference(std::string_view own, std::string_view other) {
    constexpr std::size_t shownOnEachSide = 50;
    const auto at = static_cast<std::size_t>(std::ranges::mismatch(own, other).in1 - own.begin());
    if (at == own.size()) return "It prints less.";
    const std::size_t lineStart = at == 0 ? 0 : own.rfind('\n', at - 1) + 1;
    const std::size_t lineEnd = std::min(own.find('\n', at), own.size());
    // A long line is cut between words, so that no number or character is split.
    const std::size_t first = at - lineStart > shownOnEachSide ? own.rfind(' ', at - shownOnEachSide) + 1 : 0;
    const std::size_t start = std::max(first, lineStart);
    const std::size_t end = std::min({own.find(' ', at + shownOnEachSide), lineEnd, start + 4 * shownOnEachSide});
    return fmt::format("It prints: {}{}{}", start > lineStart ? "... " : "", own.substr(start, end - start),
                       end < lineEnd ? " ..." : "");
}

/// The first few values from the first at which the two differ.
std::string writtenDifference(const RunRecord& record, const KeptWrites& own, const KeptWrites* other) {
    constexpr std::size_t mostShown = 6;
    std::size_t at = 0;
    if (other != nullptr && other->offset == own.offset)
        at = static_cast<std::size_t>(std::ranges::mismatch(own.bytes.view(), other->bytes.view()).in1 -
                                      own.bytes.view().begin());
    const ScalarType type = record.ledger().blocks[own.block].element.value_or(ScalarType::Uint8);
    const std::size_t count = own.bytes.size() / bytesOf(type);
    if (count == 0) return "";
    const std::size_t first = std::min(at / bytesOf(type), count - 1);
    std::vector<std::string> values;
    for (std::size_t i = first; i < std::min(first + mostShown, count); ++i)
        values.push_back(formatScalar(type, loadScalar(type, own.bytes.data(), i)));
    return fmt::format("It writes {} from {} element {} of {}.", fmt::join(values, ", "), keyOf(type),
                       own.offset / bytesOf(type) + first, record.nameOfBlock(own.block));
}

std::string memoryDifference(const Trial& trial, const RunRecord& record, const Trial& otherTrial,
                             const RunRecord& other, const LedgerEntry& entry) {
    const auto keptOf = [](const CheckResult& replayed, std::optional<std::size_t> block) {
        const auto found = std::ranges::find(replayed.detail.ledger.kept, block, &KeptWrites::block);
        return found != replayed.detail.ledger.kept.end() ? &*found : nullptr;
    };
    if (!record.kernelOf(entry.step).empty()) {
        const CheckResult own = trial.replay({.keptStep = entry.step});
        const CheckResult others = otherTrial.replay({.keptStep = other.findStep(record.keyOfStep(entry.step))});
        if (const KeptWrites* written = keptOf(own, entry.block))
            return writtenDifference(record, *written, keptOf(others, other.findBlock(record.keyOfBlock(entry.block))));
    }
    return fmt::format("It copies {} to or from {}.", bytesText(entry.bytes), record.nameOfBlock(entry.block));
}

} // namespace

std::string describeDifference(const Trial& trial, const RunRecord& record, const Trial& otherTrial,
                               const RunRecord& other) {
    if (!other.result().run) return "With it the program compiles and runs.";
    const RunEnd& own = *record.result().run;
    const RunEnd& others = *other.result().run;
    if (own.output != others.output) return printedDifference(own.output, others.output);
    const std::optional<std::size_t> entry = firstDifference(other, record);
    if (entry && *entry < record.ledger().entries.size())
        return "The output is the same. " +
               memoryDifference(trial, record, otherTrial, other, record.ledger().entries[*entry]);
    if (entry) return "The output is the same, and less is written into device memory.";
    for (const auto& [file, hash] : own.files) {
        if (!others.files.contains(file) || others.files.at(file) != hash)
            return fmt::format("The output is the same, and {} is not.", file);
    }
    return "The output, the files and all device memory stay the same.";
}

} // namespace texelscope::patching
