#include "base/text.hpp"
#include "model/model.hpp"
#include "support/checking.hpp"
#include "trace/trace_file.hpp"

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
        holders.insert(holders.end(), report.at("surfaces").begin(), report.at("surfaces").end());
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

TEST(Gpu, CaptureFindsEachKindOfFaultAndChangesNothing) {
    SKIP_WITHOUT_GPU();
    const std::vector<std::pair<const char*, const char*>> cases{{"founding", "fetch-function-mismatch"},
                                                                 {"driver", "fetch-function-mismatch"},
                                                                 {"type", "fetch-type-mismatch"},
                                                                 {"bits", "channel-invalid"},
                                                                 {"bits", "handle-null"},
                                                                 {"rgb", "channel-invalid"},
                                                                 {"copy", "copy-extent-mismatch"},
                                                                 {"pitch", "copy-pitch-mismatch"},
                                                                 {"block", "launch-invalid"},
                                                                 {"masked", "fetch-function-mismatch"},
                                                                 {"unmasked", ""},
                                                                 {"filled-later", ""},
                                                                 {"waiting", ""},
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
    EXPECT_THAT(Captured(subject("reset-stale")).faults(), Contains("handle-destroyed"));
}

TEST(Gpu, CaptureKeepsContentsCountsAndWhatCameBeforeACrash) {
    SKIP_WITHOUT_GPU();
    const Captured image(subject("image"));
    EXPECT_THAT(image.replay(), ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, 9, 10));
    EXPECT_THAT(image.programOutput, HasSubstr("1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n"));
    EXPECT_THAT(image.report.at("textures")[0].at("site").get<std::string>(),
                testing::AnyOf(HasSubstr("create("), HasSubstr("overArray")));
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

TEST(Gpu, CaptureSeesSurfacesAndResetsAndWritesATrace) {
    SKIP_WITHOUT_GPU();
    const Captured filled(subject("filled-later"));
    EXPECT_THAT(filled.report.at("surfaces").at(0).at("kernels").dump(), HasSubstr("fillSurface"));
    EXPECT_THAT(filled.report.dump(), Not(HasSubstr("surface-flag-missing")));
    EXPECT_THAT(filled.replay(), ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8, 9));
    const Trace trace = loadTrace(filled.folder.path());
    EXPECT_TRUE(trace.captured);
    ASSERT_EQ(trace.launches.size(), 2U);
    EXPECT_THAT(trace.launches[0].when.place.line().file, testing::EndsWith("subject.cu"));
    EXPECT_EQ(std::ranges::count(trace.sites, true, &TracedSite::writes), 1);

    const Captured reset(subject("reset"));
    EXPECT_THAT(reset.faults(), IsEmpty()) << reset.report;
    EXPECT_THAT(reset.replay(), ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, 9, 10));
}

TEST(Gpu, CaptureFindsThePtxOfEachKindOfBuildOrSaysThatThereIsNone) {
    SKIP_WITHOUT_GPU();
    if (nvcc().empty()) GTEST_SKIP() << "needs nvcc";
    const TemporaryFolder folder;
    const std::string program = (folder.path() / "subject").string();
    const auto builtWith = [&](std::vector<std::string> command) {
        command.insert(command.begin(), {nvcc().string(), "-std=c++17", "-o", program,
                                         (sourceRoot() / "tests/programs/subject.cu").string()});
        const Finished built = execute(command);
        if (built.exitCode != 0) throw std::runtime_error(built.output);
        return std::vector<std::string>{program, "founding"};
    };
    const std::string architecture = fmt::format("-arch=sm_{}", gpuInfo().architecture);
    EXPECT_THAT(Captured(builtWith({architecture, "-rdc=true"})).faults(), Contains("fetch-function-mismatch"));
    EXPECT_THAT(Captured({program, "block"}).faults(), ElementsAre("launch-invalid"));
    EXPECT_THAT(Captured(builtWith({"-arch=native"})).report.at("without_ptx").dump(), HasSubstr("readByCoordinate"));
}

TEST(Gpu, CaptureTellsTwoModulesKernelsOfOneNameApart) {
    SKIP_WITHOUT_GPU();
    if (nvcc().empty()) GTEST_SKIP() << "needs nvcc";
    const ProgramFolder folder;
    const auto library = [&](const std::string& name, std::string_view fetch) {
        const std::string source = folder.add(name + ".cu", fmt::format(R"(
__global__ void readOne(cudaTextureObject_t texture, float* out) {{ *out = {}<float>(texture, 0); }}
__attribute__((visibility("default"))) void {}(cudaTextureObject_t t, float* out) {{ readOne<<<1, 1>>>(t, out); }}
)",
                                                                        fetch, name));
        const std::string path = (folder.path() / fmt::format("libcuda_{}.so", name)).string();
        EXPECT_EQ(
            execute({nvcc().string(), "-shared", "-Xcompiler=-fPIC,-fvisibility=hidden", "-o", path, source}).exitCode,
            0);
        return path;
    };
    const std::string main = folder.add("main.cu", R"(
void right(cudaTextureObject_t, float*);
void wrong(cudaTextureObject_t, float*);
int main(int count, char**) {
    cudaResourceDesc resource{cudaResourceTypeLinear};
    resource.res.linear = {nullptr, cudaCreateChannelDesc<float>(), 64};
    cudaMalloc(&resource.res.linear.devPtr, 64);
    const cudaTextureDesc settings{};
    cudaTextureObject_t texture = 0;
    cudaCreateTextureObject(&texture, &resource, &settings, nullptr);
    (count > 1 ? wrong : right)(texture, static_cast<float*>(resource.res.linear.devPtr));
    return cudaDeviceSynchronize();
})");
    const std::string program = (folder.path() / "main").string();
    const Finished built =
        execute({nvcc().string(), "-o", program, main, library("wrong", "tex1D"), library("right", "tex1Dfetch")});
    ASSERT_EQ(built.exitCode, 0) << built.output;
    EXPECT_THAT(Captured({program}).faults(), IsEmpty());
    EXPECT_THAT(Captured({program, "wrong"}).faults(), Contains("fetch-function-mismatch"));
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
