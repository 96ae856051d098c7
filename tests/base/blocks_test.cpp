#include "base/blocks.hpp"
#include "base/limits.hpp"
#include "base/recent_cache.hpp"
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

TEST(Caches, KeepOnlyWhatIsOnScreenOnceIdle) {
    RecentCache<int, Buffer> cache(2,
                                   [](const int& /*key*/, const Buffer& made) -> const void* { return made.data(); });
    int made = 0;
    const auto get = [&](int key) {
        return cache.get(key, [&] {
            ++made;
            return Buffer(Bytes(8));
        });
    };
    const Buffer onScreen = get(1);
    get(2);
    releaseCaches(onScreen.data());
    get(1);
    EXPECT_EQ(made, 2);
    get(2);
    EXPECT_EQ(made, 3);
}

} // namespace texelscope::test
