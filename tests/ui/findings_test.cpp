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
    EXPECT_FALSE(user.workspace().document.isModified());
}

} // namespace texelscope::test
