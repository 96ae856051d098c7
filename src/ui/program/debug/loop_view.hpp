#pragma once

#include "debug/loop_table.hpp"
#include "ui/program/debug/thread_session.hpp"

namespace texelscope {

/// The loop that the thread is in, as a table with a row for each turn, and one of its columns as a plot.
class LoopView {
public:
    explicit LoopView(Activity& activity) : tables_(activity) {}

    /// Continues the line with the choice among nested loops.
    void draw(const ProgramScene& scene, const ThreadSession& session);

private:
    struct Loop {
        std::size_t frame;
        std::uint32_t probe;
        std::uint64_t firstStep;
        bool operator==(const Loop&) const = default;
    };
    struct Key {
        std::shared_ptr<const ThreadRun> run;
        Loop loop;
        std::uint64_t page;
        bool operator==(const Key&) const = default;
    };

    /// Returns the turn that the thread is in; empty if it is outside the loop.
    std::optional<std::uint64_t> chooseLoop(const ProgramScene& scene, const ThreadSession& session);
    void drawTable(const ProgramScene& scene, const ThreadSession& session, std::optional<std::uint64_t> turn,
                   ImVec2 size);
    void drawPlot(const ProgramScene& scene, std::size_t column, std::optional<std::uint64_t> turn) const;

    Inquiry<Key, std::shared_ptr<const LoopTable>> tables_;
    std::optional<Key> shown_;
    std::shared_ptr<const LoopTable> table_;
    std::shared_ptr<const ThreadRun> run_; ///< that the next is of
    std::optional<Loop> loop_;
    std::optional<std::uint32_t> chosenProbe_; ///< of an outer loop that the user prefers
    std::string plotted_;
    std::size_t firstRow_ = 0;
    std::optional<std::uint64_t> followedTurn_;
};

} // namespace texelscope
