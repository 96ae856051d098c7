#include "labs/labs.hpp"
#include "support/testing.hpp"

namespace texelscope::test {

TEST(Labs, TheModelInventsNoUndefinedValue) {
    EXPECT_THAT(modelLab(loadPreset("lab4-asked")).values, IsEmpty());
    EXPECT_TRUE(modelLab(loadPreset("lab4-asked")).mayFault);
    const LabResult padding = modelLab(loadPreset("lab4-width"));
    EXPECT_EQ(padding.pitch, 512U);
    EXPECT_EQ(std::count(padding.defined.begin(), padding.defined.end(), true), 6);
    const LabResult pastTheEnd = modelLab(edited("lab5-sound", "shared.guard = false"));
    EXPECT_TRUE(pastTheEnd.isDefined(8));
    EXPECT_FALSE(pastTheEnd.isDefined(9));
    EXPECT_THAT(modelLab(loadPreset("lab3-objects")).timings, IsEmpty());
}

TEST(Labs, DoublesKeepBitsThatFloatsLose) {
    EXPECT_EQ(modelLab(loadPreset("lab3-objects")).values[0], 600 + 4 * 0x1p-30);
    EXPECT_EQ(modelLab(edited("lab3-objects", "table.doubles = false")).values[0], 600);
}

TEST(Labs, ThePointerErrorIsTheCompilersOwn) {
    if (!nvrtcIsAvailable()) GTEST_SKIP() << "needs NVRTC";
    const Evaluation run = Engine(builtProgram("texelscope")).evaluate({loadPreset("lab5-asked"), BackendChoice::Cpu});
    EXPECT_THAT(run.lab->compilerLog, HasSubstr("\"int *\" is incompatible with parameter of type \"float *\""));
    EXPECT_TRUE(compileWithNvrtc(sharedLabSource(loadPreset("lab5-cast").shared), 0).succeeded);
}

TEST(Gpu, ALabSurvivesItsOwnFault) {
    SKIP_WITHOUT_GPU();
    Engine engine(builtProgram("texelscope"));
    const Evaluation faulting = engine.evaluate({loadPreset("lab4-asked")});
    ASSERT_NE(faulting.firstFailure(), nullptr);
    EXPECT_EQ(faulting.firstFailure()->status, "cudaErrorIllegalAddress");
    const Evaluation table = engine.evaluate({loadPreset("lab3-objects")});
    ASSERT_EQ(table.timings.size(), 3U);
    for (const Timing& timing : table.timings) EXPECT_TRUE(timing.agrees && timing.milliseconds > 0);
    EXPECT_EQ(table.lab->localBytes.at(0), 0U);
    EXPECT_GT(table.lab->localBytes.at(1), 0U);
    EXPECT_EQ(engine.evaluate({.scenario = loadPreset("lab2-layered"), .timeLayers = true}).timings.size(), 2U);
}

} // namespace texelscope::test
