#include "support/driver.hpp"

namespace texelscope::test {

TEST(Window, ShowsTexelsBeforeAndAfterSurfaceWritesAndExplainsARead) {
    Driver user("preset:surface-read");
    EXPECT_FALSE(Driver::shows("source.before.tag"));
    const auto show = [&](const std::string& edit) {
        user.workspace().replace(ScenarioDocument(edited("surface-read", edit)));
        user.studio().settle(false);
    };
    show("surface = {function = 'surf2Dwrite', values = 258}\nfetch.points = [[40, 1]]");
    EXPECT_EQ(Driver::textOf("source.before.tag"), "before the writes");
    EXPECT_THAT(Driver::textOf("fetch.bounds.x"), HasSubstr("outside \u2192 10"));
    EXPECT_EQ(Driver::textOf("fetch.bytes"), "02 01");
    EXPECT_THAT(Driver::textOf("fetch.written0"), HasSubstr("11 \u2192 258"));
    user.workspace().cues.reveal = FieldId::SurfaceValues;
    user.studio().settle(false);
    user.replaceText("surface.values.text", "5");
    EXPECT_THAT(user.valuesOnScreen(), ElementsAre(5));

    show("fetch = {boundaryMode = 'trap', points = [[40, 1]]}");
    EXPECT_THAT(Driver::textOf("fetch.boundary"), HasSubstr("would be stopped"));
}

} // namespace texelscope::test
