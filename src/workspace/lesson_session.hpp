#pragma once

#include "formats/lesson_file.hpp"
#include "workspace/dialogue.hpp"

namespace texelscope {

/// The lesson that is being played or written.
struct LessonSession {
    std::optional<Lesson> lesson;
    std::optional<Lesson> saved;
    std::size_t position = 0;
    bool revealed = false;
    bool authoring = false;
    std::optional<LessonFile> file;

    [[nodiscard]] bool isModified() const { return lesson != saved; }
    /// Null outside a lesson.
    [[nodiscard]] const LessonStep* step() const { return lesson ? &lesson->steps[position] : nullptr; }
    /// A question is waiting for its answer.
    [[nodiscard]] bool hidesResult() const;
    /// How many of the result's first values this step may need.
    [[nodiscard]] std::size_t valuesNeeded() const;
};

void startLesson(Workspace& workspace, Lesson lesson);
void goToStep(Workspace& workspace, std::size_t position);
/// Reveals the result, or else moves on.
void advanceLesson(Workspace& workspace);
[[nodiscard]] bool goalIsMet(const Workspace& workspace);

/// Puts the open scenario after this step, in a new lesson if none is open.
void addLessonStep(Workspace& workspace);
/// A lesson keeps its last step.
void deleteLessonStep(Workspace& workspace);
/// Makes the open scenario this step's solution and its result the goal. Does nothing while there is no result.
void makeResultTheGoal(Workspace& workspace);

} // namespace texelscope
