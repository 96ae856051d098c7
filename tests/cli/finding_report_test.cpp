#include "cli/finding_report.hpp"
#include "support/testing.hpp"

namespace texelscope::test {
namespace {

Finding reportedFinding(FindingId id, Severity severity, std::string message, std::vector<Fix> fixes = {}) {
    return {id, severity, Verdict::AsTold, FieldId::FetchFunction, std::move(message), std::move(fixes)};
}

Findings symptomAndItsCause() {
    Findings findings{reportedFinding(FindingId::AllZero, Severity::Error, "every sample is 0"),
                      reportedFinding(FindingId::FetchTypeMismatch, Severity::Warning, "the type is wrong",
                                      {{.label = "Fetch floats", .followUp = "Multiply by 255."},
                                       {.label = "Use the point filter", .tradeOff = "Nothing is blended."}})};
    findings[0].cause = FindingId::FetchTypeMismatch;
    return findings;
}

} // namespace

TEST(FindingReport, ASymptomGoesUnderItsCauseAndLendsItItsSeverity) {
    EXPECT_EQ(FindingReport("a.toml", {{"fetch", 7}}).text(symptomAndItsCause()),
              "a.toml:7: error: The type is wrong. [fetch-type-mismatch]\n"
              "  effect: Every sample is 0.\n"
              "  field: fetch.function. CUDA does as it is told.\n"
              "  fix: Fetch floats\n"
              "    also: Multiply by 255.\n"
              "  option 2: Use the point filter\n"
              "    cost: Nothing is blended.\n");
    EXPECT_THAT(explainHint(outline(symptomAndItsCause())), HasSubstr("texelscope explain fetch-type-mismatch"));
}

TEST(FindingReport, ASymptomWhoseCauseIsAbsentStandsAlone) {
    const Findings alone{symptomAndItsCause()[0]};
    EXPECT_THAT(FindingReport("a.toml", {}).text(alone), HasSubstr("error: Every sample is 0. [all-zero]"));
    EXPECT_TRUE(FindingReport("", {}).json(alone)[0].at("cause").is_null());
}

TEST(FindingReport, ASymptomsFixIsOnlyAnOption) {
    Findings findings = symptomAndItsCause();
    std::swap(findings[0].fixes, findings[1].fixes);
    const std::string text = FindingReport("a.toml", {}).remainingText(findings);
    EXPECT_THAT(text, HasSubstr("  option 1: Fetch floats\n"));
    EXPECT_THAT(text, HasSubstr("only the effect. To apply option N, add --choose all-zero=N"));
    EXPECT_EQ(FindingReport("", {}).json(findings)[0].at("automatic"), false);
}

TEST(FindingReport, JsonKeepsSymptomsAndEachFixsSentences) {
    const Json json = FindingReport("", {}).json(symptomAndItsCause());
    ASSERT_EQ(json.size(), 2U);
    EXPECT_EQ(json[0].at("id"), "all-zero");
    EXPECT_EQ(json[0].at("cause"), "fetch-type-mismatch");
    EXPECT_EQ(json[0].at("automatic"), false);
    EXPECT_EQ(json[1].at("automatic"), true);
    EXPECT_EQ(json[1].at("fix"), "Fetch floats. Multiply by 255.");
    EXPECT_EQ(json[1].at("fixes")[1], "Use the point filter. Nothing is blended.");
}

TEST(FindingReport, AnIdentifierKeepsItsSpellingAtTheStartOfASentence) {
    for (const std::string message : {"tex1D reads 0", "x counts bytes", "maxAnisotropy is 0"}) {
        EXPECT_THAT(
            FindingReport("a.toml", {}).text(Findings{reportedFinding(FindingId::AllZero, Severity::Error, message)}),
            HasSubstr("error: " + message + "."));
    }
}

TEST(FindingReport, WhatIsLeftSaysWhyAndHowToChooseIt) {
    const Findings left{reportedFinding(FindingId::FilterNeedsFloat, Severity::Error, "one",
                                        {{.label = "Use the point filter", .tradeOff = "Nothing is blended."}}),
                        reportedFinding(FindingId::ResizeShifted, Severity::Note, "two", {{.label = "Shift it"}}),
                        reportedFinding(FindingId::NonFinite, Severity::Warning, "three"),
                        reportedFinding(FindingId::WeightError, Severity::Note, "four")};
    const std::string text = FindingReport("a.toml", {}).remainingText(left);
    EXPECT_THAT(text, HasSubstr("this has a cost. To apply it, add --choose filter-needs-float\n"));
    EXPECT_THAT(text, HasSubstr("only a note, and the scenario may be what you meant"));
    EXPECT_THAT(text, HasSubstr("no proven fix for:\na.toml:1: warning: Three. [non-finite]"));
    EXPECT_THAT(text, Not(HasSubstr("weight-error")));
}

} // namespace texelscope::test
