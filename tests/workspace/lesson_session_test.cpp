#include "formats/lessons/examples.hpp"
#include "support/checking.hpp"
#include "support/desk.hpp"
#include "workspace/files/saving.hpp"
#include "workspace/lesson/lesson_editing.hpp"
#include "workspace/lesson/lesson_saving.hpp"
#include "workspace/lesson/lesson_undo.hpp"
#include "workspace/lesson/step_code.hpp"
#include "workspace/program/programs.hpp"
#include "workspace/scenario/editing.hpp"

namespace texelscope::test {
namespace {

bool judged(Desk& desk) {
    std::ignore = goalIsMet(desk.workspace);
    EXPECT_TRUE(eventually([&] { return !desk.workspace.activity.busy(); }));
    return goalIsMet(desk.workspace);
}

void playText(Desk& desk, const std::string& text) { startLesson(desk.workspace, readLesson(text, "a.toml")); }

} // namespace

TEST(Goals, AreJudgedOnTheWholeResult) {
    Desk desk;
    // The two differ only in their last slice.
    playText(
        desk,
        "[[step]]\ngoal = 'g'\nscenario.data = {size = [8, 8, 3], pattern = 'slices'}\n"
        "scenario.fetch.grid = {from = 0, to = [8, 8, 4], count = [8, 8, 4]}\nscenario.texture.addressMode = 'clamp'\n"
        "solution.texture.addressMode = 'border'");
    EXPECT_FALSE(judged(desk));
    setField(desk.workspace, FieldId::TextureAddressMode, {{1, 1, 3}});
    EXPECT_TRUE(judged(desk)) << "another way to the same result";

    playText(desk, "[[step]]\ngoal = 'g'\nscenario.data.values = [1e-9, 2e-9]\nsolution.data.values = [1e-9, 3e-9]");
    EXPECT_FALSE(judged(desk));
    showSolution(desk.workspace);
    EXPECT_TRUE(judged(desk));
}

TEST(Goals, RunNoCodeUnasked) {
    Desk desk;
    playText(desk, "[[step]]\nsources = {'a.cu' = 'int main() {}'}\n[[step]]\nexample = '1-all-zeros.cu'\n"
                   "solvedSources = {'1-all-zeros.cu' = 'int main() {}'}");
    EXPECT_TRUE(showsStepsProgram(desk.workspace) && !desk.workspace.program()->isAgreed());
    advanceLesson(desk.workspace);
    EXPECT_TRUE(desk.workspace.program()->isAgreed());
    showSolution(desk.workspace);
    EXPECT_THAT(desk.prompt(), HasSubstr("The solution is code"));
    EXPECT_EQ(desk.workspace.program()->text().texts().begin()->second, exampleText("1-all-zeros.cu", false));
    EXPECT_THAT(codeIn(*desk.workspace.lesson.lesson), ElementsAre("int main() {}", "int main() {}"));
}

TEST(LessonEditing, EveryChangeIsUndoneAndLeavesTheStepsOwnScenarioOpen) {
    Desk desk;
    Workspace& workspace = desk.workspace;
    playText(desk, "[[step]]\ntext = 'a'\npreset = 'new'\n[[step]]\ntext = 'b'\npreset = 'volume'\n[[step]]\ntext = "
                   "'c'\npreset = 'gather'");
    const auto state = [&] {
        EXPECT_TRUE(workspace.scenario() == workspace.lesson.step()->scenario()->start);
        std::string texts;
        for (const LessonStep& step : workspace.lesson.lesson->steps) texts += step.text;
        return texts + ":" + workspace.lesson.step()->text;
    };
    moveLessonStep(workspace, 2, 0);
    EXPECT_EQ(state(), "cab:c");
    duplicateLessonStep(workspace);
    EXPECT_EQ(state(), "ccab:c");
    for (int twice = 0; twice < 2; ++twice) deleteLessonStep(workspace);
    EXPECT_EQ(state(), "cb:b");
    undoLessonEdit(workspace);
    EXPECT_EQ(state(), "cab:a");
    redoLessonEdit(workspace);
    EXPECT_EQ(state(), "cb:b");
    for (int all = 0; all < 5; ++all) undoLessonEdit(workspace);
    EXPECT_EQ(state(), "abc:a");
    EXPECT_FALSE(workspace.lesson.isModified());
}

TEST(LessonEditing, AsksBeforeLeavingChangesBehind) {
    Desk desk;
    Workspace& workspace = desk.workspace;
    playText(desk, "[[step]]\npreset = 'new'\n[[step]]\npreset = 'volume'");
    workspace.lesson.authoring = true;
    setField(workspace, FieldId::TextureAddressMode, {{3, 3, 3}});
    const Scenario changed = workspace.scenario();
    turnToStep(workspace, 1);
    desk.answer("Cancel");
    EXPECT_TRUE(workspace.lesson.position == 0 && workspace.scenario() == changed);
    turnToStep(workspace, 1);
    desk.answer("Keep them in the step");
    EXPECT_TRUE(workspace.lesson.position == 1 && workspace.lesson.lesson->steps[0].scenario()->start == changed);
}

TEST(LessonEditing, AsksAboutChangesThatAProgramHides) {
    Desk desk;
    Workspace& workspace = desk.workspace;
    playText(desk, "[[step]]\npreset = 'new'\n[[step]]\npreset = 'volume'");
    workspace.lesson.authoring = true;
    setField(workspace, FieldId::TextureAddressMode, {{3, 3, 3}});
    const Scenario changed = workspace.scenario();
    pasteProgram(workspace, "int main() {}");
    turnToStep(workspace, 1);
    ASSERT_THAT(desk.prompt(), HasSubstr("differs from step 1"));
    desk.answer("Keep them in the step");
    EXPECT_TRUE(std::get<StepScenario>(workspace.lesson.lesson->steps[0].content).start == changed);
}

TEST(LessonEditing, AStepThatChangesItsKindKeepsItsWordsButNotItsGoal) {
    Desk desk;
    Workspace& workspace = desk.workspace;
    playText(desk, "[[step]]\ntext = 'a'\npreset = 'new'\ngoal = 'g'\nsolution = 'volume'");
    pasteProgram(workspace, "int main() {}");
    EXPECT_THAT(errorOf([&] { makeResultTheGoal(workspace); }), HasSubstr("this step has a scenario"));
    keepStateInStep(workspace);
    const LessonStep expected{.text = "a", .content = StepProgram{{{"pasted.cu", "int main() {}"}}}};
    EXPECT_TRUE(*workspace.lesson.step() == expected);
    undoLessonEdit(workspace);
    EXPECT_TRUE(!workspace.scenarioIsInFront() && !workspace.lesson.isModified());
}

TEST(LessonEditing, SavingLeavingAndUndoingAskAboutUnkeptChanges) {
    const std::vector<Action> ways{[](Workspace& w) { saveOpenLesson(w); },
                                   [](Workspace& w) { askToSaveLesson(w); },
                                   [](Workspace& w) { guardLesson(w, [](Workspace& left) { left.lesson = {}; }); },
                                   askToSaveBundle,
                                   askToSaveHandout,
                                   requestQuit,
                                   undoLessonEdit};
    Desk desk;
    Workspace& workspace = desk.workspace;
    playText(desk, "[[step]]\npreset = 'new'\n[[step]]\npreset = 'volume'");
    workspace.lesson.authoring = true;
    setField(workspace, FieldId::TextureAddressMode, {{3, 3, 3}});
    const Scenario changed = workspace.scenario();
    moveLessonStep(workspace, 0, 1);
    for (const Action& way : ways) {
        way(workspace);
        ASSERT_THAT(desk.prompt(), HasSubstr("differs from step 2"));
        desk.answer("Cancel");
        EXPECT_TRUE(workspace.scenario() == changed && !workspace.dialogue.fileRequest && !workspace.quit);
    }
    const TemporaryFolder folder;
    saveOpenLesson(workspace);
    desk.answer("Keep them in the step");
    desk.choose(folder.path() / "a.toml");
    EXPECT_TRUE(loadLessonFile((folder.path() / "a.toml").string()).lesson.steps[1].scenario()->start == changed);

    setField(workspace, FieldId::TextureAddressMode, {{2, 2, 2}});
    requestQuit(workspace);
    desk.answer("Discard");
    EXPECT_TRUE(workspace.quit && desk.prompt().empty());
}

TEST(LessonEditing, TheWindowsBundleWarnsAsTheCommandDoes) {
    const TemporaryFolder folder;
    Desk desk;
    playText(desk, "[[step]]\npreset = 'texel-centres'\ngoal = 'g'\nsolution.texture.filterMode = 'point'\n"
                   "code = '${texture.filterMode=linaer} ${texture.addressMode[0]=wrap}'");
    askToSaveBundle(desk.workspace);
    desk.choose(folder.path() / "a.zip");
    desk.settle();
    EXPECT_THAT(desk.prompt(), testing::AllOf(HasSubstr("step 1: its goal is met before"),
                                              HasSubstr("no value of texture.filterMode; the nearest is linear"),
                                              Not(HasSubstr("addressMode"))));
}

TEST(Lessons, AProgramThatTheStudentSavesIsStillTheSteps) {
    SKIP_WITHOUT_RUNTIME();
    SKIP_WITHOUT_SCRATCH_LAYER();
    const TemporaryFolder folder;
    Desk desk;
    Workspace& workspace = desk.workspace;
    playText(desk, R"toml([[step]]
preset = 'new'
[[step]]
goal = 'g'
output = '2'
sources = {'a.cu' = "#include <cstdio>\n#include \"n.h\"\nint main() { puts(N); }", 'n.h' = '#define N "1"'}
solvedSources = {'n.h' = '#define N "2"'})toml");
    advanceLesson(workspace);
    workspace.program()->run();
    desk.settle();
    writeFileAtomically(folder.path() / "n.h", "someone else's");
    saveFront(workspace);
    EXPECT_THAT(errorOf([&] { workspace.dialogue.fileRequest->chosen(workspace, {folder.path() / "mine.cu"}); }),
                HasSubstr("would replace"));
    std::filesystem::remove(folder.path() / "n.h");
    desk.choose(folder.path() / "mine.cu");
    desk.settle();
    EXPECT_EQ(readFile(folder.path() / "n.h", 100), "#define N \"1\"");
    EXPECT_FALSE(goalIsMet(workspace) || differsFromStep(workspace));

    workspace.front().askToSaveAs(workspace, nullptr);
    desk.choose(folder.path() / "again.cu");
    showSolution(workspace);
    turnToStep(workspace, 0);
    turnToStep(workspace, 1);
    desk.settle();
    EXPECT_TRUE(goalIsMet(workspace));
    restartStep(workspace);
    EXPECT_FALSE(differsFromStep(workspace));
}

TEST(LessonEditing, AProgramsStepIsACopyThatStartsUnsolved) {
    SKIP_WITHOUT_RUNTIME();
    SKIP_WITHOUT_SCRATCH_LAYER();
    const TemporaryFolder folder;
    const std::filesystem::path file = folder.path() / "a.cu";
    const std::string exercise = "#include <cstdio>\nint main() { printf(\"1\"); }";
    const std::string solved = "#include <cstdio>\nint main() { printf(\"2\"); }";
    writeFileAtomically(file, exercise);
    Desk desk;
    Workspace& workspace = desk.workspace;
    openProgram(workspace, {.build = {.files = {file.string()}}});
    workspace.program()->run();
    addLessonStep(workspace);
    EXPECT_FALSE(workspace.program()->text().hasFile(workspace.program()->options().build.files[0]));
    workspace.program()->replaceTexts({{"a.cu", solved}});
    desk.settle();
    makeResultTheGoal(workspace);
    desk.settle();
    EXPECT_EQ(workspace.program()->text().texts().at("a.cu"), exercise);
    EXPECT_FALSE(goalIsMet(workspace) || differsFromStep(workspace));
    showSolution(workspace);
    desk.settle();
    EXPECT_TRUE(goalIsMet(workspace));
    restartStep(workspace);
    EXPECT_FALSE(differsFromStep(workspace));
    EXPECT_EQ(readFile(file, 1000), exercise);
}

TEST(Lessons, CancelKeepsTheStudentOnTheirStep) {
    Desk desk;
    playText(desk, "[[step]]\npreset = 'new'\n[[step]]\nsources = {'a.cu' = 'int main() {}'}");
    pasteProgram(desk.workspace, "int main() { return 1; }");
    advanceLesson(desk.workspace);
    desk.answer("Cancel");
    EXPECT_EQ(desk.workspace.lesson.position, 0U);
    advanceLesson(desk.workspace);
    desk.answer("Discard");
    EXPECT_TRUE(showsStepsProgram(desk.workspace) && desk.prompt().empty());
}

TEST(Lessons, AWrittenOnesSlipsAreNamed) {
    const auto refusalOf = [](const char* text) { return errorOf([&] { readLesson(text, "a.toml"); }); };
    EXPECT_THAT(refusalOf("[[step]]\npreset = 'mistake-half-texel'"), HasSubstr("mistake-half-texel-offset"));
    EXPECT_THAT(refusalOf("[[step]]\npreset = 'new'\ntexture.filterMode = 'point'"), HasSubstr("edit.texture"));
    EXPECT_THAT(refusalOf("[[step]]\ntext = \u201Ca\u201D"), HasSubstr("curly quotes"));

    const TemporaryFolder folder;
    const std::string lesson = (folder.path() / "a.toml").string();
    const std::string bundle = (folder.path() / "a.zip").string();
    writeFileAtomically(lesson,
                        "[[step]]\npreset = 'texel-centres'\ngoal = 'g'\nsolution.texture.filterMode = 'point'\n"
                        "[[step]]\ngoal = 'g'\nexpect = [7]\nsolution = 'new'\ncode = '${texture.filtermod}'");
    EXPECT_THAT(texelscopeCommand({"bundle", lesson, "-o", bundle}).output,
                testing::AllOf(HasSubstr("step 1: its goal is met before"), HasSubstr("step 2: its solution"),
                               HasSubstr("step 2: its code names texture.filtermod")));
    for (const std::string& name : builtInLessonNames())
        EXPECT_THAT(texelscopeCommand({"bundle", "lesson:" + name, "-o", bundle}).output, Not(HasSubstr("warning")));
}

TEST(LessonEditing, RefusesAGoalThatCannotBeMet) {
    Desk desk("lab1-published");
    addLessonStep(desk.workspace);
    desk.settle();
    EXPECT_THAT(errorOf([&] { makeResultTheGoal(desk.workspace); }), HasSubstr("has an error"));
}

TEST(StepCode, FollowsTheScenarioAndLeavesOtherTextAlone) {
    const Scenario scenario = loadPreset("texel-centres");
    LessonStep step{.code =
                        "a = ${texture.filterMode}; {${fetch.points}} ${HOME} ${\n${texture.filterMode=point}hidden\n"
                        "${texture.normalizedCoords=false}b = ${texture.addressMode[1]};\n"};
    EXPECT_EQ(codeOfStep(step, scenario),
              "a = cudaFilterModeLinear; {0.5, 1.5, 2.5, 3.5} ${HOME} ${\nb = cudaAddressModeClamp;");
    step.code.clear();
    step.scenario()->highlight = FieldId::TextureFilterMode;
    EXPECT_THAT(codeOfStep(step, scenario), testing::EndsWith(".filterMode = cudaFilterModeLinear;"));
}

} // namespace texelscope::test
