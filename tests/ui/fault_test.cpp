#include "support/driver.hpp"

namespace texelscope::test {

TEST(CardDamageDetector, NeedsSlowDrawingAfterSeveralRunsInARow) {
    // r: a GPU run; s: a slow frame; q: a quick one. The answer marks where damage is reported.
    const auto reports = [](std::string events) {
        CardDamageDetector detector;
        for (char& event : events) {
            if (event == 'r') detector.noteGpuRun();
            else if (detector.showsDamage(std::chrono::milliseconds(event == 's' ? 30 : 1))) event = '!';
        }
        return events;
    };
    EXPECT_EQ(reports("rsrqsrrsqqrsrs"), "rsrqsrrsqqr!rs");
    EXPECT_EQ(reports("rsrsrsrsrsrsrsrs"), "rsrsrsr!rsrsrsr!");
    EXPECT_EQ(reports("ssssrssssss"), "ssssrssssss");
    EXPECT_EQ(reports("rsrsrsrqrsrsrsrs"), "rsrsrsrqrsrsrsr!");
}

TEST(Gpu, TheWindowGoesOnAfterARealFault) {
    SKIP_UNLESS_FAULTS_ARE_ALLOWED();
    Driver user("preset:lab4-asked", {});
    if (user.studio().window().isFragile()) {
        EXPECT_TRUE(Driver::shows("lab.undefined"));
        EXPECT_THAT(Driver::textOf("status.path"), HasSubstr("would fault"));
        user.click("Fault for real");
    }
    EXPECT_EQ(Driver::textOf("lab.failure"), "cudaErrorIllegalAddress");

    // More edits than a damaged card's driver would survive.
    user.workspace().replace(ScenarioDocument(loadPreset("texel-centres")));
    for (int edit = 0; edit < 150; ++edit) {
        user.workspace().scenarioDocument.apply(
            edited("texel-centres", fmt::format("data.values = [{}, 20, 40, 30]", edit)));
        user.studio().settle();
        ASSERT_THAT(user.valuesOnScreen(), ElementsAre(edit, 20, 40, 30));
    }
    EXPECT_EQ(Driver::shows("prompt"), user.workspace().runs.path() == DisplayPath::Model);
}

} // namespace texelscope::test
