#include "support/testing.hpp"

#include <regex>

namespace texelscope::test {
namespace {

/// In the script, $0 is the program.
Finished inShell(const TemporaryFolder& folder, const std::string& script) {
    return execute({"sh", "-c", "cd \"$1\" && " + std::regex_replace(script, std::regex(R"(\$0)"), R"("$$0")"),
                    builtProgram("texelscope"), folder.path()});
}

} // namespace

TEST(CommandLine, ADashIsStandardInputOrOutput) {
    const TemporaryFolder folder;
    const std::string text = "# mine\ndata.values = [3, 4]\nresource.type = 'linear'\nfetch.function = 'tex1D'\n";
    writeFileAtomically(folder.path() / "a.toml", text);
    const Finished fixed = inShell(folder, "$0 fix - -o - <a.toml 2>/dev/null");
    EXPECT_EQ(fixed.output, text.substr(0, text.find("'tex1D'")) + "\"tex1Dfetch\"\n");
    EXPECT_THAT(
        inShell(folder, "$0 fix a.toml -o - 2>/dev/null | $0 run - --backend cpu --samples - 2>/dev/null").output,
        testing::AllOf(HasSubstr("\n0,3\n1,4\n"), Not(HasSubstr("model"))));
    EXPECT_THAT(inShell(folder, "$0 export - -o - <a.toml").output, HasSubstr("int main"));
    EXPECT_EQ(inShell(folder, "$0 screenshot - --backend cpu -o - <a.toml 2>/dev/null | head -c 4").output, "\x89PNG");
    EXPECT_FALSE(std::filesystem::exists(folder.path() / "-"));
}

TEST(CommandLine, RefusesWhatWouldLoseAFileOrMisleadAndSaysWhy) {
    const TemporaryFolder folder;
    writeFileAtomically(folder.path() / "t.csv", "1,2\n");
    writeFileAtomically(folder.path() / "a.toml", "data.files = 't.csv'\n");
    writeFileAtomically(folder.path() / "huge.toml", "data.size = [100000, 60000]\n");
    writeFileAtomically(folder.path() / "l.toml", "[[step]]\npreset = 'welcome'\n");
    for (const auto& [command, reason] : std::initializer_list<std::pair<std::string, const char*>>{
             {"run a.toml --samples ./t.csv", "would replace an input"},
             {"run a.toml --samples a.toml", "would replace an input"},
             {"export a.toml -o a.toml", "would replace an input"},
             {"export - -o a.toml <a.toml", "would replace an input"},
             {"screenshot - -o a.toml <a.toml", "would replace an input"},
             {"fix a.toml -o t.csv", "would replace an input"},
             {"screenshot t.csv -o t.csv", "would replace an input"},
             {"screenshot a.toml -o a.png --tab plto", "there are findings, plot"},
             {"screenshot preset:lab5-sound --backend cpu -o a.png --tab plot", "no tab called plot"},
             {"run l.toml", "is a lesson"},
             {"run t.csv", "is data"},
             {"run huge.toml --backend cpu", "over the limit"},
             {"fix huge.toml -o b.toml", "over the limit"},
             {"--backend cuda run a.toml", "CUDA cannot be used"}}) {
        const Finished refused = inShell(folder, "CUDA_VISIBLE_DEVICES= $0 " + command);
        EXPECT_EQ(refused.exitCode, 2) << command;
        EXPECT_THAT(refused.output, HasSubstr(reason)) << command;
    }
    EXPECT_EQ(inShell(folder, "cat t.csv a.toml; ls | wc -l").output, "1,2\ndata.files = 't.csv'\n4\n");
}

} // namespace texelscope::test
