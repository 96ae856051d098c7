#pragma once

#include "patch/guesses/guesses.hpp"
#include "patch/repair.hpp"
#include "support/checking.hpp"

#include <fmt/ranges.h>

namespace texelscope::test::proof {

/// What `fix` does to a program.
class Proof : public testing::Test {
protected:
    void SetUp() override {
        SKIP_WITHOUT_RUNTIME();
        SKIP_WITHOUT_SCRATCH_LAYER();
    }

    void fix(const std::string& source, const RepairPlan& plan = {}) {
        const std::string file = folder_.add("main.cu", source);
        const CheckOptions options{.build = {.files = {file}}, .folder = folder_.path(), .inScratchLayer = true};
        const auto first = std::make_shared<const Trial>(options);
        ASSERT_EQ(first->finished(), compiles) << first->result().findings.at(0).message;
        ASSERT_TRUE(std::ranges::any_of(first->result().findings, wantsPatch));
        const ProgramRepair repair = repairProgram(first, plan);
        changes = fmt::to_string(fmt::join(repair.revision.changedRows(), "\n"));
        steps = repair.steps;
        offered = repair.choices.empty() ? std::vector<ProvenPatch>() : repair.choices[0].offer.patches;
        output = repair.last->result().run.value_or(RunEnd()).output;
    }

    void expectOnlyAChoice(std::string_view cost) {
        EXPECT_EQ(changes, "");
        ASSERT_THAT(offered, Not(IsEmpty()));
        EXPECT_THAT(offered[0].cost, HasSubstr(cost));
    }

    bool compiles = true;
    std::string changes;
    std::vector<RepairStep> steps;
    std::vector<ProvenPatch> offered; ///< at the first choice that is left
    std::string output;

private:
    ProgramFolder folder_;
};

/// `main` has 1,000 ints in `d`, runs `host`, and prints only the first two.
inline std::string withInts(std::string_view kernel, std::string_view host) {
    return fmt::format(R"(#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <random>
{}
int main(int, char** argv) {{
    static int h[1000];
    for (int i = 0; i < 1000; ++i) h[i] = i % 7;
    int *d, *other;
    cudaMalloc(&d, sizeof h);
    cudaMalloc(&other, sizeof h);
    cudaMemset(other, 0, sizeof h);
    cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);
{}
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    printf("%d %d\n", h[0], h[1]);
}}
)",
                       kernel, host);
}

/// `main` has an 8 x 8 texture `t` of this type, whose descriptor `settings` changes, and 64 floats in `out`.
inline std::string withTexture(std::string_view type, std::string_view settings, std::string_view kernel,
                               std::string_view host) {
    return fmt::format(R"(#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <random>
#include <x86intrin.h>
{2}
int main(int, char** argv) {{
    {0} texels[64];
    for (int i = 0; i < 64; ++i) texels[i] = i * i % 251;
    cudaArray_t array;
    cudaChannelFormatDesc channels = cudaCreateChannelDesc<{0}>();
    cudaMallocArray(&array, &channels, 8, 8);
    cudaMemcpy2DToArray(array, 0, 0, texels, sizeof texels / 8, sizeof texels / 8, 8, cudaMemcpyHostToDevice);
    cudaResourceDesc resource = {{}};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    cudaTextureDesc desc = {{}};
    desc.addressMode[0] = desc.addressMode[1] = cudaAddressModeClamp;
    {1}
    cudaTextureObject_t t = 0;
    cudaCreateTextureObject(&t, &resource, &desc, nullptr);
    float *out, *other, h[64];
    cudaMalloc(&out, sizeof h);
    cudaMalloc(&other, sizeof h);
    cudaMemset(out, 0, sizeof h);
{3}
    cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
    printf("%g %g %g\n", h[0], h[9], h[10]);
}}
)",
                       type, settings, kernel, host);
}

inline constexpr std::string_view linearFilter = "desc.filterMode = cudaFilterModeLinear;";
inline constexpr std::string_view readLaunch = "    read<<<1, dim3(8, 8)>>>(t, out, other);";

inline std::string reading(std::string_view body) {
    return fmt::format("__global__ void read(cudaTextureObject_t t, float* out, float* other) {{\n"
                       "    int x = threadIdx.x, y = threadIdx.y;\n{}\n}}",
                       body);
}

} // namespace texelscope::test::proof
