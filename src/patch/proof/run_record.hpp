#pragma once

#include "patch/patch.hpp"
#include "program/check.hpp"

namespace texelscope::patching {

/// Names an event in a way that holds for a program and for its patched versions: by the original lines that led to
/// it, and by how many came there before it.
struct EventKey {
    std::vector<SourceLine> lines;
    std::size_t turn = 0;
    auto operator<=>(const EventKey&) const = default;
};

/// A fetch's original line, and those that made its texture.
using SiteKey = std::pair<SourceLine, std::vector<SourceLine>>;

/// A run's ledger, looked up by those names.
class RunRecord {
public:
    /// `revision` leads from the original source to this run's, and is null for the original. Both must outlive this.
    RunRecord(const CheckResult& result, const Revision* revision);

    [[nodiscard]] const CheckResult& result() const { return result_; }
    [[nodiscard]] const Ledger& ledger() const { return result_.detail.ledger; }
    [[nodiscard]] const Revision* revision() const { return revision_; }

    [[nodiscard]] SourceLine originalOf(const SourceLine& line) const;
    [[nodiscard]] std::vector<SourceLine> originalOf(const Place& place) const;
    [[nodiscard]] SiteKey keyOfSite(const Place& place, std::size_t texture) const;
    [[nodiscard]] EventKey keyOfBlock(std::size_t block) const { return blocks_.keyOf(block); }
    [[nodiscard]] EventKey keyOfStep(std::size_t step) const { return steps_.keyOf(step); }

    [[nodiscard]] std::optional<std::size_t> findBlock(const EventKey& key) const { return blocks_.find(key); }
    [[nodiscard]] std::optional<std::size_t> findStep(const EventKey& key) const { return steps_.find(key); }

    /// Empty for a copy or a fill.
    [[nodiscard]] const std::string& kernelOf(std::size_t step) const;
    [[nodiscard]] std::span<const LedgerEntry> entriesOf(std::size_t step) const;
    /// Such as "the memory from a.cu:12".
    [[nodiscard]] std::string nameOfBlock(std::size_t block) const;

private:
    class Events {
    public:
        void add(const std::vector<SourceLine>& lines);
        [[nodiscard]] EventKey keyOf(std::size_t event) const { return {*keys_[event].first, keys_[event].second}; }
        [[nodiscard]] std::optional<std::size_t> find(const EventKey& key) const;

    private:
        std::map<std::vector<SourceLine>, std::vector<std::size_t>> byLines_;
        std::vector<std::pair<const std::vector<SourceLine>*, std::size_t>> keys_;
    };

    const CheckResult& result_;
    const Revision* revision_;
    Events blocks_;
    Events steps_;
};

struct Exemptions {
    std::set<EventKey> blocks;
    bool mayGoOn = false; ///< the second run may do more to a block than the first did
};

/// The earliest entry of `second` that differs from what `first` did to that block at that point. If `first` merely
/// did more, it is `entries.size()`. Empty if the two did the same to every block.
std::optional<std::size_t> firstDifference(const RunRecord& first, const RunRecord& second,
                                           const Exemptions& exempt = {});

/// In all device memory, in what they printed, in their files and in how they ended.
bool giveSameResults(const RunRecord& first, const RunRecord& second);

} // namespace texelscope::patching
