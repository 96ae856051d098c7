#include "patch/proof_fixture.hpp"

namespace texelscope::test::proof {
namespace {

class Causes : public testing::Test {
protected:
    void SetUp() override { SKIP_WITHOUT_RUNTIME(); }

    static std::string adviceFor(std::string_view body, std::string_view id, std::string_view launch = "1, 64") {
        const std::string kernel = fmt::format("__global__ void k(int* d) {{\n    __shared__ int s[65];\n"
                                               "    const int t = threadIdx.x;\n{}\n}}",
                                               body);
        return findingOf(checkSource(withInts(kernel, fmt::format("k<<<{}>>>(d);", launch))), id).message;
    }

    static std::vector<std::string> relatedText(const CheckResult& result, std::string_view id) {
        std::vector<std::string> lines;
        for (const Remark& remark : findingOf(result, id).related)
            lines.emplace_back(result.sources.textAt(remark.place.line()));
        return lines;
    }
};

TEST_F(Causes, ARaceGetsTheCureThatFitsIt) {
    const auto afterFilling = [](std::string_view rest) {
        return adviceFor(fmt::format("s[t] = s[64] = 1;\n__syncthreads();\n{}", rest), "shared-race");
    };
    EXPECT_THAT(afterFilling("s[t] += s[t + 1];"), HasSubstr("needs a temporary"));
    EXPECT_THAT(afterFilling("s[0] += t + 1;"), HasSubstr("use an atomic"));
    EXPECT_THAT(afterFilling("s[0] = t;"), HasSubstr("an index of its own"));
    EXPECT_THAT(afterFilling("s[t] = t + 2;\nd[t] = s[63 - t];"), HasSubstr("between the two"));
    EXPECT_THAT(afterFilling("for (int n = 32; n > 0; n /= 2)\nif (t < n) s[t] += s[t + n];"),
                HasSubstr("end of the loop"));
    EXPECT_THAT(afterFilling("for (int n = 0; n < 3; ++n) {\ns[t] = n;\n__syncthreads();\nd[t] += s[63 - t];\n}"),
                HasSubstr("different turns"));
    EXPECT_THAT(adviceFor("d[threadIdx.y * 7 + t] += 1;", "global-race", "1, dim3(8, 8)"),
                testing::AllOf(HasSubstr("a row to have 7"), Not(HasSubstr("atomic"))));
    EXPECT_THAT(adviceFor("d[t] = blockIdx.x + 10;", "global-race", "2, 64"), HasSubstr("lack blockIdx"));
}

TEST_F(Causes, AnEffectIsListedOnlyUnderWhatCausedIt) {
    const std::string kernel = "__global__ void k(int* d, const int* in) { d[0] = in[0]; }";
    const auto causeAfterFailedCopyInto = [&](std::string_view target) {
        const std::string host =
            fmt::format("int* in;\ncudaMalloc(&in, 8);\ncudaMemcpy({}, h, 8000, cudaMemcpyHostToDevice);\n"
                        "k<<<1, 1>>>(d, in);",
                        target);
        return findingOf(checkSource(withInts(kernel, host)), "memory-unfilled").cause;
    };
    EXPECT_EQ(causeAfterFailedCopyInto("in"), FindingId::OutOfBounds);
    EXPECT_EQ(causeAfterFailedCopyInto("other"), std::nullopt);
}

TEST_F(Causes, ARelatedLineIsFollowedByItsCallers) {
    const CheckResult result =
        checkSource(withTexture("float", "",
                                "struct Owner {\n cudaTextureObject_t t;\n ~Owner() { cudaDestroyTextureObject(t); "
                                "}\n};\nvoid look(Owner) {}\n" +
                                    reading("out[x] = tex2D<float>(t, x, y);"),
                                "Owner owner{t};\nlook(owner);\nread<<<1, 8>>>(t, out, other);"));
    EXPECT_THAT(relatedText(result, "handle-destroyed"), testing::Contains("look(owner);"));
    EXPECT_THAT(findingOf(result, "handle-destroyed").message, HasSubstr("by reference"));
}

TEST_F(Causes, OnlyTheAxisAtFaultIsPointedAt) {
    const CheckResult result = checkSource(withTexture(
        "float", linearFilter,
        reading("    float v = y + 0;\n    float u = x + 0.5f;\n    out[y * 8 + x] = tex2D<float>(t, u, v);"),
        readLaunch));
    EXPECT_THAT(relatedText(result, "half-texel-offset"),
                testing::AllOf(testing::Contains(HasSubstr("float v")), Not(testing::Contains(HasSubstr("float u")))));
}

TEST_F(Causes, APitchOverARecordAndAByteOffsetAreNamed) {
    const CheckResult records = checkSource(withInts("__global__ void k(float3* rows, size_t pitch) { rows[threadIdx.y "
                                                     "* (pitch / sizeof(float3)) + threadIdx.x] = {}; }",
                                                     "float3* rows;\nsize_t pitch;\ncudaMallocPitch(&rows, &pitch, 9 * "
                                                     "sizeof(float3), 8);\nk<<<1, dim3(9, 8)>>>(rows, pitch);"));
    EXPECT_EQ(findingOf(records, "pitch-ignored").hint, Hint::PitchOverRecord);
    for (const char* use :
         {"cudaMemset(d + 500 * sizeof(int), 0, 500 * sizeof(int));", "k<<<1, 500>>>(d + 500 * sizeof(int));"}) {
        const CheckResult moved = checkSource(withInts("__global__ void k(int* d) { d[threadIdx.x] = 0; }", use));
        EXPECT_EQ(findingOf(moved, "out-of-bounds").hint, Hint::ByteOffset) << use;
    }
}

TEST_F(Causes, ACopyOfWidth0IsAMistakeUnlessItIsOneOfSeveralPieces) {
    const auto faultsFor = [](int most) {
        return faultsOf(checkSource(withInts(
            "",
            fmt::format("for (int w = 0; w <= {}; w += 4) cudaMemcpy2D(d, 40, h, 40, w, 3, cudaMemcpyHostToDevice);",
                        most))));
    };
    EXPECT_THAT(faultsFor(0), testing::ElementsAre(HasSubstr("copy-extent-mismatch")));
    EXPECT_THAT(faultsFor(8), IsEmpty());
}

/// A 256 x 256 texture, and a thread for each texel.
CheckResult checkLargeTexture(std::string_view settings, std::string_view fetch) {
    std::string source = withTexture("float", settings,
                                     fmt::format("__global__ void k(cudaTextureObject_t t, float* out) {{\n"
                                                 "    const float x = threadIdx.x + 0.5f, y = blockIdx.x + 0.5f;\n"
                                                 "    if ({} < 0) *out = 1;\n}}",
                                                 fetch),
                                     "k<<<256, 256>>>(t, out);");
    source = withReplaced(withReplaced(source, "texels[64]", "texels[256 * 256]"), "i < 64; ++i) texels[i] = i * i",
                          "i < 256 * 256; ++i) texels[i] = i");
    return checkSource(withReplaced(withReplaced(source, "&channels, 8, 8", "&channels, 256, 256"),
                                    "sizeof texels / 8, sizeof texels / 8, 8", "1024, 1024, 256"));
}

TEST_F(Causes, TextureMistakesAreFoundOnLargeAndTurnedPictures) {
    using testing::ElementsAre;
    EXPECT_THAT(
        faultsOf(checkLargeTexture("", "tex2D<float>(t, (0.8f * x - 0.6f * y) / 256, (0.6f * x + 0.8f * y) / 256)")),
        ElementsAre(HasSubstr("coords-look-normalized")));
    EXPECT_THAT(faultsOf(checkLargeTexture("desc.normalizedCoords = 1;",
                                           "tex2D<float>(t, 0.8f * x - 0.6f * y, 0.6f * x + 0.8f * y - 90)")),
                ElementsAre(HasSubstr("coords-not-normalized")));
    EXPECT_THAT(faultsOf(checkLargeTexture("desc.addressMode[0] = cudaAddressModeWrap;", "tex2D<float>(t, x + 1, y)")),
                ElementsAre(HasSubstr("address-mode-ignored")));
    EXPECT_THAT(faultsOf(checkLargeTexture("", "tex2D<float>(t, 0.8f * x - 0.6f * y, 0.6f * x + 0.8f * y)")),
                IsEmpty());
}

TEST_F(Causes, TapsAtAnOutputPixelsCornersAreNoShift) {
    const std::string taps = "out[x] = tex2D<float>(t, 2 * x, 0.5f);\nout[x] += tex2D<float>(t, 2 * x + 2, 0.5f);";
    EXPECT_THAT(
        faultsOf(checkSource(withTexture("float", linearFilter, reading(taps), "read<<<1, 4>>>(t, out, other);"))),
        IsEmpty());
}

/// What `fix` makes of a program.
std::string patched(const std::string& source) {
    const ProgramFolder folder;
    const CheckOptions options{.build = {.files = {folder.add("main.cu", source)}}};
    return repairProgram(std::make_shared<const Trial>(options)).revision.texts().at(options.build.files[0]);
}

void expectCured(const std::string& source, std::string_view name, std::vector<std::string> definitions = {}) {
    const CheckResult result = checkSource(source, {.build = {.definitions = std::move(definitions)}});
    ASSERT_THAT(faultsOf(result), IsEmpty());
    EXPECT_EQ(result.run->output, fixture(fmt::format("programs/{}.txt", name)));
}

TEST_F(Causes, TheTablesAdviceLeadsToTextureObjects) {
    const std::string asked = exampleProgram("3-texture-table");
    ASSERT_THAT(checkSource(asked).findings.at(0).message, HasSubstr("Copy the data into memory from cudaMalloc"));
    const std::string copied =
        withReplaced(asked, "cudaBindTexture(nullptr, buffer, values[i / columns][i % columns], sizeof values[0][0]);",
                     "{ void* own; cudaMalloc(&own, 64); cudaMemcpy(own, values[i / columns][i % columns], 64, "
                     "cudaMemcpyHostToDevice); "
                     "cudaBindTexture(nullptr, buffer, own, 64); }");
    EXPECT_THAT(findingOf(checkSource(copied), "binding-replaced").message, HasSubstr("a texture object for each"));
    expectCured(copied, "3-texture-table", {"FIXED"});
}

TEST_F(Causes, TheMatrixIsCuredByItsAdvice) {
    std::string source = exampleProgram("4-pitched-matrix");
    ASSERT_THAT(checkSource(source).findings.at(0).message, HasSubstr("T host[rows][columns]"));
    source = withReplaced(
        source,
        "**host = new Complex*[side], **matrix;\n    for (int i = 0; i < side; ++i) host[i] = new Complex[side];",
        "host[side][side], **matrix;");
    ASSERT_THAT(checkSource(source).findings.at(0).message, HasSubstr("((T*)((char*)matrix + i * pitch))[j]"));
    source = withReplaced(withReplaced(source, "Complex** matrix", "Complex* matrix"), "**matrix;", "*matrix;");
    expectCured(withReplaced(source, "matrix[threadIdx.y][threadIdx.x]",
                             "((Complex*)((char*)matrix + threadIdx.y * pitch))[threadIdx.x]"),
                "4-pitched-matrix");
}

TEST_F(Causes, TheSharedFloatsAreCuredByPatchesAndThenAdvice) {
    const std::string source = patched(exampleProgram("5-shared-floats"));
    ASSERT_THAT(checkSource(source).findings.at(0).message, HasSubstr("k < 10 ? squares[k] : 0"));
    expectCured(withReplaced(source, "value = squares[i + 1]", "value = i + 1 < 10 ? squares[i + 1] : 0"),
                "5-shared-floats");
}

} // namespace
} // namespace texelscope::test::proof
