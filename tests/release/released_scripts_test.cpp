#include "release/comparison.hpp"
#include "support/checking.hpp"

#include <fstream>

namespace texelscope::test::release {
namespace {

/// A copy of the release's files, in which its recorded calls are made in turn.
class ScriptFolder {
public:
    ScriptFolder() { std::filesystem::copy(secondRelease({}), root(), std::filesystem::copy_options::recursive); }

    void replay(const Json& call) const {
        SCOPED_TRACE(call.at("arguments").dump());
        const std::filesystem::path folder = root() / call.at("folder").get<std::string>();
        const std::filesystem::path input = scratch_.path() / "input";
        const std::filesystem::path output = scratch_.path() / "output";
        std::ofstream(input) << call.value("input", "");

        Arguments command{"sh",
                          "-c",
                          R"(cd "$1" && exec <"$2" >"$3" && shift 3 && exec "$@")",
                          "sh",
                          folder.string(),
                          input.string(),
                          output.string(),
                          builtProgram("texelscope").string()};
        for (const Json& argument : call.at("arguments")) {
            command.push_back(argument.get<std::string>());
            // The changelog asks this of a script on such a system.
            if (argument == "fix" && !whyNoScratchLayer().empty()) command.emplace_back("--allow-writes");
        }
        const Finished finished = executeHeadless(command);
        ASSERT_EQ(finished.exitCode, call.at("exit_code").get<int>()) << finished.output;

        for (const std::string& file : call.value("writes", Arguments()))
            EXPECT_TRUE(std::filesystem::exists(folder / file)) << file;
        const std::string printed = readFile(output, std::size_t{1} << 24);
        if (call.contains("prints")) {
            EXPECT_THAT(printed, HasSubstr(call.at("prints").get<std::string>()));
        }
        if (call.contains("answer"))
            expectKept(call.at("answer"), Json::parse(printed), "answer", wordingAnd(call.value("may_change", Keys())));
    }

private:
    [[nodiscard]] std::filesystem::path root() const { return scratch_.path() / "files"; }

    TemporaryFolder scratch_;
};

void replayScript(const std::string& name) {
    const ScriptFolder folder;
    for (const Json& call : rowsIn(secondRelease("answers") / name)) folder.replay(call);
}

} // namespace

TEST(Release, CheckAnswersAndSavesAsBefore) {
    SKIP_WITHOUT_RUNTIME();
    replayScript("check.jsonl");
}

TEST(Release, CheckAndFixTakeAProgramsFlags) {
    SKIP_WITHOUT_RUNTIME();
    replayScript("flags.jsonl");
}

TEST(Release, FixPatchesAProgramAsBefore) {
    SKIP_WITHOUT_RUNTIME();
    replayScript("fix.jsonl");
}

TEST(Release, RunAndFixAnswerForTheAddedKeysAndATracesScenarios) { replayScript("scenarios.jsonl"); }

TEST(Release, BundleHandoutAndScreenshotTakeTheirFlags) { replayScript("lessons.jsonl"); }

TEST(Release, HandoutRunsALessonsProgramOnceAllowed) {
    SKIP_WITHOUT_RUNTIME();
    replayScript("handout.jsonl");
}

} // namespace texelscope::test::release
