#include "workspace/undo_history.hpp"

#include <gtest/gtest.h>

namespace texelscope::test {

TEST(UndoHistory, WalksBothWaysAndStaysPutAtEachEnd) {
    UndoHistory<int> history;
    history.recordStep(1);
    history.recordStep(2);
    EXPECT_EQ(history.undo(3), 2);
    EXPECT_EQ(history.undo(2), 1);
    EXPECT_FALSE(history.canUndo());
    EXPECT_EQ(history.undo(1), 1);
    EXPECT_EQ(history.redo(1), 2);
    EXPECT_EQ(history.redo(2), 3);
    EXPECT_FALSE(history.canRedo());
    EXPECT_EQ(history.redo(3), 3);
}

TEST(UndoHistory, AGestureIsOneStepThatAWholeStepDoesNotJoin) {
    UndoHistory<int> history;
    history.recordInGesture(1);
    history.recordInGesture(2);
    history.recordStep(3);
    history.recordInGesture(4);
    EXPECT_EQ(history.undo(5), 4);
    EXPECT_EQ(history.undo(4), 3);
    EXPECT_EQ(history.undo(3), 1);
}

TEST(UndoHistory, AChangeAfterUndoIsANewStepAndDropsTheRedo) {
    UndoHistory<int> history;
    history.recordInGesture(1);
    EXPECT_EQ(history.undo(2), 1);
    history.recordInGesture(1);
    EXPECT_TRUE(history.canUndo());
    EXPECT_FALSE(history.canRedo());
}

TEST(UndoHistory, ForgetsItsOldestSteps) {
    UndoHistory<std::size_t> history;
    std::size_t state = 0;
    while (state < UndoHistory<std::size_t>::mostSteps + 3) history.recordStep(state++);
    while (history.canUndo()) state = history.undo(state);
    EXPECT_EQ(state, 3U);
}

TEST(UndoHistory, ChangesTheStatesOnBothSides) {
    UndoHistory<int> history;
    history.recordStep(1);
    history.recordStep(2);
    EXPECT_EQ(history.undo(3), 2);
    history.changeEach([](int& state) { state *= 10; });
    EXPECT_EQ(history.previous(), 10);
    EXPECT_EQ(history.redo(2), 30);
}

} // namespace texelscope::test
