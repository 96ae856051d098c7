#include "formats/lessons/lesson_bundle.hpp"
#include "support/checking.hpp"
#include "support/desk.hpp"
#include "workspace/files/opening.hpp"
#include "workspace/files/saving.hpp"
#include "workspace/files/work_keeper.hpp"
#include "workspace/lesson/lesson_editing.hpp"
#include "workspace/lesson/lesson_saving.hpp"
#include "workspace/program/programs.hpp"
#include "workspace/scenario/editing.hpp"

#include <nlohmann/json.hpp>

namespace texelscope::test {

class LostEdits : public testing::Test {
protected:
    void SetUp() override {
        ::setenv("XDG_STATE_HOME", (folder.path() / "state").c_str(), 1);
        ::setenv("XDG_CONFIG_HOME", (folder.path() / "config").c_str(), 1);
    }

    Workspace& workspace() { return desk->workspace; }
    ProgramText& program() { return workspace().program()->text(); }
    static std::string read(const std::filesystem::path& file) { return readFile(file, mostSourceBytes); }

    std::string open(const std::string& name, std::string_view bytes) {
        std::string file = folder.add(name, bytes);
        openPaths(workspace(), {file});
        desk->settle();
        return file;
    }

    void edit(const std::string& file, std::string_view old, std::string_view replacement) {
        workspace().program()->replaceTexts({{file, withReplaced(program().texts().at(file), old, replacement)}});
    }

    void kill() {
        {
            WorkKeeper dying;
            dying.keep(workspace());
            ASSERT_TRUE(eventually([] {
                std::error_code missing;
                const std::filesystem::directory_iterator first(stateFolder(), missing);
                return first != end(first) && !describeWork(*first).empty();
            }));
        }
        desk.emplace();
    }

    void restore() {
        ASSERT_TRUE(keeper.offerAbandoned(workspace()));
        desk->answer("Restore");
        ASSERT_EQ(desk->prompt(), "");
    }

    void poll() {
        for (int i = 0; i < 2; ++i) pollProgramFiles(workspace());
    }

    const std::string chinese = "// 每个线程把自己的编号写入数组\r\nint main() { return 0; }\r\n";
    ProgramFolder folder;
    std::optional<Desk> desk{std::in_place};
    WorkKeeper keeper;
};

TEST_F(LostEdits, ARestoredProgramAsksBeforeItReplacesANewerFile) {
    const std::string file = open("a.cu", encodeText(chinese, Encoding::Cp936));
    edit(file, "0", "1");
    kill();
    folder.add("a.cu", "// newer");
    restore();
    saveFront(workspace());
    EXPECT_THAT(desk->prompt(), HasSubstr("The file has changed"));
    desk->answer("Cancel");
    poll();
    desk->answer("Keep mine");
    saveFront(workspace());
    EXPECT_EQ(read(file), "// newer");
    desk->answer("Replace");
    EXPECT_EQ(read(file), encodeText(withReplaced(chinese, "0", "1"), Encoding::Cp936));
}

TEST_F(LostEdits, ARestoredProgramsDeletedFileIsWrittenAgainUnlessOneHasComeBack) {
    const std::string file = open("a.cu", encodeText(chinese, Encoding::Utf16Big));
    edit(file, "0", "1");
    kill();
    std::filesystem::remove(file);
    restore();
    folder.add("a.cu", "// newer");
    saveFront(workspace());
    desk->answer("Cancel");
    std::filesystem::remove(file);
    saveFront(workspace());
    EXPECT_EQ(read(file), encodeText(withReplaced(chinese, "0", "1"), Encoding::Utf16Big));
}

TEST_F(LostEdits, EveryChangedFileIsNamedAndSaveAsForgetsNone) {
    const std::string header = folder.add("a.h", "// 0");
    const std::string file = folder.add("a.cu", "// 0");
    openPaths(workspace(), {file, header});
    for (const std::string& name : {file, header}) {
        edit(name, "0", "1");
        writeFileAtomically(name, "// newer");
    }
    saveFront(workspace());
    EXPECT_THAT(desk->prompt(), testing::AllOf(HasSubstr(file), HasSubstr(header)));
    desk->answer("Save as...");
    desk->choose(folder.path() / "b.cu");
    saveFront(workspace());
    EXPECT_THAT(desk->prompt(), HasSubstr(header));
    EXPECT_EQ(read(header), "// newer");
}

TEST_F(LostEdits, AHeaderThatChangedOnDiskHasItsOwnEditsSavedAsACopy) {
    const std::string header = folder.add("a.h", "// 0");
    const std::string file = folder.add("a.cu", "// main 0");
    openPaths(workspace(), {file, header});
    for (const std::string& name : {file, header}) edit(name, "0", "1");
    writeFileAtomically(header, "// newer");
    saveFront(workspace());
    desk->answer("Save as...");
    desk->choose(folder.path() / "mine.h");
    EXPECT_EQ(folder.contents()["mine.h"], "// 1");
    EXPECT_EQ(read(header), "// newer");
    EXPECT_EQ(read(file), "// main 1");
    EXPECT_EQ(program().texts().at(header), "// newer");
    EXPECT_FALSE(program().hasWorkToLose());
}

TEST_F(LostEdits, CancellingAnEncodingThatLacksACharacterChangesNothing) {
    const std::string file = open("a.cu", encodeText(chinese, Encoding::Cp936));
    saveInEncoding(workspace(), file, Encoding::Cp1251);
    desk->answer("Cancel");
    EXPECT_FALSE(program().isModified(file));
    writeFileAtomically(file, "// newer");
    saveInEncoding(workspace(), file, Encoding::Utf16Little);
    desk->answer("Cancel");
    EXPECT_EQ(program().encodingOf(file), Encoding::Cp936);
}

TEST_F(LostEdits, AQuestionNamesEveryFileWhoseEditsItMayDrop) {
    const Paths files{folder.add("a.cu", "// main"), folder.add("b.h", "// 0"), folder.add("c.h", "// 0")};
    openPaths(workspace(), files);
    const auto namesHeaders = testing::AllOf(HasSubstr("b.h"), HasSubstr("c.h"));
    for (const auto& header : {files[1], files[2]}) {
        edit(header, "0", "1");
        writeFileAtomically(header, "// newer");
    }
    poll();
    EXPECT_THAT(desk->prompt(), namesHeaders);
    desk->answer("Keep mine");
    closeProgram(workspace());
    EXPECT_THAT(desk->prompt(), namesHeaders);
}

TEST_F(LostEdits, AProgramThatTheLastReleaseKeptIsRestoredAndAsks) {
    const std::string file = folder.add("a.cu", encodeText(chinese, Encoding::Cp936));
    const std::string edited = encodeText(withReplaced(chinese, "0", "1"), Encoding::Cp936);
    using Json = nlohmann::json;
    const Json build{{"files", Json::array({file})},
                     {"includeFolders", Json::array()},
                     {"definitions", Json::array({"N=1"})},
                     {"standard", "20"},
                     {"edited", Json::object({{file, edited}})}};
    std::string bytes;
    Json::to_cbor({{"build", build}, {"arguments", Json::array({"x"})}, {"withFiles", Json::array({file})}}, bytes);
    folder.add("state/texelscope/work-old/program.cbor", bytes);
    restore();
    EXPECT_EQ(program().texts().at(file), withReplaced(chinese, "0", "1"));
    EXPECT_THAT(workspace().program()->options().arguments, ElementsAre("x"));
    EXPECT_THAT(workspace().program()->options().build.definitions, ElementsAre("N=1"));
    saveFront(workspace());
    desk->answer("Replace");
    EXPECT_EQ(read(file), edited);
}

TEST_F(LostEdits, ARestoredScenarioAsksBeforeItReplacesANewerFile) {
    open("a.toml", "title = 'old'\n");
    Scenario edited = workspace().scenario();
    edited.title = "mine";
    workspace().scenarioDocument.apply(edited);
    kill();
    folder.add("a.toml", "title = 'newer'\n");
    restore();
    saveFront(workspace());
    EXPECT_THAT(desk->prompt(), HasSubstr("The file has changed"));
}

TEST_F(LostEdits, ARestoredLessonKnowsItsFileAndKeepsItsComments) {
    const std::string file = open("l.toml", "title = 'old'\n# why\n[[step]]\npreset = 'welcome'\n");
    workspace().lesson.lesson.value().title = "mine";
    kill();
    folder.add("l.toml", "# newer");
    restore();
    saveOpenLesson(workspace());
    EXPECT_THAT(desk->prompt(), HasSubstr("The file has changed"));
    desk->answer("Replace");
    EXPECT_EQ(read(file), "title = \"mine\"\n# why\n[[step]]\npreset = 'welcome'\n");
}

TEST_F(LostEdits, OpenRecentBringsBackFilesFlagsAndArguments) {
    const std::vector files{folder.add("main.cpp", "// \xCD\xEA\xB3\xC9"), folder.add("k.cu", ""),
                            folder.add("gone.cu", "")};
    openProgram(workspace(), {.build = {.files = files,
                                        .includeFolders = {"."},
                                        .definitions = {"N=1"},
                                        .standard = "20",
                                        .encodings = {Encoding::Cp936}},
                              .arguments = {"in.pgm"},
                              .limits = {.seconds = 7}});
    workspace().program()->options().arguments.emplace_back("typed later");
    requestQuit(workspace());
    saveSettings(workspace().settings);

    desk.emplace();
    workspace().settings = loadSettings();
    std::filesystem::remove(files[2]);
    openRecent(workspace(), workspace().settings.recentFiles.at(0));
    const CheckOptions& options = workspace().program()->options();
    EXPECT_THAT(options.build.files, ElementsAre(files[0], files[1]));
    EXPECT_THAT(workspace().dialogue.status, HasSubstr("gone.cu"));
    EXPECT_THAT(options.build.includeFolders, ElementsAre(std::filesystem::absolute(".").string()));
    EXPECT_THAT(options.build.definitions, ElementsAre("N=1"));
    EXPECT_EQ(options.build.standard, "20");
    EXPECT_THAT(options.arguments, ElementsAre("in.pgm", "typed later"));
    EXPECT_EQ(options.limits.seconds, 7);
    EXPECT_EQ(options.folder, std::filesystem::current_path());
    EXPECT_EQ(program().texts().at(files[0]), "// 完成");
}

TEST_F(LostEdits, ACharacterThatTheFileCannotHoldIsAskedAbout) {
    const std::string bytes = encodeText(chinese, Encoding::Cp936);
    const std::string file = open("a.cu", bytes);
    edit(file, "0;", "0; /* 한 */");
    workspace().front().askToSaveAs(workspace(), nullptr);
    desk->choose(folder.path() / "b.cu");
    desk->answer("Cancel");
    EXPECT_FALSE(std::filesystem::exists(folder.path() / "b.cu"));
    saveFront(workspace());
    EXPECT_THAT(desk->prompt(), HasSubstr("line 2 has the character 한"));
    EXPECT_EQ(read(file), bytes);
    desk->answer("Save as UTF-8");
    EXPECT_EQ(read(file), "\xEF\xBB\xBF" + withReplaced(chinese, "0;", "0; /* 한 */"));
    EXPECT_FALSE(program().hasWorkToLose());
}

TEST_F(LostEdits, ReadingAgainKeepsTheEditsAndWhatWasPasted) {
    const std::string file = open("a.cu", encodeText("int main() {} // 线程\n", Encoding::Cp936));
    ASSERT_NE(program().encodingOf(file), Encoding::Cp936);
    edit(file, "{}", "{ /* 完成 */ }");
    readAgainAs(workspace(), file, Encoding::Cp936);
    EXPECT_EQ(program().texts().at(file), "int main() { /* 完成 */ } // 线程\n");
    EXPECT_FALSE(workspace().program()->canUndo());
    saveFront(workspace());
    EXPECT_EQ(read(file), encodeText("int main() { /* 完成 */ } // 线程\n", Encoding::Cp936));
    poll();
    EXPECT_EQ(workspace().dialogue.status, "Saved " + file);
}

TEST_F(LostEdits, TextIsRightInALessonABundleAndAWatchedKernel) {
    open("a.cu", encodeText(chinese, Encoding::Cp936));
    open("l.toml", "[[step]]\nprogram = 'a.cu'\n");
    const Lesson lesson = workspace().lesson.lesson.value();
    EXPECT_EQ(lesson.steps[0].program()->start.at("a.cu"), chinese);
    EXPECT_EQ(readBundle(folder.add("l.zip", writeBundle(lesson))).steps[0].program()->start.at("a.cu"), chinese);

    const std::string kernel = "// 機能\n__device__ float sample();\n";
    workspace().encodings.choose("CP932");
    openPaths(workspace(), {folder.add("k.cu", encodeText(kernel, Encoding::Cp932))});
    EXPECT_EQ(workspace().scenario().kernel.source, kernel);
}

TEST_F(LostEdits, AScenarioIsSavedInItsOwnEncoding) {
    const std::string text = "# 每个线程把自己的编号写入数组\r\ntitle = \"纹理\"\r\n";
    for (const auto& [encoding, written] : {std::pair{Encoding::Cp936, "\\U0000D55C"}, {Encoding::Utf16Little, "한"}}) {
        const std::string file = open("a.toml", encodeText(text, encoding));
        Scenario edited = workspace().scenario();
        edited.title += "한";
        workspace().scenarioDocument.apply(edited);
        saveFront(workspace());
        EXPECT_EQ(read(file), encodeText(withReplaced(text, "纹理", std::string("纹理") + written), encoding));
        EXPECT_EQ(loadScenario(file).scenario.title, "纹理한");
    }
}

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
