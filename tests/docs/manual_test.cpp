#include "base/limits.hpp"
#include "diagnose/finding.hpp"
#include "formats/pages/manual.hpp"
#include "formats/scenarios/view.hpp"
#include "scenario/fields/fields.hpp"
#include "scenario/tables/function_table.hpp"
#include "support/testing.hpp"

#include <ranges>

namespace texelscope::test {

TEST(Manual, DescribesEveryFieldAndChoice) {
    const std::string page = readFile(sourceRoot() / "docs/scenarios.md", limits::mebibyte);
    for (const Field& field : allFields()) {
        EXPECT_NE(page.find(fmt::format("`{}`", field.key)), std::string::npos) << field.key;
        for (const Choice& choice : field.choices())
            EXPECT_NE(page.find(fmt::format("`{}`", choice.key)), std::string::npos) << choice.key;
    }
}

TEST(Manual, ListsEveryFindingWithAPresetThatShowsIt) {
    const std::string page = readFile(sourceRoot() / "docs/findings.md", limits::mebibyte);
    Engine engine(builtProgram("texelscope"));
    for (const FindingInfo& finding : allFindingIds()) {
        SCOPED_TRACE(finding.key);
        EXPECT_THAT(page, HasSubstr(fmt::format("`{}`", finding.key)));
        if (finding.example.empty()) continue;
        EXPECT_THAT(page, testing::ContainsRegex(
                              fmt::format("\n\\| `{}` \\|[^\n]*\\| `{}` \\|\n", finding.key, finding.example)));
        EXPECT_NE(findFinding(engine.evaluate({loadPreset(finding.example), BackendChoice::Cpu}).findings, finding.id),
                  nullptr);
    }
}

TEST(Manual, EveryLinkLeadsToAHeadingAndEveryViewKeyIsDescribed) {
    const auto expectLinksHold = [](const std::string& page, const std::string& text) {
        for (const TextSpan& span : readInline(text)) {
            const std::size_t mark = std::min(span.target.find('#'), span.target.size());
            const std::string file = mark == 0 ? page : span.target.substr(0, mark);
            if (span.target.empty() || span.target.starts_with("http")) continue;
            EXPECT_TRUE(std::filesystem::exists(sourceRoot() / "docs" / file)) << page << ": " << span.target;
            const auto isMeant = [&](const ManualBlock& block) {
                return block.kind == ManualBlock::Kind::Heading &&
                       "#" + anchorOf(block.text) == span.target.substr(mark);
            };
            EXPECT_TRUE(mark == span.target.size() || std::ranges::any_of(readManualPage(file), isMeant))
                << page << ": " << span.target;
        }
    };
    for (const std::string& page : manualPages()) {
        for (const ManualBlock& block : readManualPage(page)) {
            if (block.kind != ManualBlock::Kind::Code) expectLinksHold(page, block.text);
            for (const std::string& cell : block.rows | std::views::join) expectLinksHold(page, cell);
        }
    }
    const std::string lessons = readFile(sourceRoot() / "docs/lessons.md", limits::mebibyte);
    for (const auto& [key, value] : writtenViewKeys({}, {}))
        EXPECT_THAT(lessons, HasSubstr(fmt::format("`{}`", key.substr(key.find('.') + 1))));
}

TEST(Manual, SaysWhichFunctionsReadEachResource) {
    const std::string page = readFile(sourceRoot() / "docs/hardware.md", limits::mebibyte);
    for (const GeometryInfo& geometry : allGeometries()) {
        const std::size_t mention = page.find(geometry.description, page.find("## Wrong functions\n"));
        ASSERT_NE(mention, std::string::npos) << geometry.description;
        const std::string row = page.substr(mention, page.find('\n', mention) - mention);
        for (const FunctionInfo& function : allFunctions()) {
            if (function.readsSurface()) continue;
            EXPECT_EQ(row.find(fmt::format("`{}`", function.key)) != std::string::npos,
                      canRead(function.id, geometry.id))
                << function.key << " in " << row;
        }
    }
}

} // namespace texelscope::test
