#include "support/checking.hpp"
#include "support/desk.hpp"
#include "workspace/files/opening.hpp"
#include "workspace/lesson/lesson_editing.hpp"
#include "workspace/program/programs.hpp"

namespace texelscope::test {

/// A file that holds the word "first", and an edit that makes it "second".
struct DocumentCase {
    std::string kind;
    std::string ending;
    std::string text;
    std::string captionOnceEdited;
    void (*edit)(Workspace&);
};

std::ostream& operator<<(std::ostream& out, const DocumentCase& tried) { return out << tried.kind; }

namespace {

void editScenario(Workspace& workspace) {
    Scenario next = workspace.scenario();
    next.title = "second";
    workspace.scenarioDocument.apply(next);
}

void editProgram(Workspace& workspace) {
    workspace.program()->type(workspace.program()->options().build.files[0], "int main() {} // second\n");
}

} // namespace

class EachDocument : public testing::TestWithParam<DocumentCase> {
protected:
    void SetUp() override {
        openPaths(workspace, {file});
        desk.settle();
    }

    static std::string read(const std::filesystem::path& path) { return readFile(path, mostSourceBytes); }

    ProgramFolder folder;
    std::string file = folder.add("a" + GetParam().ending, GetParam().text);
    Desk desk;
    Workspace& workspace = desk.workspace;
};

INSTANTIATE_TEST_SUITE_P(
    Documents, EachDocument,
    testing::Values(DocumentCase{"Scenario", ".toml", "title = 'first'\n", "second (a.toml)", editScenario},
                    DocumentCase{"Program", ".cu", "int main() {} // first\n", "a.cu", editProgram}),
    testing::PrintToStringParamName());

TEST_P(EachDocument, IsModifiedUntilItsEditIsUndone) {
    Document& document = workspace.front();
    EXPECT_FALSE(document.isModified() || document.canUndo() || document.canRedo());
    GetParam().edit(workspace);
    EXPECT_TRUE(document.isModified() && document.canUndo());
    EXPECT_EQ(document.caption(), GetParam().captionOnceEdited);
    document.undo();
    EXPECT_TRUE(!document.isModified() && !document.canUndo() && document.canRedo());
    document.redo();
    EXPECT_TRUE(document.isModified() && !document.canRedo());
}

TEST_P(EachDocument, SavesToItsFileAndGoesOn) {
    GetParam().edit(workspace);
    ASSERT_TRUE(workspace.front().canSave());
    workspace.front().save(workspace, [](Workspace& w) { w.quit = true; });
    EXPECT_THAT(read(file), HasSubstr("second"));
    EXPECT_TRUE(workspace.quit && !workspace.front().isModified());
    workspace.front().undo();
    EXPECT_TRUE(workspace.front().isModified());
}

TEST_P(EachDocument, AsksBeforeItReplacesANewerFile) {
    GetParam().edit(workspace);
    writeFileAtomically(file, "newer");
    saveFront(workspace);
    EXPECT_THAT(desk.prompt(), HasSubstr("The file has changed"));
    desk.answer("Cancel");
    EXPECT_EQ(read(file), "newer");
    EXPECT_TRUE(workspace.front().isModified());
}

TEST_P(EachDocument, GoesOnWithTheFileThatItIsSavedAs) {
    const std::string name = "b" + GetParam().ending;
    GetParam().edit(workspace);
    workspace.front().askToSaveAs(workspace, nullptr);
    desk.choose(folder.path() / name);
    EXPECT_EQ(read(file), GetParam().text);
    EXPECT_THAT(read(folder.path() / name), HasSubstr("second"));
    EXPECT_THAT(workspace.front().caption(), HasSubstr(name));
    EXPECT_FALSE(workspace.front().isModified());
}

TEST_P(EachDocument, BecomesALessonsStepOfItsOwnKind) {
    addLessonStep(workspace);
    EXPECT_EQ(workspace.lesson.step()->scenario() != nullptr, workspace.scenarioIsInFront());
    EXPECT_FALSE(differsFromStep(workspace));
    GetParam().edit(workspace);
    EXPECT_TRUE(differsFromStep(workspace));
    restartStep(workspace);
    EXPECT_FALSE(differsFromStep(workspace));
}

TEST(Documents, TheScenarioKeepsItsEditsBehindAProgram) {
    Desk desk;
    Workspace& workspace = desk.workspace;
    editScenario(workspace);
    pasteProgram(workspace, "int main() {}");
    EXPECT_EQ(workspace.front().name(), "pasted.cu");
    EXPECT_FALSE(workspace.front().canUndo());
    workspace.bringToFront(workspace.scenarioDocument);
    EXPECT_TRUE(workspace.front().canUndo());
    workspace.bringToFront(*workspace.program());
    closeProgram(workspace);
    desk.answer("Discard");
    EXPECT_EQ(workspace.front().name(), "second");
}

TEST(Documents, ATraceCannotBeSaved) {
    Desk desk;
    desk.workspace.setProgram(std::make_shared<ProgramDocument>(CheckResult(), "trace", desk.workspace.activity));
    EXPECT_FALSE(desk.workspace.front().canSave() || desk.workspace.front().isModified());
}

} // namespace texelscope::test
