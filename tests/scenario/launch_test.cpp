#include "codegen/program.hpp"
#include "diagnose/diagnose.hpp"
#include "formats/scenarios/scenario_writer.hpp"
#include "model/model.hpp"
#include "scenario/fetches/coordinates.hpp"
#include "scenario/fetches/launch.hpp"
#include "support/testing.hpp"

#include <array>
#include <numeric>

namespace texelscope::test {
namespace {

/// One fetch for each of `count` elements, which hold 0, 1, 2 and so on.
Scenario elementwise(std::size_t count, std::string_view kernel) {
    return parse(fmt::format("data.size = [{0}]\nresource.type = 'linear'\n"
                             "fetch.grid = {{from = 0, to = {0}, count = {0}}}\nkernel = {{{1}}}",
                             count, kernel));
}

std::vector<double> countingTo(std::size_t end) {
    std::vector<double> values(end);
    std::iota(values.begin(), values.end(), 0.0);
    return values;
}

Findings findingsOf(const Scenario& scenario) {
    const Outcome outcome = runModel(scenario, {});
    return diagnoseTexture(scenario, {}, &outcome);
}

constexpr std::array largeLaunches{
    "block = [1], grid = [5000]",
    "block = [256], grid = [4096]",
    "block = [1024], grid = [2147483647]",
    "block = [16, 1, 64], grid = [2147483647, 65535, 65535]",
    "grid = [20, 65535]",
};

struct Rejection {
    const char* kernel;
    FieldId field;
    const char* says;
};

constexpr auto rejections = std::to_array<Rejection>({
    {"grid = [0]", FieldId::KernelGrid, "0 blocks along x"},
    {"grid = [1, 0, 1]", FieldId::KernelGrid, "0 blocks along y"},
    {"grid = [1, 1, 0]", FieldId::KernelGrid, "0 blocks along z"},
    {"grid = [2147483648]", FieldId::KernelGrid, "2147483648 blocks along x, where the limit is 2147483647"},
    {"grid = [1, 65536]", FieldId::KernelGrid, "65536 blocks along y, where the limit is 65535"},
    {"grid = [1, 1, 65536]", FieldId::KernelGrid, "65536 blocks along z, where the limit is 65535"},
    {"block = [0]", FieldId::KernelBlock, "0 threads along x"},
    {"block = [16, 16, 0]", FieldId::KernelBlock, "0 threads along z"},
    {"block = [2048], grid = [1]", FieldId::KernelBlock, "2048 threads along x, where the limit is 1024"},
    {"block = [1, 1, 65]", FieldId::KernelBlock, "65 threads along z, where the limit is 64"},
    {"block = [64, 32]", FieldId::KernelBlock, "2048 threads in all"},
    {"block = [4294967295, 4294967295, 4294967295]", FieldId::KernelBlock, "4294967295 threads along x"},
});

void expectGpuToMatchModel(Engine& engine, const Scenario& scenario, std::string_view name) {
    const Evaluation gpu = engine.evaluate({scenario, BackendChoice::Cuda});
    ASSERT_EQ(gpu.error, "") << name;
    const Outcome model = runModel(scenario, gpu.device);
    const auto statusOf = [](const Call* failure) { return failure != nullptr ? failure->status : "cudaSuccess"; };
    EXPECT_EQ(statusOf(gpu.firstFailure()), statusOf(model.firstFailure())) << name;
    EXPECT_EQ(gpu.outcome.strayWrites, model.strayWrites) << name;
    EXPECT_EQ(agreeingSamples(gpu.outcome, model), model.statistics.samples) << name;
}

} // namespace

TEST(Launch, AGridUpToCudasLimitsWritesEverySample) {
    const std::vector<double> wanted = countingTo(5000);
    for (const char* kernel : largeLaunches) {
        const Scenario scenario = elementwise(5000, kernel);
        EXPECT_EQ(valuesOf(runModel(scenario, {})), wanted) << kernel;
        EXPECT_THAT(faultIds(findingsOf(scenario)), IsEmpty()) << kernel;
        EXPECT_EQ(parse(writeScenario(scenario, {})).kernel, scenario.kernel) << kernel;
    }
}

TEST(Launch, ARowMayHoldMillionsOfSamples) {
    const Scenario scenario = parse("fetch.grid.count = 16777216\nkernel = {block = [256], grid = [65536]}");
    EXPECT_EQ(resultShape(scenario), (Extent{16777216, 1, 1}));
}

TEST(Launch, AnEmptyOrOversizedOneIsRejectedAndItsFixWritesEverySample) {
    const std::vector<double> wanted = countingTo(1000);
    for (const auto& [kernel, field, says] : rejections) {
        SCOPED_TRACE(kernel);
        const Scenario scenario = elementwise(1000, kernel);
        const Outcome outcome = runModel(scenario, {});
        ASSERT_NE(outcome.firstFailure(), nullptr);
        EXPECT_EQ(outcome.firstFailure()->name, "cudaLaunchKernel");
        EXPECT_EQ(parse(writeScenario(scenario, {})).kernel, scenario.kernel);

        const Findings findings = findingsOf(scenario);
        EXPECT_EQ(findingCalled(findings, "too-few-threads"), nullptr);
        const Finding* finding = findingCalled(findings, "launch-invalid");
        ASSERT_NE(finding, nullptr);
        EXPECT_EQ(finding->verdict, Verdict::Rejected);
        EXPECT_EQ(finding->field, field);
        EXPECT_THAT(finding->message, HasSubstr(says));
        ASSERT_NE(finding->automaticFix(), nullptr);
        EXPECT_EQ(valuesOf(runModel(finding->automaticFix()->result, {})), wanted);
    }
}

TEST(Launch, AnAxisThatIsLeftOutIsOneAndAnExportKeepsAZero) {
    EXPECT_THAT(generateProgram(elementwise(100, "block = 256, grid = [0]")).text(),
                HasSubstr("<<<dim3(0, 1, 1), dim3(256, 1, 1)>>>"));
}

TEST(Launch, TooFewThreadsAreCounted) {
    const Findings findings = findingsOf(elementwise(1000, "block = [256], grid = [3]"));
    const Finding* finding = findingCalled(findings, "too-few-threads");
    ASSERT_NE(finding, nullptr);
    EXPECT_THAT(finding->message, HasSubstr("only 768 of the 1000 samples are written"));
    EXPECT_THAT(finding->message, HasSubstr("Launch the grid (4, 1, 1)"));
}

TEST(Launch, TheAutomaticGridFitsAStatedLaunch) {
    for (const char* text : {
             "data.size = [256]\nresource.type = 'linear'\nkernel = {block = [256], grid = [1]}",
             "data.size = [256]\nresource.type = 'linear'\nkernel = {block = [256], grid = [1], guard = '>'}",
             "data.size = [32, 32]\nkernel = {block = [16, 16], grid = [2, 2]}",
             "data.size = [8, 8, 8]\nkernel = {block = [8, 8, 8], grid = [1]}",
             "data.size = [8, 8]\nresource = {type = 'mipmappedArray', levels = 3}\n"
             "texture = {normalizedCoords = true, maxMipmapLevelClamp = 2}\nkernel = {block = [8, 8], grid = [1]}",
             "data.size = [8, 8]\nresource.surfaceLoadStore = true\n"
             "fetch = {function = 'surf2Dread', boundaryMode = 'zero'}\nkernel = {block = [8, 8], grid = [1]}",
         }) {
        const Scenario scenario = parse(text);
        const Extent shape = resultShape(scenario);
        EXPECT_EQ(launchFor(scenario.kernel, shape).covered(shape), shape) << text;
        EXPECT_THAT(faultIds(findingsOf(scenario)), IsEmpty()) << text;
    }
    const Scenario oneEach = parse("data.size = [32, 32]\nkernel = {block = [16, 16], grid = [2, 2]}");
    EXPECT_EQ(valuesOf(runModel(oneEach, {})), countingTo(1024));
}

TEST(Launch, AWrongGuardIsAFaultOnlyWhereAThreadGetsThrough) {
    EXPECT_THAT(faultIds(findingsOf(elementwise(512, "block = [256], guard = '>'"))), IsEmpty());
    EXPECT_THAT(faultIds(findingsOf(elementwise(500, "block = [256], guard = '>'"))), ElementsAre("guard-off-by-one"));
    EXPECT_THAT(faultIds(findingsOf(elementwise(500, "grid = [0], guard = '>'"))), Not(Contains("guard-off-by-one")));
}

TEST(Launch, OnlyAHugeGridLosesItsIdleBlocks) {
    const Extent shape{512, 3, 1};
    const Launch ordinary{{256, 1, 1}, {4096, 3, 1}};
    EXPECT_EQ(withoutIdleBlocks(ordinary, shape), ordinary);
    const Launch invalid{{256, 1, 1}, {4096, 65536, 1}};
    EXPECT_EQ(withoutIdleBlocks(invalid, shape), invalid);
    // The third block holds the thread that a wrong guard lets through.
    EXPECT_EQ(withoutIdleBlocks({{256, 1, 1}, launch_limits::grid}, shape).grid, (Extent{3, 3, 1}));
}

TEST(Gpu, RunsLargeLaunchesAsTheModelDoes) {
    SKIP_WITHOUT_GPU();
    Engine engine(builtProgram("texelscope"));
    for (const char* kernel : largeLaunches) expectGpuToMatchModel(engine, elementwise(5000, kernel), kernel);
    for (const char* kernel : {"block = [256], grid = [16384]", "block = [256], grid = [4096]",
                               "block = [256], grid = [2147483647], guard = '>'"})
        expectGpuToMatchModel(engine, elementwise(std::size_t{1} << 22, kernel), kernel);
}

TEST(Gpu, RejectsTheLaunchesThatTheModelRejects) {
    SKIP_WITHOUT_GPU();
    Engine engine(builtProgram("texelscope"));
    for (const Rejection& rejection : rejections)
        expectGpuToMatchModel(engine, elementwise(1000, rejection.kernel), rejection.kernel);
    expectGpuToMatchModel(engine, elementwise(1000, ""), "a sound launch afterwards");
}

} // namespace texelscope::test
