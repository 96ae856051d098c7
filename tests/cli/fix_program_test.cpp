#include "base/file_descriptor.hpp"
#include "base/limits.hpp"
#include "support/checking.hpp"

#include <csignal>
#include <fcntl.h>

namespace texelscope::test {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view looseKernel = R"(__global__ void fill(int* p, int n) {
    int i = threadIdx.x;
    if (i > n) return;
    p[i] = i;
}
)";

std::string programWith(std::string_view head, std::string_view tail = "") {
    return fmt::format("#include <cstdio>\n#include <cstdlib>\n#include <unistd.h>\n{}int main() {{\n    int* d;\n"
                       "    cudaMalloc(&d, 40);\n    fill<<<1, 32>>>(d, 10);\n    {}\n}}\n",
                       head, tail);
}

class FixOfSource : public testing::Test {
protected:
    void SetUp() override {
        SKIP_WITHOUT_RUNTIME();
        SKIP_WITHOUT_SCRATCH_LAYER();
    }

    [[nodiscard]] std::unique_ptr<ChildProcess> begin(std::vector<std::string> words,
                                                      const fs::path& start = "") const {
        words.insert(words.begin(), builtProgram("texelscope").string());
        const FileDescriptor nothing(::open("/dev/null", O_RDONLY | O_CLOEXEC));
        return std::make_unique<ChildProcess>(words,
                                              ProcessOptions{.environment = {"TMPDIR=" + temporary.path().string()},
                                                             .outputFile = logs.path() / "output",
                                                             .inputDescriptor = nothing.number(),
                                                             .folder = folder.path() / start});
    }

    [[nodiscard]] Finished finish(ChildProcess& child) const {
        const int exitCode = child.wait().exitCode;
        return {exitCode, readFile(logs.path() / "output", limits::mebibyte)};
    }

    Finished command(const std::vector<std::string>& words, const fs::path& start = "") const {
        return finish(*begin(words, start));
    }

    [[nodiscard]] bool programHasStarted() const {
        std::error_code ignored;
        return std::ranges::any_of(fs::directory_iterator(temporary.path()), [&](const fs::directory_entry& entry) {
            return fs::exists(entry.path() / run_protocol::progressFileName, ignored);
        });
    }

    ProgramFolder folder;
    TemporaryFolder temporary;
    TemporaryFolder logs;
};

constexpr std::string_view harm = R"(system("echo ran >> run.log; mv data.txt done.txt; rm -r old");)";

TEST_F(FixOfSource, ChangesNoFileButItsOutputAndCheckDoes) {
    folder.add("a.cu", programWith(looseKernel, harm));
    folder.add("data.txt", "64");
    folder.add("old/result.txt", "mine");
    auto expected = folder.contents();
    expected["out.cu"] = withReplaced(expected["a.cu"], "i > n", "i >= n");
    EXPECT_EQ(command({"fix", "a.cu", "-o", "out.cu"}).exitCode, 0);
    EXPECT_EQ(folder.contents(), expected);
    command({"check", "a.cu"});
    EXPECT_EQ(folder.contents()["run.log"], "ran\n");
}

TEST_F(FixOfSource, RunsNothingUnaskedWhereThereIsNoScratchLayer) {
    folder.add("a.cu", programWith(looseKernel, harm));
    const auto before = folder.contents();
    withoutNamespaces([&] {
        const Finished refused = command({"fix", "a.cu", "-o", "out.cu"});
        EXPECT_EQ(refused.exitCode, 2);
        EXPECT_THAT(refused.output, HasSubstr("--allow-writes"));
        EXPECT_EQ(folder.contents(), before);
        EXPECT_EQ(command({"fix", "a.cu", "-o", "out.cu", "--allow-writes"}).exitCode, 0);
    });
    EXPECT_THAT(folder.contents()["out.cu"], HasSubstr("i >= n"));
}

TEST_F(FixOfSource, AFolderGetsTheTreeWhichCompiles) {
    folder.add("src/main.cu", programWith("#include \"../gpu/all.cuh\"\n"));
    folder.add("gpu/all.cuh", "#include \"lib/fill.cuh\"\n");
    folder.add("include/lib/fill.cuh", looseKernel);
    EXPECT_EQ(command({"fix", "src/main.cu", "-I", "include", "-o", "fixed/"}).exitCode, 0);
    EXPECT_THAT(folder.contents()["fixed/include/lib/fill.cuh"], HasSubstr("i >= n"));
    EXPECT_THAT(command({"check", "src/main.cu", "-I", "include"}, "fixed").output, HasSubstr("No mistake"));

    EXPECT_EQ(command({"fix", "main.cu", "-I", "../include", "-o", "../again/"}, "src").exitCode, 0);
    EXPECT_THAT(command({"check", "src/main.cu", "-I", "include"}, "again").output, HasSubstr("No mistake"));
}

TEST_F(FixOfSource, AFolderGetsTheHeadersThatOtherFlagsNeed) {
    folder.add("main.cu", programWith("#ifdef TIMED\n#include \"timing/timer.h\"\n#endif\n#include \"fill.cuh\"\n"));
    folder.add("fill.cuh", looseKernel);
    folder.add("timing/timer.h", "#include \"ticks.h\"\r\n");
    folder.add("timing/ticks.h", "using Ticks = long; // d\xE9lai\n");
    const auto before = folder.contents();
    EXPECT_EQ(command({"fix", "main.cu", "-o", "timing/ticks.h"}).exitCode, 2);
    EXPECT_EQ(folder.contents(), before);
    EXPECT_EQ(command({"fix", "main.cu", "-o", "fixed/"}).exitCode, 0);
    EXPECT_EQ(folder.contents()["fixed/timing/ticks.h"], before.at("timing/ticks.h"));
    EXPECT_THAT(command({"check", "main.cu", "-D", "TIMED"}, "fixed").output, HasSubstr("No mistake"));
}

TEST_F(FixOfSource, AHeaderWithTwoNamesStaysOneFileUnderBoth) {
    folder.add("main.cu", programWith("#include \"v1/fill.cuh\"\n#include \"current/fill.cuh\"\n"));
    folder.add("v1/fill.cuh", "#pragma once\n" + std::string(looseKernel));
    fs::create_directory_symlink("v1", folder.path() / "current");
    for (int run = 0; run < 2; ++run) EXPECT_EQ(command({"fix", "main.cu", "-o", "fixed/"}).exitCode, 0);
    EXPECT_TRUE(fs::equivalent(folder.path() / "fixed/v1/fill.cuh", folder.path() / "fixed/current/fill.cuh"));
    EXPECT_THAT(command({"check", "main.cu"}, "fixed").output, HasSubstr("No mistake"));
}

TEST_F(FixOfSource, AFolderKeepsALinkThatLeadsNowhere) {
    folder.add("main.cu", programWith(looseKernel));
    fs::create_directory(folder.path() / "fixed");
    fs::create_symlink("unmounted/main.cu", folder.path() / "fixed/main.cu");
    EXPECT_THAT(command({"fix", "main.cu", "-o", "fixed/"}).output, HasSubstr("nothing was written"));
    EXPECT_TRUE(fs::is_symlink(folder.path() / "fixed/main.cu"));
}

TEST_F(FixOfSource, NothingIsWrittenThroughALinkOutOfTheFolder) {
    folder.add("main.cu", programWith("#include \"include/fill.cuh\"\n"));
    folder.add("include/fill.cuh", std::string(looseKernel));
    fs::create_directory(folder.path() / "fixed");
    fs::create_directory(folder.path() / "other");
    for (const char* destination : {"../include", "../other"}) {
        fs::create_directory_symlink(destination, folder.path() / "fixed/include");
        EXPECT_THAT(command({"fix", "main.cu", "-o", "fixed/"}).output, HasSubstr("a link leads")) << destination;
        fs::remove(folder.path() / "fixed/include");
    }
    EXPECT_EQ(readFile(folder.path() / "include/fill.cuh", limits::dataBytes), looseKernel);
    EXPECT_TRUE(fs::is_empty(folder.path() / "other"));
    EXPECT_TRUE(fs::is_empty(folder.path() / "fixed"));
}

TEST_F(FixOfSource, AFolderLosesNoFileThatOnlySharesAName) {
    folder.add("src/main.cu", programWith(looseKernel));
    folder.add("other/main.cu", "unrelated");
    folder.add("main.cu", "unrelated too");
    auto expected = folder.contents();
    const Finished refused = command({"fix", "../src/main.cu", "-o", "."}, "other");
    EXPECT_EQ(refused.exitCode, 2);
    EXPECT_THAT(refused.output, HasSubstr("nothing was written"));
    EXPECT_EQ(folder.contents(), expected);
    expected["src/main.cu"] = withReplaced(expected["src/main.cu"], "i > n", "i >= n");
    EXPECT_EQ(command({"fix", "src/main.cu", "-o", "."}).exitCode, 0);
    EXPECT_EQ(folder.contents(), expected);
}

TEST_F(FixOfSource, TheCurrentFolderIsPatchedInPlaceOrNotAtAll) {
    folder.add("src/main.cu", programWith("#include \"../fill.cuh\"\n"));
    folder.add("fill.cuh", looseKernel);
    const auto before = folder.contents();
    EXPECT_THAT(command({"fix", "main.cu", "-o", "."}, "src").output, HasSubstr("give -o .."));
    EXPECT_EQ(folder.contents(), before);
    EXPECT_THAT(command({"fix", "main.cu", "-o", ".."}, "src").output, HasSubstr("Wrote ../fill.cuh."));
    EXPECT_THAT(folder.contents()["fill.cuh"], HasSubstr("i >= n"));
}

TEST_F(FixOfSource, ReplacesNoDataFile) {
    folder.add("a.cu", programWith(looseKernel));
    folder.add("data.txt", "64");
    EXPECT_THAT(command({"fix", "a.cu", "-o", "data.txt"}).output, HasSubstr("is no source file"));
    EXPECT_EQ(folder.contents()["data.txt"], "64");
    for (int run = 0; run < 2; ++run) EXPECT_EQ(command({"fix", "a.cu", "-o", "patched.txt"}).exitCode, 0);
}

TEST_F(FixOfSource, SaysThatAProgramEndedBeforeItsKernel) {
    folder.add("a.cu", "#include <cstdio>\nint main() { puts(\"usage: a FILE\"); return 1; }");
    folder.add("out.cu", "patched earlier");
    EXPECT_THAT(command({"fix", "a.cu", "-o", "out.cu"}).output,
                testing::AllOf(HasSubstr("exited with 1 after 0 launches"), HasSubstr("usage: a FILE")));
    folder.add("a.cu", "int main() { return 0; }");
    EXPECT_THAT(command({"fix", "a.cu", "-o", "out.cu"}).output, HasSubstr("out.cu was left as it is"));
    EXPECT_EQ(folder.contents()["out.cu"], "patched earlier");
}

TEST_F(FixOfSource, WhatIsSavedMeanwhileStays) {
    const std::string source = programWith(looseKernel, "usleep(300000);");
    for (const char* output : {"a.cu", "."}) {
        folder.add("a.cu", source);
        const auto child = begin({"fix", "a.cu", "-o", output});
        ASSERT_TRUE(eventually([&] { return programHasStarted(); }));
        folder.add("a.cu", source + "// newer\n");
        EXPECT_THAT(finish(*child).output, HasSubstr("was saved while"));
        EXPECT_EQ(folder.contents()["a.cu"], source + "// newer\n");
    }
}

TEST_F(FixOfSource, ASignalLeavesNoTemporaryFolder) {
    folder.add("a.cu", programWith(looseKernel, "sleep(20);"));
    for (const int signal : {SIGTERM, SIGHUP}) {
        for (const auto& words : {std::vector<std::string>{"check", "a.cu"}, {"fix", "a.cu", "-o", "out.cu"}}) {
            const auto child = begin(words);
            ASSERT_TRUE(eventually([&] { return programHasStarted(); }));
            child->send(signal);
            EXPECT_EQ(child->wait().signal, signal);
            EXPECT_TRUE(fs::is_empty(temporary.path()));
            EXPECT_THAT(folder.contents(), testing::SizeIs(1));
        }
    }
}

TEST_F(FixOfSource, PrintsNoEscapeCodeAndMentionsOnlyNotesThatThereAre) {
    const std::string source =
        programWith(withReplaced(std::string(looseKernel), "return;", "return; // \033[2J\u009B2J"));
    folder.add("a.cu", source);
    const std::string report = command({"fix", "a.cu", "-o", "out.cu"}).output;
    EXPECT_THAT(report, HasSubstr("i >= n) return; //  [2J 2J"));
    EXPECT_THAT(report, Not(HasSubstr("\033")));
    EXPECT_EQ(folder.contents()["out.cu"], withReplaced(source, "i > n", "i >= n"));
    EXPECT_EQ(command({"fix", "out.cu", "-o", "out.cu"}).output, "nothing to fix\n");
}

TEST_F(FixOfSource, ListsAChoiceAndAppliesItWhenTold) {
    const std::string source = withReplaced(programWith(looseKernel), "(d, 10)", "(d, 4)");
    folder.add("a.cu", withReplaced(source, "    if (i > n) return;\n", ""));
    const Finished listed = command({"fix", "a.cu", "-o", "out.cu"});
    EXPECT_EQ(listed.exitCode, 1);
    EXPECT_THAT(listed.output, testing::AllOf(HasSubstr("+ if (i >= n) return;"), HasSubstr("24 of the 40 bytes"),
                                              HasSubstr("--choose out-of-bounds")));
    EXPECT_EQ(folder.contents()["out.cu"], folder.contents()["a.cu"]);
    EXPECT_EQ(command({"fix", "a.cu", "-o", "out.cu", "--choose", "out-of-bounds"}).exitCode, 0);
    EXPECT_THAT(folder.contents()["out.cu"], HasSubstr("if (i >= n) return;"));
}

TEST(CommandLine, AMistypedCommandOpensNoWindow) {
    for (const auto& words : {std::vector<std::string>{"chek"}, {"chek", "a.cu"}, {"chek", "a.cu", "--json"}}) {
        const Finished done = texelscopeCommand(words);
        EXPECT_EQ(done.exitCode, 2);
        EXPECT_THAT(done.output, HasSubstr("The nearest command is check"));
    }
    const Finished missing = texelscopeCommand({"homework.cuu"});
    EXPECT_EQ(missing.exitCode, 2);
    EXPECT_THAT(missing.output, HasSubstr("no such file"));
}

} // namespace
} // namespace texelscope::test
