#include "base/limits.hpp"
#include "patch/guesses/guesses.hpp"
#include "patch/repair.hpp"
#include "support/checking.hpp"

#include <regex>

namespace texelscope::test {
namespace {

struct Repaired {
    std::string text;
    std::string output;
    std::vector<std::string> faults;
    std::size_t steps = 0;
};

Repaired repaired(std::string_view source) {
    const ProgramFolder folder;
    const CheckOptions options{.build = {.files = {folder.add("main.cu", source)}}, .input = ""};
    const ProgramRepair repair = repairProgram(std::make_shared<const Trial>(options));
    const CheckResult& last = repair.last->result();
    return {repair.revision.texts().at(options.build.files[0]), last.run ? last.run->output : "", faultsOf(last),
            repair.steps.size()};
}

std::string soundImage() { return fixture("programs/sound-image.cu"); }

struct SourceSlip {
    const char* name;
    const char* right;
    const char* wrong;
    bool restoresText = true;
};

std::ostream& operator<<(std::ostream& stream, const SourceSlip& slip) { return stream << slip.name; }

const std::array sourceSlips{
    SourceSlip{"Normalized", "normalizedCoords = false", "normalizedCoords = true"},
    SourceSlip{"Uncleared", "cudaTextureDesc settings = {};", "cudaTextureDesc settings;"},
    SourceSlip{"ForgottenChannels", "    resource.res.pitch2D.desc = cudaCreateChannelDesc<float>();\n", "", false},
    SourceSlip{"ForgottenType", "    resource.resType = cudaResourceTypePitch2D;\n", "", false},
    SourceSlip{"FetchType", "tex2D<float>", "tex2D<int>"},
    SourceSlip{"HalfTexel", "x + 0.5f, y + 0.5f", "x, y"},
    SourceSlip{"WidthInBytes", "pitch2D.width = width;", "pitch2D.width = width * sizeof(float);"},
    SourceSlip{"WidthInElements", "sizeof(float), width * sizeof(float), height,", "sizeof(float), width, height,"},
    SourceSlip{"WrongPitch", "(rows, pitch, pixels", "(rows, width * sizeof(float), pixels"},
    SourceSlip{"FlatCopy",
               "cudaMemcpy2D(rows, pitch, pixels.data(), width * sizeof(float), width * sizeof(float), height,",
               "cudaMemcpy(rows, pixels.data(), width * height * sizeof(float),"},
    SourceSlip{"LooseGuard", "x >= w || y >= h", "x > w || y > h"},
    SourceSlip{"GuardWithAnd", "x >= w || y >= h", "x >= w && y >= h"},
    SourceSlip{"IntChannels", "Desc<float>", "Desc<int>"},
    SourceSlip{"WrongResourceType", "cudaResourceTypePitch2D", "cudaResourceTypeArray"},
    SourceSlip{"NoGuard", "    if (x >= w || y >= h) return;\n", ""},
    SourceSlip{"NoSharedSize", "1, width, width * sizeof(float)>>>", "1, width>>>"},
    SourceSlip{"SharedSizeInElements", "1, width, width * sizeof(float)>>>", "1, width, width>>>"},
    SourceSlip{"NoBarrier", "    __syncthreads();\n", ""}};

class Spoiled : public testing::TestWithParam<SourceSlip> {};

TEST_P(Spoiled, IsPatchedBackToTheSoundProgram) {
    SKIP_WITHOUT_RUNTIME();
    const Repaired result = repaired(withReplaced(soundImage(), GetParam().right, GetParam().wrong));
    EXPECT_THAT(result.faults, IsEmpty());
    EXPECT_EQ(result.output, checkSource(soundImage()).run.value().output);
    if (GetParam().restoresText) {
        EXPECT_EQ(result.text, soundImage());
    }
}

TEST_P(Spoiled, GetsTheSameGuessesWhateverItsFindingsSay) {
    SKIP_WITHOUT_RUNTIME();
    const auto guessesFor = [](const CheckResult& result) {
        std::vector<std::string> labels;
        for (const Finding& finding : result.findings) {
            for (const Patch& patch : proposePatches(result, finding)) labels.push_back(patch.label);
        }
        return labels;
    };
    CheckResult result = checkSource(withReplaced(soundImage(), GetParam().right, GetParam().wrong));
    const std::vector<std::string> worded = guessesFor(result);
    for (Finding& finding : result.findings) {
        finding.message = finding.advice = "";
        for (Remark& remark : finding.related) remark.message = "";
    }
    EXPECT_THAT(worded, Not(IsEmpty()));
    EXPECT_EQ(guessesFor(result), worded);
}

INSTANTIATE_TEST_SUITE_P(Patch, Spoiled, testing::ValuesIn(sourceSlips), testing::PrintToStringParamName());

} // namespace

TEST(Patch, ASoundProgramIsLeftAlone) {
    SKIP_WITHOUT_RUNTIME();
    EXPECT_EQ(repaired(soundImage()).text, soundImage());
}

TEST(Patch, ANewLineHasTheFilesIndentAndLineEnding) {
    SKIP_WITHOUT_RUNTIME();
    const auto inOtherStyle = [](const std::string& text) {
        return std::regex_replace(std::regex_replace(text, std::regex("    "), "\t"), std::regex("\n"), "\r\n");
    };
    EXPECT_EQ(repaired(inOtherStyle(withReplaced(soundImage(), "    __syncthreads();\n", ""))).text,
              inOtherStyle(soundImage()));
}

TEST(Patch, TheFoundingProgramsPrintWhatTheirCuresPrintedOnTheGpu) {
    SKIP_WITHOUT_RUNTIME();
    for (const char* name : {"1-all-zeros", "2-three-images"}) {
        const Repaired result = repaired(exampleProgram(name));
        EXPECT_THAT(result.faults, IsEmpty()) << name;
        EXPECT_EQ(result.output, fixture(fmt::format("programs/{}.txt", name)));
    }
}

TEST(Patch, AFunctionGetsTheSidesThatCallIt) {
    SKIP_WITHOUT_RUNTIME();
    const auto program = [](const char* first, const char* second, const char* third) {
        return fmt::format(
            "template <class T>\n{}T twice(T x) {{ return 2 * x; }}\n{}int square(int x) {{ return x * x; }}\n"
            "{}int next(int x) {{ return x + 1; }}\n"
            "__global__ void k() {{\n printf(\"%d \", twice(2));\n printf(\"%d\", square(next(2)));\n}}\n"
            "int main() {{\n k<<<1, 1>>>();\n cudaDeviceSynchronize();\n return square(0) * next(0);\n}}\n",
            first, second, third);
    };
    const Repaired done = repaired(program("", "", "__device__ "));
    EXPECT_EQ(done.text, program("__host__ __device__ ", "__host__ __device__ ", "__host__ __device__ "));
    EXPECT_EQ(done.output, "4 9");
}

TEST(Patch, TheFunctionsThatADeviceFunctionCallsFollowIt) {
    SKIP_WITHOUT_RUNTIME();
    const auto program = [](const char* side) {
        return fmt::format(
            "struct Two {{ int value; {0}Two() : value(2) {{}} }};\n{0}int inner() {{ return Two().value; }}\n"
            "{0}int outer() {{ return inner(); }}\n__global__ void k() {{ printf(\"%d\", outer()); }}\n"
            "int main() {{\n k<<<1, 1>>>();\n cudaDeviceSynchronize();\n}}\n",
            side);
    };
    const Repaired done = repaired(program(""));
    EXPECT_EQ(done.text, program("__device__ "));
    EXPECT_EQ(done.output, "2");
}

TEST(Patch, WhatNeedsAnotherDesignGetsNone) {
    SKIP_WITHOUT_RUNTIME();
    for (const char* name : {"3-texture-table", "4-pitched-matrix"})
        EXPECT_EQ(repaired(exampleProgram(name)).steps, 0U) << name;
}

TEST(Patch, ADiffShowsTheNetChangeOfSeveral) {
    Revision revision(SourceTexts{{"a.cu", "one\ntwo\nthree"}});
    revision.apply({"", {{"a.cu", 4, 0, "new\n"}}});
    revision.apply({"", {{"a.cu", 12, 5, "3"}}});
    EXPECT_EQ(revision.texts().at("a.cu"), "one\nnew\ntwo\n3");
    EXPECT_THAT(revision.diff(), HasSubstr("@@ -1,3 +1,4 @@\n one\n+new\n two\n-three\n"));
    EXPECT_EQ(revision.originalOf({"a.cu", 3}).line, 2U);
}

TEST(FixProgram, WritesOnlyWhereItIsToldAndPrintsTheDiff) {
    SKIP_WITHOUT_RUNTIME();
    SKIP_WITHOUT_SCRATCH_LAYER();
    const ProgramFolder folder;
    const std::string spoiled = withReplaced(soundImage(), "tex2D<float>", "tex2D<int>");
    const std::string source = folder.add("a b.cu", spoiled);
    const std::filesystem::path out = folder.path() / "out.cu";
    const Finished done = texelscopeCommand({"fix", source, "-o", out.string()});
    EXPECT_EQ(done.exitCode, 0) << done.output;
    EXPECT_THAT(done.output, HasSubstr("\n+    out[y * w + x] = tex2D<float>("));
    EXPECT_EQ(readFile(out, limits::mebibyte), soundImage());
    EXPECT_EQ(readFile(source, limits::mebibyte), spoiled);
    EXPECT_EQ(texelscopeCommand({"fix", source, "-o", out.string(), "--skip", "fetch-type-mismatch"}).exitCode, 1);
    EXPECT_EQ(readFile(out, limits::mebibyte), spoiled);
}

} // namespace texelscope::test
