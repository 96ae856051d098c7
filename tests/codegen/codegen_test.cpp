#include "base/text.hpp"
#include "codegen/own_kernel.hpp"
#include "codegen/program.hpp"
#include "model/model.hpp"
#include "scenario/edits/edits.hpp"
#include "support/checking.hpp"

#include <future>

namespace texelscope::test {
namespace {

Finished compileExport(const Scenario& scenario, const std::filesystem::path& folder, const std::string& target) {
    exportProgram(scenario, folder / "a b.cu");
    return execute({nvcc().string(), "-std=c++17", target, "-Wno-deprecated-gpu-targets", (folder / "a b.cu").string(),
                    "-o", (folder / "program").string()});
}

/// The failure and the samples that an exported program printed.
std::pair<std::string, std::vector<std::string>> printedBy(const std::string& output, bool bits) {
    std::pair<std::string, std::vector<std::string>> printed;
    for (const std::string_view line : split(output, '\n')) {
        if (printed.first.empty() && line.find(" failed: ") != std::string_view::npos) printed.first = line;
        for (const std::string_view word : line.starts_with('[') ? split(line, ' ') : std::vector<std::string_view>()) {
            if (bits ? word.starts_with("(0x") : !word.starts_with('[')) printed.second.emplace_back(word);
        }
    }
    return printed;
}

std::vector<std::string> printedWords(const Outcome& outcome) {
    std::vector<std::string> words;
    for (const std::uint32_t word : outcome.words.view()) words.push_back(fmt::format("(0x{:08x})", word));
    return words;
}

void expectSameAsProduct(const std::string& name, const Evaluation& run, const Finished& built,
                         const std::filesystem::path& program) {
    SCOPED_TRACE(name);
    const Call* failure = run.firstFailure();
    if (failure != nullptr && failure->name.starts_with("nvrtc")) {
        EXPECT_THAT(built.output, HasSubstr("\"int *\" is incompatible"));
        return;
    }
    ASSERT_EQ(built.exitCode, 0) << built.output;
    const auto [failed, values] = printedBy(execute({program.string(), "--all"}).output, !run.lab);
    std::vector<std::string> expected = printedWords(run.outcome);
    for (const double value : run.lab ? run.lab->values : std::vector<double>())
        expected.push_back(fmt::format("{:.17g}", value));
    // The two runtimes name a refused launch differently.
    if (failure != nullptr && failure->name == "cudaLaunchKernel")
        EXPECT_THAT(failed, HasSubstr("cudaLaunchKernel failed: cudaErrorInvalid"));
    else EXPECT_EQ(failed, failure != nullptr ? failure->name + " failed: " + failure->status : "");
    EXPECT_TRUE(values == expected);
}

Evaluation runOwn(Engine& engine, const std::string& body, BackendChoice backend) {
    Scenario s = loadPreset("texel-centres");
    s.kernel.source = "__device__ float sample(cudaTextureObject_t tex, float x) {\n" + body + "\n}";
    return engine.evaluate({s, backend, true});
}

} // namespace

TEST(Export, ProgramsCompile) {
    if (nvcc().empty()) GTEST_SKIP() << "needs nvcc";
    for (const char* name : {"lab1-asked", "lab2-same-slice", "gradients", "gather", "mistake-pitch-misaligned",
                             "padded-rows", "lab3-objects", "lab4-width"}) {
        const TemporaryFolder folder;
        Scenario s = loadPreset(name);
        s.title = "*/ \n#error escaped\n\" \\";
        const Finished built = compileExport(s, folder.path(), "-c");
        EXPECT_EQ(built.exitCode, 0) << name << built.output;
    }
}

TEST(Export, AProgramIsAFunctionToBuildOnAndRunsOnTheModel) {
    SKIP_WITHOUT_RUNTIME();
    const Scenario layers = scenarioFor(info(Function::Tex2DLayered));
    for (const Scenario& scenario :
         {withSomeTransform(layers), withShapedPoints(layers), loadPreset("surface-write")}) {
        const std::string source = generateProgram(scenario).text();
        EXPECT_THAT(source, HasSubstr("static Texture makeTexture(std::vector<"));
        const std::string output = checkSource(source, {.arguments = {"--all"}}).run.value().output;
        EXPECT_TRUE(printedBy(output, true).second == printedWords(runModel(scenario)));
    }
    EXPECT_EQ(
        checkSource(generateProgram(parse("data.values = [1, 3]\nfetch.grid = {from = 0, to = 2, count = 100}")).text())
            .run.value()
            .output,
        "100 x 1 x 1 samples; --all lists them\nx: from 1 to 3, mean 2\n");
}

TEST(Export, AScriptKeepsTextAsTextAndNamesWhatItCannotDo) {
    Scenario s = loadPreset("own-kernel");
    s.title = "coding: x\nimport os";
    s.kernel.source += "// \"\"\" \\n";
    const std::string script = generateScript(s, "a.bin").text();
    EXPECT_THAT(script, testing::AllOf(Not(HasSubstr("\nimport os")), HasSubstr(R"(// \"\"\" \\n)")));
    EXPECT_THAT(errorOf([] { generateScript(loadPreset("mipmaps"), ""); }), HasSubstr("a mipmapped array"));
}

TEST(Gpu, EveryCuPyScriptPrintsWhatTheProductGives) {
    SKIP_WITHOUT_GPU();
    if (execute({"sh", "-c", "python3 -c 'import cupy'"}).exitCode != 0) GTEST_SKIP() << "needs CuPy";
    const TemporaryFolder folder;
    const std::filesystem::path script = folder.path() / "a b.py";
    std::vector<Scenario> scenarios{withSomeTransform(loadPreset("layers")), withShapedPoints(loadPreset("volume")),
                                    edited("volume", "data.size = [32, 32, 8]\nfetch.grid.count = 9"),
                                    edited("texel-centres", "data.convert = {type = 'float16'}"),
                                    edited("cubemap", "texture.seamlessCubemap = false")};
    for (const char* name :
         {"texel-centres", "lab1-fetch", "pitched-memory", "gather", "border-colour", "srgb", "narrow-types"})
        scenarios.push_back(loadPreset(name));
    for (const Scenario& scenario : scenarios) {
        exportProgram(scenario, script);
        const Finished done = execute({"python3", script.string(), "--all"});
        EXPECT_TRUE(printedBy(done.output, true).second == printedWords(runModel(scenario)))
            << scenario.title << done.output.substr(0, 1500);
    }
}

TEST(Export, KeepsMistakesAndSaysWhereLinesComeFrom) {
    const Program program = generateProgram(loadPreset("lab1-asked"));
    const auto lineOf = [&](FieldId field) {
        return std::ranges::find_if(program.lines, [&](const CodeLine& line) { return line.comesFrom(field); })->text;
    };
    EXPECT_THAT(lineOf(FieldId::ChannelBits),
                HasSubstr("cudaCreateChannelDesc(10, 0, 0, 0, cudaChannelFormatKindFloat)"));
    EXPECT_THAT(lineOf(FieldId::ChannelAssigned), HasSubstr("// forgotten"));
    EXPECT_THAT(lineOf(FieldId::KernelGuard), HasSubstr("x > width"));
    EXPECT_TRUE(program.dataFile.empty());
    EXPECT_EQ(generateProgram(loadPreset("lab2-centred")).dataFile.size(), 512U * 512 * 3 * 4);
}

TEST(Gpu, EveryExportedPresetAndFunctionPrintsWhatTheProductGives) {
    SKIP_WITHOUT_GPU();
    if (nvcc().empty()) GTEST_SKIP() << "needs nvcc";
    std::vector<std::string> names;
    std::vector<Scenario> scenarios;
    for (const std::string& name : presetNames()) {
        if (wouldHarmGpu(loadPreset(name))) continue;
        names.push_back(name);
        scenarios.push_back(loadPreset(name));
    }
    for (const FunctionInfo& function : allFunctions()) {
        names.emplace_back(function.key);
        scenarios.push_back(scenarioFor(function));
        names.push_back(fmt::format("{}, moved or shaped", function.key));
        scenarios.push_back(movableArguments(function.id) > 1 ? withSomeTransform(scenarios.back())
                                                              : withShapedPoints(scenarios.back()));
    }
    const std::vector<TemporaryFolder> folders(names.size());
    std::vector<Finished> built(names.size());
    std::atomic<std::size_t> next = 0;
    std::vector<std::future<void>> compilers(std::thread::hardware_concurrency());
    for (auto& compiler : compilers) {
        compiler = std::async(std::launch::async, [&] {
            for (std::size_t i = 0; (i = next++) < names.size();)
                built[i] =
                    compileExport(scenarios[i], folders[i].path(), fmt::format("-arch=sm_{}", gpuInfo().architecture));
        });
    }
    for (auto& compiler : compilers) compiler.get();
    Engine engine(builtProgram("texelscope"));
    for (std::size_t i = 0; i < names.size(); ++i)
        expectSameAsProduct(names[i], engine.evaluate({scenarios[i], BackendChoice::Cuda, true}), built[i],
                            folders[i].path() / "program");
}

TEST(OwnKernel, OnTheModelEveryStarterGivesWhatTheBuiltInOneDoes) {
    SKIP_WITHOUT_RUNTIME();
    Engine engine(builtProgram("texelscope"));
    bool takesList = false;
    for (const FunctionInfo& function : allFunctions()) {
        const Scenario builtIn = (takesList = !takesList) ? withShapedPoints(scenarioFor(function))
                                                          : withSomeTransform(scenarioFor(function));
        Scenario own = builtIn;
        own.kernel.source = "#define N 3\n#define list 4\n" + starterKernel(own.fetch);
        const Evaluation run = engine.evaluate({own, BackendChoice::Cpu, true});
        ASSERT_EQ(run.error, "") << function.key;
        EXPECT_TRUE(run.outcome.words == runModel(builtIn).words) << function.key;
    }
}

TEST(OwnKernel, RunsWithoutAGpuAndNeverUnasked) {
    SKIP_WITHOUT_RUNTIME();
    Engine engine(builtProgram("texelscope"));
    EXPECT_THAT(valuesOf(runOwn(engine, "return tex1D<float>(tex, x) + 1;", BackendChoice::Cpu).outcome),
                ElementsAre(11, 21, 41, 31));
    EXPECT_THAT(runOwn(engine, "return *(volatile float*)8;", BackendChoice::Cpu).error, HasSubstr("fails at line 2"));
    const Evaluation broken = runOwn(engine, "return nonsense;", BackendChoice::Cpu);
    EXPECT_EQ(broken.compilation->messages.at(0).line, 2U);
    const Evaluation unasked = engine.evaluate({loadPreset("own-kernel")});
    EXPECT_THAT(unasked.error, HasSubstr("--allow-code"));
    EXPECT_FALSE(unasked.compilation);
}

TEST(OwnKernel, EveryStarterCompilesForAGpu) {
    if (!nvrtcIsAvailable()) GTEST_SKIP() << "needs NVRTC";
    for (const FunctionInfo& function : allFunctions()) {
        Scenario s = scenarioFor(function);
        s.kernel.source = starterKernel(s.fetch);
        EXPECT_TRUE(compileWithNvrtc(ownKernelProgram(s), 0).succeeded) << function.key;
    }
    EXPECT_EQ(ownKernelProgram(loadPreset("own-kernel")),
              ownKernelProgram(edited("own-kernel", "texture.filterMode = 'point'")));
}

TEST(Gpu, TheStarterKernelOfEveryFunctionGivesWhatTheBuiltInOneDoes) {
    SKIP_WITHOUT_GPU();
    Engine engine(builtProgram("texelscope"));
    for (const FunctionInfo& function : allFunctions()) {
        for (const Scenario& builtIn :
             {withSomeTransform(scenarioFor(function)), withShapedPoints(scenarioFor(function))}) {
            Scenario own = builtIn;
            own.kernel.source = "#define N 3\n#define list 4\n" + starterKernel(own.fetch);
            const Evaluation run = engine.evaluate({own, BackendChoice::Cuda, true});
            ASSERT_EQ(run.error, "") << function.key;
            EXPECT_TRUE(run.outcome.words == engine.evaluate({builtIn, BackendChoice::Cuda}).outcome.words)
                << function.key;
            EXPECT_TRUE(run.outcome.words == runModel(builtIn).words) << function.key;
        }
    }
}

TEST(Gpu, AnOwnKernelsFaultOrEndlessLoopDoesNoHarm) {
    SKIP_UNLESS_FAULTS_ARE_ALLOWED();
    Engine engine(builtProgram("texelscope"));
    EXPECT_THAT(runOwn(engine, "return *(volatile float*)8;", BackendChoice::Cuda).error,
                HasSubstr("cudaErrorIllegalAddress"));
    EXPECT_THAT(runOwn(engine, "while (clock64() >= 0) {} return x;", BackendChoice::Cuda).error,
                HasSubstr("endless loop"));
    EXPECT_THAT(valuesOf(runOwn(engine, "return tex1D<float>(tex, x) + 1;", BackendChoice::Cuda).outcome),
                ElementsAre(11, 21, 41, 31));
}

} // namespace texelscope::test
