#include "emulator/emulator_fixture.hpp"

namespace texelscope::emulator::test {

using RaceChecks = EmulatorTest;

TEST_F(RaceChecks, ReadingANeighbourNeedsABarrier) {
    for (const bool waits : {true, false}) {
        const auto shift = [=] {
            int* const cells = dynamicShared<int>();
            store(cells + threadInBlock(), 1);
            if (waits) barrier();
            if (threadInBlock() > 0) load(cells + threadInBlock() - 1);
        };
        launch(1, 64, shift, 64 * sizeof(int));
        ASSERT_THAT(observations(), SizeIs(waits ? 0 : 1));
    }
    const seen::SharedRace& race = onlyFact<seen::SharedRace>();
    EXPECT_EQ(race.use, Use::Read);
    EXPECT_EQ(race.rival.use, Use::Write);
    EXPECT_EQ(race.rival.thread, (Index3{0, 0, 0}));
    EXPECT_FALSE(race.rival.place.empty());
    EXPECT_EQ(onlyObservation().threads->count, 63U);
}

TEST_F(RaceChecks, WritingTheSameValueIsNoRace) {
    launch(1, 64, [] { store(dynamicShared<int>(), 7); }, sizeof(int));
    EXPECT_THAT(observations(), IsEmpty());
    launch(1, 64, [] { store(dynamicShared<unsigned>(), threadInBlock()); }, sizeof(int));
    EXPECT_EQ(onlyFact<seen::SharedRace>().use, Use::Write);
}

TEST_F(RaceChecks, NeighbouringBytesAreNoRace) {
    launch(1, 16, [] { store(dynamicShared<std::uint8_t>() + threadInBlock(), 1); }, 16);
    EXPECT_THAT(observations(), IsEmpty());
}

TEST_F(RaceChecks, SharedMemoryHasBoundsAndStartsUnwrittenInEachBlock) {
    device().sharedDeclarations.push_back({{SeenMemory::Kind::Shared, 4 * sizeof(int), {}, "tile"}, sizeof(int)});
    const auto tile = [] { return at<int>(runningWorker->shared[1].range.first); };
    launch(1, 5, [=] { store(tile() + threadInBlock(), 1); });
    EXPECT_EQ(onlyFact<seen::SharedOverrun>().access.offset, 16);
    int read = -1;
    launch(1, 1, [&] { read = load(tile()); });
    EXPECT_EQ(lastFact<seen::UnwrittenSharedRead>().memory.name, "tile");
    EXPECT_EQ(read, 0);
}

TEST_F(RaceChecks, ACountWithNoAtomicLosesUpdatesAndThenRunsInOrder) {
    int* const count = upload(std::vector{0});
    launch(160, 32, [=] { store(count, load(count) + 1); });
    EXPECT_TRUE(lastFact<seen::GlobalRace>().losesUpdate);
    EXPECT_THAT(download(count, 1), ElementsAre(160 * 32));
}

TEST_F(RaceChecks, ABarrierThatSomeThreadsRunPastIsSeen) {
    launch(1, 8, [] {
        if (threadInBlock() < 3) barrier();
        runningWorker->scheduler.reachEnd();
    });
    EXPECT_EQ(onlyFact<seen::SkippedBarrier>().waiting, 3U);
    EXPECT_EQ(onlyObservation().threads->count, 5U);
}

TEST_F(RaceChecks, AWarpFunctionThatWaitsInVainGoesOn) {
    unsigned ended = 0;
    launch(1, 4, [&] {
        if (threadInBlock() < 2) exchange({texelscope_rt::WarpOperation::Sync, 0xF});
        barrier();
        ++ended;
    });
    EXPECT_EQ(onlyFact<seen::MissingLanes>().present, 0x3U);
    EXPECT_EQ(ended, 4U);
}

} // namespace texelscope::emulator::test
