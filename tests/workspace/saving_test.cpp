#include "base/assets.hpp"
#include "base/text.hpp"
#include "formats/data/encoders.hpp"
#include "formats/scenarios/scenario_writer.hpp"
#include "formats/scenarios/side_files.hpp"
#include "scenario/data/data_source.hpp"
#include "support/desk.hpp"
#include "support/random_edits.hpp"
#include "workspace/files/opening.hpp"
#include "workspace/files/recovery.hpp"
#include "workspace/files/saving.hpp"
#include "workspace/lesson/lesson_editing.hpp"
#include "workspace/lesson/lesson_saving.hpp"
#include "workspace/scenario/editing.hpp"

namespace texelscope::test {

class Saving : public testing::Test {
public:
    [[nodiscard]] std::filesystem::path path(std::string_view name) const { return folder.path() / name; }
    [[nodiscard]] std::string read(std::string_view name) const { return readFile(path(name), 1 << 24); }
    void write(std::string_view name, std::string_view content) const { writeFileAtomically(path(name), content); }

    void open(std::string_view name, std::string_view content) {
        write(name, content);
        openPaths(desk.workspace, {path(name)});
        desk.settle();
    }

    void writeArray(std::array<std::size_t, 2> shape) const {
        const std::vector ones(shape[0] * shape[1], 1.0F);
        write("a.npy", encodeNpy(ScalarType::Float32, shape, std::as_bytes(std::span(ones))));
    }

    void pollData() {
        for (int i = 0; i < 2; ++i) desk.workspace.dataWatch.poll(desk.workspace);
        desk.settle();
    }

    TemporaryFolder folder;
    Desk desk;
};

TEST_F(Saving, AHandWrittenFileChangesOnlyWhereItWasEdited) {
    const std::string text =
        "# mine\n[texture]\nfilterMode = 'point'   # for now\n\n[data]\nvalues = [1, 2,\n          3]\n";
    open("a.toml", text);
    saveFront(desk.workspace);
    EXPECT_EQ(read("a.toml"), text);
    setField(desk.workspace, FieldId::TextureFilterMode, {{1}});
    saveFront(desk.workspace);
    EXPECT_EQ(read("a.toml"),
              "# mine\n[texture]\nfilterMode = \"linear\"   # for now\n\n[data]\nvalues = [1, 2,\n          3]\n");
}

TEST_F(Saving, AnyEditOfAnyFileKeepsItsCommentsAndOpensEqual) {
    write("t.csv", "1,2,3\n4,5,6\n");
    std::vector<std::string> texts{
        "data = {files = 't.csv', channels = 3}\nfetch = {points = [[0, 0]]}\n",
        "Data.Values = [1, 2, 3, 4]\r\nfetch.grid = {count = 3}\r\n",
        "[fetch.grid]\ncount = 4\n[data]\nvalues = [1.5, 2]\nconvert = [{type = 'uint8'}]\n"};
    for (const Asset& preset : assetsIn("presets/")) {
        if (preset.name.find("/lab") == std::string_view::npos) texts.emplace_back(preset.content);
    }
    RandomEdits edits(countFrom("TEXELSCOPE_MONKEY_SEED", 1));
    for (const std::string& text : texts) {
        open("a.toml", "# first\n" + text + "# last\n");
        for (int step = 0; step < 8 && !desk.workspace.scenarioDocument.path().empty(); ++step) {
            const std::string before = read("a.toml");
            saveFront(desk.workspace);
            ASSERT_TRUE(loadScenario(path("a.toml")).scenario == desk.workspace.scenario()) << read("a.toml");
            ASSERT_EQ(std::ranges::count(read("a.toml"), '#'), std::ranges::count(before, '#'))
                << before << read("a.toml");
            edits.act(desk.workspace);
        }
        desk.workspace.replace(ScenarioDocument());
    }
}

TEST_F(Saving, ValuesThatTextCannotHoldGoIntoASideFile) {
    const std::vector<std::uint32_t> oddNan{0x7FC12345, 0};
    for (const std::vector<std::uint32_t>& words : {oddNan, std::vector<std::uint32_t>(mostListedValues + 1, 7)}) {
        Scenario scenario;
        const auto bytes = std::as_bytes(std::span(words));
        scenario.data.values = Buffer(Bytes(bytes.begin(), bytes.end()));
        scenario.data.size = {words.size(), 0, 0};
        ScenarioDocument document(scenario);
        document.writeTo(path("a.toml"));
        EXPECT_FALSE(document.isModified());
        EXPECT_LT(read("a.toml").size(), 1000U);
        EXPECT_TRUE(loadScenario(path("a.toml")).scenario == document.scenario());
        EXPECT_TRUE(document.scenario().data.values == scenario.data.values);
    }
}

TEST_F(Saving, ASideFileIsReadAsRawWhateverItsBytesLookLike) {
    for (const std::string& content : {fixture("rgb.png"), std::string("1,2\n3,4\n"), std::string("P5 1 1 255 x"),
                                       std::string("\x1f\x8b\x08 gzip")}) {
        const auto bytes = std::as_bytes(std::span(content));
        const Data gone{.type = ScalarType::Uint8,
                        .size = {bytes.size(), 0, 0},
                        .values = Buffer(Bytes(bytes.begin(), bytes.end())),
                        .files = {path("gone.raw")}};
        const ScenarioFile saved = saveScenario({.data = gone}, path("a.toml"));
        EXPECT_TRUE(loadScenario(saved.path).scenario == saved.scenario);
    }
}

TEST_F(Saving, TheFileThatAHeaderNamesIsFollowedAndProtectedToo) {
    write("v.nhdr", "NRRD0004\ntype: uchar\ndimension: 1\nsizes: 2\nencoding: raw\ndata file: v.raw\n");
    write("v.raw", "ab");
    open("a.toml", "data.files = 'v.nhdr'");
    pollData();
    EXPECT_THAT(errorOf([&] { desk.workspace.scenarioDocument.writeTo(path("v.raw")); }),
                HasSubstr("would replace an input"));
    write("v.raw", "cd");
    std::filesystem::last_write_time(path("v.raw"), std::filesystem::file_time_type());
    pollData();
    EXPECT_THAT(valuesOf(desk.workspace.scenario().data), ElementsAre('c', 'd'));
}

TEST_F(Saving, AsksBeforeReplacingWhatAnotherProgramSaved) {
    open("a.toml", "data.values = [1]\n");
    setField(desk.workspace, FieldId::TextureFilterMode, {{1}});
    write("a.toml", "data.values = [2]\n");
    saveFront(desk.workspace);
    EXPECT_THAT(desk.prompt(), HasSubstr("The file has changed"));
    desk.answer("Cancel");
    EXPECT_EQ(read("a.toml"), "data.values = [2]\n");
    saveFront(desk.workspace);
    desk.answer("Replace");
    EXPECT_THAT(read("a.toml"), HasSubstr("[1]\ntexture.filterMode"));
    saveFront(desk.workspace);
    EXPECT_EQ(desk.prompt(), "");
}

TEST_F(Saving, LoadedDataAndPastedTextAreNewWorkAndUndoLeadsBackToTheFile) {
    open("a.toml", "title = 'Mine'\ndata.values = [1]\n");
    EXPECT_EQ(desk.workspace.scenarioDocument.caption(), "Mine (a.toml)");
    for (const bool pasted : {false, true}) {
        if (pasted) pasteText(desk.workspace, "data.values = [5]");
        else openPaths(desk.workspace, {dataFile("grey16.png")});
        desk.settle();
        EXPECT_TRUE(desk.workspace.scenarioDocument.isModified());
        saveFront(desk.workspace);
        desk.choose(path("b.toml"));
        EXPECT_EQ(read("a.toml"), "title = 'Mine'\ndata.values = [1]\n");
        desk.workspace.scenarioDocument.undo();
        EXPECT_EQ(desk.workspace.scenarioDocument.path(), path("a.toml"));
        EXPECT_FALSE(desk.workspace.scenarioDocument.isModified());
    }
}

TEST_F(Saving, NoOutputReplacesAnInput) {
    write("t.csv", "1,2\n");
    open("a.toml", "data.files = 't.csv'\n");
    std::filesystem::create_symlink(path("t.csv"), path("link.csv"));
    const std::vector<std::pair<Action, const char*>> attempts{
        {[](Workspace& w) { askToSaveSamples(w, w.runs.latest()); }, "link.csv"},
        {askToExportProgram, "a.toml"},
        {[](Workspace& w) { w.front().askToSaveAs(w, nullptr); }, "t.csv"},
        {[](Workspace& w) {
             addLessonStep(w);
             askToSaveLesson(w);
         },
         "a.toml"}};
    for (const auto& [ask, name] : attempts) {
        ask(desk.workspace);
        desk.choose(path(name));
        EXPECT_THAT(desk.prompt(), HasSubstr("would replace an input"));
        desk.answer("OK");
    }
    EXPECT_EQ(read("t.csv") + read("a.toml"), "1,2\ndata.files = 't.csv'\n");
}

TEST_F(Saving, ADataFileIsFollowedAsItChangesAndOutlivedWhenItGoes) {
    writeArray({2, 3});
    open("a.toml", "data.files = 'a.npy'\n");
    pollData();
    setField(desk.workspace, FieldId::TextureFilterMode, {{1}});
    saveFront(desk.workspace);
    writeArray({4, 2});
    pollData();
    EXPECT_THAT(desk.workspace.scenario().data.size, ElementsAre(2, 4, 0));
    EXPECT_FALSE(desk.workspace.scenarioDocument.isModified());
    EXPECT_TRUE(loadScenario(path("a.toml")).scenario == desk.workspace.scenario());

    write("a.npy", "\x93NUMPY");
    pollData();
    EXPECT_THAT(desk.prompt(), HasSubstr("cannot be read as before"));
    desk.answer("OK");
    std::filesystem::remove(path("a.npy"));
    pollData();
    EXPECT_THAT(desk.prompt(), HasSubstr("a.npy is no longer there"));
    desk.answer("OK");
    saveFront(desk.workspace);
    EXPECT_EQ(valuesOf(loadScenario(path("a.toml")).scenario.data), std::vector(8, 1.0));
}

TEST_F(Saving, RecoveryHasItsOwnCopyOfTheData) {
    ::setenv("XDG_STATE_HOME", path("state").c_str(), 1);
    writeArray({300, 300});
    open("a.toml", "data.files = 'a.npy'\ndata.convert = {type = 'uint8'}");
    const Scenario scenario = desk.workspace.scenario();
    const UnsavedWork work{scenario, path("a.toml"), Lesson{"L", {{.content = StepScenario{scenario}}}},
                           read("a.toml")};
    Recovery().keep(work);
    const std::filesystem::path kept = abandonedWork().at(0);
    EXPECT_TRUE(recoverWork(kept) == work);

    std::filesystem::remove(path("a.npy"));
    const UnsavedWork orphaned = recoverWork(kept);
    EXPECT_TRUE(orphaned.scenario.value().data == detached(scenario.data));
    EXPECT_TRUE(orphaned.lesson.value().steps[0].scenario()->start.data == detached(scenario.data));
    discardWork(kept);
    Recovery().keep(orphaned);
    EXPECT_TRUE(recoverWork(abandonedWork().at(0)) == orphaned);
}

TEST_F(Saving, SavesAreNeverDroppedForLaterWork) {
    std::promise<void> release;
    desk.workspace.tasks.save("", [waiting = release.get_future().share()] {
        waiting.wait();
        return Action();
    });
    for (const char* name : {"one.cu", "two.cu"}) {
        askToExportProgram(desk.workspace);
        desk.workspace.dialogue.fileRequest.value().chosen(desk.workspace, {path(name)});
    }
    openPaths(desk.workspace, {dataFile("grey16.png")});
    release.set_value();
    desk.settle();
    EXPECT_THAT(read("one.cu"), HasSubstr("main"));
    EXPECT_EQ(read("one.cu"), read("two.cu"));
    EXPECT_EQ(desk.workspace.scenario().title, "grey16.png");
}

TEST_F(Saving, AHandWrittenLessonKeepsItsTextButForWhatChanged) {
    const std::string first = "# why\n[[step]]\ntext = 'one' # short\npreset = 'welcome'\n\n";
    open("l.toml", "title = 'L' # mine\n\n" + first +
                       "# gone\n[[step]]\ntext = 'two'\n\n# last\n[[step]]\ntext = 'three' # stays\n");
    std::vector<LessonStep>& steps = desk.workspace.lesson.lesson.value().steps;
    steps[2].text = "3";
    steps[2].scenario()->start.kernel.square = true;
    askToSaveLesson(desk.workspace);
    desk.choose(path("l.toml"));
    EXPECT_EQ(
        read("l.toml"),
        "title = 'L' # mine\n\n" + first +
            "# gone\n[[step]]\ntext = 'two'\n\n# last\n[[step]]\ntext = \"3\" # stays\nedit.kernel.square = true\n");
    desk.workspace.lesson.position = 1;
    deleteLessonStep(desk.workspace);
    EXPECT_TRUE(desk.workspace.scenario().kernel.square);
    addLessonStep(desk.workspace);
    askToSaveLesson(desk.workspace);
    desk.choose(path("l.toml"));
    EXPECT_THAT(read("l.toml"), testing::AllOf(HasSubstr(first + "# last"), HasSubstr("# stays")));
    EXPECT_TRUE(readLesson(read("l.toml"), path("l.toml")) == desk.workspace.lesson.lesson);
}

TEST_F(Saving, AStepThatIsWrittenAfreshKeepsItsCommentsAndLineEndings) {
    open("l.toml", "\xEF\xBB\xBF[[Step]]\r\npreset = 'welcome'\r\n[[Step]]\r\ntext = '# no' # yes\r\n");
    deleteLessonStep(desk.workspace);
    askToSaveLesson(desk.workspace);
    desk.choose(path("l.toml"));
    const std::string saved = read("l.toml");
    EXPECT_THAT(saved, testing::StartsWith("\xEF\xBB\xBF# yes\r\n"));
    EXPECT_EQ(std::ranges::count(saved, '\r'), std::ranges::count(saved, '\n'));
    EXPECT_TRUE(readLesson(saved, path("l.toml")) == desk.workspace.lesson.lesson);
}

TEST_F(Saving, AScenarioOpensUnderAnyEnding) {
    open("a.orig", "data.values = [1, 2]\n");
    EXPECT_EQ(desk.workspace.scenarioDocument.path(), path("a.orig"));
}

TEST_F(Saving, TheRawDialogSuggestsALayoutAndComesBackAfterAWrongOne) {
    write("head_4x3x2.raw", std::string(48, '\1'));
    openPaths(desk.workspace, {path("head_4x3x2.raw")});
    desk.settle();
    const auto layout = [&]() -> RawLayout& { return *desk.workspace.dialogue.prompts.at(0).layout; };
    EXPECT_EQ(layout().request(), (DataLayout{ScalarType::Uint16, 1, Extent{4, 3, 2}}));
    EXPECT_EQ(layout().fit(), "The file has 48 bytes, which fits.");
    layout().size = {5, 4, 0};
    desk.answer("Load");
    EXPECT_THAT(layout().fit(), HasSubstr("leaves 8 for a header"));
    layout().offset = 8;
    desk.answer("Load");
    EXPECT_EQ(desk.prompt(), "");
    EXPECT_THAT(desk.workspace.scenario().data.size, ElementsAre(5, 4, 0));
    EXPECT_EQ(suggestRawLayout("a_10_20_int16.bin", 1200).request(),
              (DataLayout{ScalarType::Int16, 3, Extent{10, 20, 0}}));
    EXPECT_THAT(suggestRawLayout("volume.f64", 1000).size, ElementsAre(5, 5, 5));
}

} // namespace texelscope::test
