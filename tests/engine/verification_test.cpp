#include "engine/verification.hpp"
#include "model/model.hpp"
#include "scenario/random/random_scenario.hpp"
#include "scenario/tables/function_table.hpp"
#include "support/testing.hpp"

#include <set>

namespace texelscope::test {

TEST(Verification, CountsAndCutsDownWhatDiffers) {
    const auto faultyGpu = [](const Scenario& s) {
        Outcome outcome = runModel(s);
        std::vector<std::uint32_t> words = outcome.words.copy();
        words[2 * outcome.components] ^= 1;
        outcome.words = Shared<std::uint32_t>(std::move(words));
        return outcome;
    };
    const Verification result =
        verifyModel({.fetches = 50, .pointsPerScenario = 10, .groups = {"point"}, .record = true}, {}, faultyGpu,
                    [](std::size_t) {});
    EXPECT_EQ(result.tallies[0].agreeing, 45U);
    ASSERT_EQ(result.disagreements.size(), 5U);
    EXPECT_EQ(result.disagreements[0].second.fetch.points.size(), 1U);
    const TemporaryFolder folder;
    writeRecordings(folder.path() / "r.gz", result.recordings);
    EXPECT_EQ(readRecordings(folder.path() / "r.gz")[4].bits, result.recordings[4].bits);
}

TEST(Verification, TriesEveryFunctionOnItsOwnResourceAndEveryLevelOnMipmaps) {
    std::set<Function> tried;
    for (const std::string_view group : scenarioGroups()) {
        for (std::uint64_t seed = 0; seed < 60 && group != "wide" && group != "validity"; ++seed) {
            const Scenario s = randomScenario(group, seed, 1);
            const FunctionInfo& function = info(s.fetch.function);
            if (function.geometry == geometryOf(s) && function.choosesLevel() == hasMipLevels(s))
                tried.insert(function.id);
        }
    }
    for (const FunctionInfo& function : allFunctions()) EXPECT_TRUE(tried.contains(function.id)) << function.key;
}

} // namespace texelscope::test
