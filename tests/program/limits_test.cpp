#include "base/limits.hpp"
#include "base/machine.hpp"
#include "program/run_clock.hpp"
#include "support/checking.hpp"

#include <unistd.h>

namespace texelscope::test {

namespace {

/// So that a missed stall ends in the other limit, and not in the test's.
CheckResult checkWithShortStall(const std::string& source) {
    return checkSource("#include <ctime>\n#include <thread>\n#include <unistd.h>\n" + source,
                       {.limits = {.seconds = 60, .stallSeconds = 1}});
}

} // namespace

TEST(Limits, TheDefaultsComeFromTheMachineAndHoldALargeMatrix) {
    EXPECT_LE(machineMemoryBytes(), static_cast<std::size_t>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE)));
    EXPECT_EQ(RunLimits().memoryMebibytes, machineMemoryBytes() / 4 * 3 / limits::mebibyte);
    EXPECT_GT(RunLimits().outputMebibytes * limits::mebibyte, std::size_t{2} * 4096 * 4096 * sizeof "1234.567890");
}

TEST(Limits, TheClockLeavesOutTheWaitForACore) {
    RunClock clock;
    clock.advance({.seconds = 0.25, .runnable = 1}, 10, false);
    EXPECT_EQ(clock.seconds(), 0.25);
    clock.advance({.seconds = 2.25, .runnable = 4}, 10, false);
    EXPECT_EQ(clock.seconds(), 0.75);
    clock.advance({.seconds = 2.25}, 0.0625, true);
    clock.advance({.seconds = 2.25}, 0.0625, false);
    EXPECT_EQ(clock.asleep(), 0.0625);
}

TEST(Limits, HostCodeThatGetsSomewhereOutlastsTheStallLimit) {
    SKIP_WITHOUT_RUNTIME();
    for (const char* source : {
             "int main() { double s = 0; for (long i = 1; clock() < 2 * CLOCKS_PER_SEC; ++i) s += 1.0 / i; return !s; "
             "}",
             // Nearly all the time, only the heap tells one round from the next.
             R"(volatile long* volatile rounds = new long();
                __attribute__((noinline)) bool goesOn() { return ++*rounds < 60'000'000; }
                int main() { while (goesOn()) asm volatile("xor %%eax, %%eax; xor %%ecx, %%ecx; pause" ::: "eax", "ecx"); })",
             "int main() { for (const time_t end = time(0) + 3; time(0) < end;) {} }",
             "int main() { for (int i = 0; i < 20; ++i) { puts(\"step\"); usleep(100'000); } }",
             "int main() { static volatile bool done; std::thread([] { usleep(900'000); done = true; }).detach();\n"
             "while (!done) {} }",
             "int main() { return system(\"timeout 2 sh -c 'while :; do :; done'\") == 0; }",
         })
        EXPECT_EQ(checkWithShortStall(source).run->stopped, StopReason::None) << source;
}

TEST(Limits, HostCodeThatGetsNowhereStalls) {
    SKIP_WITHOUT_RUNTIME();
    for (const char* source : {
             "int main(int n, char**) { volatile int* a = new int[9](); for (int i = 0; i < n;) a[i] = a[i + 1] + 1; }",
             "int main() { for (;;) puts(\"again\"); }",
             "int main() { for (;;) usleep(10'000); }",
             "#include <mutex>\nint main() { std::mutex m; m.lock(); std::thread([&] { m.lock(); }).join(); }",
         })
        EXPECT_THAT(findingOf(checkWithShortStall(source), "limit-reached").message, HasSubstr("changes nothing"))
            << source;
}

TEST(Limits, AHandMadeGridBarrierIsToldThatNoLimitHelps) {
    SKIP_WITHOUT_RUNTIME();
    const CheckResult result = checkWithShortStall(R"(
        __device__ int arrived;
        __global__ void meet() {
            atomicAdd(&arrived, 1);
            while (atomicAdd(&arrived, 0) < gridDim.x) {}
        }
        int main() { meet<<<4, 1>>>(); })");
    EXPECT_THAT(findingOf(result, "limit-reached").message, HasSubstr("two launches"));
}

TEST(Limits, ALoopSeesAnotherThreadSetAPlainFlag) {
    SKIP_WITHOUT_RUNTIME();
    const CheckResult result = checkWithShortStall(R"(bool isDone;
        int count, goal = 1;
        float level;
        int main() {
            std::thread other([] { usleep(50'000); isDone = true; usleep(50'000); count = 1; usleep(50'000); level = 1; });
            while (!isDone) {}
            while (count < goal) {}
            while (!(level > 0 && isDone)) {}
            other.join();
            printf("done");
        })");
    EXPECT_EQ(result.run->output, "done");
}

TEST(Limits, AStoppedLaunchKeepsTheFindingsOfItsEarlyBlocks) {
    SKIP_WITHOUT_RUNTIME();
    const CheckResult result = checkSource(R"(__global__ void wander(float* out) {
            float value = threadIdx.x;
            for (int i = 0; i < 1000; ++i) value = value * 0.5f + i;
            if (blockIdx.x == 1 && threadIdx.x == 0) out[-1] = value;
        }
        int main() { float* out; cudaMalloc(&out, 4); wander<<<2'000'000'000, 256>>>(out); })",
                                           {.limits = {.seconds = 4}});
    EXPECT_THAT(faultsOf(result), testing::Contains("4 out-of-bounds"));
    EXPECT_EQ(result.run->stopped, StopReason::Time);
}

TEST(Limits, APrintedMatrixIsKeptWholeAndItsVerdictIsFound) {
    SKIP_WITHOUT_RUNTIME();
    const CheckResult result = checkSource(R"(int main() {
        for (int i = 1; i <= 2048 * 2048; ++i) fputs(i % 2048 ? "0.000000 " : "0.000000\n", stdout);
        printf("FAILED");
    })");
    EXPECT_EQ(result.run->output.size(), 2048U * 2048 * 9 + 6);
    EXPECT_EQ(result.failingLine, "FAILED");
}

} // namespace texelscope::test
