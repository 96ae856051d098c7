#include "diagnose/diagnose.hpp"
#include "model/model.hpp"
#include "support/testing.hpp"

namespace texelscope::test {
namespace {

Finding findingOn(const Scenario& scenario, FieldId field) {
    const Findings findings = diagnoseTexture(scenario);
    const auto found = std::ranges::find(findings, field, &Finding::field);
    return found == findings.end() ? Finding{} : *found;
}

} // namespace

TEST(CopyFindings, AShortPitchThatHoldsTheCopiedRowIsNotCalledRejected) {
    const Scenario s =
        parse("data = {type = 'float16', channels = 4, size = [12, 3]}\nupload = {srcPitch = 24, extent = [3, 3, 1]}");
    ASSERT_EQ(runModel(s).status(), successStatus);
    for (const Finding& finding : diagnoseTexture(s)) EXPECT_NE(finding.verdict, Verdict::Rejected) << finding.message;
    EXPECT_THAT(findingOn(s, FieldId::UploadSrcPitch).message, HasSubstr("taken from the wrong place"));
}

TEST(CopyFindings, ACopyThatIsRefusedTakesNoRows) {
    const Scenario tooTall = parse("data.size = [8, 4]\nupload = {srcPitch = 64, extent = [8, 5, 1]}");
    EXPECT_EQ(findingOn(tooTall, FieldId::UploadExtent).verdict, Verdict::Rejected);
    EXPECT_THAT(findingOn(tooTall, FieldId::UploadSrcPitch).message, HasSubstr("would miss the rows"));

    const Finding inTexels = findingOn(parse("data.size = [8, 4]\nupload.srcPitch = 8"), FieldId::UploadSrcPitch);
    EXPECT_EQ(inTexels.verdict, Verdict::Rejected);
    EXPECT_THAT(inTexels.message, HasSubstr("CUDA refuses the copy"));
    EXPECT_THAT(inTexels.message, HasSubstr("counts bytes and not texels, so set the source pitch to 32"));
}

TEST(CopyFindings, MendingTheExtentNeverGetsTheCopyRefused) {
    const Scenario s = parse("data.size = [8, 4]\nupload = {method = 'rows', extent = [8, 4], srcPitch = 8}");
    ASSERT_EQ(runModel(s).status(), successStatus);
    const Finding finding = findingOn(s, FieldId::UploadExtent);
    ASSERT_NE(finding.automaticFix(), nullptr);
    EXPECT_EQ(valuesOf(runModel(finding.automaticFix()->result)), valuesOf(runModel(parse("data.size = [8, 4]"))));
}

TEST(SurfaceFindings, ZeroModeIsNoAutomaticFixWhereEveryWriteWouldBeLost) {
    const auto trapOf = [](std::string_view points) {
        return findingOn(parse(fmt::format("data.size = [4, 2]\nresource.surfaceLoadStore = true\n"
                                           "surface = {{function = 'surf2Dwrite', points = {}}}",
                                           points)),
                         FieldId::SurfaceBoundaryMode);
    };
    const Finding oneSpare = trapOf("[[0, 0], [4, 1], [4, 3]]");
    ASSERT_NE(oneSpare.automaticFix(), nullptr);
    EXPECT_THAT(oneSpare.automaticFix()->followUp, HasSubstr("dropped"));
    const Finding allLost = trapOf("[[0, 3], [4, 3]]");
    ASSERT_THAT(allLost.fixes, Not(IsEmpty()));
    EXPECT_EQ(allLost.automaticFix(), nullptr);
}

} // namespace texelscope::test
