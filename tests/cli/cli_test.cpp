#include "base/text.hpp"
#include "formats/data/data_files.hpp"
#include "support/testing.hpp"

#include <nlohmann/json.hpp>

namespace texelscope::test {

TEST(CommandLine, RunPrintsOneJsonLineForEachFile) {
    const Finished run = texelscopeCommand({"run", "--backend", "cpu", "--json", "preset:lab1-published",
                                            "missing.toml", "preset:mistake-pitch-misaligned"});
    const auto lines = split(trimmed(run.output), '\n');
    ASSERT_EQ(lines.size(), 3U) << run.output;
    EXPECT_EQ(run.exitCode, 2);
    const auto silent = nlohmann::json::parse(lines[0]);
    EXPECT_EQ(silent.at("backend"), "cpu");
    EXPECT_EQ(silent.at("status"), "cudaSuccess");
    EXPECT_TRUE(silent.at("failed_call").is_null());
    EXPECT_EQ(silent.at("bits").size(), 10U);
    EXPECT_EQ(silent.at("findings")[0].at("fix"), "Use tex1Dfetch");
    EXPECT_TRUE(silent.at("findings")[1].at("fix").is_null());
    EXPECT_THAT(nlohmann::json::parse(lines[1]).at("error").get<std::string>(), HasSubstr("No such file"));
    EXPECT_EQ(nlohmann::json::parse(lines[2]).at("failed_call"), "cudaCreateTextureObject");
}

TEST(CommandLine, FindingsReadLikeACompilersAndFixMendsThem) {
    const TemporaryFolder folder;
    const std::string file = (folder.path() / "a.toml").string();
    writeFileAtomically(
        file, "[data]\nvalues = [1, inf]\n[resource]\ntype = 'linear'\n[fetch]\nfunction = 'tex1D'\npoints = [0, 1]\n");
    const Finished before = texelscopeCommand({"run", file});
    EXPECT_EQ(before.exitCode, 1);
    EXPECT_THAT(before.output, HasSubstr(file + ":6: error: tex1D cannot read linear memory"));
    EXPECT_THAT(texelscopeCommand({"fix", file, "-o", file}).output,
                HasSubstr("fetch.function: \"tex1D\" -> \"tex1Dfetch\""));
    const Finished after = texelscopeCommand({"run", "--json", file});
    EXPECT_EQ(after.exitCode, 0);
    EXPECT_THAT(after.output, HasSubstr("\"samples\":[[1.0],[\"inf\"]]"));
}

TEST(CommandLine, HelpVersionAndBadCalls) {
    EXPECT_THAT(texelscopeCommand({"--help"}).output, HasSubstr("screenshot"));
    EXPECT_THAT(texelscopeCommand({"--version"}).output, HasSubstr("texelscope 0."));
    EXPECT_EQ(texelscopeCommand({"run", "--backend", "metal", "preset:welcome"}).exitCode, 2);
    EXPECT_EQ(texelscopeCommand({"run", "preset:own-kernel"}).exitCode, 2);
    const Finished headless = execute({builtProgram("texelscope").string()}, {"DISPLAY=", "WAYLAND_DISPLAY="});
    EXPECT_EQ(headless.exitCode, 2);
    EXPECT_THAT(headless.output, HasSubstr("there is no display"));
}

TEST(CommandLine, SaysWhatNeedsAGpu) {
    for (std::vector<std::string> call : {std::vector<std::string>{"verify"},
                                          {"run", "--backend", "cuda", "preset:welcome"},
                                          {"capture", "-o", "unused", "--", "true"}}) {
        call.insert(call.begin(), builtProgram("texelscope").string());
        const Finished refused = execute(call, {"CUDA_VISIBLE_DEVICES="});
        EXPECT_EQ(refused.exitCode, 2);
        EXPECT_THAT(refused.output, HasSubstr("GPU"));
    }
}

TEST(CommandLine, ScreenshotSavesTheWindow) {
    const TemporaryFolder folder;
    const std::array png{folder.path() / "a.png"};
    const Finished saved =
        texelscopeCommand({"screenshot", "preset:welcome", "--size", "800x600", "-o", png[0].string()});
    ASSERT_EQ(saved.exitCode, 0) << saved.output;
    EXPECT_EQ(loadDataFiles(png).size, (Extent{800, 600, 0}));
    EXPECT_EQ(texelscopeCommand({"screenshot", "missing.toml", "-o", png[0].string()}).exitCode, 2);
}

} // namespace texelscope::test
