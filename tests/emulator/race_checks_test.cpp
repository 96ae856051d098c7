#include "emulator/emulator_fixture.hpp"

#include <numeric>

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
    const seen::Race& race = onlyFact<seen::Race>();
    EXPECT_EQ(race.access.use, Use::Read);
    EXPECT_EQ(race.rival.use, Use::Write);
    EXPECT_EQ(race.rival.thread, (Index3{0, 0, 0}));
    EXPECT_FALSE(race.rival.place.empty());
    EXPECT_EQ(onlyObservation().threads->count, 63U);
}

TEST_F(RaceChecks, WritingTheSameValueIsNoRace) {
    launch(1, 64, [] { store(dynamicShared<int>(), 7); }, sizeof(int));
    EXPECT_THAT(observations(), IsEmpty());
    launch(1, 64, [] { store(dynamicShared<unsigned>(), threadInBlock()); }, sizeof(int));
    EXPECT_EQ(onlyFact<seen::Race>().access.use, Use::Write);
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
    launch(160, 32, [=] { store(count, load(count) + 1, texelscope_rt::Update); });
    EXPECT_EQ(lastFact<seen::Race>().reason, seen::Race::Reason::LostUpdate);
    EXPECT_THAT(download(count, 1), ElementsAre(160 * 32));
}

TEST_F(RaceChecks, ARaceBetweenTheFirstBlockAndTheLastHasOneResultOnAnyNumberOfCores) {
    constexpr unsigned size = 300 * 64;
    std::vector<unsigned> numbers(size);
    std::iota(numbers.begin(), numbers.end(), 0U);
    std::vector<unsigned> inOrder = numbers;
    for (unsigned i = 0; i < size; ++i) inOrder[i] = inOrder[size - 1 - i] + 1;
    for (const std::size_t workers : {std::size_t{1}, cores}) {
        restart({.cores = workers});
        unsigned* const values = upload(numbers);
        launch(300, 64, [=] { store(values + threadInGrid(), load(values + size - 1 - threadInGrid()) + 1); });
        EXPECT_EQ(download(values, size), inOrder);
        EXPECT_EQ(observations().at(0).threads, (Culprits{"kernel", {150, 0, 0}, {0, 0, 0}, size / 2, 1}));
        EXPECT_EQ(std::get<seen::Race>(observations()[0].fact).rival.block, (Index3{149, 0, 0}));
    }
}

TEST_F(RaceChecks, ALaunchThatIsRunAgainHasItsEffectsOnce) {
    int* const values = upload(std::vector<int>(4096, 1));
    int* const fresh = allocate<int>(4096);
    launch(64, 64, [=] {
        if (threadInGrid() == 0) runningWorker->device.output.print(*runningWorker, "once");
        load(fresh + threadInGrid());
        store(fresh + threadInGrid(), 1);
        store(values + threadInGrid(), load(values + threadInGrid()) + 1);
    });
    synchronize();
    EXPECT_EQ(printed(), "once");
    EXPECT_THAT(download(values, 4096), Each(2));
    EXPECT_EQ(onlyObservation().threads->count, 4096U);
}

TEST_F(RaceChecks, OneRaceIsFoundAmongMoreHarmlessWritesThanAreWatchedAtOnce) {
    constexpr unsigned lines = 70 * 1024;
    int* const values = upload(std::vector<int>(std::size_t{lines} * 16));
    launch(2 * 70, 1024,
           [=] { store(values + std::size_t{threadInGrid() % lines} * 16, threadInGrid() == 2 * lines - 1 ? 2 : 1); });
    EXPECT_EQ(onlyFact<seen::Race>().access.offset, (lines - 1) * 64);
}

TEST_F(RaceChecks, AHandoverNeedsAFenceAndAnAtomicWhoseResultIsUsed) {
    for (const auto& [fences, acquires] : {std::pair{true, true}, {false, true}, {true, false}}) {
        restart({.cores = cores});
        int* const values = upload(std::vector{0, 0});
        launch(2, 1, [=] {
            Handovers& handovers = runningWorker->handovers;
            if (threadInGrid() == 0) store(values, 5);
            if (fences) handovers.fence(true);
            handovers.signal();
            if (addAtomically(values + 1, 1) == 0) return;
            if (acquires) handovers.acquire();
            load(values);
        });
        if (fences && acquires) EXPECT_THAT(observations(), IsEmpty());
        else
            EXPECT_EQ(onlyFact<seen::Race>().reason,
                      acquires ? seen::Race::Reason::NoFence : seen::Race::Reason::Unordered);
    }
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
