#include "support/testing.hpp"
#include "workspace/scenario/scenario_document.hpp"

namespace texelscope::test {

TEST(ScenarioDocument, AGestureIsOneStepOfUndo) {
    ScenarioDocument document(loadPreset("welcome"));
    for (const char* edit : {"data.size = [3, 3]", "data.size = [4, 4]"}) document.edit(edited("welcome", edit));
    document.finishGesture();
    document.undo();
    EXPECT_FALSE(document.isModified());
    EXPECT_FALSE(document.canUndo());
    document.redo();
    EXPECT_EQ(document.scenario().data.size[0], 4U);
    EXPECT_THAT(errorOf([&] { document.writeTo("/no/such/folder/a.toml"); }), HasSubstr("cannot write"));
    EXPECT_TRUE(document.isModified());
}

TEST(ScenarioDocument, AFixsNotesOutlastEditsAndGoWithItsUndo) {
    ScenarioDocument document(loadPreset("welcome"));
    document.applyFix(edited("welcome", "data.size = [3, 3]"), std::vector<std::string>{"Multiply by 255."});
    document.apply(edited("welcome", "data.size = [4, 4]"));
    EXPECT_THAT(document.fixNotes(), ElementsAre("Multiply by 255."));
    document.undo();
    document.undo();
    EXPECT_THAT(document.fixNotes(), IsEmpty());
    document.redo();
    EXPECT_THAT(document.fixNotes(), ElementsAre("Multiply by 255."));
}

} // namespace texelscope::test
