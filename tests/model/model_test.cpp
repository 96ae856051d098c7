#include "engine/verification.hpp"
#include "formats/scenarios/recordings.hpp"
#include "formats/scenarios/scenario_writer.hpp"
#include "model/model.hpp"
#include "model/simd/sweep.hpp"
#include "scenario/random/random_scenario.hpp"
#include "support/testing.hpp"

#include <hwy/targets.h>
#include <random>
#include <rapidcheck.h>

namespace texelscope::test {
namespace {

void expectReplay(std::string_view file, std::size_t atLeast, const std::function<Outcome(const Scenario&)>& run) {
    const std::vector<Recording> recordings = readRecordings(dataFile(file));
    EXPECT_GE(recordings.size(), atLeast);
    for (const Recording& want : recordings) {
        const Outcome outcome = run(parse(want.scenario));
        const Recording got = recordingOf(want.name, want.group, "", outcome);
        ASSERT_EQ(got.status, want.status) << want.name;
        ASSERT_EQ(got.failedCall, want.failedCall) << want.name;
        const auto same = [&](const auto& a, const auto& b) {
            return std::ranges::equal(a, b, [&](auto x, auto y) { return sameWord(outcome.kind, x, y); });
        };
        ASSERT_TRUE(std::ranges::equal(got.bits, want.bits, same)) << want.name;
    }
}

} // namespace

TEST(Model, ReplaysTheRecordedFetches) {
    expectReplay("fetches.jsonl.gz", 1270, [](const Scenario& s) { return runModel(s); });
}
TEST(Model, ReplaysARecordedVerification) {
    expectReplay("verified.jsonl.gz", 500, [](const Scenario& s) { return runModel(s); });
}

/// Surfaces, levels, gradients, blocks, normalized kinds and copies.
TEST(Model, ReplaysTheRecordedFeatures) {
    expectReplay("features.jsonl.gz", 500, [](const Scenario& s) { return runModel(s); });
}

TEST(Model, IsCloseToTheRecordedAnisotropicFetches) {
    std::size_t close = 0;
    std::size_t all = 0;
    for (const Recording& recording : readRecordings(dataFile("anisotropic.jsonl.gz"))) {
        const Outcome modelled = runModel(parse(recording.scenario));
        std::vector<std::uint32_t> words;
        for (const auto& sample : recording.bits) words.insert(words.end(), sample.begin(), sample.end());
        Outcome measured = modelled;
        measured.statistics = measure(words, modelled.kind, modelled.components);
        measured.words = Shared<std::uint32_t>(std::move(words));
        close += closeSamples(measured, modelled);
        all += recording.bits.size();
    }
    EXPECT_GT(close * 100, all * 90);
}

/// Fetches that only a rare rule gets right: the cube's reciprocal and corners, trilinear sums, and odd gradients.
TEST(Model, ReplaysTheRareRules) {
    expectReplay("rare.jsonl.gz", 60, [](const Scenario& s) { return runModel(s); });
}

TEST(Model, KeepsAsManyBitsOfACoordinateAsTheGpuDoes) {
    const auto bits = [](const char* size) {
        const Sampler sampler(parse(fmt::format("data = {{type = 'uint8', size = {}}}", size)));
        return std::array{sampler.axis(0, 0).fractionBits, sampler.axis(0, 2).fractionBits};
    };
    EXPECT_THAT(bits("[3, 3, 2300]"), ElementsAre(21, 21));
    EXPECT_THAT(bits("[3, 3, 2301]"), ElementsAre(22, 22));
    EXPECT_THAT(bits("[3, 3, 16385]"), ElementsAre(23, 23));
    EXPECT_THAT(bits("[3, 8500, 3]"), ElementsAre(22, 21));
}

TEST(Gpu, ReplaysTheRecordedFetches) {
    SKIP_WITHOUT_GPU();
    if (gpuInfo().architecture != 90) GTEST_SKIP() << "the recordings are from sm_90";
    const auto backend = makeGpuBackend();
    expectReplay("fetches.jsonl.gz", 1270, [&](const Scenario& s) { return backend->prepare(s)->withSamples(); });
}

TEST(Model, SweepHasTheTracedPathsBitsOnEveryInstructionSet) {
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        EXPECT_TRUE(rc::check([] {
            const auto seed = *rc::gen::resize(100, rc::gen::arbitrary<std::uint32_t>());
            constexpr auto groups = std::to_array<std::string_view>(
                {"point", "linear-1d", "linear-2d", "linear-3d", "extremes", "extremes", "mipmap", "wrong-type"});
            Scenario s = randomScenario(groups[seed % groups.size()], seed, 1);
            s.fetch.points = {};
            s.fetch.grid.count = {seed % 3 == 0 ? 64 : 1 + seed % 71, 5, 3, 2};
            s.fetch.grid.offset = {0.37, 0.11, 0.5, 0.8};
            const Sampler sampler(s);
            const Coordinates coordinates(s);
            const std::size_t components = componentsOf(s.fetch.type);
            std::vector<std::uint32_t> swept(coordinates.size() * components);
            sweep(sampler, coordinates, components, swept);
            Statistics expected{coordinates.size(), std::vector<ComponentStatistics>(components)};
            for (std::size_t i = 0; i < coordinates.size(); ++i) {
                const Words traced = sampler.fetch(coordinates.at(i));
                for (std::size_t c = 0; c < components; ++c) {
                    if (swept[i * components + c] != traced[c]) RC_FAIL(fmt::format("seed {}, sample {}", seed, i));
                    expected.components[c].add(wordValue(kindOf(s.fetch.type), traced[c]));
                }
            }
            RC_ASSERT(measure(swept, kindOf(s.fetch.type), components) == expected);
        })) << hwy::TargetName(target);
    }
    hwy::SetSupportedTargetsForTest(0);
}

TEST(Model, FloatSweepsRoundLikeTheTracedPathAtEveryScale) {
    std::mt19937 random(5);
    for (const std::uint32_t exponent : {0U, 50U, 62U, 100U, 127U, 240U}) {
        for (const std::uint32_t spread : {1U, 4U, 16U}) {
            // Short fractions make ties, and mixed signs make sums cancel.
            std::vector<std::uint32_t> texels(1024);
            for (std::uint32_t& texel : texels) {
                const auto bits = static_cast<std::uint32_t>(random());
                texel = (bits & (bits % 3 == 0 ? 0x80700000 : 0x807FFFFF)) | (exponent + (bits >> 23) % spread) << 23;
            }
            Scenario s = parse("data.size = [32, 32]\ntexture.filterMode = 'linear'\nfetch.grid.count = [128, 47]");
            const auto bytes = std::as_bytes(std::span(texels));
            s.data.values = Buffer(Bytes(bytes.begin(), bytes.end()));
            const Sampler sampler(s);
            const Coordinates coordinates(s);
            std::vector<std::uint32_t> traced;
            traced.reserve(coordinates.size());
            for (std::size_t i = 0; i < coordinates.size(); ++i) traced.push_back(sampler.fetch(coordinates.at(i))[0]);
            for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
                hwy::SetSupportedTargetsForTest(target);
                EXPECT_TRUE(runModel(s).words.copy() == traced) << hwy::TargetName(target) << ", exponent " << exponent;
            }
            hwy::SetSupportedTargetsForTest(0);
        }
    }
}

TEST(Model, TraceShowsEachStep) {
    const Sampler sampler(edited("texel-centres", "texture.normalizedCoords = true\ntexture.addressMode = 'wrap'"));
    const FetchTrace trace = sampler.trace({0.05, 0, 0, 0});
    const AxisStep& x = trace.footprint.steps[0][0];
    EXPECT_NEAR(x.scaled, 0.2, 1e-5);
    EXPECT_EQ(x.first, -1);
    EXPECT_THAT(x.index, ElementsAre(3, 0));
    EXPECT_EQ(x.fraction, 179);
    EXPECT_EQ(asFloat(trace.result[0]), (77 * 30 + 179 * 10) / 256.0F);
    EXPECT_NEAR(trace.exact[0], 0.3 * 30 + 0.7 * 10, 1e-6);
}

TEST(Model, WeightsAlwaysAddUp) {
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
        const Scenario s = randomScenario(seed % 2 == 0 ? "cubemap" : "mipmap", seed, 20);
        const Sampler sampler(s);
        for (const Point& point : s.fetch.points.view()) {
            const Footprint footprint = sampler.footprint(point);
            double total = 0;
            for (const Tap& tap : footprint.allTaps()) total += tap.weight;
            ASSERT_EQ(total, fullWeight);
        }
    }
}

TEST(Model, LimitsComeFromTheProfile) {
    const Scenario s = loadPreset("pitched-memory");
    EXPECT_EQ(runModel(s).status(), "cudaSuccess");
    EXPECT_EQ(runModel(s, {.pitchAlignment = 64}).status(), "cudaErrorInvalidValue");
}

} // namespace texelscope::test
