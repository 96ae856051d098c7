#include "formats/lessons/lesson_bundle.hpp"
#include "workspace/files/saving.hpp"
#include "workspace/lesson/lesson_editing.hpp"
#include "workspace/lesson/lesson_saving.hpp"
#include "workspace/lost_edits.hpp"
#include "workspace/scenario/editing.hpp"

#include <nlohmann/json.hpp>

namespace texelscope::test {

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

TEST_F(LostEdits, AQuestionAboutAProgramThatHasClosedSinceDoesNoHarm) {
    pasteProgram(workspace(), "// mine");
    closeProgram(workspace());
    requestQuit(workspace());
    desk->answer("Discard");
    desk->answer("Save");
    EXPECT_TRUE(workspace().quit && !workspace().dialogue.fileRequest);
}

} // namespace texelscope::test
