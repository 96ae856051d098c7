#include "base/line_diff.hpp"

#include <algorithm>
#include <optional>
#include <ranges>

namespace texelscope {

namespace {

using Lines = std::span<const std::string_view>;

/// Changes come in order, and one that adjoins the last joins it.
void add(std::vector<LineChange>& changes, const LineChange& change) {
    LineChange* const last = changes.empty() ? nullptr : &changes.back();
    if (last == nullptr || last->oldFirst + last->oldCount != change.oldFirst ||
        last->newFirst + last->newCount != change.newFirst) {
        changes.push_back(change);
        return;
    }
    last->oldCount += change.oldCount;
    last->newCount += change.newCount;
}

/// Myers's search. Round d has, for each number of removals among d edits, the furthest old line that they reach.
std::optional<std::vector<LineChange>> fewestChanges(Lines old, Lines now) {
    // The search takes the square of this in time and memory.
    constexpr std::size_t mostEdits = 2000;
    std::vector<std::vector<std::size_t>> rounds;
    const auto endsInRemoval = [&](std::size_t edits, std::size_t removals) {
        return removals == edits || (removals > 0 && rounds[edits - 1][removals - 1] >= rounds[edits - 1][removals]);
    };
    for (std::size_t edits = 0; edits <= mostEdits; ++edits) {
        rounds.emplace_back();
        for (std::size_t removals = 0; removals <= edits; ++removals) {
            std::size_t x = 0;
            if (edits > 0)
                x = endsInRemoval(edits, removals) ? rounds[edits - 1][removals - 1] + 1 : rounds[edits - 1][removals];
            std::size_t y = x + edits - 2 * removals;
            for (; x < old.size() && y < now.size() && old[x] == now[y]; ++y) ++x;
            rounds.back().push_back(x);
            if (x != old.size() || y != now.size()) continue;

            std::vector<LineChange> single;
            for (; edits > 0; --edits) {
                const bool removes = endsInRemoval(edits, removals);
                removals -= removes ? 1 : 0;
                x = rounds[edits - 1][removals];
                single.push_back({x, removes ? 1U : 0U, x + edits - 1 - 2 * removals, removes ? 0U : 1U});
            }
            std::vector<LineChange> changes;
            for (const LineChange& change : single | std::views::reverse) add(changes, change);
            return changes;
        }
    }
    return std::nullopt;
}

} // namespace

std::vector<LineChange> changesBetween(Lines old, Lines now) {
    if (std::optional<std::vector<LineChange>> fewest = fewestChanges(old, now)) return std::move(*fewest);
    std::vector<LineChange> changes;
    const std::size_t paired = std::min(old.size(), now.size());
    for (std::size_t line = 0; line < paired; ++line) {
        if (old[line] != now[line]) add(changes, {line, 1, line, 1});
    }
    if (old.size() != now.size()) add(changes, {paired, old.size() - paired, paired, now.size() - paired});
    return changes;
}

} // namespace texelscope
