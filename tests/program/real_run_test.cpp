#include "program/real_run.hpp"
#include "support/checking.hpp"

#include <nlohmann/json.hpp>

namespace texelscope::test {

TEST(RealRun, OutputsAreTheSameOrCloseOrDifferent) {
    using enum RealRun::Verdict;
    const auto compared = [](const char* model, const char* gpu, int exitCode = 0) {
        return compareRuns({.output = model}, {.process = {.exitCode = exitCode}, .output = gpu});
    };
    EXPECT_EQ(compared("a 1.5\n", "a 1.5\n").verdict, Same);
    EXPECT_EQ(compared("a 1.500001\n", "a 1.500002\n").verdict, LastDigits);
    EXPECT_EQ(compared("a 1000001\n", "a 1000002\n").verdict, Differs);
    EXPECT_EQ(compared("a\n", "a\nb\n").verdict, Differs);
    EXPECT_EQ(compared("a\n", "a\n", 3).verdict, Differs);
    EXPECT_THAT(compared("1.000001\n2\n", "1.000002\n3\n").summary,
                HasSubstr("first in line 2.\n  model: 2\n  GPU:   3"));
}

TEST(RealRun, AProgramThatTheModelSawFaultIsKeptOffTheCard) {
    SKIP_WITHOUT_RUNTIME();
    const CheckResult faulty = checkSource(exampleProgram("4-pitched-matrix"));
    const RealRun run = runOnGpu({}, faulty, 90, false);
    EXPECT_EQ(run.verdict, RealRun::Verdict::NotRun);
    EXPECT_THAT(run.summary, HasSubstr("not sent to the GPU"));
    const std::string harmless = withReplaced(fixture("programs/sound-image.cu"), "x + 0.5f, y + 0.5f", "x, y");
    EXPECT_EQ(riskToCard(checkSource(harmless)), "");
}

TEST(Gpu, CheckRunsAProgramForRealAndSaysWhetherTheOutputsAgree) {
    SKIP_WITHOUT_GPU();
    if (nvcc().empty()) GTEST_SKIP() << "needs nvcc";
    const ProgramFolder folder;
    const auto verdictOn = [&](const std::string& source) {
        const Finished done = execute(
            {builtProgram("texelscope").string(), "check", "--json", "--backend", "cuda", folder.add("a.cu", source)},
            {"CUDACXX=" + nvcc().string()});
        return nlohmann::json::parse(done.output).at("gpu").at("verdict").get<std::string>();
    };
    const std::string sound = fixture("programs/sound-image.cu");
    EXPECT_EQ(verdictOn(withReplaced(sound, "x + 0.5f, y + 0.5f", "x * 0.75f, y * 0.25f")), "same");
    // The model's addresses are its own.
    EXPECT_EQ(verdictOn(withReplaced(sound, "    copyOut<<<", "printf(\"%p\", out); copyOut<<<")), "differs");
}

} // namespace texelscope::test
