#include "base/file_descriptor.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/process.hpp"
#include "support/testing.hpp"

#include <csignal>
#include <fcntl.h>
#include <fstream>

namespace texelscope::test {
namespace {

std::vector<std::string> shellCommand(const std::string& script) { return {"sh", "-c", script}; }

} // namespace

TEST(Process, TellsAnExitCodeFromASignal) {
    using testing::FieldsAre;
    EXPECT_THAT(runProcess({"true"}), FieldsAre(0, 0));
    EXPECT_THAT(runProcess(shellCommand("exit 139")), FieldsAre(139, 0));
    EXPECT_THAT(runProcess(shellCommand("ulimit -c 0; kill -SEGV $$")), FieldsAre(139, SIGSEGV));
}

TEST(Process, AddedVariablesWinOverInheritedOnes) {
    ::setenv("TEXELSCOPE_TEST_KEPT", "inherited", 1);
    ::setenv("TEXELSCOPE_TEST_REPLACED", "inherited", 1);
    EXPECT_EQ(
        execute({"printenv", "TEXELSCOPE_TEST_KEPT", "TEXELSCOPE_TEST_REPLACED"}, {"TEXELSCOPE_TEST_REPLACED=a=b"})
            .output,
        "inherited\na=b\n");
}

TEST(Process, SendsOutputWhereItIsAsked) {
    const auto outputAndError = [](const ProcessOptions& options) {
        testing::internal::CaptureStdout();
        testing::internal::CaptureStderr();
        runProcess(shellCommand("printf out; printf err >&2"), options);
        return std::array{testing::internal::GetCapturedStdout(), testing::internal::GetCapturedStderr()};
    };
    EXPECT_THAT(outputAndError({}), ElementsAre("out", "err"));
    EXPECT_THAT(outputAndError({.outputToError = true}), ElementsAre("", "outerr"));

    const TemporaryFolder folder;
    const std::filesystem::path file = folder.path() / "output";
    std::ofstream(file) << "something older and longer";
    EXPECT_THAT(outputAndError({.outputFile = file}), ElementsAre("", ""));
    EXPECT_EQ(readFile(file, limits::mebibyte), "outerr");
}

TEST(Process, InheritsStandardInput) {
    EXPECT_EQ(execute({"readlink", "/proc/self/fd/0"}).output,
              std::filesystem::read_symlink("/proc/self/fd/0").string() + "\n");
}

TEST(Process, InheritsOtherDescriptorsAsAShellsProcessSubstitutionNeeds) {
    const FileDescriptor inherited(::open("/dev/null", O_RDONLY));
    EXPECT_EQ(execute({"readlink", fmt::format("/proc/self/fd/{}", inherited.number())}).output, "/dev/null\n");
}

TEST(Process, CtrlCEndsTheProgramButNotTheCaller) {
    // The program first waits until the caller ignores SIGINT, which is the second bit of that mask.
    const std::string script = "until grep -q '^SigIgn.*[2367abef]$' /proc/$PPID/status; do sleep 0.01; done; "
                               "kill -INT $PPID $$";
    EXPECT_EQ(runProcess(shellCommand(script)).signal, SIGINT);
}

TEST(Process, DoesNotWaitForWhatTheProgramLeftRunning) {
    const pid_t leftRunning = std::stoi(execute(shellCommand("sleep 60 & echo $!")).output);
    EXPECT_TRUE(std::filesystem::exists(fmt::format("/proc/{}/exe", leftRunning)));
    ::kill(leftRunning, SIGKILL);
}

TEST(Process, SaysWhyAProgramCannotRun) {
    const TemporaryFolder folder;
    std::ofstream(folder.path() / "in-this-folder") << "";
    const std::filesystem::path previous = std::filesystem::current_path();
    std::filesystem::current_path(folder.path());
    EXPECT_EQ(errorOf([] { runProcess({"./nowhere"}); }), "cannot run ./nowhere: No such file or directory");
    EXPECT_THAT(errorOf([] { runProcess({"in-this-folder"}); }), HasSubstr("write ./ before"));
    std::filesystem::current_path(previous);
}

} // namespace texelscope::test
