#include "formats/scenarios/scenario_writer.hpp"
#include "scenario/fields/fields.hpp"
#include "support/desk.hpp"
#include "support/random_edits.hpp"
#include "workspace/files/opening.hpp"
#include "workspace/files/saving.hpp"
#include "workspace/scenario/editing.hpp"
#include "workspace/scenario/typed_lists.hpp"

namespace texelscope::test {

TEST(Workspace, WhateverEditsAndFixesMakeOpensAgainEqual) {
    const TemporaryFolder folder;
    Desk desk;
    RandomEdits edits(countFrom("TEXELSCOPE_MONKEY_SEED", 1));
    std::size_t converted = 0;
    for (std::size_t step = 0; step < countFrom("TEXELSCOPE_MONKEY_STEPS", 1000); ++step) {
        edits.act(desk.workspace);
        if (step % 10 == 0) desk.settle();
        const Scenario& open = desk.workspace.scenario();
        const std::string text = writeScenario(open, folder.path());
        Scenario again;
        ASSERT_EQ(errorOf([&] { again = readScenario(text, folder.path() / "a.toml").scenario; }), "") << text;
        ASSERT_TRUE(again == open) << "step " << step << "\n" << text << "\n" << writeScenario(again, folder.path());
        converted += open.data.convert.empty() ? 0 : 1;
    }
    EXPECT_GT(converted, 20U);
}

TEST(Workspace, AsksBeforeLosingWorkAndSavesOnRequest) {
    const TemporaryFolder folder;
    Desk desk;
    Workspace& workspace = desk.workspace;
    setField(workspace, FieldId::TextureSrgb, {{1}});
    const Scenario mine = workspace.scenario();
    requestQuit(workspace);
    desk.answer("Cancel");
    EXPECT_FALSE(workspace.quit);
    openPreset(workspace, "gather");
    desk.answer("Save");
    desk.choose("/no/such/folder/a.toml");
    EXPECT_THAT(desk.prompt(), HasSubstr("cannot write"));
    EXPECT_TRUE(workspace.scenario() == mine);
    desk.answer("OK");
    openPreset(workspace, "gather");
    desk.answer("Save");
    desk.choose(folder.path() / "a.toml");
    EXPECT_TRUE(loadScenario(folder.path() / "a.toml").scenario == mine);
    EXPECT_TRUE(workspace.scenario() == loadPreset("gather"));
}

TEST(Workspace, ModifiedMeansDifferentFromWhatWasSaved) {
    Desk desk;
    Workspace& workspace = desk.workspace;
    setField(workspace, FieldId::TextureSrgb, {{1}});
    EXPECT_TRUE(workspace.scenarioDocument.isModified());
    setField(workspace, FieldId::TextureSrgb, {{0}});
    EXPECT_FALSE(workspace.scenarioDocument.isModified());
    openLesson(workspace, builtInLessons()[0]);
    workspace.lesson.lesson->title += "!";
    EXPECT_TRUE(workspace.lesson.isModified());
    workspace.lesson.lesson->title.pop_back();
    EXPECT_FALSE(workspace.lesson.isModified());
}

TEST(Workspace, CodeThatCameWithAFileWaitsForConsentAndTheUsersOwnDoesNot) {
    Desk desk("own-kernel");
    Workspace& workspace = desk.workspace;
    desk.settle();
    EXPECT_FALSE(workspace.runs.latest()->compilation);
    setKernelSource(workspace, "mine");
    EXPECT_TRUE(workspace.requestFor(workspace.scenario()).codeAllowed);
    pasteText(workspace, "kernel.source = 'theirs'");
    desk.settle();
    EXPECT_EQ(workspace.scenario().kernel.source, "theirs");
    EXPECT_FALSE(workspace.runs.latest()->compilation);
}

TEST(Workspace, AFragileCardIsSparedUnlessTheUserChoseIt) {
    Desk desk;
    Workspace& workspace = desk.workspace;
    workspace.consent.sparesCard = true;
    workspace.runs.moveTo({BackendChoice::Auto});
    EXPECT_FALSE(workspace.requestFor({}).faultsAllowed);
    workspace.runs.moveTo({BackendChoice::Cuda});
    EXPECT_TRUE(workspace.requestFor({}).faultsAllowed);
}

TEST(Workspace, RefusedInteropAsksForTheSamplesOnTheHost) {
    Desk desk;
    Runs& runs = desk.workspace.runs;
    runs.request(desk.workspace.requestFor(desk.workspace.scenario()), false);
    ASSERT_TRUE(eventually([&] {
        EXPECT_FALSE(runs.collect([](const EvaluationPtr&) { throw GpuError("refused"); }));
        return !runs.pending();
    }));
    EXPECT_EQ(runs.whyNoInterop(), "refused");
    desk.settle();
    EXPECT_FALSE(runs.latest()->request.keepOnGpu);
}

TEST(TypedLists, ReadWhatTheyPrintAndNameWhatIsWrong) {
    const Scenario s = loadPreset("texel-centres");
    EXPECT_TRUE(withTypedValues(s, valuesText(s.data)) == s);
    EXPECT_TRUE(withTypedPoints(s, pointsText(s.fetch)) == s);
    EXPECT_THAT(valuesOf(withTypedValues(s, "[1; 2,\n3]").data), ElementsAre(1, 2, 3));
    EXPECT_EQ(errorOf([&] { withTypedValues(s, "1 x"); }), "\"x\" is not a number");
    EXPECT_EQ(errorOf([&] { withTypedValues(parse("data.size = [2, 2]"), "1 2 3"); }),
              "3 values typed, but size 2 x 2 needs 4");
    EXPECT_EQ(errorOf([&] { withTypedValues(parse("data.type = 'uint8'\ndata.values = [1]"), "256"); }),
              "256 does not fit uint8");
    EXPECT_EQ(errorOf([&] { withTypedPoints(loadPreset("welcome"), "1 2 3"); }),
              "tex2D takes 2 numbers for each point");
}

} // namespace texelscope::test
