#include "model/quick/quick_sampler.hpp"
#include "model/setup.hpp"
#include "model/simd/lanes.hpp"
#include "model/simd/sweep.hpp"
#include "model/simd/windows.hpp"
#include "scenario/random/random_scenario.hpp"
#include "support/testing.hpp"

#include <hwy/targets.h>
#include <random>

namespace texelscope::test {
namespace {

void onEveryInstructionSet(const std::function<void()>& check) {
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        SCOPED_TRACE(hwy::TargetName(target));
        hwy::SetSupportedTargetsForTest(target);
        check();
    }
    hwy::SetSupportedTargetsForTest(0);
}

/// Checks every fetch of the scenario, one at a time and all at once.
void expectTheSamplersBits(const Scenario& s) {
    const Sampler sampler(s);
    const Coordinates coordinates(s);
    const std::size_t components = componentsOf(s.fetch.type);
    std::vector<Words> expected(coordinates.size());
    std::vector<ArgumentWords> arguments(coordinates.size());
    for (std::size_t i = 0; i < coordinates.size(); ++i) {
        expected[i] = sampler.fetch(coordinates.at(i));
        arguments[i] = argumentWords(s.fetch.function, coordinates.at(i));
    }
    onEveryInstructionSet([&] {
        const QuickSampler quick(sampler);
        std::vector<std::uint32_t> swept(coordinates.size() * components);
        sweep(sampler, coordinates, components, swept);
        for (std::size_t i = 0; i < coordinates.size(); ++i) {
            ASSERT_EQ(quick.fetch(arguments[i]), expected[i]) << describeFetch(s.fetch, coordinates.at(i));
            for (std::size_t c = 0; c < components; ++c)
                ASSERT_EQ(swept[i * components + c], expected[i][c]) << describeFetch(s.fetch, coordinates.at(i));
        }
    });
}

/// Runs `check` on the group's scenarios that get a texture object, until one fails.
void forRandomScenarios(std::string_view group, std::size_t seeds, std::size_t points,
                        const std::function<void(Scenario, std::mt19937&)>& check) {
    for (std::uint32_t seed = 0; seed < seeds * countFrom("TEXELSCOPE_QUICK_ROUNDS", 1) && !testing::Test::HasFailure();
         ++seed) {
        SCOPED_TRACE(fmt::format("{}, seed {}", group, seed));
        const Scenario s = randomScenario(group, seed, points);
        std::mt19937 random(seed);
        if (predictSetup(s, planFor(s, {}), {}).hasTexture) check(s, random);
    }
}

/// Where a quick path's shortcuts end: zeros, denormals, the limits of its ranges, and what is not finite.
float awkwardFloat(std::mt19937& random) {
    constexpr std::array landmarks{0.0F,
                                   0x1p-140F,
                                   0x1p-126F,
                                   0x1p-120F,
                                   0x1p-40F,
                                   0x1p-21F,
                                   0x1p-9F,
                                   0.5F,
                                   1.0F,
                                   2.0F,
                                   64.0F,
                                   1000.3F,
                                   0x1p20F,
                                   0x1p31F,
                                   0x1p120F,
                                   0x1p126F,
                                   std::numeric_limits<float>::infinity()};
    const std::uint32_t near =
        asWord(landmarks[random() % landmarks.size()]) + static_cast<std::uint32_t>(random() % 3) - 1;
    return random() % 2 == 0 ? asFloat(near) : -asFloat(near);
}

std::size_t quickFetches(const Scenario& s) {
    const Sampler sampler(s);
    const QuickSampler quick(sampler);
    const Coordinates coordinates(s);
    std::size_t count = 0;
    Words result{};
    for (std::size_t i = 0; i < coordinates.size(); ++i)
        count += quick.tryFetch(argumentWords(s.fetch.function, coordinates.at(i)), result) ? 1U : 0U;
    return count;
}

} // namespace

TEST(QuickFetch, HasTheSamplersBitsInEveryGroup) {
    for (const std::string_view group : scenarioGroups()) {
        forRandomScenarios(group, group == "wide" ? 20 : 60, 150,
                           [](const Scenario& s, std::mt19937&) { expectTheSamplersBits(s); });
    }
}

TEST(QuickFetch, HasTheSamplersBitsForAwkwardArguments) {
    for (const std::string_view group : {"point", "linear-1d", "linear-2d", "linear-3d", "wide", "cubemap", "mipmap"}) {
        forRandomScenarios(group, group == "wide" ? 20 : 50, 150, [](Scenario s, std::mt19937& random) {
            std::vector<Point> points = s.fetch.points.copy();
            for (Point& point : points) {
                for (double& argument : point) argument = random() % 2 == 0 ? awkwardFloat(random) : argument;
                // Directions whose components tie, or nearly.
                if (random() % 4 == 0)
                    point[random() % 3] = asFloat(asWord(static_cast<float>(point[random() % 3])) ^
                                                  static_cast<std::uint32_t>(random() % 2));
            }
            s.fetch.points = Shared<Point>(std::move(points));
            expectTheSamplersBits(s);
        });
    }
}

TEST(QuickFetch, RoundsFloatsLikeTheSamplerAtEveryScale) {
    for (const std::string_view group : {"linear-2d", "linear-3d", "cubemap", "mipmap"}) {
        forRandomScenarios(group, 150, 100, [](Scenario s, std::mt19937& random) {
            if (kindOf(s.data.type) != ChannelKind::Float) return;
            const bool half = s.data.type == ScalarType::Float16;
            constexpr std::array singleFields{0U, 0U, 20U, 60U, 63U, 120U, 240U, 252U};
            constexpr std::array halfFields{0U, 0U, 12U, 28U};
            const std::uint32_t lowestField =
                half ? halfFields[random() % halfFields.size()] : singleFields[random() % singleFields.size()];
            const std::uint32_t spread = std::array{1U, 4U, 16U, 250U}[random() % 4];
            const std::uint32_t fractionBits = half ? 10 : 23;
            // Short fractions make ties, mixed signs make sums cancel, and all negative with no fraction makes -0.
            const std::uint32_t keptBits = std::array{0U, 3U, fractionBits}[random() % 3];
            const bool allNegative = random() % 3 == 0;
            Bytes texels = s.data.values.copy();
            for (std::size_t at = 0; at < texels.size(); at += bytesOf(s.data.type)) {
                const auto bits = static_cast<std::uint32_t>(random());
                const std::uint32_t sign = allNegative ? 1 : bits >> 31;
                const std::uint32_t field = std::min(lowestField + (bits >> 23 & 0xFF) % spread, half ? 31U : 255U);
                const std::uint32_t texel = (sign << (half ? 5 : 8) | field) << fractionBits |
                                            (bits & ((1U << keptBits) - 1)) << (fractionBits - keptBits);
                std::memcpy(&texels[at], &texel, bytesOf(s.data.type));
            }
            s.data.values = Buffer(std::move(texels));
            expectTheSamplersBits(s);
            s.fetch.points = {};
            s.fetch.grid.count = forEachArgument<std::size_t>(1);
            s.fetch.grid.count->at(0) = 67;
            s.fetch.grid.count->at(1) = 3;
            expectTheSamplersBits(s);
        });
    }
}

TEST(QuickFetch, SweepsAddTheSlicesOfTwoLevelsInPairs) {
    Scenario s = parse(
        "data.size = [8, 8, 8]\nresource = {type = 'mipmappedArray', levels = 2}\n"
        "texture = {filterMode = 'linear', mipmapFilterMode = 'linear', addressMode = 'clamp', maxMipmapLevelClamp = "
        "1}\n"
        "fetch.grid = {from = [0, 0, 0, 0], to = [1, 1, 1, 1], count = [128, 4, 16, 5], offset = [0.3, 0.3, 0, 0.02]}");
    // Slices of very different sizes, so that cutting their sums shows, and of both signs, so that the rest cancels.
    std::mt19937 random(1);
    std::vector<double> values(hostLevels(s).back().endTexel());
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = std::ldexp(static_cast<double>(random() % 2000000) - 1e6, static_cast<int>(i / 16 * 5 % 13));
    s.data.values = Buffer(packScalars(ScalarType::Float32, values));
    expectTheSamplersBits(s);
}

TEST(QuickFetch, TakesTheQuickPathForOrdinaryFetches) {
    for (const std::string_view group : {"point", "linear-1d", "linear-2d", "linear-3d", "srgb", "cubemap", "mipmap"}) {
        forRandomScenarios(group, 60, 40, [](Scenario s, std::mt19937&) {
            const Sampler sampler(s);
            const bool blendsLevels =
                s.texture.mipmapFilterMode == FilterMode::Linear && s.resource.type == ResourceType::MipmappedArray;
            const bool volume = sampler.dimensions() == 3;
            if (blendsLevels && (volume || resultKind(s) != ChannelKind::Float)) return;
            if (sampler.codec(0).sRGB && sampler.filters() && (blendsLevels || volume)) return;
            if (info(s.fetch.function).takesGradients()) return;
            s.texture.seamlessCubemap = false;
            // A direction of 0 and a result of -0 come up now and then.
            EXPECT_GE(quickFetches(s), s.fetch.points.size() - 2);
        });
    }
}

TEST(QuickFetch, LeavesOnlyTheEdgesOfASeamlessCubeToTheSampler) {
    const Scenario s =
        parse("data = {size = [64, 64, 6], channels = 4, pattern = 'noise'}\nresource.cubemap = true\n"
              "texture = {filterMode = 'linear', seamlessCubemap = true}\nfetch.grid.count = [40, 40, 2]");
    expectTheSamplersBits(s);
    EXPECT_GT(quickFetches(s), Coordinates(s).size() * 9 / 10);
    EXPECT_LT(quickFetches(s), Coordinates(s).size());
}

TEST(QuickFetch, BlendsZerosOnTheQuickPath) {
    for (const std::string_view type : {"float32", "float16"}) {
        const Scenario s = parse(fmt::format("data = {{size = [8, 8], type = '{}', pattern = 'impulse'}}\n"
                                             "texture.filterMode = 'linear'\nfetch.grid.count = [30, 30]",
                                             type));
        EXPECT_EQ(quickFetches(s), Coordinates(s).size()) << type;
    }
}

TEST(QuickFetch, ReadsAZeroBesideLargeTexelsOnTheQuickPath) {
    const Scenario s = parse("data = {size = [2, 2, 2], values = [0, 5e6, 5e6, 5e6, 5e6, 5e6, 5e6, 5e6]}\n"
                             "texture.filterMode = 'linear'\nfetch.points = [[0.5, 0.5, 0.5], [1, 1, 0.5]]");
    expectTheSamplersBits(s);
    EXPECT_EQ(quickFetches(s), 2U);
}

TEST(QuickFetch, LocatesOrdinaryPointsInVectors) {
    for (const std::string_view group : {"point", "linear-1d", "linear-2d", "linear-3d"}) {
        forRandomScenarios(group, 20, blockPoints, [](const Scenario& s, std::mt19937&) {
            const Sampler sampler(s);
            const std::optional<QuickLayout> layout = quickLayout(sampler);
            if (s.resource.type == ResourceType::MipmappedArray || sampler.isCube()) return;
            ASSERT_TRUE(layout && !layout->choosesLevel);
            BlockArguments arguments{};
            for (std::size_t i = 0; i < blockPoints; ++i) {
                const ArgumentWords words = argumentWords(s.fetch.function, s.fetch.points[i]);
                for (std::size_t k = 0; k < maxArguments; ++k) arguments[k][i] = words[k];
            }
            BlockFootprints footprints{};
            EXPECT_FALSE(locateLanes(*layout, arguments, blockPoints, footprints));
        });
    }
}

TEST(QuickFetch, SweepsListsOfManyBlocks) {
    for (const std::string_view group : {"linear-2d", "linear-3d", "cubemap", "extremes", "wrong-type"})
        forRandomScenarios(group, 2, 8500, [](const Scenario& s, std::mt19937&) { expectTheSamplersBits(s); });
}

TEST(QuickFetch, SweepsGridsOfCubes) {
    forRandomScenarios("cubemap", 30, 1, [](Scenario s, std::mt19937& random) {
        s.fetch.points = {};
        s.fetch.grid.count = {1 + random() % 40, 7, 2, 2};
        expectTheSamplersBits(s);
    });
}

TEST(QuickFetch, SweepsFloatRowsThroughWindows) {
    for (const std::string_view mode : {"wrap", "clamp", "mirror", "border"}) {
        for (const int channels : {1, 2, 4}) {
            SCOPED_TRACE(fmt::format("{}, {} channels", mode, channels));
            const Scenario s =
                parse(fmt::format("data = {{size = [1000, 3], channels = {}, pattern = 'noise'}}\n"
                                  "texture = {{filterMode = 'linear', normalizedCoords = true, addressMode = '{}', "
                                  "borderColor = [1, 2, 3, 4]}}\n"
                                  "fetch.grid = {{from = [-0.003, -0.1], to = [1.003, 1.1], count = [1100, 4]}}",
                                  channels, mode));
            expectTheSamplersBits(s);
        }
    }
}

TEST(QuickFetch, WindowsLeaveOutOnlyTheColumnWhereARowWraps) {
    constexpr std::int32_t width = 256;
    std::array<std::vector<std::int32_t>, 2> texels;
    for (std::int32_t x = 0; x < width; ++x) {
        texels[0].push_back(x);
        texels[1].push_back((x + 1) % width);
    }
    onEveryInstructionSet([&] {
        const std::optional<Windows> windows = windowsFor(texels, width, 4);
        ASSERT_TRUE(windows);
        EXPECT_THAT(windows->misfits, ElementsAre(width - 1));
    });
}

TEST(QuickFetch, TakesArgumentsAsAKernelPassesThem) {
    const Sampler sampler(scenarioFor(info(Function::Tex2DLayered)));
    const QuickSampler quick(sampler);
    EXPECT_EQ(quick(1.5F, 2.5F, 2), sampler.fetch({1.5, 2.5, 2}));
    EXPECT_EQ(quick(1.5F, 2.5F, -1), sampler.fetch({1.5, 2.5, 3}));
}

} // namespace texelscope::test
