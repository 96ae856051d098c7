#include "support/checking.hpp"
#include "trace/site_fetches.hpp"

#include <boost/container_hash/hash.hpp>
#include <cstdlib>

namespace texelscope::test {
namespace {

std::string reportOf(const CheckResult& result) {
    if (!result.run) return result.findings.at(0).message;
    std::string report = result.run->output;
    for (const Finding& finding : result.findings)
        report += fmt::format("{}: {} ({} threads)\n", finding.place.line().line, finding.message,
                              finding.threads ? finding.threads->count : 0);
    return report;
}

std::size_t hashOf(const Buffer& bytes) { return boost::hash_range(bytes.view().begin(), bytes.view().end()); }

std::size_t hashOf(const SiteFetches& fetches) {
    std::size_t hash = 0;
    for (std::size_t i = 0; i < fetches.size(); ++i) {
        const SeenFetch fetch = fetches[i];
        boost::hash_combine(hash, std::tie(fetch.by.block, fetch.by.thread, fetch.point, fetch.value));
    }
    return hash;
}

/// What the window is shown, and what a patch is proved by.
std::set<std::string> detailOf(const CheckResult& result) {
    const RunDetail& detail = result.detail;
    std::set<std::string> facts;
    for (const Snapshot& snapshot : detail.snapshots)
        facts.insert(fmt::format("launch {} leaves buffer {} as {} with marks {}", snapshot.launch, snapshot.buffer,
                                 hashOf(snapshot.bytes), hashOf(snapshot.marks)));
    for (const SharedChart& chart : detail.charts)
        facts.insert(fmt::format("launch {} charts {} accesses of block {}", chart.launch, chart.touches.size(),
                                 chart.block[0]));
    for (const FetchPass& pass : detail.passes)
        facts.insert(fmt::format("launch {} fetches {} at line {}", pass.launch,
                                 hashOf(SiteFetches(result.trace, detail, pass.site, pass.launch)),
                                 result.trace.sites[pass.site].when.place.line().line));
    for (const LedgerEntry& entry : detail.ledger.entries.view())
        facts.insert(
            fmt::format("step {} writes {} bytes of block {} as {}", entry.step, entry.bytes, entry.block, entry.hash));
    for (std::size_t step = 0; step < detail.ledger.steps.size(); ++step)
        facts.insert(fmt::format("step {} has {} effects", step, detail.ledger.steps[step].sharedEffects));
    return facts;
}

CheckResult runThreadByThread(const CompiledProgram& program, const CheckOptions& options) {
    // NOLINTBEGIN(concurrency-mt-unsafe): no other thread runs
    ::setenv("TEXELSCOPE_LOCKSTEP", "0", 1);
    CheckResult result = program.run(options);
    ::unsetenv("TEXELSCOPE_LOCKSTEP");
    // NOLINTEND(concurrency-mt-unsafe)
    return result;
}

CheckOptions optionsFor(const std::filesystem::path& source) {
    return {.build = {.files = {(sourceRoot() / source).string()}}};
}

} // namespace

TEST(Lockstep, RandomAccessesGiveWhatSingleThreadsDo) {
    SKIP_WITHOUT_RUNTIME();
    CheckOptions options = optionsFor("tests/data/programs/lockstep/random-accesses.cu");
    const CompiledProgram program(options);
    const std::size_t seeds = countFrom("TEXELSCOPE_LOCKSTEP_SEEDS", 200);
    std::size_t sound = 0;
    for (std::size_t seed = 0; seed < seeds; ++seed) {
        options.arguments = {std::to_string(seed)};
        options.threads = 1 + seed % 3;
        const CheckResult expected = runThreadByThread(program, options);
        ASSERT_EQ(reportOf(program.run(options)), reportOf(expected)) << "seed " << seed;
        sound += faultsOf(expected).empty() ? 1 : 0;
    }
    EXPECT_GT(sound, seeds / 5);
    EXPECT_LT(sound, seeds - seeds / 5);
}

TEST(Lockstep, AWriteOutsideItsBlockIsTakenBackWithItsLaunch) {
    SKIP_WITHOUT_RUNTIME();
    // The race makes the launch run several times.
    const CheckResult result = checkSource(R"(__global__ void count(int* values) { values[0] = ++values[-1]; }
        int main() {
            int* values;
            cudaMallocManaged(&values, sizeof(int));
            count<<<500, 32>>>(values);
            cudaDeviceSynchronize();
            printf("%d", *values);
        })");
    EXPECT_EQ(result.run->output, "16000");
}

TEST(Lockstep, SharedBytesThatABlockDidNotWriteAreZeroWhateverRanBefore) {
    SKIP_WITHOUT_RUNTIME();
    const CheckResult result = checkSource(R"(__global__ void show(int* out) {
            __shared__ int word;
            if (blockIdx.x % 2 == 0) word = -1;
            else *(char*)&word = 5;
            out[blockIdx.x] = word;
        }
        int main() {
            int* out;
            cudaMallocManaged(&out, 4 * sizeof(int));
            show<<<4, 1>>>(out);
            cudaDeviceSynchronize();
            printf("%d %d", out[1], out[3]);
        })",
                                           {.threads = 1});
    EXPECT_EQ(result.run->output, "5 5");
}

TEST(Lockstep, RecordedProgramsGiveWhatSingleThreadsDo) {
    SKIP_WITHOUT_RUNTIME();
    for (const char* name : {"language", "intrinsics", "borders", "orders", "edges/atomics", "edges/halves",
                             "edges/maths", "edges/operators", "edges/warps", "marked/races", "marked/sound",
                             "marked/variables", "lockstep/part-of-a-warp"}) {
        const CheckOptions options = optionsFor(fmt::format("tests/data/programs/{}.cu", name));
        const CompiledProgram program(options);
        EXPECT_EQ(reportOf(program.run(options)), reportOf(runThreadByThread(program, options))) << name;
    }
}

TEST(Lockstep, BlocksThatLeaveItKeepTheirPlaceAmongTheOthers) {
    SKIP_WITHOUT_RUNTIME();
    CheckOptions options = optionsFor("tests/data/programs/lockstep/some-blocks.cu");
    const CompiledProgram program(options);
    const std::string expected = reportOf(runThreadByThread(program, options));
    for (const unsigned threads : {1U, 3U}) {
        options.threads = threads;
        const CheckResult result = program.run(options);
        EXPECT_EQ(reportOf(result), expected);
        EXPECT_THAT(faultsOf(result), testing::Contains("9 out-of-bounds"));
        ASSERT_EQ(result.trace.sites.size(), 1U);
        EXPECT_EQ(result.trace.sites[0].count, 3U * 16 * 64);
        EXPECT_EQ(result.trace.sites[0].when.times, 3U);
    }
}

TEST(Lockstep, ABlockDoesNotWaitForOneThatHasGivenUp) {
    SKIP_WITHOUT_RUNTIME();
    const CheckResult result = checkSource(R"(__device__ int turn;
        __global__ void inTurn() {
            while (!__syncthreads_or(threadIdx.x == 0 && atomicAdd(&turn, 0) == blockIdx.x)) {}
            if (threadIdx.x == 0 && blockIdx.x % 6 == 0) printf("%d ", blockIdx.x);
            if (threadIdx.x == 0) atomicAdd(&turn, 1);
        }
        int main() { inTurn<<<8, 32>>>(); cudaDeviceSynchronize(); })");
    EXPECT_EQ(result.run->output, "0 6 ");
}

TEST(Lockstep, AFreeInAKernelComesBeforeAllLaterBlocksOnAnyNumberOfCores) {
    SKIP_WITHOUT_RUNTIME();
    const CheckResult result = checkSource(R"(__device__ int* made;
        __global__ void make() { made = new int(1); }
        __global__ void use(int* out) {
            out[blockIdx.x] = *made;
            if (blockIdx.x == 900) delete made;
        }
        int main() { int* out; cudaMalloc(&out, 4000); make<<<1, 1>>>(); use<<<1000, 1>>>(out); })",
                                           {.threads = 4});
    EXPECT_EQ(findingOf(result, "memory-freed").threads->count, 99U);
}

TEST(Faults, AWaitThatFailsHasStillWaited) {
    SKIP_WITHOUT_RUNTIME();
    const CheckResult result = checkSource(R"(__global__ void fail(int* out) { *out = 1; assert(false); }
        int main() { int* out; cudaMallocManaged(&out, 4); fail<<<1, 1>>>(out); cudaDeviceSynchronize(); return *out; })");
    EXPECT_THAT(faultsOf(result), testing::ElementsAre("1 program-crashed"));
}

TEST(Lockstep, TheTimedKernelsGiveWhatSingleThreadsDoOnAnyNumberOfCores) {
    SKIP_WITHOUT_RUNTIME();
    const auto afterTime = [](const std::string& text) { return text.substr(text.find("checksum")); };
    for (const char* folder : {"bench/programs/kernels", "bench/programs/aside"}) {
        for (const auto& entry : std::filesystem::directory_iterator(sourceRoot() / folder)) {
            SCOPED_TRACE(entry.path());
            CheckOptions options = optionsFor(entry.path());
            options.arguments = {"small", "2"};
            options.threads = 3;
            const CompiledProgram program(options);
            const CheckResult result = program.run(options);
            EXPECT_THAT(faultsOf(result), IsEmpty());
            // The two ways sample other fetches, so a note's figures may differ.
            EXPECT_EQ(afterTime(result.run->output), afterTime(runThreadByThread(program, options).run->output));
            options.threads = 1;
            EXPECT_EQ(afterTime(reportOf(result)), afterTime(reportOf(program.run(options))));
        }
    }
}

TEST(Lockstep, TheDetailAndTheLedgerAreThoseOfSingleThreads) {
    SKIP_WITHOUT_RUNTIME();
    for (const char* source : {"bench/programs/kernels/barrier_reduction.cu",
                               "bench/programs/kernels/shared_histogram.cu", "bench/programs/kernels/stencil.cu",
                               "bench/programs/kernels/texture_rotation.cu", "tests/data/programs/lockstep/repeats.cu",
                               "tests/data/programs/lockstep/some-blocks.cu", "tests/data/programs/marked/sound.cu"}) {
        CheckOptions options = optionsFor(source);
        options.arguments = {"small", "2"};
        const CompiledProgram program(options);
        for (const RunRequest& request : {RunRequest{.wantsDetail = true}, RunRequest{.ledger = LedgerRequest()}}) {
            options.request = request;
            const std::set<std::string> expected = detailOf(runThreadByThread(program, options));
            EXPECT_THAT(expected, Not(IsEmpty())) << source;
            EXPECT_THAT(detailOf(program.run(options)), testing::ContainerEq(expected)) << source;
        }
    }
}

} // namespace texelscope::test
