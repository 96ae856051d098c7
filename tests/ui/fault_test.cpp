#include "gpu/turns.hpp"
#include "support/driver.hpp"

#include <future>

namespace texelscope::test {

TEST(CardWatch, NeedsSlowDrawingAfterSeveralRunsInARow) {
    // r: a GPU run; s: a slow frame; q: a quick one. The answer marks where damage is reported.
    const auto reports = [](std::string events) {
        CardWatch watch;
        for (char& event : events) {
            if (event == 'r') watch.noteGpuRun();
            else if (watch.showsDamage(std::chrono::milliseconds(event == 's' ? 30 : 1))) event = '!';
        }
        return events;
    };
    EXPECT_EQ(reports("rsrqsrrsqqrsrs"), "rsrqsrrsqqr!rs");
    EXPECT_EQ(reports("rsrsrsrsrsrsrsrs"), "rsrsrsr!rsrsrsr!");
    EXPECT_EQ(reports("ssssrssssss"), "ssssrssssss");
    EXPECT_EQ(reports("rsrsrsrqrsrsrsrs"), "rsrsrsrqrsrsrsr!");
}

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

TEST(Gpu, TheWindowGoesOnAfterARealFault) {
    SKIP_WITHOUT_GPU();
    Driver user("preset:lab4-asked", {});
    if (user.studio().window().isFragile()) {
        EXPECT_TRUE(Driver::shows("lab.undefined"));
        EXPECT_THAT(Driver::textOf("status.path"), HasSubstr("would fault"));
        user.click("Fault for real");
    }
    EXPECT_EQ(Driver::textOf("lab.failure"), "cudaErrorIllegalAddress");

    // More edits than a damaged card's driver would survive.
    user.bench().replace(Document(loadPreset("texel-centres")));
    for (int edit = 0; edit < 150; ++edit) {
        user.bench().apply(edited("texel-centres", fmt::format("data.values = [{}, 20, 40, 30]", edit)));
        user.studio().settle();
        ASSERT_THAT(user.valuesOnScreen(), ElementsAre(edit, 20, 40, 30));
    }
    EXPECT_EQ(Driver::shows("prompt"), user.bench().results.path() == DisplayPath::Model);
}

} // namespace texelscope::test
