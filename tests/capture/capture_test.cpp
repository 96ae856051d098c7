#include "base/limits.hpp"
#include "base/text.hpp"
#include "capture/binaries.hpp"
#include "capture/capture_report.hpp"
#include "capture/ptx.hpp"
#include "codegen/own_kernel.hpp"
#include "model/model.hpp"
#include "support/testing.hpp"

#include <nlohmann/json.hpp>

namespace texelscope::test {
namespace {

struct Captured {
    TemporaryFolder folder;
    std::string programOutput;
    nlohmann::json report;

    explicit Captured(const std::vector<std::string>& program, std::vector<std::string> flags = {}) {
        flags.insert(flags.begin(), {"capture", "--json", "-o", folder.path().string()});
        flags.emplace_back("--");
        flags.insert(flags.end(), program.begin(), program.end());
        const std::string output = texelscopeCommand(flags).output;
        const std::size_t start = output.find("{\"exit_code\"");
        if (start == std::string::npos) throw std::runtime_error(output);
        programOutput = output.substr(0, start);
        report = nlohmann::json::parse(output.substr(start));
    }

    [[nodiscard]] std::vector<std::string> faults() const {
        std::vector<std::string> ids;
        nlohmann::json holders = report.at("textures");
        holders.push_back(report);
        for (const auto& holder : holders) {
            for (const auto& finding : holder.at("findings")) {
                if (finding.at("severity") != "note") ids.push_back(finding.at("id"));
            }
        }
        return ids;
    }

    [[nodiscard]] std::vector<double> replay() const {
        return valuesOf(runModel(loadScenario(report.at("textures").at(0).at("file").get<std::string>()).scenario));
    }
};

std::vector<std::string> subject(const char* what) { return {builtProgram("capture_subject").string(), what}; }

} // namespace

TEST(Ptx, FetchesAreTiedToArgumentsInEveryKindOfImage) {
    for (const char* name : {"capture/kernels.ptx", "capture/lz4.fatbin", "capture/zstd.fatbin"}) {
        const std::vector<std::string> texts = ptxInImage(fixture(name));
        ASSERT_EQ(texts.size(), 1U) << name;
        const KernelFetches kernels = fetchesInPtx(texts[0]);
        EXPECT_THAT(kernels.at("byCoordinate"), ElementsAre(FetchSite{1, 0, Function::Tex1D}));
        EXPECT_THAT(kernels.at("inStruct"),
                    ElementsAre(FetchSite{0, 8, Function::Tex2DLayered, ChannelKind::Unsigned},
                                FetchSite{0, 16, Function::Tex2Dgather, ChannelKind::Float, 2}));
        EXPECT_THAT(kernels.at("fromMemory"), IsEmpty());
        EXPECT_THAT(kernels.at("eitherOne"), IsEmpty());
    }
}

TEST(Ptx, EveryFunctionIsRecognizedAsNvccCompilesIt) {
    if (nvcc().empty()) GTEST_SKIP() << "needs nvcc";
    const TemporaryFolder folder;
    std::string source;
    for (const FunctionInfo& function : allFunctions()) {
        const Fetch fetch = scenarioFor(function).fetch;
        source += fmt::format("extern \"C\" __global__ void with_{}({}, float x, float y, float "
                              "z, int i, int layer, int face, int layerFace, "
                              "float level, float dudx, float dvdx, float dwdx, float dudy, float dvdy, float dwdy, "
                              "{}* out) {{ *out = {}; }}\n",
                              function.key, handleParameter(fetch), cudaNameOf(fetch.type), fetchExpression(fetch));
    }
    writeFileAtomically(folder.path() / "a.cu", source);
    const Finished built =
        execute({nvcc().string(), "-ptx", (folder.path() / "a.cu").string(), "-o", (folder.path() / "a.ptx").string()});
    ASSERT_EQ(built.exitCode, 0) << built.output;
    const KernelFetches kernels = fetchesInPtx(readFile(folder.path() / "a.ptx", limits::mebibyte));
    for (const FunctionInfo& function : allFunctions()) {
        const auto found = kernels.find(fmt::format("with_{}", function.key));
        // A surface read is no texture fetch.
        if (function.readsSurface()) EXPECT_TRUE(found == kernels.end() || found->second.empty()) << function.key;
        else
            EXPECT_THAT(kernels.at(fmt::format("with_{}", function.key)), ElementsAre(FetchSite{0, 0, function.id}))
                << function.key;
    }
}

TEST(Ptx, IsFoundInsideAProgram) {
    if (!std::filesystem::exists(builtProgram("capture_subject"))) GTEST_SKIP() << "needs a CUDA compiler";
    KernelFetches kernels;
    for (const std::string& ptx : ptxInProgram(builtProgram("capture_subject"))) kernels.merge(fetchesInPtx(ptx));
    EXPECT_THAT(kernels.at("_Z11readByIndexyPf"), ElementsAre(FetchSite{0, 0, Function::Tex1Dfetch}));
    EXPECT_THAT(kernels.at("_Z16readByCoordinateyPf"), ElementsAre(FetchSite{0, 0, Function::Tex1D}));
}

TEST(Capture, AFailedCallWithNoScenarioSaysWhyItWasNotExamined) {
    const TemporaryFolder folder;
    const CapturedCall call{
        .call = "cudaMallocArray", .status = "cudaErrorInvalidValue", .failed = true, .remark = "it is sparse"};
    const Findings findings = saveCapture({.calls = {call}}, folder.path(), {}).at(0).findings;
    ASSERT_THAT(faultIds(findings), ElementsAre("cuda-error"));
    EXPECT_THAT(findings[0].message, HasSubstr("cudaErrorInvalidValue. The cause was not looked for: it is sparse"));
}

TEST(Capture, ALogBecomesDiagnosedScenarios) {
    const TemporaryFolder folder;
    const Capture capture = decodeCapture(dataFile("capture"));
    const std::vector<SavedCall> calls = saveCapture(capture, folder.path(), {});
    ASSERT_EQ(calls.size(), 4U);
    EXPECT_THAT(faultIds(calls[0].findings), ElementsAre("memory-freed", "fetch-function-mismatch", "all-zero"));
    EXPECT_EQ(calls[0].call.count, 2U);
    EXPECT_THAT(describe(calls[0].call), testing::EndsWith(", 2 times"));
    EXPECT_EQ(calls[0].lines, loadScenario(calls[0].file).lines);
    EXPECT_THAT(valuesOf(loadScenario(calls[0].file).scenario.data), ElementsAre(1, 2, 3, 4));
    // Its number stood in an argument, but the kernel never fetches through that one.
    EXPECT_THAT(faultIds(calls[1].findings), IsEmpty());
    EXPECT_NE(findingCalled(calls[1].findings, "fetch-assumed"), nullptr);
    EXPECT_THAT(faultIds(calls[2].findings), Contains("channel-invalid"));
    EXPECT_THAT(calls[3].call.remark, HasSubstr("block-compressed"));
    EXPECT_EQ(capture.nullHandles.size(), 1U);
    EXPECT_THAT(capture.problems, ElementsAre(HasSubstr("line 12")));
}

TEST(Gpu, CaptureFindsEachKindOfFaultAndChangesNothing) {
    SKIP_WITHOUT_GPU();
    const std::vector<std::pair<const char*, const char*>> cases{{"founding", "fetch-function-mismatch"},
                                                                 {"driver", "fetch-function-mismatch"},
                                                                 {"type", "fetch-type-mismatch"},
                                                                 {"bits", "channel-invalid"},
                                                                 {"bits", "handle-null"},
                                                                 {"rgb", "channel-invalid"},
                                                                 {"copy", "copy-extent-mismatch"},
                                                                 {"image", ""},
                                                                 {"table", ""},
                                                                 {"graph", ""},
                                                                 {"compressed", ""}};
    for (const auto& [what, id] : cases) {
        const Captured captured(subject(what));
        if (*id == 0) EXPECT_THAT(captured.faults(), IsEmpty()) << captured.report;
        else EXPECT_THAT(captured.faults(), Contains(id)) << captured.report;
        EXPECT_FALSE(captured.report.at("textures").empty()) << what;
        EXPECT_EQ(captured.programOutput, execute(subject(what)).output) << what;
        EXPECT_EQ(captured.report.at("exit_code"), 7) << what;
    }
}

TEST(Gpu, CaptureSeesAFetchThroughAStaleHandle) {
    SKIP_UNLESS_FAULTS_ARE_ALLOWED();
    EXPECT_THAT(Captured(subject("destroyed")).faults(), ElementsAre("handle-destroyed"));
    EXPECT_THAT(Captured(subject("freed")).faults(), ElementsAre("memory-freed"));
}

TEST(Gpu, CaptureKeepsContentsCountsAndWhatCameBeforeACrash) {
    SKIP_WITHOUT_GPU();
    const Captured image(subject("image"));
    EXPECT_THAT(image.replay(), ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, 9, 10));
    EXPECT_THAT(image.programOutput, HasSubstr("1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n"));
    EXPECT_THAT(image.report.at("textures")[0].at("site").get<std::string>(), HasSubstr("overArray"));
    EXPECT_EQ(Captured(subject("late-upload")).replay()[0], 100);
    EXPECT_EQ(Captured(subject("late-upload"), {"--launch", "2"}).replay()[0], 200);
    EXPECT_THAT(Captured(subject("image"), {"--max-mib", "0"}).report.dump(), HasSubstr("over the cap"));

    const Captured frames(subject("frames"));
    ASSERT_EQ(frames.report.at("textures").size(), 1U);
    EXPECT_EQ(frames.report.at("textures")[0].at("count"), 200);
    const Captured crash(subject("crash"));
    EXPECT_EQ(crash.report.at("signal"), SIGSEGV);
    EXPECT_THAT(crash.faults(), Contains("fetch-function-mismatch"));
    EXPECT_EQ(Captured({"sh", "-c", "\"$0\" founding & \"$0\" image; wait", subject("")[0]}).report.at("processes"), 2);
}

TEST(Gpu, CaptureWatchesACuPyScript) {
    SKIP_WITHOUT_GPU();
    if (execute({"sh", "-c", "python3 -c 'import cupy'"}).exitCode != 0) GTEST_SKIP() << "needs CuPy";
    const std::string script = (sourceRoot() / "tests/programs/cupy_textures.py").string();
    const Captured sound({"python3", script, "sound"});
    EXPECT_THAT(sound.faults(), IsEmpty()) << sound.report;
    EXPECT_THAT(sound.replay(), ElementsAre(1, 2, 3, 4, 5, 6));
    EXPECT_THAT(Captured({"python3", script, "integers"}).faults(), Contains("filter-needs-float"));
    // CuPy compiles straight to machine code unless it is asked for PTX.
    const TemporaryFolder cache;
    EXPECT_EQ(sound.report.at("textures")[0].at("fetch").at("assumed"), true);
    EXPECT_THAT(Captured({"env", "CUPY_COMPILE_WITH_PTX=1", "CUPY_CACHE_DIR=" + cache.path().string(), "python3",
                          script, "founding"})
                    .faults(),
                Contains("fetch-function-mismatch"));
}

} // namespace texelscope::test
