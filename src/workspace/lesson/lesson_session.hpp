#pragma once

#include "formats/lessons/lesson_file.hpp"
#include "workspace/dialogue.hpp"
#include "workspace/lesson/taken_work.hpp"
#include "workspace/undo_history.hpp"

namespace texelscope {

class ProgramDocument;

/// The new name of each file.
using Renamings = std::map<std::string, std::string>;

/// The lesson that is being played or written.
struct LessonSession {
    struct State {
        Lesson lesson;
        std::size_t position = 0;
    };

    struct OpenedProgram {
        ProgramFiles files;
        std::weak_ptr<ProgramDocument> document;
        Renamings savedAs; ///< from the lesson's names, once the student has saved it
    };

    std::optional<Lesson> lesson;
    std::optional<Lesson> saved;
    std::size_t position = 0;
    bool revealed = false;
    bool authoring = false;
    std::optional<LessonFile> file;
    UndoHistory<State> history;
    bool undidLessonLast = false; ///< and not an edit to what is open, so that Redo can go back the same way
    TakenWork taken;
    /// The program that a step opened, so that coming back finds the student's edits.
    OpenedProgram opened;
    /// How the window showed the step once it had settled, to tell the author's changes from the window's choices.
    std::optional<View> viewAtStart;

    [[nodiscard]] bool isModified() const { return lesson != saved; }
    /// Null outside a lesson.
    [[nodiscard]] const LessonStep* step() const { return lesson ? &lesson->steps[position] : nullptr; }
    /// Null also in a step of the other kind.
    template <class Content> [[nodiscard]] const Content* stepContent() const {
        return lesson ? std::get_if<Content>(&step()->content) : nullptr;
    }
    /// A question is waiting for its answer.
    [[nodiscard]] bool hidesResult() const;
};

/// Whether the open program is the copy that a step made of these files, edited or not.
[[nodiscard]] bool hasOpenCopyOf(const Workspace& workspace, const ProgramFiles& files);

/// Opens files that are on no disk, once the open program is saved or given up.
void openUnsavedProgram(Workspace& workspace, const ProgramFiles& files, const Action& then = nullptr);

/// Runs `then` once the open program, if the step's would replace it, is saved or given up.
void makeRoomFor(Workspace& workspace, const LessonStep& step, const Action& then);

void startLesson(Workspace& workspace, Lesson lesson);
void goToStep(Workspace& workspace, std::size_t position);
/// As the user does it: asks first about what would be lost, and stays on a Cancel.
void turnToStep(Workspace& workspace, std::size_t position);
/// Reveals the result, or else moves on.
void advanceLesson(Workspace& workspace);
/// Takes back the changes to the step's scenario or program, as one step of their undo.
void restartStep(Workspace& workspace);

/// The open program has replaced `old`, which was saved under other names. If that was a step's, so is this.
void followSavedProgram(Workspace& workspace, const ProgramDocument& old, const Renamings& renamed);
/// Whether the document in front is this step's copy of its program.
[[nodiscard]] bool showsStepsProgram(const Workspace& workspace);
/// Whether the document in front is anything but the step's start.
[[nodiscard]] bool differsFromStep(const Workspace& workspace);
[[nodiscard]] bool showsSolution(const Workspace& workspace);
/// Ask in every frame, since the answer may take a moment.
[[nodiscard]] bool goalIsMet(Workspace& workspace);
void showSolution(Workspace& workspace);

/// The kernels and the programs' files that run only once the user agrees.
std::vector<std::string> codeIn(Lesson lesson);

} // namespace texelscope
