#include "debug/loop_table.hpp"

#include "base/files.hpp"
#include "scenario/tables/fetch_type.hpp"

#include <fmt/format.h>

namespace texelscope {

namespace {

class TableWriter {
public:
    TableWriter(const ThreadRun& run, std::uint64_t page) : run_(run), page_(page) {}

    void addStep(const ThreadState& state, bool isOwnFrame) {
        if (isOwnFrame && (!state.step.assignments.empty() || !hasSet_)) row_.lastStep = state.step.number;
        hasSet_ = hasSet_ || (isOwnFrame && !state.step.assignments.empty());
        for (std::size_t i = 0; i < state.step.fetches.size(); ++i) addFetch(state, i);
        if (!isOwnFrame) return;
        for (const Assignment& set : state.step.assignments)
            addAssignment(*state.frames.back().find(set.variable), set);
    }

    void endTurn() {
        constexpr std::size_t mostSpread = 2048;
        const std::uint64_t page = row_.turn / LoopTable::rowsInPage;
        if (page + 1 >= page_ && page <= page_ + 1) table.rows.push_back(row_);
        if (row_.turn % turnsBetweenSpread_ == 0) table.spread.push_back(row_);
        if (table.spread.size() > mostSpread) {
            turnsBetweenSpread_ *= 2;
            std::erase_if(table.spread, [&](const LoopTable::Row& row) { return row.turn % turnsBetweenSpread_ != 0; });
        }
        table.turns = ++row_.turn;
        std::ranges::fill(row_.cells, std::nullopt);
        hasSet_ = false;
    }

    LoopTable table;

private:
    /// `describe` is called only for a new column.
    template <class Describe>
    void set(const SourceVariable* variable, std::size_t offset, const std::byte* bytes, Describe describe) {
        constexpr std::size_t mostColumns = 48;
        const auto isIt = [&](const LoopTable::Column& column) {
            return column.variable == variable && column.offset == offset;
        };
        const auto column = static_cast<std::size_t>(std::ranges::find_if(table.columns, isIt) - table.columns.begin());
        if (column == table.columns.size()) {
            if (column == mostColumns) return;
            const Value described = describe();
            if (described.type->isCompound() || described.offset != offset) return;
            table.columns.push_back({described.name, described.type, variable, offset});
            row_.cells.emplace_back();
        }
        std::memcpy(&row_.cells[column].emplace(), bytes,
                    std::min(table.columns[column].type->bytes, sizeof(std::uint64_t)));
    }

    void addAssignment(const LocalVariable& local, const Assignment& assignment) {
        set(local.variable, assignment.offset, &local.bytes[assignment.offset],
            [&] { return partHolding(local.value(), assignment.offset, assignment.bytes); });
    }

    void addFetch(const ThreadState& state, std::size_t index) {
        const StepFetch& fetch = state.step.fetches[index];
        if (fetch.writes) return;
        const std::size_t key = run_.probes()[state.step.probe].lineNumber * Step::mostListed + index;
        set(nullptr, key, std::as_bytes(std::span(fetch.value)).data(), [&] {
            const ScalarType type = *scalarType(kindOf(fetch.type), 32);
            return Value{.name = fmt::format("{}{}", functionName(fetch.function, false),
                                             componentsOf(fetch.type) > 1 ? ".x" : ""),
                         .type = &sourceTypeOf(type),
                         .offset = key};
        });
    }

    const ThreadRun& run_;
    std::uint64_t page_;
    LoopTable::Row row_;
    bool hasSet_ = false;
    std::uint64_t turnsBetweenSpread_ = 1;
};

const RunningLoop* findLoop(const ThreadState& state, std::size_t frame, const RunningLoop& loop) {
    if (frame >= state.frames.size()) return nullptr;
    const auto isIt = [&](const RunningLoop& other) {
        return other.probe == loop.probe && other.firstStep == loop.firstStep;
    };
    const auto found = std::ranges::find_if(state.frames[frame].loops, isIt);
    return found != state.frames[frame].loops.end() ? &*found : nullptr;
}

} // namespace

std::optional<Value> LoopTable::Row::valueIn(const LoopTable& table, std::size_t column) const {
    if (column >= cells.size() || !cells[column]) return std::nullopt;
    const Column& head = table.columns[column];
    return Value{head.name, head.type,
                 std::as_bytes(std::span(&*cells[column], 1)).first(std::min(head.type->bytes, sizeof(std::uint64_t)))};
}

LoopTable tableOf(const ThreadRun& run, std::size_t frame, const RunningLoop& loop, std::uint64_t page,
                  const std::stop_token& stop) {
    TableWriter writer(run, page);
    StepReader reader = run.readerAt(loop.firstStep);
    do {
        const RunningLoop* const running = findLoop(reader.state(), frame, loop);
        if (running == nullptr) break;
        if (stop.stop_requested()) throw Cancelled();
        while (writer.table.turns < running->turn) writer.endTurn();
        writer.addStep(reader.state(), frame + 1 == reader.state().frames.size());
    } while (reader.advance());
    if (!reader.state().leftLoopAtTest) writer.endTurn();
    return std::move(writer.table);
}

} // namespace texelscope
