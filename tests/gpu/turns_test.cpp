#include "gpu/turns.hpp"
#include "support/testing.hpp"

#include <future>

namespace texelscope::test {

TEST(Turns, DrawingAndCudaWaitForEachOtherButNotForEver) {
    const auto waitsFor = [](auto held, auto wanted) {
        auto holding = held();
        const std::future<void> other = std::async(std::launch::async, wanted);
        const bool waited = other.wait_for(std::chrono::milliseconds(50)) == std::future_status::timeout;
        holding.reset();
        return waited;
    };
    EXPECT_TRUE(waitsFor([] { return std::make_unique<DrawingTurn>(); }, [] { const CudaTurn turn; }));
    EXPECT_TRUE(
        waitsFor([] { return std::make_unique<CudaTurn>(); }, [] { const DrawingTurn turn(std::chrono::hours(1)); }));

    std::optional<CudaTurn> endless(std::in_place);
    const auto impatient = std::async(std::launch::async, [] { const DrawingTurn turn(std::chrono::milliseconds(1)); });
    EXPECT_EQ(impatient.wait_for(std::chrono::minutes(1)), std::future_status::ready);
    endless.reset();
}

} // namespace texelscope::test
