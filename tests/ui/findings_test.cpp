#include "diagnose/explanation.hpp"
#include "support/driver.hpp"

namespace texelscope::test {

TEST(FindingsPanel, ExplainOpensThePageAndItsLinksLeadOn) {
    Driver user("preset:lab1-published");
    user.click("explain.fetch-function-mismatch");
    const Explanation page = explain(FindingId::FetchFunctionMismatch);
    EXPECT_EQ(Driver::textOf("page.Wrong"), page.wrong);
    EXPECT_EQ(Driver::textOf("page.Right"), page.right);
    user.click("Copy the right example");
    EXPECT_EQ(ImGui::GetClipboardText(), page.right);

    user.click("page.related.filter-ignored");
    EXPECT_EQ(Driver::textOf("page"), "filter-ignored");
    user.click("See it happen");
    EXPECT_FALSE(Driver::shows("page"));
    EXPECT_TRUE(Driver::shows("finding.filter-ignored"));
}

TEST(FindingsPanel, EscapeClosesThePageAndChangesNothing) {
    Driver user("preset:mistake-half-texel-offset");
    user.click("explain.half-texel-offset");
    ASSERT_TRUE(Driver::shows("page"));
    user.press(ImGuiKey_Escape);
    EXPECT_FALSE(Driver::shows("page"));
    EXPECT_FALSE(user.workspace().scenarioDocument.isModified());
    user.click("Sample at texel centres");
    EXPECT_TRUE(user.workspace().scenarioDocument.isModified());
}

TEST(FindingsPanel, ASymptomStandsUnderItsCauseAndIsNotCounted) {
    const Driver user("preset:lab1-published");
    EXPECT_EQ(Driver::textOf("tab.Findings"), "Findings (1)");
    EXPECT_FALSE(Driver::shows("finding.all-zero"));
    EXPECT_GT(Driver::placeIn("symptom.all-zero").y, Driver::placeIn("finding.fetch-function-mismatch").y);
    EXPECT_FALSE(Driver::shows("Fix all"));
}

TEST(FindingsPanel, AFixShowsItsCostAndIsNotThePrimaryButton) {
    Driver user("preset:mistake-filter-needs-float");
    const std::vector<Fix> fixes = user.workspace().findings().at(0).fixes;
    const auto costly = std::ranges::find_if(fixes, [](const Fix& fix) { return !fix.tradeOff.empty(); });
    ASSERT_NE(costly, fixes.end());
    EXPECT_EQ(Driver::textOf("cost." + costly->label), costly->tradeOff);
    const auto blueness = [&](const Fix& fix) {
        const auto [red, green, blue] = user.studio().screenshot().at(Driver::find(fix.label).area.Min + ImVec2(3, 9));
        return blue - red;
    };
    EXPECT_GT(blueness(fixes[0]), blueness(*costly) + 40);
    user.click(costly->label);
    EXPECT_THAT(Driver::textOf("fix.notes"), HasSubstr(costly->tradeOff));
}

TEST(FindingsPanel, AFollowUpOutlastsItsFindingUntilDismissed) {
    Driver user("preset:mistake-filter-needs-float");
    const Fix fix = user.workspace().findings().at(0).fixes.at(0);
    EXPECT_THAT(Driver::textOf("followUp." + fix.label), HasSubstr("255"));
    user.click(fix.label);
    EXPECT_FALSE(Driver::shows("finding.filter-needs-float"));
    EXPECT_THAT(Driver::textOf("fix.notes"), HasSubstr(fix.followUp));
    user.click("Dismiss");
    EXPECT_FALSE(Driver::shows("fix.notes"));
}

} // namespace texelscope::test
