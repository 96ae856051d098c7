#include "support/testing.hpp"
#include "workspace/document.hpp"

namespace texelscope::test {

TEST(Document, AGestureIsOneStepOfUndo) {
    Document document(loadPreset("welcome"));
    for (const char* edit : {"data.size = [3, 3]", "data.size = [4, 4]"}) document.edit(edited("welcome", edit));
    document.finishGesture();
    document.undo();
    EXPECT_FALSE(document.isModified());
    EXPECT_FALSE(document.canUndo());
    document.redo();
    EXPECT_EQ(document.scenario().data.size[0], 4U);
    EXPECT_THAT(errorOf([&] { document.saveAs("/no/such/folder/a.toml"); }), HasSubstr("cannot write"));
    EXPECT_TRUE(document.isModified());
}

} // namespace texelscope::test
