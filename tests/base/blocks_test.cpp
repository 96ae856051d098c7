#include "base/blocks.hpp"
#include "base/limits.hpp"
#include "support/testing.hpp"

namespace texelscope::test {

TEST(Blocks, LargeOnesAreReusedUntilReleasedAndAMisfitReleasesThem) {
    constexpr std::size_t large = 64 * limits::mebibyte;
    releaseSpareBlocks();
    const void* first = allocateBlock(large).get();
    EXPECT_GE(spareBlockBytes(), large);
    {
        const auto again = allocateBlock(large + 1000);
        EXPECT_EQ(again.get(), first);
        EXPECT_EQ(spareBlockBytes(), 0U);
        EXPECT_NE(allocateBlock(large).get(), first);
    }
    EXPECT_GE(spareBlockBytes(), 2 * large);
    {
        const auto misfit = allocateBlock(2 * large);
        EXPECT_EQ(spareBlockBytes(), 0U);
    }
    releaseSpareBlocks();
    allocateBlock(1000);
    EXPECT_EQ(spareBlockBytes(), 0U);
}

} // namespace texelscope::test
