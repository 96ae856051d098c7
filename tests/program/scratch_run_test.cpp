#include "base/installation.hpp"
#include "base/limits.hpp"
#include "program/scratch_run.hpp"
#include "support/checking.hpp"

#include <csignal>
#include <thread>
#include <unistd.h>

namespace texelscope::test {
namespace {

namespace fs = std::filesystem;

class ScratchLayer : public testing::Test {
protected:
    void SetUp() override {
        SKIP_WITHOUT_SCRATCH_LAYER();
        folder.add("data.txt", "64\n");
        folder.add("old/notes.txt", "mine\n");
        folder.add("a, b: c/kept.txt", "kept\n");
    }

    RunEnd shell(const std::string& script, const fs::path& start, const RunLimits& limits = {}) const {
        return runInScratchLayer({"/bin/sh", "-c", script}, lasting.path(), {.folder = start}, limits);
    }

    ProgramFolder folder;
    TemporaryFolder lasting;
};

constexpr const char* harmfulScript =
    "echo 32 >> data.txt; cat data.txt; mv old new; cat new/notes.txt; ln data.txt link; "
    "echo linked >> link; chmod 0 data.txt; rm -r 'a, b: c'; LC_ALL=C ls";

TEST_F(ScratchLayer, AProgramSeesItsOwnChangesAndNoneLasts) {
    const auto before = folder.contents();
    const RunEnd end = shell(harmfulScript, folder.path());
    EXPECT_EQ(end.output, "64\n32\nmine\ndata.txt\nlink\nnew\n") << end.errors;
    EXPECT_EQ(folder.contents(), before);
    EXPECT_EQ(::access((folder.path() / "data.txt").c_str(), R_OK), 0);
    EXPECT_THAT(end.files, Contains(testing::Key((folder.path() / "data.txt").string())));
}

TEST_F(ScratchLayer, ItHoldsForAnOrdinaryUserToo) {
    if (::geteuid() != 0) GTEST_SKIP() << "the other tests already run as one";
    const fs::path helper = lasting.path() / "helper";
    fs::copy_file(*installedFile("texelscope-scratch"), helper);
    const std::string user = "1234";
    execute({"chown", "-R", user + ":" + user, folder.path().string(), lasting.path().string()});
    const auto before = folder.contents();
    const RunEnd end = runSupervised({"setpriv", "--reuid", user, "--regid", user, "--clear-groups", helper.string(),
                                      lasting.path().string(), "64", "/bin/sh", "-c", harmfulScript},
                                     {.folder = folder.path()}, {});
    if (fs::exists(lasting.path() / "scratch-failure")) GTEST_SKIP() << "only root has namespaces here";
    EXPECT_EQ(end.output, "64\n32\nmine\ndata.txt\nlink\nnew\n") << end.errors;
    EXPECT_EQ(folder.contents(), before);
}

TEST_F(ScratchLayer, FilesElsewhereAreReadAndLeftAlone) {
    const TemporaryFolder start;
    fs::create_directory_symlink(folder.path(), start.path() / "linked");
    const auto before = folder.contents();
    const RunEnd end = shell(fmt::format("cat '{0}/data.txt'; echo 1 > '{0}/data.txt'; rm linked/old/notes.txt; "
                                         "echo 2 > /dev/shm/{1}; cat linked/data.txt /dev/shm/{1}",
                                         folder.path().string(), start.path().filename().string()),
                             start.path());
    EXPECT_EQ(end.output, "64\n1\n2\n") << end.errors;
    EXPECT_EQ(folder.contents(), before);
    EXPECT_FALSE(fs::exists("/dev/shm" / start.path().filename()));
}

TEST_F(ScratchLayer, NoChildOutlivesTheRun) {
    const fs::path late = lasting.path() / "late";
    const RunEnd end = shell(fmt::format("setsid sh -c 'sleep 0.3; echo > {}' & exit 7", late.string()), folder.path());
    EXPECT_EQ(end.process.exitCode, 7);
    std::this_thread::sleep_for(std::chrono::milliseconds(600));
    EXPECT_FALSE(fs::exists(late));
}

TEST_F(ScratchLayer, ARunThatIsStoppedWhileWritingEmptiesNoFile) {
    const RunEnd end = shell("exec sleep 60 > data.txt", folder.path(), {.seconds = 0.5});
    EXPECT_EQ(end.stopped, StopReason::Time);
    EXPECT_EQ(end.process.signal, SIGTERM);
    EXPECT_EQ(readFile(folder.path() / "data.txt", limits::mebibyte), "64\n");
}

TEST_F(ScratchLayer, WithoutNamespacesNothingIsRun) {
    const auto before = folder.contents();
    withoutNamespaces([&] {
        EXPECT_THAT(whyNoScratchLayer(), HasSubstr("namespace"));
        EXPECT_THAT(errorOf([&] { shell(harmfulScript, folder.path()); }), HasSubstr("namespace"));
    });
    EXPECT_EQ(folder.contents(), before);
}

} // namespace
} // namespace texelscope::test
