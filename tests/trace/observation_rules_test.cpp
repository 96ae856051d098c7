#include "diagnose/outline.hpp"
#include "support/testing.hpp"
#include "trace/rules/diagnosis.hpp"
#include "trace/rules/observed.hpp"

#include <magic_enum/magic_enum.hpp>
#include <set>

namespace texelscope::test {
namespace {

Place placeInLibrary(std::uint32_t line) { return {{{1, 16 * std::uint64_t{line}}}, {{"a.cu", line}}}; }

Observation overrunAt(std::uint32_t line, std::int64_t furthest, std::uint64_t step = 1) {
    const SeenMemory block{SeenMemory::Kind::Block, 40, placeInLibrary(2)};
    return {.fact = seen::Overrun{{Use::Write, 4, 40}, block, furthest},
            .when = {placeInLibrary(line), step},
            .threads = Culprits{"fill", {}, {10, 0, 0}, 3},
            .launchedAt = placeInLibrary(3)};
}

Finding judged(Fact fact) { return judgeObservation({std::move(fact), {}, "call", "status"}, false).value(); }

} // namespace

TEST(Observations, PassThroughTheirFileWithEveryPlace) {
    const Transfer transfer{.box = {4, 1, 1}, .from = TransferSide(), .direction = static_cast<CopyDirection>(77)};
    const std::vector<Observation> saved{overrunAt(9, 44),
                                         {seen::FaultyTransfer{transfer, TransferFault()}},
                                         {seen::Stopped{seen::Stopped::Reason::Time, 0.5}},
                                         {seen::OutputLost()}};
    const TemporaryFolder folder;
    saveObservations(saved, folder.path());
    std::vector<Observation> loaded = loadObservations(folder.path());
    ASSERT_EQ(loaded.size(), saved.size());
    for (std::size_t i = 0; i < saved.size(); ++i)
        EXPECT_EQ(judgeObservation(loaded[i], false)->message, judgeObservation(saved[i], false)->message);
    std::vector<Place> places;
    forEachPlace(loaded[0], [&](const Place& place) { places.push_back(place); });
    EXPECT_THAT(places, testing::IsSupersetOf({placeInLibrary(2), placeInLibrary(3), placeInLibrary(9)}));
}

TEST(ObservationRules, TheNumbersGiveTheHint) {
    EXPECT_EQ(judgeObservation(overrunAt(9, 44), false)->hint, Hint::None);
    EXPECT_EQ(judgeObservation(overrunAt(9, 160), false)->hint, Hint::AllocationInElements);
    EXPECT_EQ(judged(seen::RefusedLaunch{{{256, 1, 1}, {0, 1, 1}}}).hint, Hint::GridRoundedDown);
    EXPECT_EQ(judged(seen::RefusedLaunch{{{4096, 1, 1}, {256, 1, 1}}}).hint, Hint::GridAndBlockSwapped);
    EXPECT_EQ(judged(seen::RefusedLaunch{{{4096, 1, 1}, {4096, 1, 1}}}).hint, Hint::None);
    const auto sharedOverrun = [](SeenMemory::Kind kind) {
        return judged(seen::SharedOverrun{{Use::Read, 4, 16}, {.kind = kind, .bytes = 16, .name = "dynamic"}, 4}).hint;
    };
    EXPECT_EQ(sharedOverrun(SeenMemory::Kind::DynamicShared), Hint::DynamicSharedTooSmall);
    EXPECT_EQ(sharedOverrun(SeenMemory::Kind::Shared), Hint::None);
}

TEST(ObservationRules, EveryReasonForABadArgumentHasItsOwnSentence) {
    std::set<std::string> messages;
    for (const auto reason : magic_enum::enum_values<seen::BadArgument::Reason>())
        messages.insert(judged(seen::BadArgument{reason}).message);
    EXPECT_EQ(messages.size(), magic_enum::enum_count<seen::BadArgument::Reason>());
}

TEST(ObservationRules, OneMistakeInSeveralLaunchesIsOneFinding) {
    const Findings findings = judgeObservations({.observations = {overrunAt(9, 44), overrunAt(9, 48, 2)}});
    ASSERT_EQ(findings.size(), 1U);
    EXPECT_EQ(findings[0].times, 2U);
    EXPECT_EQ(findings[0].threads->count, 3U);
}

TEST(ObservationRules, AHelpersRefusedTexturesAreListedOnceForEachReason) {
    const auto pitched = [](std::size_t height, std::size_t pitch) {
        return TracedTexture{{placeInLibrary(5)},
                             "cudaCreateTextureObject",
                             std::string(invalidValueStatus),
                             {{8, height, 0},
                              {{32, 0, 0, 0}, ChannelKind::Float},
                              {.type = ResourceType::Pitch2D, .pitchInBytes = pitch}}};
    };
    EXPECT_THAT(diagnoseTrace({.textures = {pitched(2, 40), pitched(3, 40), pitched(2, 44)}}),
                testing::AllOf(testing::SizeIs(2), Each(testing::Field(&Finding::id, FindingId::PitchMisaligned))));
}

TEST(ObservationRules, ASymptomIsShownUnderItsOwnCauseAmongSeveralOfOneId) {
    Observation fatal = overrunAt(12, 44, 2);
    fatal.status = "cudaErrorIllegalAddress";
    Trace trace{.observations = {overrunAt(9, 44), fatal, {seen::UnfilledOnHost(), {placeInLibrary(20), 3}}}};
    trace.findings = judgeObservations(trace);
    const Findings findings = diagnoseTrace(trace);
    const std::vector<ShownFinding> shown = outline(findings);
    ASSERT_EQ(shown.size(), 2U);
    EXPECT_THAT(shown[0].symptoms, IsEmpty());
    EXPECT_THAT(shown[1].symptoms, ElementsAre(&findings[2]));
}

} // namespace texelscope::test
