#include "support/testing.hpp"
#include "trace/coverage.hpp"

#include <random>

namespace texelscope::test {

/// A tally remembers the texels of nearby fetches. One for each fetch has nothing to remember.
TEST(CoverageTally, CountsWhatEachFetchAloneWouldRead) {
    std::mt19937 random(1); // NOLINT(cert-msc32-c,cert-msc51-cpp): the same points each time
    for (const FunctionInfo& function : allFunctions()) {
        for (std::size_t variant = 0; variant < 8; ++variant) {
            Scenario scenario = scenarioFor(function);
            scenario.texture.addressMode.fill(static_cast<AddressMode>(variant % 4));
            if (variant >= 4) scenario.texture.filterMode = FilterMode::Point;
            Evaluation texture{{scenario}};
            prepareInspection(texture);
            if (!texture.sampler) continue;
            CoverageTally together(scenario, texture.sampler.get());
            CoverageTally apart(scenario, texture.sampler.get());
            for (int fetch = 0; fetch < 300; ++fetch) {
                Point point{};
                for (std::size_t k = 0; k < argumentsOf(function.id).size(); ++k) {
                    const double near = static_cast<double>(random() % 7) - 2;
                    point[k] = argumentsOf(function.id)[k].isInteger()
                                   ? near
                                   : (near + static_cast<double>(random() % 9) * 0.1249) /
                                         (scenario.texture.normalizedCoords ? 4 : 1);
                }
                together.add(point);
                CoverageTally alone(scenario, texture.sampler.get());
                alone.add(point);
                apart.merge(alone);
            }
            const Coverage counted = std::move(together).finish();
            EXPECT_EQ(counted.fetches, 300U);
            EXPECT_TRUE(std::ranges::equal(counted.reads.view(), std::move(apart).finish().reads.view()))
                << function.key << " " << variant;
        }
    }
}

} // namespace texelscope::test
