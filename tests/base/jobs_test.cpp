#include "base/background.hpp"
#include "support/testing.hpp"

#include <future>

namespace texelscope::test {

TEST(LatestJob, StaleJobsNeverRun) {
    std::promise<void> started;
    std::promise<void> release;
    std::atomic<int> runs = 0;
    LatestJob<int> job([] {});
    job.submit([&] {
        started.set_value();
        release.get_future().wait();
        return 0;
    });
    started.get_future().wait();
    for (int i = 1; i <= 100; ++i) job.submit([&runs, i] { return ++runs, i; });
    EXPECT_EQ(job.take(), std::nullopt);
    release.set_value();
    ASSERT_TRUE(eventually([&] { return job.take() == 100; }));
    EXPECT_FALSE(job.pending());
    EXPECT_EQ(runs, 1);
}

TEST(Background, WorksOncePerKeyAndTurnsAFailureIntoAnAnswer) {
    Activity activity;
    Background<int, int> halves(activity, Pace::Quick);
    std::atomic<int> runs = 0;
    const auto answerFor = [&](int key) {
        const auto half = [&](int number) {
            ++runs;
            if (number % 2 != 0) throw GpuError("odd");
            return number / 2;
        };
        halves.ask(key, half);
        EXPECT_TRUE(eventually([&] { return !activity.busy(); }));
        return *halves.ask(key, half);
    };
    EXPECT_EQ(answerFor(8).value, 4);
    EXPECT_EQ(answerFor(8).value, 4);
    EXPECT_EQ(runs, 1);
    EXPECT_EQ(answerFor(7).error, "odd");
    EXPECT_EQ(answerFor(7).value, std::nullopt);
}

TEST(Activity, AFrameWaitsOnlyForQuickWorkThatItMissed) {
    Activity activity;
    const auto now = std::chrono::steady_clock::now;
    const auto slow = activity.begin(Pace::Slow);
    EXPECT_TRUE(activity.busy());
    auto quick = activity.begin(Pace::Quick);
    activity.noteMissed();
    EXPECT_FALSE(activity.awaitQuickWork(now()));
    activity.noteMissed();
    quick.reset();
    EXPECT_TRUE(activity.awaitQuickWork(now()));
    EXPECT_FALSE(activity.awaitQuickWork(now()));
}

} // namespace texelscope::test
