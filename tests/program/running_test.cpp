#include "support/checking.hpp"
#include "trace/trace_file.hpp"

#include <csignal>

namespace texelscope::test {

TEST(Running, AFaultShowsAtTheNextWaitAndStays) {
    SKIP_WITHOUT_RUNTIME();
    const CheckResult result = checkSource(fixture("programs/marked/faults.cu"));
    EXPECT_THAT(result.run->output,
                testing::StartsWith("cudaSuccess, cudaErrorIllegalAddress, cudaErrorIllegalAddress\n"));
    EXPECT_THAT(result.run->output, HasSubstr("cudaSuccess, cudaErrorMisalignedAddress, "));
    EXPECT_EQ(result.run->process.signal, SIGSEGV);
    EXPECT_EQ(result.findings[0].threads->count, 2U);
}

TEST(Running, OutputAndTraceDoNotDependOnTheCores) {
    SKIP_WITHOUT_RUNTIME();
    const std::string source = R"(
        __global__ void mix(cudaTextureObject_t table, float* sum, int* order, int* next) {
            const int i = blockIdx.x * blockDim.x + threadIdx.x;
            atomicAdd(sum, tex1Dfetch<float>(table, i * 7 % 20011) + 1.0f / (i + 1));
            order[atomicAdd(next, 1) + (i % 9973 == 9000) * 200000] = i;
            if (i % 30011 == 0) printf("%d ", i);
        }
        __global__ void races(float* sum) { *sum = *sum * 0.5f + blockIdx.x % 7; }
        int main() {
            float *values, *sum;
            int *order, *next;
            cudaMallocManaged(&values, 20011 * 4), cudaMallocManaged(&sum, 8);
            cudaMallocManaged(&order, 512 * 256 * 4), cudaMallocManaged(&next, 4);
            for (int i = 0; i < 20011; ++i) values[i] = sinf(i);
            cudaResourceDesc resource = {cudaResourceTypeLinear};
            resource.res.linear = {values, cudaCreateChannelDesc<float>(), 20011 * 4};
            cudaTextureDesc settings = {};
            cudaTextureObject_t table;
            cudaCreateTextureObject(&table, &resource, &settings, nullptr);
            mix<<<512, 256>>>(table, sum, order, next);
            races<<<20000, 1>>>(sum + 1);
            cudaDeviceSynchronize();
            printf("%a %a %d\n", sum[0], sum[1], order[100000]);
        })";
    const ProgramFolder folder;
    CheckOptions options{.build = {.files = {folder.add("main.cu", source)}}, .threads = 1};
    const CheckResult alone = checkProgram(options);
    options.threads = 5;
    const CheckResult together = checkProgram(options);
    EXPECT_THAT(alone.run->output, testing::StartsWith("0 30011 60022 90033 120044 0x"));
    EXPECT_EQ(alone.run->output, together.run->output);
    const auto filesOf = [](const Trace& trace) {
        const ProgramFolder saved;
        saveTrace(trace, saved.path());
        return saved.contents();
    };
    EXPECT_TRUE(filesOf(alone.trace) == filesOf(together.trace));
    EXPECT_EQ(findingOf(together, "out-of-bounds").threads->count, 13U);

    const TracedSite& site = together.trace.sites.at(0);
    EXPECT_EQ(site.count, 512U * 256);
    EXPECT_LT(site.fetches.size(), 2100U);
    const auto [lowest, highest] =
        std::ranges::minmax(site.fetches, {}, [](const KeptFetch& fetch) { return fetch.words[0]; });
    EXPECT_EQ(lowest.words[0], 0U);
    EXPECT_EQ(highest.words[0], 20010U);
    EXPECT_EQ((highest.block[0] * 256 + highest.thread[0]) * 7 % 20011, 20010U);
}

TEST(Running, AnEndlessKernelIsStoppedAtItsLineWithTheFindingsSoFar) {
    SKIP_WITHOUT_RUNTIME();
    const std::string source = R"(
        __global__ void spin(int* out) {
            out[1] = 0; // finds: out-of-bounds
            for (unsigned i = 5; i >= 0; --i) out[0] += i; // finds: limit-reached
        }
        int main() {
            int* out;
            cudaMalloc(&out, 4);
            printf("started");
            cudaMemset(out, 0, 4);
            spin<<<1, 2>>>(out);
        })";
    const CheckResult result = checkSource(source, {.limits = {.stallSeconds = 2}});
    EXPECT_EQ(faultsOf(result), markedFaults(source));
    EXPECT_EQ(result.run->output, "started");
    EXPECT_THAT(findingOf(result, "limit-reached").message, HasSubstr("--max-stall"));
    EXPECT_EQ(findingOf(result, "limit-reached").threads->kernel, "spin");
}

TEST(Running, FloodsAreStoppedAndNameTheirFlag) {
    SKIP_WITHOUT_RUNTIME();
    const CheckOptions small{.limits = {.memoryMebibytes = 128, .outputMebibytes = 1}};
    const std::array<std::pair<const char*, const char*>, 4> floods{{
        {"int main() { for (;;) puts(\"again\"); }", "--max-output"},
        {"__global__ void k() { for (;;) printf(\"again and again\\n\"); } int main() { k<<<2, 2>>>(); }",
         "--max-output"},
        {"char* volatile kept; int main() { for (;;) memset(kept = new char[1 << 20], 1, 1 << 20); }", "--max-memory"},
        {"int main() { for (void* p;;) cudaMalloc(&p, 1 << 20); }", "--max-memory"},
    }};
    for (const auto& [source, flag] : floods) {
        const CheckResult result = checkSource(source, small);
        EXPECT_THAT(findingOf(result, "limit-reached").message, HasSubstr(flag)) << source;
        EXPECT_LE(result.run->output.size(), 1U << 20);
    }
}

TEST(Running, EndlessLaunchesAreStoppedByTheClock) {
    SKIP_WITHOUT_RUNTIME();
    const CheckResult result =
        checkSource("__global__ void k() {}\nint main() { for (;;) k<<<4, 4>>>(); }", {.limits = {.seconds = 1}});
    EXPECT_THAT(findingOf(result, "limit-reached").message, HasSubstr("--max-seconds"));
    ASSERT_EQ(result.trace.launches.size(), 16U);
    EXPECT_GT(result.trace.launches.back().when.times, 1U);
}

TEST(Running, ASleepingHostIsStoppedAtItsLine) {
    SKIP_WITHOUT_RUNTIME();
    const char* source =
        "#include <unistd.h>\nint main() {\n sleep(100); // finds: limit-reached\n for (;;) puts(\"awake\");\n}";
    EXPECT_EQ(faultsOf(checkSource(source, {.limits = {.stallSeconds = 1}})), markedFaults(source));
}

TEST(Running, EachWayToCrashHasItsLine) {
    SKIP_WITHOUT_RUNTIME();
    for (const char* source : {
             "int main(int n, char**) {\n *(volatile int*)(long)n = 1; // finds: program-crashed\n}",
             "int main(int n, char**) {\n return 7 / (n - 1); // finds: program-crashed\n}",
             "int main() {\n throw 1; // finds: program-crashed\n}",
             "int main() {\n char* volatile p = new char[4];\n delete[] p;\n delete[] p; // finds: program-crashed\n}",
             "int deep(int n) { return n < 0 ? 0 : 2 * deep(n + 1) ^ n; } // finds: program-crashed\nint main(int n, "
             "char**) { return deep(n); }",
             "__device__ int deep(int n) { return n < 0 ? 0 : 2 * deep(n + 1) ^ n; } // finds: program-crashed\n"
             "__global__ void k(int* p) { *p = deep(threadIdx.x); }\nint main() { int* p; cudaMalloc(&p, 4); k<<<1, "
             "2>>>(p); }",
             "__global__ void k() {}\nint main() {\n k(); // finds: compile-error\n}",
         })
        EXPECT_EQ(faultsOf(checkSource(source)), markedFaults(source)) << source;
}

TEST(Running, WhatIsNotCoveredIsNamedAtItsLine) {
    SKIP_WITHOUT_RUNTIME();
    const std::array<std::pair<const char*, const char*>, 5> cases{{
        {"#include <cstdio>\n#include <thrust/sort.h> // finds: not-covered\nint main() {}", "Thrust"},
        {"#include <cuda.h>\nint main() {\n CUdevice device; // finds: not-covered\n cuInit(0);\n}", "the driver API"},
        {"#include <cuda_gl_interop.h> // finds: not-covered\n", "OpenGL"},
        {"__device__ void unused() { asm(\"trap;\"); }\n__global__ void k(int* p) {\n asm volatile(\"mov.u32 %0, "
         "%%laneid;\" : \"=r\"(*p)); // finds: not-covered\n}\n"
         "int main() { k<<<9, 1>>>(0); }",
         "inline PTX"},
        {"__global__ void inner() {}\n__global__ void outer() {\n inner<<<1, 1>>>(); // finds: not-covered\n}\nint "
         "main() { outer<<<1, 1>>>(); }",
         "dynamic parallelism"},
    }};
    for (const auto& [source, what] : cases) {
        const CheckResult result = checkSource(source);
        EXPECT_EQ(faultsOf(result), markedFaults(source)) << source;
        EXPECT_THAT(findingOf(result, "not-covered").message,
                    testing::AllOf(HasSubstr(what), HasSubstr("texelscope capture")));
    }
}

TEST(Running, CompileErrorsShowNothingOfTheStandInHeaders) {
    SKIP_WITHOUT_RUNTIME();
    const std::string source = R"(
        texture<float, 2> image;
        __global__ void k(cudaTextureObject_t t, int n) {
            __shared__ float tile[4];
            __shared__ float varying[n]; // finds: compile-error
            tile = 1; // finds: compile-error
            tile[0] = missing; // finds: compile-error
            tex2D<double>(t, 0, 0); // finds: compile-error
            tex2D(t, 0, 0); // finds: compile-error
            image.nothing = 1; // finds: compile-error
            return 1; // finds: compile-error
        }
        int main() {
            k<<<1>>>(0, 1); // finds: compile-error
            k<<<1, 1>>>(0); // finds: compile-error
            cudaMemcpy(1.5, 0, 0, cudaMemcpyDefault); // finds: compile-error
        })";
    const CheckResult result = checkSource(source);
    EXPECT_FALSE(result.run);
    EXPECT_EQ(faultsOf(result), markedFaults(source));
    for (const Finding& finding : result.findings) {
        EXPECT_THAT(finding.message, testing::AllOf(Not(HasSubstr("texelscope")), Not(HasSubstr("lambda"))));
        for (const Remark& remark : finding.related) EXPECT_THAT(remark.message, Not(HasSubstr("texelscope")));
    }
    EXPECT_THAT(checkSource("__global__ void k() {}").findings.at(0).message, HasSubstr("no main"));
    const char* undefined = "void elsewhere();\nint main() {\n elsewhere(); // finds: compile-error\n}";
    EXPECT_EQ(faultsOf(checkSource(undefined)), markedFaults(undefined));
}

} // namespace texelscope::test
