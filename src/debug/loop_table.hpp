#pragma once

#include "debug/thread_run.hpp"

namespace texelscope {

/// One run of a loop, with a row for each turn and a column for each number that it sets or fetches.
struct LoopTable {
    static constexpr std::uint64_t rowsInPage = 2048;

    struct Column {
        std::string name;
        const SourceType* type = nullptr;
        const SourceVariable* variable = nullptr; ///< null for a fetch
        std::size_t offset = 0;                   ///< in its variable; for a fetch, its line and its place in that
    };
    struct Row {
        std::uint64_t turn = 0;
        std::uint64_t lastStep = 0;                      ///< that is in the loop's own function and sets something
        std::vector<std::optional<std::uint64_t>> cells; ///< their bits; it may lack the last few

        [[nodiscard]] std::optional<Value> valueIn(const LoopTable& table, std::size_t column) const;
    };

    std::vector<Column> columns;
    std::uint64_t turns = 0;
    std::vector<Row> rows;   ///< the page that was asked for, and those on either side
    std::vector<Row> spread; ///< an even share of all, or all if they are few
};

/// Of the loop that starts at `firstStep`, among the loops of that frame. Throws Cancelled.
LoopTable tableOf(const ThreadRun& run, std::size_t frame, const RunningLoop& loop, std::uint64_t page,
                  const std::stop_token& stop = {});

} // namespace texelscope
