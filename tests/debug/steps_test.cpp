#include "debug/loop_table.hpp"
#include "debug/stepping.hpp"
#include "debug/value_picture.hpp"
#include "support/debugging.hpp"

namespace texelscope::test {

class ThreadSteps : public testing::Test {
protected:
    void SetUp() override { SKIP_WITHOUT_RUNTIME(); }

    /// The kernel is called k, and takes 64 floats that count from 0.
    const ThreadRun& run(const std::string& kernel, std::size_t thread = 1, std::string_view launch = "2, 32") {
        debugged.emplace(kernel + fmt::format(R"(
int main() {{
    float* data;
    cudaMallocManaged(&data, 64 * sizeof(float));
    for (int i = 0; i < 64; ++i) data[i] = i;
    k<<<{}>>>(data);
    cudaDeviceSynchronize();
}})",
                                              launch));
        followed = (*debugged)->thread(1, {thread, 0, 0});
        return *followed;
    }

    [[nodiscard]] ThreadState stateAtLine(std::uint32_t line) const {
        const auto isThere = [&](const ThreadState& state) { return followed->lineOf(state).line == line; };
        return followed->stateAt(followed->findFrom(0, isThere).value());
    }

    [[nodiscard]] std::vector<std::string> namesAt(const ThreadState& state) const {
        std::vector<std::string> names;
        for (const LocalVariable* local : variablesIn(*followed, state, state.frames.size() - 1))
            names.push_back(local->variable->name);
        return names;
    }

    std::optional<Debugged> debugged;
    std::shared_ptr<const ThreadRun> followed;
};

TEST_F(ThreadSteps, EachLineIsAStepInCallsAndLoopsToo) {
    const ThreadRun& thread = run(R"(__device__ float twice(float x) {
    return 2 * x;
}
__global__ void k(float* out) {
    float sum = 0;
    for (int i = 0; i < 2; ++i) {
        sum += twice(i + 1);
    }
    out[threadIdx.x + 32 * blockIdx.x] = sum;
})");
    EXPECT_THAT(stepsOf(thread), ElementsAre("4: out = &data[0]", "5: sum = 0", "6: i = 0", "7", "1: x = 1",
                                             "2: returns 2", "7: sum = 2", "6: i = 1", "7", "1: x = 2", "2: returns 4",
                                             "7: sum = 6", "6: i = 2", "9: out[1] = 6"));
    EXPECT_EQ(stepOver(thread, thread.stateAt(3), Direction::Forwards), 6U);
    EXPECT_EQ(stepOver(thread, thread.stateAt(6), Direction::Backwards), 3U);
    EXPECT_EQ(stepOut(thread, thread.stateAt(4), Direction::Forwards), 6U);
    EXPECT_EQ(stepToLine(thread, thread.stateAt(6), thread.lineOf(thread.stateAt(5))), 10U);
    EXPECT_EQ(valuesByLine(thread, thread.stateAt(9)).at(thread.lineOf(thread.stateAt(6))).text, "sum = 2");
}

TEST_F(ThreadSteps, StructsArraysReferencesAndSmallTypesAreShownAsDeclared) {
    EXPECT_THAT(stepsOf(run(R"(struct Box { float2 at; unsigned char tag; bool isSet; int bits : 3; };
__device__ void bump(int& value) { ++value; }
__global__ void k(float* out) {
    Box box{{1, 2}, 200, true, -2};
    int row[3];
    row[threadIdx.x % 3] = 7;
    bump(row[threadIdx.x % 3]);
    box.at.y = 0.1f;
    const unsigned long long big = ~0ULL;
    const double fine = 0.1 + 0.2;
    float* const next = out + 3;
})")),
                ElementsAre("3: out = &data[0]", "4: box = {{1, 2}, 200, true, -2}", "6: row[1] = 7", "7",
                            "2: value = 8", "7: row[1] = 8", "8: box.at.y = 0.1", "9: big = 18446744073709551615",
                            "10: fine = 0.30000000000000004", "11: next = &data[3]"));
}

TEST_F(ThreadSteps, AVariableOfTheLastTurnIsGoneInTheNext) {
    const ThreadRun& thread = run(R"(__global__ void k(float* out) {
    int left = 2;
    while (left > 0) {
        --left;
        const float late = left;
    }
    for (int i = 0; i < 2; ++i) {
        const int early = i;
        const float late = early;
    }
})");
    for (const auto& [line, names] : {std::pair(4U, std::vector<std::string>{"out", "left"}),
                                      std::pair(8U, std::vector<std::string>{"out", "left", "i", "early"})}) {
        const ThreadState first = stateAtLine(line);
        EXPECT_EQ(namesAt(thread.stateAt(stepToLine(thread, first, thread.lineOf(first)).value())), names);
    }
}

TEST_F(ThreadSteps, ALoopIsATableAndANanHasABirth) {
    const ThreadRun& thread = run(R"(__global__ void k(float* out) {
    float2 p{1, 0};
    for (int i = 0; i < 4; ++i) {
        p.x *= 2;
        p.y = sqrtf(5 - p.x);
    }
})");
    const LoopTable table = tableOf(thread, 0, stateAtLine(4).frames[0].loops.at(0), 0);
    ASSERT_EQ(table.turns, 4U);
    const auto column = std::ranges::find(table.columns, "p.x", &LoopTable::Column::name) - table.columns.begin();
    EXPECT_EQ(table.rows.at(3).valueIn(table, static_cast<std::size_t>(column)).value().number(), 16);
    const ThreadState birth = thread.stateAt(thread.firstNan().value());
    EXPECT_EQ(thread.lineOf(birth).line, 5U);
    EXPECT_EQ(birth.frames[0].loops.at(0).turn, 2U);
}

TEST_F(ThreadSteps, SharedMemoryIsKeptAtBarriersAndLeadsToItsWriter) {
    const ThreadRun& thread = run(R"(__global__ void k(float* out) {
    extern __shared__ float line[];
    line[threadIdx.x] = out[threadIdx.x + 32 * blockIdx.x];
    __syncthreads();
    const float mirrored = line[31 - threadIdx.x];
})",
                                  33, "2, 32, 128");
    EXPECT_THAT(stepsOf(thread), Contains("5: mirrored = 62, line[30] is 62"));
    const ThreadState read = stateAtLine(5);
    EXPECT_EQ(read.step.accesses.at(0).writer, (BlockWrite{30, 0}));
    ASSERT_EQ(read.sharedAt.size(), 1U);
    EXPECT_EQ(loadScalar(ScalarType::Float32, thread.sharedMemory(read, read.sharedAt.begin()->first).data(), 31), 63);
}

TEST_F(ThreadSteps, AFindingOpensAtTheTurnThatIsAtFault) {
    const ThreadRun& thread = run(R"(__global__ void k(float* out) {
    float sum = 0;
    for (int i = 60; i < 66; ++i)
        sum += out[i];
    out[0] = sum;
})",
                                  0, "1, 1");
    const SourceLine line = findingOf(debugged->result(), "out-of-bounds").place.line();
    const ThreadState state = thread.stateAt(openingStep(thread, opening::AtFault{line}));
    EXPECT_EQ(accessesIn(thread, state).at(0).place, "out[64]");
}

TEST_F(ThreadSteps, AThreadThatFaultsEndsAtItsFault) {
    const ThreadRun& thread = run(R"(__global__ void k(float* out) {
    float* lost = out[threadIdx.x] == 1 ? nullptr : out;
    *lost = 1;
    out[5] = 2;
})");
    EXPECT_EQ(thread.lineOf(thread.stateAt(thread.stepCount() - 1)).line, 3U);
    EXPECT_THAT(describeEnd(thread), HasSubstr("fault"));
}

TEST_F(ThreadSteps, ALoadThatOnlyTheDebuggerNeedsHarmsNothing) {
    const ThreadRun& thread = run(R"(__global__ void k(float* out) {
    const float unused = (out + (1LL << 44))[threadIdx.x];
    out[threadIdx.x + 32 * blockIdx.x] = 5;
})");
    ASSERT_THAT(debugged->result().findings, IsEmpty());
    EXPECT_THAT(stepsOf(thread), ElementsAre("1: out = &data[0]", "2", "3: out[1] = 5"));
    EXPECT_EQ((*debugged)->writersIn(1, debugged->element("data", 40)).count, 1U);
}

TEST_F(ThreadSteps, AVariableIsAPictureWithGapsWhereThreadsDoNotCome) {
    const ThreadRun& thread = run(R"(__global__ void k(float* out) {
    const int x = threadIdx.x + 32 * blockIdx.x;
    if (x % 4 == 0) return;
    const short negative = -x;
})");
    const ThreadState state = stateAtLine(4);
    const auto [variable, number] = numberCalled(thread, state, "negative").value();
    const ValuePicture picture =
        pictureOf((*debugged)->variable(1, pickAt(thread, state, 0, *variable, number), std::nullopt), *number.type, 1,
                  {64, 1, 1});
    EXPECT_FALSE(picture.has(40));
    EXPECT_EQ(picture.valueAt(41, 0), -41);
}

TEST_F(ThreadSteps, TenMillionStepsCanBeWalkedBothWays) {
    const ThreadRun& thread = run(R"(__global__ void k(float* out) {
    unsigned sum = 0;
    for (unsigned i = 0; i < 5'000'000; ++i)
        sum += i;
    out[0] = sum;
})",
                                  0, "1, 1");
    ASSERT_EQ(thread.stepCount(), 10'000'004U);
    for (const std::uint64_t turn : {4'999'999U, 17U, 2'345'678U}) {
        const ThreadState state = thread.stateAt(3 + 2 * turn);
        EXPECT_EQ(numberCalled(thread, state, "sum").value().number.word(),
                  static_cast<unsigned>(turn * (turn + 1) / 2));
        EXPECT_EQ(stepOver(thread, state, Direction::Backwards), 2 + 2 * turn);
    }
}

TEST_F(ThreadSteps, AThreadOutsideTheLaunchIsRefused) {
    run("__global__ void k(float* out) {}");
    EXPECT_THAT(errorOf([&] { (*debugged)->thread(1, {64, 0, 0}); }), HasSubstr("its threads are 64 x 1 x 1"));
    EXPECT_THAT(errorOf([&] { (*debugged)->thread(2, {0, 0, 0}); }), HasSubstr("there is no launch 2"));
}

TEST_F(ThreadSteps, AReplayGetsTheSameTimeRandomNumbersAndInput) {
    Debugged program(R"(#include <chrono>
#include <random>
__global__ void k(long long now, unsigned drawn, int typed) {}
int main() {
    const long long now = std::chrono::steady_clock::now().time_since_epoch().count();
    const unsigned drawn = std::random_device()();
    int typed;
    scanf("%d", &typed);
    printf("3: now = %lld, drawn = %u, typed = %d", now, drawn, typed);
    k<<<1, 1>>>(now, drawn, typed);
})",
                     {.input = "42"});
    EXPECT_THAT(stepsOf(*program->thread(1, {0, 0, 0})), ElementsAre(program.result().run->output));
}

TEST_F(ThreadSteps, AProgramThatDoesNotRepeatItselfIsNoticed) {
    Debugged program(R"(#include <unistd.h>
__global__ void k(int* out, int own) { *out = own; }
int main() {
    int* out;
    cudaMalloc(&out, sizeof(int));
    k<<<1, 1>>>(out, getpid());
})");
    program->writersIn(1, program.element("out", 0));
    EXPECT_TRUE(program->differs());
}

TEST_F(ThreadSteps, MemoryIsNamedAndTypedByThePointerOrArrayOnItsLine) {
    EXPECT_THAT(
        stepsOf(run(R"(struct Turn { float w, x; unsigned char tags[4]; };
__constant__ Turn turns[2] = {{}, {3, 4, {5, 6, 7, 250}}};
__global__ void k(float* out) {
    extern __shared__ unsigned char raw[];
    __shared__ uchar3 tile[2][2];
    unsigned* const words = (unsigned*)(out + 8);
    Turn* const own = (Turn*)(out + 16);
    words[1] = ~0U;
    ((int*)out)[2] = 7;
    own[1].w = turns[1].x;
    own[2] = turns[1];
    tile[1][0] = make_uchar3(250, 1, 2);
    ((float*)raw)[2] = atomicAdd(&own[1].w, 0.5f);
    *(float4*)out = make_float4(1, 2, 3, 4);
    const float* const inner = &turns[1].x;
})",
                    0, "1, 1, 16")),
        testing::IsSupersetOf({"8: words[1] = 4294967295", "9: ((int*)out)[2] = 7", "10: turns[1].x is 4, own[1].w = 4",
                               "11: turns[1] is {3, 4, 5, 6, 7, 250}, own[2] = {3, 4, 5, 6, 7, 250}",
                               "12: tile[1][0] = {250, 1, 2}", "13: own[1].w = 4.5, ((float*)raw)[2] = 4",
                               "15: inner = &turns[1].x"}));
}

TEST_F(ThreadSteps, ResultsPacksBindingsAndWritesThroughPointersAreShownAtTheirLines) {
    EXPECT_THAT(stepsOf(run(R"(__device__ bool hit(float* t) {
    *t = 3;
    return true;
}
__device__ float2 pair(float a) { return {a, -a}; }
template <class... T> __device__ int sum(T... a) { return (a + ...); }
struct Bump { int& count; __device__ ~Bump() { ++count; } };
__global__ void k(float* out) {
    float t;
    hit(&t);
    auto [p, q] = pair(t);
    int v = sum(1, 2);
    {
        Bump bump{v};
    }
    const __int128 wide = -2;
})")),
                testing::IsSupersetOf({"2: t[0] = 3", "3: returns true", "10: t = 3", "5: a = 3, returns {3, -3}",
                                       "11: p = 3, q = -3", "6: a = 1, a#2 = 2, returns 3", "15: v = 4",
                                       "16: wide = 0xfffffffffffffffffffffffffffffffe"}));
}

TEST_F(ThreadSteps, AnEndlessLoopIsCutAndHoldsUpItsBlock) {
    Debugged program(R"(__global__ void k(int* out) {
    for (unsigned char i = 0; i < 300; ++i) *out += i;
}
int main() {
    int* out;
    cudaMallocManaged(&out, sizeof(int));
    k<<<1, 2>>>(out);
})",
                     {.limits = {.stallSeconds = 1}});
    EXPECT_THAT(describeEnd(*program->thread(1, {0, 0, 0})), HasSubstr("did not end"));
    EXPECT_THAT(errorOf([&] { program->thread(1, {1, 0, 0}); }), HasSubstr("an earlier one does not end"));
    EXPECT_THAT(errorOf([&] { program->writersIn(1, program.element("out", 0)); }), HasSubstr("does not end"));
}

TEST_F(ThreadSteps, EachAccessOfALineHasItsOwnArrayAndMember) {
    EXPECT_THAT(stepsOf(run(R"(union Cell { int whole; float real; };
__global__ void k(float* out) {
    extern __shared__ int b[];
    extern __shared__ unsigned c[];
    b[2] = 7, c[3] = 4000000000U;
    out[1] = b[2] + c[3] / 4000000000U;
    float* data = out + 3;
    *data++ = 8;
    data[-2] = 6;
    Cell* const cells = (Cell*)out;
    cells[9].real = 1.5f;
})",
                            0, "1, 1, 16")),
                testing::IsSupersetOf({"6: b[2] is 7, c[3] is 4000000000, out[1] = 8", "8: data = &data[4], out[3] = 8",
                                       "9: data[-2] = 6", "11: cells[9].real = 1.5"}));
}

} // namespace texelscope::test
