#include "base/text.hpp"
#include "diagnose/explanation.hpp"
#include "support/testing.hpp"

namespace texelscope::test {
namespace {

void expectShortParagraph(const std::string& paragraph) {
    EXPECT_THAT(paragraph, testing::EndsWith("."));
    EXPECT_THAT(paragraph, Not(HasSubstr("\n")));
    EXPECT_LE(paragraph.size(), 400U);
}

void expectFitsATerminal(const std::string& example) {
    EXPECT_THAT(example, HasSubstr(";"));
    for (const std::string_view line : split(example, '\n')) EXPECT_LE(line.size(), 78U) << line;
}

} // namespace

TEST(Explanation, EveryFindingHasAShortPageWithTwoExamples) {
    for (const FindingInfo& finding : allFindingIds()) {
        SCOPED_TRACE(finding.key);
        const Explanation page = explain(finding.id);
        EXPECT_THAT(page.title, Not(IsEmpty()));
        for (const std::string& paragraph : {page.what, page.why, page.cure}) expectShortParagraph(paragraph);
        for (const std::string& example : {page.wrong, page.right}) expectFitsATerminal(example);
        EXPECT_NE(page.wrong, page.right);
        EXPECT_THAT(page.related, Not(IsEmpty()));
        EXPECT_THAT(page.related, Not(Contains(finding.id)));
    }
}

TEST(Explanation, AnIdTakesAnyCaseAndATypoGetsTheNearest) {
    EXPECT_EQ(findingIdCalled("All-Zero"), FindingId::AllZero);
    for (const char* typo : {"half-texel-ofset", "half_texel_offset", "half-texel"})
        EXPECT_THAT(errorOf([&] { findingIdCalled(typo); }), HasSubstr("the nearest is half-texel-offset")) << typo;
}

} // namespace texelscope::test
