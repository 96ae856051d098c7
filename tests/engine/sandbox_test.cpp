#include "base/limits.hpp"
#include "engine/sandbox.hpp"
#include "support/testing.hpp"

namespace texelscope::test {

TEST(Sandbox, StopsAChildThatIsTooSlow) {
    EXPECT_THAT(errorOf([] { Sandbox({"sleep", "60"}, std::chrono::milliseconds(10)).runLab({}); }),
                HasSubstr("CUDA did not start within 0.1 s"));
    // Eight zero bytes are an empty frame, which says that CUDA has started.
    const std::string startsThenHangs = "head -c 8 /dev/zero >&0; exec sleep 60";
    EXPECT_THAT(errorOf([&] { Sandbox({"sh", "-c", startsThenHangs}, std::chrono::milliseconds(500)).runLab({}); }),
                HasSubstr("stopped after 0.5 s"));
}

TEST(Sandbox, OutlivesAChildThatDiesAndStartsAnother) {
    Sandbox sandbox({"true"});
    EXPECT_THAT(errorOf([&] { sandbox.runLab({}); }), HasSubstr("died"));
    // More than a socket holds, so the child dies while this is still being sent.
    const std::string image(16 * limits::mebibyte, 'x');
    EXPECT_THAT(errorOf([&] { sandbox.runTexture({}, image); }), HasSubstr("died"));
}

TEST(Sandbox, KeepsWhatAChildPrintsOffStandardOutput) {
    testing::internal::CaptureStdout();
    testing::internal::CaptureStderr();
    errorOf([] { Sandbox({"printf", "from a kernel"}).runLab({}); });
    EXPECT_EQ(testing::internal::GetCapturedStdout(), "");
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "from a kernel");
}

TEST(Sandbox, PassesOnTheRealWorkersError) {
    Sandbox sandbox({builtProgram("texelscope").string(), "worker"});
    Scenario scenario;
    scenario.data.size[0] = limits::dataBytes + 1;
    EXPECT_THAT(errorOf([&] { sandbox.runTexture(scenario, {}); }),
                testing::AllOf(Not(IsEmpty()), Not(HasSubstr("died"))));
}

} // namespace texelscope::test
