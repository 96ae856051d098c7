#include "emulator/emulator_fixture.hpp"

#include <numeric>

namespace texelscope::emulator::test {

using DeviceLaunches = EmulatorTest;

/// Enough that the later blocks run on all cores, after the first have been searched for races.
constexpr unsigned manyBlocks = 160;
constexpr unsigned manyThreads = manyBlocks * warpLanes;

TEST_F(DeviceLaunches, EachThreadOfA3DGridRunsOnce) {
    constexpr std::size_t threads = std::size_t{6} * 24;
    int* const counts = upload(std::vector<int>(threads));
    launch({3, 1, 2}, {2, 3, 4}, [=] {
        const uint3 t = texelscope_threadIdx;
        int* const own =
            counts + ((texelscope_blockIdx.z * 3 + texelscope_blockIdx.x) * 24 + (t.z * 3 + t.y) * 2 + t.x);
        store(own, load(own) + 1);
    });
    EXPECT_THAT(download(counts, threads), Each(1));
    EXPECT_THAT(observations(), IsEmpty());
}

TEST_F(DeviceLaunches, ATreeReductionMeetsAtItsBarriersOnEveryCore) {
    constexpr unsigned threads = 64;
    constexpr unsigned blocks = 72;
    int* const sums = allocate<int>(blocks);
    const auto reduce = [=] {
        int* const own = dynamicShared<int>() + threadInBlock();
        store(own, static_cast<int>(threadInBlock()));
        for (unsigned half = threads / 2; half > 0; half /= 2) {
            barrier();
            if (threadInBlock() < half) store(own, load(own) + load(own + half));
        }
        if (threadInBlock() == 0) store(sums + texelscope_blockIdx.x, load(own));
    };
    launch(blocks, threads, reduce, threads * sizeof(int));
    EXPECT_THAT(download(sums, blocks), Each(63 * 32));
    EXPECT_THAT(observations(), IsEmpty());
}

TEST_F(DeviceLaunches, ShufflesAndVotesGiveEachLaneItsAnswer) {
    using texelscope_rt::WarpOperation;
    auto* const answers = allocate<std::array<texelscope_rt::Bits, 3>>(warpLanes);
    launch(1, warpLanes, [=] {
        const unsigned lane = threadInBlock();
        store(answers + lane, {exchange({WarpOperation::ShuffleDown, ~0U, lane, 2, 8}),
                               exchange({WarpOperation::Ballot, ~0U, lane < 3 ? 1U : 0U}), barrier(lane % 4 == 0)});
    });
    const auto got = download(answers, warpLanes);
    EXPECT_THAT(got[5], ElementsAre(7, 7, 8));
    EXPECT_THAT(got[6], ElementsAre(6, 7, 8));
}

TEST_F(DeviceLaunches, AtomicsHappenInTheOrderOfTheThreadsOnAnyNumberOfCores) {
    int* const counter = upload(std::vector{0});
    int* const tickets = allocate<int>(manyThreads);
    launch(manyBlocks, warpLanes, [=] { store(tickets + threadInGrid(), addAtomically(counter, 1)); });
    std::vector<int> inOrder(manyThreads);
    std::iota(inOrder.begin(), inOrder.end(), 0);
    EXPECT_EQ(download(tickets, manyThreads), inOrder);
    EXPECT_THAT(observations(), IsEmpty());
}

TEST_F(DeviceLaunches, WhatKernelsPrintWaitsForTheHostAndComesInOrder) {
    launch(manyBlocks, warpLanes, [] {
        if (threadInBlock() == 0)
            runningWorker->device.output.print(*runningWorker, std::to_string(texelscope_blockIdx.x) + " ");
    });
    EXPECT_EQ(printed(), "");
    EXPECT_TRUE(device().output.heldLaunch());
    synchronize();
    std::string inOrder;
    for (unsigned block = 0; block < manyBlocks; ++block) inOrder += std::to_string(block) + " ";
    EXPECT_EQ(printed(), inOrder);
}

TEST_F(DeviceLaunches, ARefusedLaunchIsUnnoticedUntilTheErrorIsAsked) {
    bool ran = false;
    EXPECT_EQ(launch(1, 1025, [&] { ran = true; }), cudaErrorInvalidValue);
    EXPECT_EQ(synchronize(), cudaSuccess);
    EXPECT_FALSE(ran);
    EXPECT_TRUE(onlyFact<seen::RefusedLaunch>().isUnnoticed);
    EXPECT_EQ(device().lastError({}, true), cudaErrorInvalidValue);
    EXPECT_FALSE(onlyFact<seen::RefusedLaunch>().isUnnoticed);
}

TEST_F(DeviceLaunches, OfALoopOfRefusedLaunchesTheLastSaysWhetherItIsNoticed) {
    for (const bool asks : {false, true, false}) {
        launch(0, 1, [] {});
        if (asks) device().lastError({}, true);
        EXPECT_EQ(onlyFact<seen::RefusedLaunch>().isUnnoticed, !asks);
    }
}

TEST_F(DeviceLaunches, AKernelMustBeInTheRegistry) {
    const KernelEntry unknown = [](const void* /*arguments*/) {};
    EXPECT_EQ(call([&] { device().launcher.submit({unknown}); }), cudaErrorInvalidDeviceFunction);
    device().kernels.add({.entry = unknown, .name = "bounded", .mostThreads = 64});
    EXPECT_EQ(call([&] { device().launcher.submit({unknown, 1, 65}); }), cudaErrorInvalidValue);
    auto* const stream = device().streams.create();
    EXPECT_EQ(call([&] { device().launcher.submit({unknown, 1, 64, 0, stream}); }), cudaSuccess);
    EXPECT_EQ(device().recorder.trace.launches.back().kernel, "bounded");
    EXPECT_EQ(device().recorder.trace.launches.back().stream, 1U);
}

TEST_F(DeviceLaunches, AFaultShowsOnceTheHostWaitsAndThenStays) {
    int* const null = nullptr;
    EXPECT_EQ(launch(1, 1, [=] { store(null, 1); }), cudaSuccess);
    EXPECT_EQ(call({}), cudaSuccess);
    EXPECT_EQ(synchronize(), cudaErrorIllegalAddress);
    EXPECT_EQ(call({}), cudaErrorIllegalAddress);
    EXPECT_EQ(call({}, Timing::Query), cudaSuccess);
}

TEST_F(DeviceLaunches, ALoopOfFaultyLaunchesIsCountedAndNotKept) {
    const int* const unfilled = allocate<int>(1);
    for (int turn = 0; turn < 100; ++turn) launch(1, 1, [=] { load(unfilled); });
    EXPECT_EQ(onlyObservation().when.times, 100U);
}

TEST_F(DeviceLaunches, TheDetailMarksWhatAllWorkersReadAndWrote) {
    restart({.request = {.wantsDetail = true}, .cores = cores});
    const int* const common = upload(std::vector{1, 2});
    int* const results = allocate<int>(manyThreads);
    // Only the later blocks, which run side by side, read the second value.
    launch(manyBlocks, warpLanes,
           [=] { store(results + threadInGrid(), load(common + (threadInGrid() >= 4096 ? 1 : 0))); });
    device().finishRecord();
    const std::vector<Snapshot>& snapshots = device().detail.gathered.snapshots;
    ASSERT_THAT(snapshots, SizeIs(2));
    EXPECT_THAT(snapshots[0].marks.copy(), Each(std::byte{byte_marks::filled | byte_marks::read}));
    EXPECT_THAT(snapshots[1].marks.copy(), Each(std::byte{byte_marks::filled | byte_marks::written}));
}

TEST_F(DeviceLaunches, TheLedgerIsTheSameOnAnyNumberOfCoresAndTellsValuesApart) {
    const auto hashWith = [&](std::size_t workers, int last) {
        restart({.request = {.ledger = LedgerRequest()}, .cores = workers});
        int* const results = allocate<int>(manyThreads);
        launch(manyBlocks, warpLanes,
               [=] { store(results + threadInGrid(), threadInGrid() + 1 == manyThreads ? last : 0); });
        device().finishRecord();
        const LedgerEntry entry = device().detail.gathered.ledger.entries.view()[0];
        EXPECT_EQ(entry.bytes, manyThreads * sizeof(int));
        return entry.hash;
    };
    EXPECT_EQ(hashWith(1, 5), hashWith(cores, 5));
    EXPECT_NE(hashWith(cores, 5), hashWith(cores, 6));
}

} // namespace texelscope::emulator::test
