#include "release/released.hpp"

namespace texelscope::test::release {
namespace {

void expectCallSucceeds(const Arguments& call) {
    const Finished finished = runHeadless(call);
    EXPECT_EQ(finished.exitCode, 0) << testing::PrintToString(call) << ": " << finished.output;
}

/// The call gets past its arguments, and stops only for want of `missing`.
void expectCallLacksOnly(const std::string& missing, const Arguments& call) {
    SCOPED_TRACE(testing::PrintToString(call));
    const Finished finished = runHeadless(call);
    EXPECT_EQ(finished.exitCode, 2);
    EXPECT_THAT(finished.output, HasSubstr(missing));
    EXPECT_THAT(finished.output, Not(HasSubstr("Run with --help")));
}

} // namespace

TEST(Release, EveryCommandHasHelp) {
    expectCallSucceeds({"--version"});
    for (const char* help : {"-h", "--help"}) {
        expectCallSucceeds({help});
        for (const std::string command : {"run", "fix", "export", "screenshot", "capture", "verify", "presets"}) {
            const Finished finished = runHeadless({command, help});
            EXPECT_EQ(finished.exitCode, 0) << command;
            EXPECT_THAT(finished.output, HasSubstr("texelscope " + command));
        }
    }
}

TEST(Release, RunFixAndExportTakeTheirFlags) {
    const TemporaryFolder folder;
    const std::string preset = "preset:lab1-fetch";
    for (const char* backend : {"auto", "cpu", "CPU"})
        expectCallSucceeds({"run", "--backend", backend, "--allow-code", preset});
    expectCallLacksOnly("GPU", {"run", "--backend", "cuda", preset});
    for (const char* command : {"fix", "export"}) {
        const std::filesystem::path output = folder.path() / command;
        expectCallSucceeds({command, preset, "--output", output.string()});
        EXPECT_TRUE(std::filesystem::exists(output)) << command;
    }
}

TEST(Release, TheWindowTakesItsFlags) {
    expectCallLacksOnly("display", {"--backend", "auto", "--size", "320x16384", "--scale", "0.5", "--theme", "dark"});
    expectCallLacksOnly("display", {"--backend", "cuda", "--scale", "4", "--theme", "light"});
    expectCallLacksOnly("display", {"preset:welcome", "--backend", "cpu", "--no-interop", "--allow-code", "--present"});
}

TEST(Release, CaptureAndVerifyTakeTheirFlags) {
    const TemporaryFolder folder;
    const std::string output = (folder.path() / "output").string();
    expectCallLacksOnly("GPU", {"capture", "-o", output, "true"});
    expectCallLacksOnly(
        "GPU", {"capture", "--output", output, "--json", "--max-mib", "0", "--launch", "2", "--", "true", "--its-own"});
    expectCallLacksOnly("GPU", {"verify", "--fetches", "1", "--seed", "0", "--points", "65536", "-o", output,
                                "--record", output + ".jsonl.gz"});
    expectCallLacksOnly("GPU", {"verify", "--output", output, "--groups", "validity", "point", "linear-1d", "linear-2d",
                                "linear-3d", "wide", "srgb", "wrong-function", "wrong-type", "extremes", "gather",
                                "cubemap", "mipmap", "upload"});
}

TEST(Release, ScreenshotTakesItsFlagsAndOpensACaptureAndALesson) {
    const TemporaryFolder folder;
    const std::string capture = (folder.path() / "capture.png").string();
    const std::string lesson = (folder.path() / "lesson.png").string();
    expectCallSucceeds({"screenshot", releasedFile("captures/image").string(), "-o", capture, "--backend", "cpu",
                        "--no-interop", "--allow-code", "--size", "640x480", "--theme", "dark", "--tab", "plot"});
    expectCallSucceeds({"screenshot", releasedFile("lessons/01-all-zeros.toml").string(), "--output", lesson,
                        "--backend", "auto", "--size", "640x480", "--scale", "0.5", "--theme", "light", "--present",
                        "--tab", "code"});
    for (const std::string& file : {capture, lesson}) EXPECT_THAT(contentOf(file), testing::StartsWith("\x89PNG"));
}

} // namespace texelscope::test::release
