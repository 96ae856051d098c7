#include "diagnose/diagnose.hpp"
#include "diagnose/seed_report.hpp"
#include "diagnose/sound_setups.hpp"
#include "model/model.hpp"
#include "support/testing.hpp"

namespace texelscope::test {

TEST(SoundSetups, RaiseNoWarningOrError) {
    SeedReport report;
    for (std::uint64_t seed = 0; seed < countFrom("TEXELSCOPE_SOUND_SEEDS", 1000); ++seed) {
        const auto [idiom, scenario] = soundSetup(seed);
        const Outcome outcome = runModel(scenario);
        if (outcome.firstFailure() != nullptr)
            report.add(fmt::format("{} fails", idiom), seed, outcome.status(), scenario);
        for (const Finding& finding : examineTexture(scenario, {}, &outcome)) {
            if (finding.isFault())
                report.add(fmt::format("{} raises {}", idiom, keyOf(finding.id)), seed, finding.message, scenario);
        }
    }
    EXPECT_TRUE(report.empty()) << report.text();
}

} // namespace texelscope::test
