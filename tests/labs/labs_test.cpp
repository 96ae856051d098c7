#include "base/assets.hpp"
#include "codegen/program.hpp"
#include "engine/follow_up.hpp"
#include "labs/labs.hpp"
#include "labs/shared/shared_lab.hpp"
#include "support/testing.hpp"

#include <cmath>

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
    SKIP_UNLESS_FAULTS_ARE_ALLOWED();
    Engine engine(builtProgram("texelscope"));
    const Evaluation faulting = engine.evaluate({loadPreset("lab4-asked")});
    ASSERT_NE(faulting.firstFailure(), nullptr);
    EXPECT_EQ(faulting.firstFailure()->status, "cudaErrorIllegalAddress");
    EXPECT_EQ(engine.evaluate({loadPreset("lab4-pitch")}).firstFailure(), nullptr);
}

TEST(Labs, TheKernelOnScreenIsTheOneThatRunsAndIsExported) {
    const Scenario lab = loadPreset("lab5-sound");
    const std::string kernel(asset("labs/distance.cuh"));
    ASSERT_THAT(kernel, HasSubstr("__syncthreads"));
    EXPECT_THAT(sharedLabSource(lab.shared), HasSubstr("    __syncthreads();\n    if (i < arraySize) d[i] = sum;\n"));
    SharedLab careless = lab.shared;
    careless.guard = careless.barrierAfterRead = false;
    EXPECT_THAT(sharedLabSource(careless),
                HasSubstr("    __syncthreads();\n    sum = d[i];\n    sum += d[j];\n    d[i] = sum;\n"));
    EXPECT_THAT(generateProgram(lab).text(), HasSubstr(kernel));
    std::vector<double> expected(9, std::sqrt(2.0F));
    expected.push_back(1);
    EXPECT_EQ(modelLab(lab).values, expected);
}

TEST(Gpu, GivesLabFivesAccessesAndDefinedValuesInEveryVariant) {
    SKIP_WITHOUT_GPU();
    Engine engine(builtProgram("texelscope"));
    for (unsigned variant = 0; variant < 32; ++variant) {
        Scenario s = loadPreset("lab5-sound");
        const auto has = [&](unsigned bit) { return (variant >> bit & 1) != 0; };
        s.shared = {.threads = has(0) ? 40 : 10,
                    .arraySize = 12,
                    .offset = has(1) ? -3 : 2,
                    .guard = has(2),
                    .barrierAfterFill = has(3),
                    .barrierAfterRead = has(4)};
        const Evaluation gpu = engine.evaluate({s, BackendChoice::Cuda});
        EXPECT_EQ(gpu.lab->accesses, modelLab(s).accesses) << variant;
        EXPECT_TRUE(!gpu.agreement || gpu.agreement->holds()) << variant;
    }
}

TEST(Gpu, TimesEachWayOfReadingATable) {
    SKIP_WITHOUT_GPU();
    Engine engine(builtProgram("texelscope"));
    const Evaluation table = engine.evaluate({loadPreset("lab3-objects")});
    ASSERT_EQ(table.lab->timings.size(), 3U);
    for (const Timing& timing : table.lab->timings) EXPECT_TRUE(timing.agrees && timing.milliseconds > 0);
    EXPECT_EQ(table.lab->localBytes.at(0), 0U);
    EXPECT_GT(table.lab->localBytes.at(1), 0U);
    EXPECT_EQ(timeLayeredAndVolume(loadPreset("lab2-layered")).size(), 2U);
}

} // namespace texelscope::test
