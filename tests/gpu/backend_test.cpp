#include "engine/verification.hpp"
#include "model/model.hpp"
#include "scenario/random/random_scenario.hpp"
#include "support/testing.hpp"

namespace texelscope::test {

TEST(Gpu, AgreesWithTheModelOnEveryPreset) {
    SKIP_WITHOUT_GPU();
    Engine engine(builtProgram("texelscope"));
    for (const std::string& name : presetNames()) {
        if (name == "own-kernel" || wouldHarmGpu(loadPreset(name))) continue;
        const Evaluation gpu = engine.evaluate({loadPreset(name), BackendChoice::Cuda});
        const Evaluation model = engine.evaluate({loadPreset(name), BackendChoice::Cpu});
        ASSERT_EQ(gpu.error, "") << name;
        EXPECT_EQ(faultIds(gpu.findings), faultIds(model.findings)) << name;
        if (gpu.lab) {
            EXPECT_TRUE(!gpu.agreement || gpu.agreement->holds()) << name;
            EXPECT_EQ(gpu.lab->accesses, model.lab->accesses) << name;
            EXPECT_EQ(gpu.firstFailure() != nullptr, model.lab->mayFault || model.firstFailure() != nullptr) << name;
            continue;
        }
        const std::size_t samples = gpu.outcome.statistics.samples;
        const auto matching = spreadsFetches(gpu.scenario()) ? closeSamples : agreeingSamples;
        EXPECT_EQ(matching(gpu.outcome, model.outcome), samples) << name;
        EXPECT_TRUE(gpu.outcome.statistics ==
                    measure(gpu.outcome.words.view(), gpu.outcome.kind, gpu.outcome.components))
            << name;
    }
}

TEST(Gpu, ReducesTheStatisticsOfItsOwnSamples) {
    SKIP_WITHOUT_GPU();
    const auto backend = makeGpuBackend();
    const auto expectRight = [&](const Scenario& scenario, std::string_view name) {
        const Outcome outcome = backend->prepare(scenario)->withSamples();
        EXPECT_TRUE(outcome.statistics == measure(outcome.words.view(), outcome.kind, outcome.components)) << name;
    };
    for (const std::string_view group : scenarioGroups()) {
        for (std::uint64_t seed = 0; seed < 40; ++seed)
            expectRight(randomScenario(group, seed, 1 + seed * 37), fmt::format("{} {}", group, seed));
    }
    // Shapes around the kernel's tiles, beyond its grid, and only partly launched.
    for (const char* edit : {"fetch.grid.count = [1, 1]", "fetch.grid.count = [127, 9]", "fetch.grid.count = [129, 7]",
                             "fetch.grid.count = [3, 20000]", "fetch.grid.count = [1000000, 2]",
                             "fetch.grid.count = [300, 300]\nkernel.grid = [3, 5, 1]"})
        expectRight(edited("welcome", edit), edit);
    expectRight(parse("data.size = [8, 8, 8]\nfetch.grid.count = [5, 3, 2000]"), "many slices");
}

TEST(Gpu, UploadsAgainOnlyWhenTheDataOrTheResourceChanged) {
    SKIP_WITHOUT_GPU();
    const auto backend = makeGpuBackend();
    const auto reuses = [&](const std::string& edit) {
        return backend->prepare(edited("welcome", edit))->outcome().calls[0].reused;
    };
    EXPECT_FALSE(reuses(""));
    EXPECT_TRUE(reuses("texture.filterMode = 'point'\nfetch.grid.count = 10"));
    EXPECT_FALSE(reuses("data.pattern = 'noise'"));
    EXPECT_FALSE(reuses("data.pattern = 'noise'\nresource.type = 'pitch2D'"));
}

} // namespace texelscope::test
