#include "base/text.hpp"
#include "support/testing.hpp"

#include <nlohmann/json.hpp>

namespace texelscope::test {

TEST(ExplainCommand, PrintsAPageThatFitsATerminal) {
    const Finished page = texelscopeCommand({"explain", "half-texel-offset"});
    EXPECT_EQ(page.exitCode, 0);
    EXPECT_THAT(page.output, HasSubstr("\nWrong\n  // With a linear filter"));
    EXPECT_THAT(page.output, HasSubstr("\nRight\n  float value = tex2D<float>(tex, i + 0.5f, j + 0.5f);\n"));
    EXPECT_THAT(page.output, HasSubstr("texelscope preset:mistake-half-texel-offset"));
    for (const std::string_view line : split(page.output, '\n')) EXPECT_LE(line.size(), 80U) << line;
}

TEST(ExplainCommand, ListsEveryIdAsTextAndAsJson) {
    const std::string list = "\n" + texelscopeCommand({"explain"}).output;
    const std::string json = texelscopeCommand({"explain", "--json"}).output;
    std::vector<std::string> ids;
    for (const std::string_view line : split(trimmed(json), '\n'))
        ids.push_back(nlohmann::json::parse(line).at("id").get<std::string>());
    EXPECT_EQ(ids.size(), allFindingIds().size());
    for (const FindingInfo& finding : allFindingIds()) {
        EXPECT_THAT(list, HasSubstr(fmt::format("\n{} ", finding.key)));
        EXPECT_THAT(ids, Contains(finding.key));
    }
}

TEST(ExplainCommand, GivesOnePageAsJson) {
    const auto page = nlohmann::json::parse(texelscopeCommand({"explain", "--json", "memory-freed"}).output);
    EXPECT_THAT(page.at("wrong").get<std::string>(), HasSubstr("cudaFreeArray"));
    EXPECT_EQ(page.at("related")[0], "handle-destroyed");
    EXPECT_TRUE(page.at("preset").is_null());
}

TEST(ExplainCommand, ATypoIsRefusedWithTheNearestId) {
    const Finished refused = texelscopeCommand({"explain", "all-zeros"});
    EXPECT_EQ(refused.exitCode, 2);
    EXPECT_THAT(refused.output, HasSubstr("the nearest is all-zero"));
}

TEST(ExplainCommand, RunPointsToItOnlyWhereThereIsAFinding) {
    const auto run = [](const char* file) { return texelscopeCommand({"run", "--backend", "cpu", file}).output; };
    EXPECT_THAT(run("preset:lab1-published"), HasSubstr("texelscope explain fetch-function-mismatch"));
    EXPECT_THAT(run("preset:lab1-fetch"), Not(HasSubstr("texelscope explain")));
}

} // namespace texelscope::test
