#include "workspace/files/saving.hpp"
#include "workspace/lesson/lesson_editing.hpp"
#include "workspace/lesson/lesson_saving.hpp"
#include "workspace/lesson/lesson_undo.hpp"
#include "workspace/lost_edits.hpp"
#include "workspace/scenario/editing.hpp"

namespace texelscope::test {

class LostLessonEdits : public LostEdits {
protected:
    /// Two scenarios, and then two programs whose files have the same name.
    void editStep(std::size_t position) {
        desk.emplace();
        lessonFile = open("l.toml", "[[step]]\npreset = 'new'\n[[step]]\npreset = 'volume'\nview.tab = 'plot'\n"
                                    "[[step]]\nsources = {'a.cu' = '// first'}\n"
                                    "[[step]]\nsources = {'a.cu' = '// second'}\ngoal = 'g'\n"
                                    "solvedSources = {'a.cu' = '// solved'}\n");
        goToStep(workspace(), position);
        workspace().lesson.authoring = true;
    }

    void editTitle() {
        editLesson(workspace(), [](Lesson& lesson) { lesson.title = "mine"; });
    }
    void showPlayground() { workspace().bringToFront(workspace().scenarioDocument); }
    Scenario editScenario() {
        setField(workspace(), FieldId::TextureAddressMode, {{3, 3, 3}});
        return workspace().scenario();
    }
    [[nodiscard]] LessonStep savedStep(std::size_t position) const {
        return loadLessonFile(lessonFile).lesson.steps.at(position);
    }
    static void forgetPlace() { ASSERT_TRUE(std::filesystem::remove(abandonedWork().at(0) / "lesson-place")); }

    std::string lessonFile;
};

TEST_F(LostLessonEdits, AStepAsksBeforeItTakesTheAuthorsEditedFile) {
    for (const Action& take : std::vector<Action>{addLessonStep, keepStateInStep, makeResultTheGoal}) {
        editStep(2);
        const std::string file = open("b.cu", "int main() {} // 0");
        edit(file, "0", "mine");
        take(workspace());
        ASSERT_THAT(desk->prompt(), HasSubstr(file));
        desk->answer("Cancel");
        EXPECT_TRUE(program().isModified(file) && !workspace().lesson.isModified());
    }
    for (const std::string answer : {"Save", "Only in the lesson"}) {
        editStep(0);
        const std::string file = open("b.cu", "int main() {} // 0");
        edit(file, "0", "mine");
        addLessonStep(workspace());
        desk->answer(answer);
        ASSERT_TRUE(showsStepsProgram(workspace()));
        EXPECT_THAT(workspace().lesson.step()->program()->start.at("b.cu"), HasSubstr("mine"));
        EXPECT_EQ(read(file).ends_with("mine"), answer == "Save");
    }
}

TEST_F(LostLessonEdits, UndoingAStepAsksAboutTheAuthorsEditedScenarioFile) {
    editStep(0);
    const std::string file = open("b.toml", "title = 'own'\n");
    const Scenario edited = editScenario();
    addLessonStep(workspace());
    undoLessonEdit(workspace());
    ASSERT_THAT(desk->prompt(), HasSubstr("not saved"));
    desk->answer("Save");
    EXPECT_EQ(loadScenario(file).scenario.texture, edited.texture);
    EXPECT_FALSE(workspace().lesson.isModified());
}

TEST_F(LostLessonEdits, UndoGivesBackThePastedProgramThatAStepTook) {
    for (const std::size_t position : {0U, 2U}) {
        for (const Action& take : std::vector<Action>{addLessonStep, keepStateInStep}) {
            editStep(position);
            pasteProgram(workspace(), "// mine");
            take(workspace());
            undoLessonEdit(workspace());
            redoLessonEdit(workspace());
            ASSERT_EQ(desk->prompt(), "");
            EXPECT_TRUE(showsStepsProgram(workspace()) && !program().hasWorkToLose());
            undoLessonEdit(workspace());
            EXPECT_FALSE(workspace().lesson.isModified() || workspace().scenarioIsInFront());
            EXPECT_EQ(program().texts().at("pasted.cu"), "// mine");
            requestQuit(workspace());
            EXPECT_THAT(desk->prompt(), HasSubstr("pasted.cu"));
        }
    }
}

TEST_F(LostLessonEdits, UndoGivesBackTheUnsavedScenarioThatAStepTook) {
    for (const Action& take : std::vector<Action>{addLessonStep, keepStateInStep, makeResultTheGoal}) {
        editStep(0);
        const Scenario edited = editScenario();
        desk->settle();
        take(workspace());
        undoLessonEdit(workspace());
        redoLessonEdit(workspace());
        ASSERT_EQ(desk->prompt(), "");
        EXPECT_TRUE(workspace().lesson.isModified() && !differsFromStep(workspace()));
        undoLessonEdit(workspace());
        EXPECT_TRUE(workspace().scenario() == edited && !workspace().lesson.isModified());
        requestQuit(workspace());
        EXPECT_THAT(desk->prompt(), HasSubstr("differs from step 1"));
    }
}

TEST_F(LostLessonEdits, UndoGivesNothingBackThatTheLessonStillHolds) {
    editStep(0);
    pasteProgram(workspace(), "// mine");
    addLessonStep(workspace());
    duplicateLessonStep(workspace());
    undoLessonEdit(workspace());
    EXPECT_TRUE(showsStepsProgram(workspace()) && !program().hasWorkToLose());
}

TEST_F(LostLessonEdits, RedoAsksAboutWorkThatWasChangedSinceItCameBack) {
    editStep(0);
    pasteProgram(workspace(), "// mine");
    addLessonStep(workspace());
    undoLessonEdit(workspace());
    edit("pasted.cu", "mine", "newer");
    redoLessonEdit(workspace());
    ASSERT_THAT(desk->prompt(), HasSubstr("pasted.cu"));
    desk->answer("Cancel");
    EXPECT_EQ(program().texts().at("pasted.cu"), "// newer");
}

TEST_F(LostLessonEdits, DiscardingLeavesASavedCopyOfTheStepAsItWasSaved) {
    for (const bool isSolved : {false, true}) {
        editStep(3);
        workspace().lesson.authoring = false;
        if (isSolved) showSolution(workspace());
        else edit("a.cu", "second", "mine");
        const std::filesystem::path answer = folder.path() / "answer.cu";
        saveFront(workspace());
        desk->choose(answer);
        workspace().lesson.authoring = true;
        requestQuit(workspace());
        if (!isSolved) desk->answer("Discard");
        EXPECT_TRUE(workspace().quit) << desk->prompt();
        EXPECT_EQ(read(answer), isSolved ? "// solved" : "// mine");
    }
}

TEST_F(LostLessonEdits, ASolutionOverUnsavedEditsToAFileIsNotDiscardedUnasked) {
    editStep(3);
    const std::string answer = (folder.path() / "answer.cu").string();
    saveFront(workspace());
    desk->choose(answer);
    edit(answer, "second", "mine");
    showSolution(workspace());
    saveOpenLesson(workspace());
    desk->answer("Cancel");
    workspace().program()->undo();
    EXPECT_EQ(program().texts().at(answer), "// mine");
}

TEST_F(LostLessonEdits, AStepRefusesAProgramWhoseHeadersAreNotKnownYet) {
    editStep(0);
    folder.add("h.h", "// header");
    open("b.cu", "#include \"h.h\"\nint main() {}\n");
    EXPECT_THAT(errorOf([&] { addLessonStep(workspace()); }), HasSubstr("run it first"));
    openPaths(workspace(), {folder.path() / "b.cu", folder.path() / "h.h"});
    addLessonStep(workspace());
    EXPECT_EQ(workspace().lesson.step()->program()->start.at("h.h"), "// header");
}

TEST_F(LostLessonEdits, ShowMeAppliesASolutionThatWasSavedUnderAnotherName) {
    open("l.toml", "[[step]]\nsources = {'b.cu' = '// start'}\ngoal = 'g'\nsolvedSources = {'a.cu' = '// solved'}\n");
    showSolution(workspace());
    EXPECT_EQ(program().texts().at("b.cu"), "// solved");
}

TEST_F(LostLessonEdits, AProgramOfAnotherNameKeepsTheStepsSolutionWithinReach) {
    editStep(3);
    pasteProgram(workspace(), "// mine");
    keepStateInStep(workspace());
    showSolution(workspace());
    EXPECT_EQ(program().texts().at("a.cu"), "// solved");
    undoLessonEdit(workspace());
    EXPECT_EQ(program().texts().at("pasted.cu"), "// mine");
}

TEST_F(LostLessonEdits, CancellingTheProgramsQuestionLeavesTheLessonAsItIs) {
    const Action drag = [](Workspace& w) { moveLessonStep(w, 3, 0); };
    for (const Action& change :
         std::vector<Action>{deleteLessonStep, duplicateLessonStep, drag, undoLessonEdit, redoLessonEdit}) {
        editStep(2);
        editTitle();
        editLesson(workspace(), [](Lesson& lesson) { lesson.steps[2].text = "words"; });
        undoLessonEdit(workspace());
        const Lesson before = *workspace().lesson.lesson;
        pasteProgram(workspace(), "// mine");
        change(workspace());
        ASSERT_THAT(desk->prompt(), HasSubstr("pasted.cu"));
        desk->answer("Cancel");
        EXPECT_TRUE(workspace().lesson.lesson == before && workspace().lesson.position == 2);
        EXPECT_FALSE(workspace().scenarioIsInFront());
    }
}

TEST_F(LostLessonEdits, UndoingAKeepLeavesTheEditsUnkeptInTheStepsProgram) {
    editStep(2);
    edit("a.cu", "first", "mine");
    keepStateInStep(workspace());
    undoShown(workspace());
    saveOpenLesson(workspace());
    ASSERT_THAT(desk->prompt(), HasSubstr("differs from step 3"));
    desk->answer("Cancel");
    redoShown(workspace());
    EXPECT_TRUE(desk->prompt().empty() && workspace().lesson.isModified() && !differsFromStep(workspace()));
    for (int twice = 0; twice < 2; ++twice) undoShown(workspace());
    EXPECT_EQ(program().texts().at("a.cu"), "// first");
}

TEST_F(LostLessonEdits, UndoAndRedoGoOnPastAProgramThatCameBack) {
    editStep(0);
    editTitle();
    pasteProgram(workspace(), "// mine");
    addLessonStep(workspace());
    const Lesson whole = *workspace().lesson.lesson;
    for (int twice = 0; twice < 2; ++twice) undoShown(workspace());
    EXPECT_TRUE(!workspace().lesson.isModified() && program().hasWorkToLose());
    for (int twice = 0; twice < 2; ++twice) redoShown(workspace());
    EXPECT_TRUE(desk->prompt().empty() && workspace().lesson.lesson == whole && showsStepsProgram(workspace()));
}

TEST_F(LostLessonEdits, RedoGoesBackTheWayThatUndoCame) {
    editStep(2);
    editTitle();
    edit("a.cu", "first", "mine");
    for (int twice = 0; twice < 2; ++twice) undoShown(workspace());
    for (int twice = 0; twice < 2; ++twice) redoShown(workspace());
    EXPECT_EQ(desk->prompt(), "");
    EXPECT_EQ(workspace().lesson.lesson->title, "mine");
    EXPECT_EQ(program().texts().at("a.cu"), "// mine");
}

TEST_F(LostLessonEdits, RedoShowsTheStepThatItChanges) {
    editStep(0);
    editLesson(workspace(), [](Lesson& lesson) { lesson.steps[0].text = "words"; });
    turnToStep(workspace(), 1);
    undoShown(workspace());
    redoShown(workspace());
    EXPECT_EQ(workspace().lesson.step()->text, "words");
}

TEST_F(LostLessonEdits, UndoGivesBackEditsThatWereDiscardedFromTheAuthorsFile) {
    editStep(0);
    open("b.toml", "title = 'own'\n");
    const Scenario edited = editScenario();
    keepStateInStep(workspace());
    turnToStep(workspace(), 1);
    desk->answer("Discard");
    undoShown(workspace());
    EXPECT_TRUE(workspace().scenario() == edited && workspace().scenarioDocument.isModified());
}

TEST_F(LostLessonEdits, AStepRefusesFilesThatWouldNotFitOneFolder) {
    for (const char* name : {"app", "lib"}) std::filesystem::create_directory(folder.path() / name);
    const std::string main = folder.add("app/main.cu", "// main");
    const std::string beside = folder.add("app/util.h", "// app");
    const std::string outside = folder.add("lib/util.h", "// lib");
    for (const Paths& files : {Paths{main, beside, outside}, Paths{main, outside}}) {
        editStep(0);
        openPaths(workspace(), files);
        EXPECT_THAT(errorOf([&] { addLessonStep(workspace()); }), HasSubstr(outside));
        EXPECT_FALSE(workspace().lesson.isModified());
    }
    editStep(0);
    openPaths(workspace(), {main, folder.add("lib/util.cpp", "// source"), outside});
    addLessonStep(workspace());
    EXPECT_EQ(workspace().lesson.step()->program()->start.at("util.h"), "// lib");
    const std::string lesson = folder.add("m.toml", "[[step]]\nprogram = ['app/main.cu', 'app/util.h', 'lib/util.h']");
    EXPECT_THAT(errorOf([&] { loadLessonFile(lesson); }), HasSubstr("two would be util.h"));
}

TEST_F(LostLessonEdits, ASolutionAsksBeforeItRunsWhereTheStartRanUnasked) {
    workspace().consent = {.agreedCode = {""}};
    open("l.toml", "[[step]]\nsources = {'a.cu' = ''}\ngoal = 'g'\nsolvedSources = {'a.cu' = '// code'}\n");
    showSolution(workspace());
    EXPECT_THAT(desk->prompt(), HasSubstr("The solution is code"));
    EXPECT_EQ(program().texts().at("a.cu"), "");
}

TEST_F(LostLessonEdits, ASavedLessonComesBackWithItsUnkeptChanges) {
    editStep(1);
    const Scenario edited = editScenario();
    kill();
    restore();
    EXPECT_FALSE(workspace().lesson.isModified());
    saveOpenLesson(workspace());
    desk->answer("Keep them in the step");
    EXPECT_EQ(savedStep(1).scenario()->start.texture, edited.texture);
}

TEST_F(LostLessonEdits, AStepIsStillOpenOnceItsValuesHaveMovedToAFile) {
    editStep(0);
    const std::string data = open("d.csv", "1,2\n3,4\n");
    addLessonStep(workspace());
    std::filesystem::remove(data);
    saveOpenLesson(workspace());
    EXPECT_FALSE(workspace().lesson.isModified() || differsFromStep(workspace()));
}

TEST_F(LostLessonEdits, LeavingAProgramsStepAsksAboutTheScenarioBehindIt) {
    const Action back = [](Workspace& w) { turnToStep(w, 1); };
    editStep(2);
    editTitle();
    const Scenario edited = editScenario();
    for (const Action& leave : std::vector<Action>{back, deleteLessonStep, undoLessonEdit, requestQuit}) {
        leave(workspace());
        ASSERT_THAT(desk->prompt(), HasSubstr("not saved"));
        desk->answer("Cancel");
        EXPECT_TRUE(workspace().scenario() == edited && workspace().lesson.position == 2);
    }
    back(workspace());
    desk->answer("Discard");
    EXPECT_TRUE(workspace().lesson.position == 1 && !differsFromStep(workspace()) && desk->prompt().empty());
}

TEST_F(LostLessonEdits, SavingAsksAboutTheStepsProgramBehindThePlayground) {
    editStep(2);
    showPlayground();
    saveOpenLesson(workspace());
    EXPECT_TRUE(desk->prompt().empty() && workspace().scenarioIsInFront());
    edit("a.cu", "first", "mine");
    const Scenario edited = editScenario();
    saveOpenLesson(workspace());
    ASSERT_THAT(desk->prompt(), HasSubstr("differs from step 3"));
    desk->answer("Keep them in the step");
    EXPECT_EQ(savedStep(2).program()->start.at("a.cu"), "// mine");
    EXPECT_TRUE(workspace().scenario() == edited && workspace().scenarioDocument.isModified());
}

TEST_F(LostLessonEdits, AScenarioIsRestoredUnderItsOwnStep) {
    editStep(1);
    editTitle();
    const Scenario edited = editScenario();
    kill();
    restore();
    EXPECT_EQ(workspace().cues.view.value().tab, Tab::Plot);
    saveOpenLesson(workspace());
    ASSERT_THAT(desk->prompt(), HasSubstr("differs from step 2"));
    desk->answer("Keep them in the step");
    EXPECT_TRUE(savedStep(0).scenario()->start == loadPreset("new"));
    EXPECT_EQ(savedStep(1).scenario()->start.texture, edited.texture);
}

TEST_F(LostLessonEdits, AProgramIsRestoredUnderItsOwnStep) {
    editStep(3);
    editTitle();
    edit("a.cu", "second", "mine");
    kill();
    restore();
    saveOpenLesson(workspace());
    ASSERT_THAT(desk->prompt(), HasSubstr("differs from step 4"));
    desk->answer("Keep them in the step");
    EXPECT_EQ(savedStep(2).program()->start.at("a.cu"), "// first");
    EXPECT_EQ(savedStep(3).program()->start.at("a.cu"), "// mine");
}

TEST_F(LostLessonEdits, AnEarlierReleasesProgramFindsAStepByItsName) {
    editStep(2);
    editTitle();
    edit("a.cu", "first", "mine");
    kill();
    forgetPlace();
    restore();
    saveOpenLesson(workspace());
    ASSERT_THAT(desk->prompt(), HasSubstr("differs from step 3"));
    desk->answer("Discard");
    EXPECT_FALSE(program().hasWorkToLose());
}

TEST_F(LostLessonEdits, AnEarlierReleasesScenarioComesWithAWarning) {
    editStep(1);
    editTitle();
    const Scenario edited = editScenario();
    kill();
    forgetPlace();
    ASSERT_TRUE(keeper.offerAbandoned(workspace()));
    desk->answer("Restore");
    EXPECT_THAT(desk->prompt(), HasSubstr("may be another step's"));
    EXPECT_EQ(workspace().scenario().texture, edited.texture);
}

TEST_F(LostLessonEdits, ShowMeOpensTheStepsProgramFromThePlayground) {
    editStep(3);
    showPlayground();
    showSolution(workspace());
    EXPECT_TRUE(showsSolution(workspace()));
    workspace().setProgram(nullptr);
    showSolution(workspace());
    EXPECT_TRUE(showsSolution(workspace()));
}

} // namespace texelscope::test
