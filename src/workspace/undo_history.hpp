#pragma once

#include <deque>
#include <utility>

namespace texelscope {

/// The states before and after the present one, which the owner keeps.
template <class State> class UndoHistory {
public:
    static constexpr std::size_t mostSteps = 500;

    /// The changes up to the next `finishGesture` are one step, so a drag or a run of typing is undone as a whole.
    void recordInGesture(State before) {
        if (!std::exchange(inGesture_, true)) earlier_.push_back(std::move(before));
        if (earlier_.size() > mostSteps) earlier_.pop_front();
        later_.clear();
    }
    void recordStep(State before) {
        finishGesture();
        recordInGesture(std::move(before));
        finishGesture();
    }
    void finishGesture() { inGesture_ = false; }
    [[nodiscard]] bool inGesture() const { return inGesture_; }

    [[nodiscard]] bool canUndo() const { return !earlier_.empty(); }
    [[nodiscard]] bool canRedo() const { return !later_.empty(); }
    // What `undo` and `redo` would return. There must be such a state.
    [[nodiscard]] const State& previous() const { return earlier_.back(); }
    [[nodiscard]] const State& next() const { return later_.back(); }
    // Each returns the state to take, which is the present one where there is no other.
    [[nodiscard]] State undo(State present) { return travel(earlier_, later_, std::move(present)); }
    [[nodiscard]] State redo(State present) { return travel(later_, earlier_, std::move(present)); }

    template <class Change> void changeEach(Change change) {
        for (State& state : earlier_) change(state);
        for (State& state : later_) change(state);
    }

private:
    State travel(std::deque<State>& from, std::deque<State>& to, State present) {
        if (from.empty()) return present;
        finishGesture();
        to.push_back(std::exchange(present, std::move(from.back())));
        from.pop_back();
        return present;
    }

    std::deque<State> earlier_;
    std::deque<State> later_;
    bool inGesture_ = false;
};

} // namespace texelscope
