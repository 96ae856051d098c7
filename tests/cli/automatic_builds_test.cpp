#include "base/limits.hpp"
#include "support/checking.hpp"

#include <nlohmann/json.hpp>

namespace texelscope::test {
namespace {

class AutomaticBuild : public testing::Test {
protected:
    void SetUp() override { SKIP_WITHOUT_RUNTIME(); }

    Finished check(std::string_view source, std::vector<std::string> flags = {}) {
        flags.insert(flags.begin(), {"check", folder.add("my count.cu", source)});
        return texelscopeCommand(flags);
    }

    static std::string racing(std::string_view comment) {
        return fmt::format(
            "__device__ int count;\n__global__ void k() {{ ++count; }} {}\nint main() {{ k<<<2, 2>>>(); }}\n", comment);
    }

    ProgramFolder folder;
};

TEST_F(AutomaticBuild, TheProgramsOwnFailureLeadsTheReport) {
    const std::string failing = "int main() { puts(\"Result: FAIL\"); return 1; }";
    const Finished done = check(failing);
    EXPECT_EQ(done.exitCode, 0);
    EXPECT_THAT(done.output, HasSubstr("\nThe program failed: it printed \"Result: FAIL\" and exited with 1."));
    EXPECT_THAT(done.output, Not(HasSubstr("No mistake")));
    EXPECT_EQ(check(failing, {"--fail-on", "warning"}).exitCode, 0);
    EXPECT_EQ(check(failing, {"--fail-on", "warning,failure"}).exitCode, 1);
    EXPECT_EQ(check("int main() { puts(\"Test FAILED\"); }", {"--fail-on", "failure"}).exitCode, 1);
    EXPECT_THAT(check("int main() { puts(\"3 passed, 0 FAILED\"); }").output, HasSubstr("No mistake was found."));
}

TEST_F(AutomaticBuild, ACommentAllowsOneFindingAtOneLine) {
    const std::vector<std::string> strict{"--fail-on", "warning"};
    EXPECT_EQ(check(racing("")).exitCode, 0);
    EXPECT_EQ(check(racing(""), strict).exitCode, 1);
    EXPECT_EQ(check(racing("// texelscope: allow shared-race, global-race: it is only a guess"), strict).exitCode, 0);
    const Finished pasted = check(racing("// texelscope:\u00A0allow\u00A0global-race, as meant"), strict);
    EXPECT_EQ(pasted.exitCode, 0);
    EXPECT_THAT(pasted.output, Not(HasSubstr("[allowance-unknown]")));
    EXPECT_EQ(check(racing("// texelscope: allow shared-race"), strict).exitCode, 1);
    EXPECT_EQ(check(racing("const char* text = \"// texelscope: allow global-race\";"), strict).exitCode, 1);
    EXPECT_EQ(check("// texelscope: allow global-race\n" + racing(""), strict).exitCode, 1);
    EXPECT_THAT(check(racing("// texelscope: allow race")).output, HasSubstr("[allowance-unknown]"));
}

TEST_F(AutomaticBuild, SarifHasEachFindingAndItsRule) {
    const std::string report = (folder.path() / "out.sarif").string();
    const auto runOf = [&](std::string_view comment) {
        check(racing(comment), {"--sarif", report});
        return nlohmann::json::parse(readFile(report, limits::mebibyte)).at("runs").at(0);
    };
    const nlohmann::json run = runOf("");
    EXPECT_EQ(run["tool"]["driver"]["rules"][0]["id"], "global-race");
    const nlohmann::json& place = run["results"][0]["locations"][0]["physicalLocation"];
    EXPECT_EQ(run["results"][0]["level"], "warning");
    EXPECT_EQ(place["region"]["startLine"], 2);
    EXPECT_THAT(place["artifactLocation"]["uri"].get<std::string>(), testing::EndsWith("/my%20count.cu"));
    EXPECT_EQ(runOf("// texelscope: allow global-race")["results"][0]["suppressions"][0]["kind"], "inSource");
    EXPECT_EQ(check(racing(""), {"--sarif", folder.add("other.cu", "")}).exitCode, 2);
}

TEST_F(AutomaticBuild, AMistakeAfterThousandsOfTexturesIsFoundAndTheLimitIsNamed) {
    const Finished done = check(R"(
__global__ void good(cudaTextureObject_t t, float* out) { *out = tex1Dfetch<float>(t, 0); }
__global__ void bad(cudaTextureObject_t t, float* out) { *out = tex1D<float>(t, 0); }
int main() {
    float *in, *out;
    cudaMalloc(&in, 40000);
    cudaMalloc(&out, 4);
    cudaMemset(in, 1, 40000);
    for (int i = 1; i <= 8300; ++i) {
        cudaResourceDesc resource = {cudaResourceTypeLinear};
        resource.res.linear = {in, cudaCreateChannelDesc<float>(), 4 * size_t(i)};
        cudaTextureDesc settings = {};
        settings.sRGB = i == 8300;
        cudaTextureObject_t t;
        cudaCreateTextureObject(&t, &resource, &settings, nullptr);
        (i < 8300 ? good : bad)<<<1, 1>>>(t, out);
    }
})");
    EXPECT_THAT(done.output, HasSubstr("[fetch-function-mismatch]"));
    EXPECT_THAT(done.output, HasSubstr("A limit cut a check short"));
}

TEST_F(AutomaticBuild, ASizeFarPastItsBlockIsNamed) {
    const Finished done = check(R"(
int main() {
    int* in;
    cudaMalloc(&in, 256);
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {in, cudaCreateChannelDesc<int>(), 0xFFFFFFFF};
    cudaTextureDesc settings = {};
    cudaTextureObject_t t;
    cudaCreateTextureObject(&t, &resource, &settings, nullptr);
})");
    EXPECT_THAT(done.output, HasSubstr("sizeInBytes is 4294967295, but the memory ends after 256 bytes"));
}

TEST_F(AutomaticBuild, OpenMpStartsThreadsOnlyWithItsFlag) {
    const std::string source = R"(#include <omp.h>
__global__ void count(int* total) { atomicAdd(total, 1); }
int main() {
    int* total;
    cudaMallocManaged(&total, 4);
    *total = 0;
#pragma omp parallel num_threads(3)
    count<<<1, 1 + omp_get_thread_num()>>>(total);
    cudaDeviceSynchronize();
    printf("total %d\n", *total);
})";
    EXPECT_THAT(check(source, {"-Xcompiler", "-fopenmp"}).output, HasSubstr("total 6"));
    EXPECT_THAT(check(source).output, HasSubstr("total 1"));
}

} // namespace
} // namespace texelscope::test
