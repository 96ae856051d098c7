#include "support/testing.hpp"

#include <unistd.h>

namespace texelscope::test {

TEST(Platform, TheWindowOpensOnWaylandWithTheSystemsOpenGl) {
    if (execute({"sh", "-c", "command -v weston"}).exitCode != 0) GTEST_SKIP() << "needs Weston";
    const TemporaryFolder home;
    // The system's Mesa must keep out of the shader cache that the other tests' Mesa has mapped.
    const std::vector<std::string> desktop{
        "MESA_SHADER_CACHE_DIR=" + home.path().string(), "XDG_RUNTIME_DIR=" + home.path().string(),
        "XDG_CONFIG_HOME=" + home.path().string(), "XDG_STATE_HOME=" + home.path().string(), "WAYLAND_DISPLAY=test"};
    const ChildProcess weston({"weston", "--backend=headless-backend.so", "--socket=test", "--no-config"},
                              {.environment = desktop, .outputFile = home.path() / "weston.log"});
    ASSERT_TRUE(eventually([&] { return std::filesystem::exists(home.path() / "test"); }));

    const std::filesystem::path log = home.path() / "window.log";
    const ChildProcess window({"env", "-u", "DISPLAY", "-u", "__EGL_VENDOR_LIBRARY_FILENAMES", "WAYLAND_DEBUG=client",
                               builtProgram("texelscope"), "--backend", "cpu"},
                              {.environment = desktop, .outputFile = log});
    // The title is set in the first frame, and its picture is then handed to the compositor.
    const auto hasDrawn = [&] {
        const std::string protocol = readFile(log, 1 << 26);
        return protocol.find(".attach(wl_buffer", protocol.find(" - Texelscope\"")) != std::string::npos;
    };
    EXPECT_TRUE(eventually(hasDrawn)) << readFile(log, 1 << 26);
}

TEST(Platform, AScreenshotGoesOffscreenWhenNoDisplayAnswersAndTheWindowGivesEachReason) {
    const TemporaryFolder home;
    const std::vector<std::string> dead{"XDG_RUNTIME_DIR=" + home.path().string(),
                                        "XDG_STATE_HOME=" + home.path().string(), "WAYLAND_DISPLAY=none",
                                        "DISPLAY=none"};
    const std::string program = builtProgram("texelscope");
    const Finished shot =
        execute({program, "screenshot", "preset:welcome", "--backend", "cpu", "-o", home.path() / "a.png"}, dead);
    EXPECT_EQ(shot.exitCode, 0) << shot.output;
    const Finished window = execute({program, "--backend", "cpu"}, dead);
    EXPECT_EQ(window.exitCode, 2);
    EXPECT_THAT(window.output, testing::AllOf(HasSubstr("\n  Wayland: "), HasSubstr("\n  X11 with GLX: ")));
}

} // namespace texelscope::test
