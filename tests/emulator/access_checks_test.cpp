#include "emulator/emulator_fixture.hpp"

#include <csignal>

namespace texelscope::emulator::test {

using AccessChecks = EmulatorTest;

TEST_F(AccessChecks, AnOverrunNamesItsFirstThreadAndCountsAllOnAnyNumberOfCores) {
    constexpr unsigned elements = 4200;
    for (const std::size_t workers : {std::size_t{1}, cores}) {
        restart({.cores = workers});
        int* const values = allocate<int>(elements);
        launch(160, 32, [=] { store(values + threadInGrid(), 1); });
        const seen::Overrun& overrun = onlyFact<seen::Overrun>();
        EXPECT_EQ(overrun.access.offset, elements * 4);
        EXPECT_EQ(overrun.furthest, 160 * 32 * 4);
        EXPECT_EQ(onlyObservation().threads, (Culprits{"kernel", {131, 0, 0}, {8, 0, 0}, 160 * 32 - elements, 1}));
        EXPECT_EQ(synchronize(), cudaSuccess);
    }
}

TEST_F(AccessChecks, AFarOverrunEndsTheThreadAndFailsTheKernel) {
    char* const bytes = allocate<char>(1 << 20);
    bool wentOn = false;
    launch(1, 2, [&] {
        store(bytes + (3 << 20), 1);
        wentOn = true;
    });
    EXPECT_FALSE(wentOn);
    EXPECT_EQ(onlyObservation().status, "cudaErrorIllegalAddress");
    EXPECT_EQ(onlyObservation().threads->count, 2U);
}

TEST_F(AccessChecks, AThreadThatOverrunsAndThenGoesWildIsCountedOnce) {
    char* const bytes = allocate<char>(4);
    launch(1, 4, [=] {
        for (const std::size_t index : {std::size_t{4}, std::size_t{1} << 30}) store(bytes + index, 1);
    });
    EXPECT_EQ(onlyObservation().threads->count, 4U);
}

TEST_F(AccessChecks, AnotherMistakeIsSeenAfterAnyNumberOfLaunchesOfTheFirst) {
    char* rows = nullptr;
    call([&] { rows = at<char>(device().memory.allocateRows({8, 4, 1})->range.first); });
    for (int turn = 0; turn <= 30; ++turn) launch(1, 1, [=] { store(rows + (turn < 30 ? 100 : 8), 1); });
    ASSERT_THAT(observations(), SizeIs(2));
    EXPECT_TRUE(lastFact<seen::PaddingAccess>().staysWithinPackedRows());
}

TEST_F(AccessChecks, UnfilledFreedAndPaddingBytesAreToldApart) {
    int* const values = allocate<int>(2);
    launch(1, 1, [=] { store(values, load(values + 1)); });
    EXPECT_EQ(onlyFact<seen::UnfilledRead>().access.offset, 4);
    launch(1, 1, [=] { load(values); });
    EXPECT_THAT(observations(), SizeIs(1));

    call([&] { device().memory.free(*device().memory.blockAround(addressOf(values))); });
    launch(1, 1, [=] { load(values); });
    EXPECT_TRUE(lastFact<seen::FreedAccess>().memory.isFreed);

    int* rows = nullptr;
    call([&] { rows = at<int>(device().memory.allocateRows({8, 4, 1})->range.first); });
    launch(1, 8, [=] { store(rows + threadInGrid(), 0); });
    EXPECT_EQ(lastFact<seen::PaddingAccess>().furthest, 28);
}

TEST_F(AccessChecks, AKernelReachesOnlyTheHostMemoryThatCudaKnows) {
    int* const pinned = allocate<int>(1, MemoryKind::Pinned);
    launch(1, 1, [=] { store(pinned, load(pinned) + 1); });
    EXPECT_THAT(observations(), IsEmpty());
    static int global = 0;
    launch(1, 1, [] { store(&global, 1); });
    EXPECT_TRUE(onlyFact<seen::HostMemoryAccess>().isGlobalVariable);
    EXPECT_EQ(global, 0);
}

TEST_F(AccessChecks, AConstantMustBeSetByTheHost) {
    static int constant = 0;
    const Range range{addressOf(&constant), sizeof constant};
    device().variables.add({.name = "weight", .range = range, .isConstant = true, .awaitsValue = true});
    device().hostChecks.addDeviceVariable(range);
    launch(1, 1, [] { load(&constant); });
    EXPECT_EQ(onlyFact<seen::UnsetConstantRead>().variable.name, "weight");
    launch(1, 1, [] { store(&constant, 1); });
    EXPECT_EQ(lastFact<seen::ConstantWritten>().variable.name, "weight");
    device().hostChecks.check(addressOf(&constant), sizeof constant, true, 1);
    EXPECT_EQ(lastFact<seen::HostAccess>().reason, seen::HostAccess::Reason::DeviceVariable);
}

TEST_F(AccessChecks, TheHostCrashesOnADevicePointer) {
    const int* const values = allocate<int>(4);
    const ProgramEnded ended = endOf([&] { device().hostChecks.check(addressOf(values), sizeof(int), false, 1); });
    EXPECT_EQ(std::get<seen::HostAccess>(ended.last.fact).reason, seen::HostAccess::Reason::DeviceMemory);
    EXPECT_EQ(ended.signal, SIGSEGV);
}

TEST_F(AccessChecks, AHostOverrunIsSeenOnceAndStoppedBeforeItSpreads) {
    const Address block = addressOf(device().heap.allocate(16, 1, false));
    const auto overrun = [&] {
        for (Address address = block;; ++address) device().hostChecks.check(address, 1, true, 2);
    };
    EXPECT_EQ(std::get<seen::HostCrash>(endOf(overrun).last.fact).reason, seen::HostCrash::Reason::OverrunSpreads);
    EXPECT_EQ(onlyFact<seen::HostAccess>().access.offset, 16);
}

} // namespace texelscope::emulator::test
