#include "base/installation.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "support/checking.hpp"

namespace texelscope::test {
namespace {

namespace fs = std::filesystem;

/// Runs a shell's commands in the folder, with the compiler as $0.
Finished inShell(const ProgramFolder& folder, const std::string& commands,
                 const std::vector<std::string>& environment = {}) {
    return execute({"/bin/sh", "-c", "cd \"$1\" && " + commands, installedFile("texelscope-nvcc")->string(),
                    folder.path().string()},
                   environment);
}

std::string outputOf(const CheckResult& result) {
    return result.run ? result.run->output : result.findings.at(0).message;
}

constexpr std::string_view greeting = "#include <vector>\n__global__ void k() { printf(\"hello\\n\"); }\n"
                                      "int main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); }";

} // namespace

TEST(Compiler, TakesAndRefusesWhatNvccDoes) {
    SKIP_WITHOUT_RUNTIME();
    const std::string cases = fixture("programs/dialect.txt");
    std::size_t count = 0;
    for (std::size_t start = cases.find("## "), end = 0; start != std::string::npos; start = end, ++count) {
        end = cases.find("## ", start + 1);
        const std::size_t body = cases.find('\n', start);
        const std::string verdict = cases.substr(start + 3, body - start - 3);
        const std::string source = cases.substr(body, end - body);
        const ProgramFolder folder;
        folder.add("a.cu", source);
        const Finished done = inShell(folder, "$0 -c a.cu");
        const std::string_view refused = "refused: ";
        EXPECT_EQ(done.exitCode, verdict.starts_with(refused) ? 1 : 0) << source << done.output;
        if (verdict.starts_with(refused)) {
            EXPECT_THAT(done.output, testing::AllOf(HasSubstr(verdict.substr(refused.size())), HasSubstr("a.cu:")))
                << source;
        }
    }
    EXPECT_GT(count, 60U);
}

TEST(Compiler, TakesAProjectAsVisualStudioWritesIt) {
    SKIP_WITHOUT_RUNTIME();
    const ProgramFolder folder;
    folder.add("common/sizes.cuh", "#include \"More.H\"\n");
    folder.add("common/more.h", "#define BYTES 40\n");
    const std::string source = folder.add("src/main.cu", R"(#include "stdafx.h"
        #include <Windows.h>
        #include "Stdio.h"
        #include "..\Common\Sizes.CUH"
        __global__ void fill(int* p) { p[threadIdx.x] = BYTES; } // finds: out-of-bounds
        void main() {
            int *d, h;
            cudaMalloc(&d, 4);
            fill << <1, 2 >> >(d);
            cudaMemcpy(&h, d, 4, cudaMemcpyDeviceToHost);
            printf("%d\n", h);
            if (system("pause") == 0) return;
        })");
    const CheckResult result = checkProgram({.build = {.files = {source}}});
    EXPECT_EQ(outputOf(result), "40\n");
    EXPECT_EQ(result.run->errors, "");
    EXPECT_THAT(faultsOf(result), ElementsAre("5 out-of-bounds"));
}

TEST(Compiler, MakesObjectsAndLibrariesThatLinkLater) {
    SKIP_WITHOUT_RUNTIME();
    const ProgramFolder folder;
    folder.add("table.cu",
               "__constant__ int table[2] = {3, 4};\n__managed__ int total;\n"
               "__device__ int look(int i) { __shared__ int own[2]; own[i] = table[i]; return own[i] * SCALE; }");
    folder.add("kernel.cu", R"(extern __constant__ int table[2];
        extern __managed__ int total;
        __device__ int look(int);
        __global__ void add() { atomicAdd(&total, look(threadIdx.x)); }
        extern "C" int sum() {
            const int five = 5;
            cudaMemcpyToSymbol(table, &five, 4);
            add<<<1, 2>>>();
            cudaDeviceSynchronize();
            return total;
        })");
    folder.add("main.c", "#include <cuda_runtime.h>\nmain() { void* p; cudaMalloc(&p, 4); printf(\"%d\\n\", sum()); }");
    const Finished done =
        inShell(folder, "$0 -arch=sm_90 -O2 -Xcompiler -Wall,-fPIC -DSCALE=10 -dc table.cu kernel.cu && "
                        "$0 main.c kernel.o table.o -lcudart -o whole && ./whole && "
                        "$0 -shared kernel.o table.o -o libsum.so && "
                        "$0 main.c -L. -lsum -o linked && LD_LIBRARY_PATH=. ./linked");
    EXPECT_EQ(done.output, "90\n90\n");
    EXPECT_THAT(inShell(folder, "$0 -c --no-such-flag table.cu").output, HasSubstr("--no-such-flag is not covered"));
}

TEST(Compiler, LinkedFilesShareAnInlineVariable) {
    SKIP_WITHOUT_RUNTIME();
    const ProgramFolder folder;
    folder.add("count.h", "inline __device__ int count = 1;\n__global__ void add();\n");
    folder.add("add.cu", "#include \"count.h\"\n__global__ void add() { count += 4; }");
    folder.add("main.cu", R"(#include "count.h"
        __global__ void show() { printf("%d ", count); }
        int main() {
            int copy = 0;
            add<<<1, 1>>>();
            show<<<1, 1>>>();
            cudaMemcpyFromSymbol(&copy, count, sizeof copy);
            printf("%d", copy);
        })");
    EXPECT_EQ(inShell(folder, "$0 -rdc=true add.cu main.cu -o whole && ./whole").output, "5 5");
}

TEST(Compiler, LargeFilesKeepTheirLinesAndTheirOwnStatics) {
    SKIP_WITHOUT_RUNTIME();
    // It has a very long host function, and kernels enough for several parts.
    const auto largeFile = [](int number) {
        std::string text = fmt::format(
            "#include <iostream>\nstatic int own[2] = {{{0}}}; static __device__ int total = {0};\n", number);
        std::string launches;
        for (int kernel = 0; kernel < 300; ++kernel) {
            text += fmt::format(
                "static __global__ void k{0}() {{ for (int i = 0; i < blockDim.x; ++i) atomicAdd(&total, {0}); }}\n",
                kernel);
            launches += fmt::format("k{}<<<1, 4>>>();", kernel);
        }
        text += fmt::format("void run{}(int* last) {{ {}\n", number, launches);
        for (int line = 0; line < 3000; ++line) text += "if (own[own[1] & 1] != *last) ++own[1];\n";
        return text +
               "cudaMemcpyFromSymbol(last, total, 4); std::cout << own[0] << ' ' << own[1] << ' ' << *last << ' ';\n"
               "cudaMemcpy(last, last, 4, cudaMemcpyDeviceToHost); }\n";
    };
    const ProgramFolder folder;
    const std::string start = "void run2(int*); int main() { int last = -1; run1(&last); last = -1; run2(&last); }";
    const CheckOptions options{
        .build = {.files = {folder.add("a.cu", largeFile(1) + start), folder.add("b.cu", largeFile(2))}}};
    for (const char* pass : {"compiled", "from the cache"}) {
        const CheckResult result = checkProgram(options);
        EXPECT_EQ(outputOf(result), "1 3000 717601 2 3000 717602 ") << pass;
        EXPECT_THAT(faultsOf(result), testing::ElementsAre(testing::StartsWith("3305 "), testing::StartsWith("3305 ")))
            << pass;
    }
}

TEST(Compiler, KeepsTheAccessesOfOneMacroApart) {
    SKIP_WITHOUT_RUNTIME();
    const CheckResult result = checkSource(R"(#define SUM(p) (p[0] + p[1] + p[2])
        __global__ void k() { __shared__ int s[3]; s[0] = s[2] = 1; printf("%d", SUM(s)); }
        int main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); })");
    EXPECT_THAT(faultsOf(result), testing::ElementsAre(HasSubstr("shared-unwritten")));
}

TEST(Compiler, RunsTheFormatsAndCalendarsOfCpp20) {
    SKIP_WITHOUT_RUNTIME();
    const ProgramFolder folder;
    folder.add("a.cu", R"(#include <chrono>
        #include <format>
        #include <iostream>
        int next() { static int count; return ++count; }
        int main() { std::cout << std::format("{} {} ", next(), 2.5) << std::chrono::milliseconds(3); })");
    EXPECT_EQ(inShell(folder, "$0 -std=c++20 a.cu && ./a.out").output, "1 2.5 3ms");
}

TEST(Compiler, EmptyBracesZeroAllOfAUnionThatIsAMember) {
    SKIP_WITHOUT_RUNTIME();
    EXPECT_EQ(outputOf(checkSource(R"(union Either { char small; int large[4]; };
        struct Owner { Either member = {}; };
        struct Builder { Either given, byDefault = {}; Builder() : given{} {} };
        int main() {
            Owner owner;
            Builder built;
            printf("%x", owner.member.large[2] | built.given.large[2] | built.byDefault.large[2]);
        })")),
              "0");
}

TEST(Compiler, ReordersArgumentsWithoutHarmToComparisonsAndConstants) {
    SKIP_WITHOUT_RUNTIME();
    const ProgramFolder folder;
    folder.add("a.cu", R"(int next() { static int count; return ++count; }
        struct Box { int value; Box(int given) : value(given) {} bool operator==(const Box&) const = default; };
        struct Pair { int sum; Pair(Box a, Box b) : sum(10 * a.value + b.value) {} };
        struct Sums { static constexpr int of(int a, int b) { return a + b; } };
        constexpr int same(int value) { return value; }
        auto plusTwo = [](auto value) { return Sums::of(same(value), 2); };
        constexpr int three = plusTwo(1);
        int main() {
            printf("%d ", Pair(Box(next()), Box(next())).sum);
            printf("%g ", powf(next(), next()));
            printf("%d %d", Box(next()) != Box(0), three);
        })");
    EXPECT_EQ(inShell(folder, "$0 -std=c++20 a.cu && ./a.out").output, "21 64 1 3");
}

TEST(Compiler, RunsACoroutineThatCallsThroughASmartPointer) {
    SKIP_WITHOUT_RUNTIME();
    const ProgramFolder folder;
    folder.add("a.cu", R"(#include <coroutine>
        #include <memory>
        struct Task {
            struct promise_type {
                Task get_return_object() { return {}; }
                std::suspend_never initial_suspend() { return {}; }
                std::suspend_never final_suspend() noexcept { return {}; }
                void return_void() {}
                void unhandled_exception() {}
            };
        };
        int next() { static int count; return ++count; }
        struct Printer { void show(int a, int b) { printf("%d %d", a, b); } };
        Task run() { std::make_unique<Printer>()->show(next(), next()); co_return; }
        int main() { run(); })");
    EXPECT_EQ(inShell(folder, "$0 -std=c++20 a.cu && ./a.out").output, "2 1");
}

TEST(Compiler, AnOverlongShiftGivesZeroInAnInitializer) {
    SKIP_WITHOUT_RUNTIME();
    EXPECT_EQ(outputOf(checkSource(R"(__device__ unsigned onDevice = (1u << 32) - 1;
        const unsigned onHost = (1u << 32) - 1;
        __global__ void k(unsigned given) { printf("%x %x", onDevice, given); }
        int main() { k<<<1, 1>>>(onHost); cudaDeviceSynchronize(); })")),
              "ffffffff ffffffff");
}

TEST(Compiler, NamesAFullDisk) {
    SKIP_WITHOUT_RUNTIME();
    const ProgramFolder folder;
    folder.add("a.cu", greeting);
    const Finished done = inShell(folder, "$0 a.cu -o /dev/full");
    EXPECT_EQ(done.exitCode, 1);
    EXPECT_THAT(done.output, testing::AllOf(HasSubstr("No space left on device"), Not(HasSubstr("a.cu"))));
}

TEST(Compiler, KnowsThatWrapWasChosenThroughACopyOfTheDescriptor) {
    SKIP_WITHOUT_RUNTIME();
    const auto faultsWith = [](std::string_view settings) {
        return faultsOf(checkSource(fmt::format(R"(
            __global__ void k(cudaTextureObject_t t, float* out) {{ out[threadIdx.x] = tex1D<float>(t, threadIdx.x + 0.5f); }}
            cudaTextureDesc wrapping() {{ cudaTextureDesc d = {{}}; for (auto& mode : d.addressMode) mode = cudaAddressModeWrap; return d; }}
            int main() {{
                float values[4] = {{1, 2, 3, 4}}, *out;
                cudaMalloc(&out, 32);
                cudaResourceDesc resource = {{cudaResourceTypeArray}};
                const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
                cudaMallocArray(&resource.res.array.array, &format, 4);
                cudaMemcpyToArray(resource.res.array.array, 0, 0, values, 16, cudaMemcpyHostToDevice);
                cudaTextureObject_t t;
                {}
                cudaCreateTextureObject(&t, &resource, &settings, nullptr);
                k<<<1, 8>>>(t, out);
            }})",
                                                settings)));
    };
    const auto warns = testing::Contains(HasSubstr("address-mode-ignored"));
    EXPECT_THAT(faultsWith("cudaTextureDesc first = wrapping(), settings = first;"), warns);
    EXPECT_THAT(faultsWith("cudaTextureDesc settings = {{cudaAddressModeWrap}};"), warns);
    EXPECT_THAT(faultsWith("cudaTextureDesc settings = wrapping(); memset(&settings, 0, sizeof settings);"),
                Not(warns));
}

} // namespace texelscope::test
