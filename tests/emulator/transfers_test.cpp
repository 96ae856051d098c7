#include "emulator/emulator_fixture.hpp"

#include <numeric>

namespace texelscope::emulator::test {

class DeviceTransfers : public EmulatorTest {
protected:
    BlockPointer allocateRows(const Extent& box) {
        BlockPointer block;
        call([&] { block = device().memory.allocateRows(box); });
        return block;
    }

    cudaError_t copyRows(Address to, std::size_t toPitch, const void* from, std::size_t pitch, const Extent& box) {
        return call([&] {
            submit(device(), copyOf(pointerOperand(device(), at(to), toPitch), pointerOperand(device(), from, pitch),
                                    TransferShape::Rows, box, CopyDirection::Default, nullptr));
        });
    }

    std::vector<char> host = std::vector<char>(4096, 1);
};

TEST_F(DeviceTransfers, RowsLandAPitchApart) {
    std::iota(host.begin(), host.begin() + 12, char{0});
    const BlockPointer block = allocateRows({4, 3, 1});
    ASSERT_EQ(copyRows(block->range.first, block->rows.pitch, host.data(), 4, {4, 3, 1}), cudaSuccess);
    EXPECT_THAT(download(at<char>(block->range.first + 2 * block->rows.pitch), 4), ElementsAre(8, 9, 10, 11));
    EXPECT_THAT(observations(), IsEmpty());
}

TEST_F(DeviceTransfers, ARefusedCopyMovesNothing) {
    char* const small = upload(std::vector<char>(8, 7));
    EXPECT_EQ(copy(small, host.data(), 9), cudaErrorInvalidValue);
    EXPECT_EQ(onlyFact<seen::FaultyTransfer>().fault->kind, TransferFault::Kind::Overrun);
    EXPECT_THAT(download(small, 8), Each(7));
    EXPECT_EQ(copy(host.data(), small, 8, CopyDirection::HostToDevice), cudaErrorInvalidValue);
    EXPECT_EQ(lastFact<seen::FaultyTransfer>().fault->kind, TransferFault::Kind::HostPointer);
}

TEST_F(DeviceTransfers, WhatOverrunsTheHostsBlockIsLeftOut) {
    const char* const large = upload(std::vector<char>(16, 7));
    std::vector<char> small(8);
    describePointer(addressOf(small.data()), small.size(), {});
    EXPECT_EQ(copy(small.data(), large, 16), cudaSuccess);
    forgetDescriptions();
    EXPECT_THAT(small, Each(7));
    EXPECT_EQ(onlyFact<seen::FaultyTransfer>().fault->end, TransferEnd::Destination);
    EXPECT_EQ(onlyObservation().status, "");
}

TEST_F(DeviceTransfers, ACopyNamesItsStream) {
    device().streams.create();
    auto* const second = device().streams.create();
    char* const block = allocate<char>(8);
    ASSERT_EQ(copy(block, host.data(), 8, CopyDirection::Default, second), cudaSuccess);
    EXPECT_EQ(device().recorder.trace.copies.at(0).stream, 2U);
    device().streams.destroy(second);
    EXPECT_EQ(copy(block, host.data(), 8, CopyDirection::Default, second), cudaErrorInvalidResourceHandle);
    EXPECT_EQ(onlyFact<BadArgument>().reason, BadArgument::Reason::NoSuchStream);
}

TEST_F(DeviceTransfers, AFlatCopyIntoPaddedRowsIsSeen) {
    const BlockPointer block = allocateRows({100, 4, 1});
    ASSERT_EQ(copy(at(block->range.first), host.data(), 400), cudaSuccess);
    EXPECT_EQ(onlyFact<seen::MisplacedRows>().kind, seen::MisplacedRows::Kind::OneRun);
}

TEST_F(DeviceTransfers, AShortWidthIsExcusedByTheCopyThatGoesOn) {
    const BlockPointer block = allocateRows({400, 4, 1});
    for (int turn = 0; turn < 3; ++turn) copyRows(block->range.first, block->rows.pitch, host.data(), 400, {100, 4, 1});
    EXPECT_EQ(onlyFact<seen::WidthInElements>().elementBytes, 4U);
    EXPECT_FALSE(onlyFact<seen::WidthInElements>().isContinued);
    copyRows(block->range.first + 100, block->rows.pitch, host.data(), 400, {300, 4, 1});
    EXPECT_TRUE(onlyFact<seen::WidthInElements>().isContinued);
}

TEST_F(DeviceTransfers, RowsAllocatedInElementsAreBlamedInPlaceOfThePitch) {
    const BlockPointer block = allocateRows({256, 2, 1});
    EXPECT_EQ(copyRows(block->range.first, block->rows.pitch, host.data(), 1024, {1024, 2, 1}),
              cudaErrorInvalidPitchValue);
    EXPECT_EQ(onlyFact<seen::ShortRows>().copiedBytes, 1024U);
    EXPECT_EQ(onlyObservation().when.place, block->allocatedAt);
}

TEST_F(DeviceTransfers, UnfilledBytesMatterOnlyOnceTheHostUsesThem) {
    int* const half = allocate<int>(4);
    copy(half, host.data(), 2 * sizeof(int));
    int* const second = allocate<int>(4);
    copy(second, half, 4 * sizeof(int));
    const std::vector<int> back = download(second, 4);
    device().hostChecks.check(addressOf(&back[1]), sizeof(int), false, 1);
    EXPECT_THAT(observations(), IsEmpty());
    device().hostChecks.check(addressOf(&back[2]), sizeof(int), false, 1);
    EXPECT_EQ(onlyFact<seen::UnfilledOnHost>().memory.bytes, 16U);
}

} // namespace texelscope::emulator::test
