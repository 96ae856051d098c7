#include "release/comparison.hpp"

namespace texelscope::test::release {
namespace {

void expectCallSucceeds(const Arguments& call) {
    const Finished finished = runHeadless(call);
    EXPECT_EQ(finished.exitCode, 0) << testing::PrintToString(call) << ": " << finished.output;
}

/// With no GPU and no display both calls exit with 2, as a bad flag would. Only a call that gets past its arguments
/// stops for the same reason as the plain one.
void expectCallStopsLike(const Arguments& plain, const Arguments& call) {
    SCOPED_TRACE(testing::PrintToString(call));
    const Finished finished = runHeadless(call);
    EXPECT_EQ(finished.exitCode, 2);
    EXPECT_EQ(finished.output, runHeadless(plain).output);
}

} // namespace

TEST(Release, EveryCommandHasHelp) {
    expectCallSucceeds({"--version"});
    for (const char* help : {"-h", "--help"}) {
        expectCallSucceeds({help});
        for (const std::string command : {"run", "fix", "export", "screenshot", "capture", "verify", "presets", "check",
                                          "explain", "bundle", "handout", "lessons"}) {
            const Finished finished = runHeadless({command, help});
            EXPECT_EQ(finished.exitCode, 0) << command;
            EXPECT_THAT(finished.output, HasSubstr("texelscope " + command));
        }
    }
}

TEST(Release, FindingsPresetsAndLessonsKeepTheirNames) {
    const Json names = jsonIn(secondRelease("answers/names.json"));
    Keys ids;
    for (const Json& page : jsonLinesIn(runHeadless({"explain", "--json"}).output))
        ids.insert(page.at("id").get<std::string>());
    EXPECT_THAT(ids, testing::IsSupersetOf(names.at("findings").get<Keys>()));
    for (const char* command : {"presets", "lessons"}) {
        Keys listed;
        std::istringstream lines(runHeadless({command}).output);
        for (std::string line; std::getline(lines, line);) listed.insert(line.substr(0, line.find(' ')));
        EXPECT_THAT(listed, testing::IsSupersetOf(names.at(command).get<Keys>()));
    }
}

TEST(Release, RunFixAndExportTakeTheirFlags) {
    const TemporaryFolder folder;
    const std::string preset = "preset:lab1-fetch";
    for (const char* backend : {"auto", "cpu", "CPU"})
        expectCallSucceeds({"run", "--backend", backend, "--allow-code", preset});
    // A bad flag would give no JSON.
    const Finished withoutGpu = runHeadless({"run", "--backend", "cuda", "--json", preset});
    EXPECT_EQ(withoutGpu.exitCode, 2);
    expectKept(Json::array({{{"file", preset}, {"error", ""}}}), jsonLinesIn(withoutGpu.output), "cuda", wordingAnd());
    for (const char* command : {"fix", "export"}) {
        const std::filesystem::path output = folder.path() / command;
        expectCallSucceeds({command, preset, "--output", output.string()});
        EXPECT_TRUE(std::filesystem::exists(output)) << command;
    }
}

TEST(Release, TheWindowTakesItsFlags) {
    expectCallStopsLike({}, {"--backend", "auto", "--size", "320x16384", "--scale", "0.5", "--theme", "dark"});
    expectCallStopsLike({}, {"--backend", "cuda", "--scale", "4", "--theme", "light"});
    expectCallStopsLike({}, {"preset:welcome", "--backend", "cpu", "--no-interop", "--allow-code", "--present"});
}

TEST(Release, CaptureAndVerifyTakeTheirFlags) {
    const TemporaryFolder folder;
    const std::string output = (folder.path() / "output").string();
    expectCallStopsLike({"capture", "-o", output, "true"}, {"capture", "--output", output, "--json", "--max-mib", "0",
                                                            "--launch", "2", "--", "true", "--its-own"});
    expectCallStopsLike({"verify"}, {"verify", "--fetches", "1", "--seed", "0", "--points", "65536", "-o", output,
                                     "--record", output + ".jsonl.gz"});
    expectCallStopsLike({"verify"}, {"verify", "--output", output, "--groups", "validity", "point", "linear-1d",
                                     "linear-2d", "linear-3d", "wide", "srgb", "wrong-function", "wrong-type",
                                     "extremes", "gather", "cubemap", "mipmap", "upload"});
}

TEST(Release, ScreenshotTakesItsFlagsAndOpensACaptureAndALesson) {
    const TemporaryFolder folder;
    const std::string capture = (folder.path() / "capture.png").string();
    const std::string lesson = (folder.path() / "lesson.png").string();
    expectCallSucceeds({"screenshot", firstRelease("captures/image").string(), "-o", capture, "--backend", "cpu",
                        "--no-interop", "--allow-code", "--size", "640x480", "--theme", "dark", "--tab", "plot"});
    expectCallSucceeds({"screenshot", firstRelease("lessons/01-all-zeros.toml").string(), "--output", lesson,
                        "--backend", "auto", "--size", "640x480", "--scale", "0.5", "--theme", "light", "--present",
                        "--tab", "code"});
    for (const std::string& file : {capture, lesson}) EXPECT_THAT(contentOf(file), testing::StartsWith("\x89PNG"));
}

} // namespace texelscope::test::release
