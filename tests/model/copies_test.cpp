#include "diagnose/diagnose.hpp"
#include "model/model.hpp"
#include "model/texture_memory.hpp"
#include "scenario/plan/hazard.hpp"
#include "scenario/random/random_scenario.hpp"
#include "support/testing.hpp"

namespace texelscope::test {
namespace {

Scenario ramp(const std::string& keys) {
    return parse(
        "data = {type = 'uint8', size = [3, 2], values = [1, 2, 3, 4, 5, 6]}\ntexture.addressMode = 'clamp'\n" + keys);
}

std::vector<int> texels(const std::string& keys) {
    std::vector<int> values;
    const Buffer memory = textureMemory(ramp(keys));
    for (const std::byte byte : memory.view()) values.push_back(std::to_integer<int>(byte));
    return values;
}

} // namespace

TEST(Copies, EveryRightCopyOfPaddedRowsGivesTheData) {
    for (const char* how :
         {"upload.method = 'whole'", "upload.method = 'perSlice'", "upload.method = 'rows'",
          "resource.type = 'pitch2D'", "resource = {type = 'mipmappedArray', levels = 2}\nfetch.function = 'tex2D'"}) {
        const Scenario s = ramp(fmt::format("{}\nupload.hostPitch = 13\nupload.hostOrigin = [2, 1, 1]", how));
        Scenario packed = s;
        packed.upload = {};
        EXPECT_EQ(textureMemory(s).copy(), textureMemory(packed).copy()) << how;
        EXPECT_THAT(faultIds(diagnoseTexture(s)), IsEmpty()) << how;
    }
}

TEST(Copies, MistakesMoveTheBytesThatCudaWould) {
    EXPECT_THAT(texels("upload = {hostPitch = 4, srcPitch = 3}"), ElementsAre(1, 2, 3, 0, 4, 5));
    EXPECT_THAT(texels("upload = {hostOrigin = [1, 0, 0], srcPos = [0, 0, 0]}"), ElementsAre(0, 1, 2, 0, 4, 5));
    EXPECT_THAT(texels("upload = {method = 'rows', extent = [2, 2], dstPos = [1, 0]}"), ElementsAre(0, 1, 2, 0, 4, 5));
    EXPECT_THAT(texels("resource.type = 'pitch2D'\nupload.method = 'flat'"), ElementsAre(1, 2, 3, 0, 0, 0));
    EXPECT_THAT(texels("resource = {type = 'pitch2D', pitchInBytes = 32}\nupload.dstPitch = 31"),
                ElementsAre(1, 2, 3, 5, 6, 0));
}

TEST(Copies, SizeInBytesEndsTheTexture) {
    const auto fetched = [](int bytes) {
        return valuesOf(
            runModel(edited("mistake-size-in-bytes-mismatch",
                            fmt::format("resource.sizeInBytes = {}\nfetch.points = [0, 1, 2, 7, 8]", bytes))));
    };
    EXPECT_THAT(fetched(0), ElementsAre(1, 0, 0, 0, 0));
    EXPECT_THAT(fetched(11), ElementsAre(1, 2, 0, 0, 0));
    EXPECT_THAT(fetched(64), ElementsAre(1, 2, 3, 8, 0));
}

TEST(Copies, AShortSizeInBytesIsNotedUnderTheAutomaticGrid) {
    const Findings findings =
        diagnoseTexture(parse("data.size = [1000]\nresource = {type = 'linear', sizeInBytes = 8}"));
    const Finding* finding = findingCalled(findings, "size-in-bytes-mismatch");
    ASSERT_NE(finding, nullptr);
    EXPECT_EQ(finding->severity, Severity::Note);
}

TEST(Copies, AFindingSaysRejectedOnlyOfACopyThatFails) {
    for (std::uint64_t seed = 0; seed < 400; ++seed) {
        const Scenario s = randomScenario("upload", seed, 1);
        const Outcome outcome = runModel(s);
        const bool fails = std::ranges::any_of(
            outcome.calls, [](const Call& call) { return call.failed() && call.name.starts_with("cudaMemcpy"); });
        bool blamed = false;
        for (const Finding& finding : examineTexture(s, {})) {
            const bool ofCopy =
                finding.id == FindingId::CopyExtentMismatch || finding.id == FindingId::CopyPitchMismatch;
            if (finding.verdict != Verdict::Rejected) continue;
            ASSERT_TRUE(fails || !ofCopy) << "seed " << seed << ": " << finding.message;
            blamed = blamed || ofCopy || finding.id == FindingId::PitchMisaligned;
        }
        ASSERT_TRUE(blamed || !fails) << "seed " << seed;
    }
}

TEST(Copies, WhatCouldReachAnotherAllocationStaysOffTheGpu) {
    EXPECT_THAT(gpuHazard(ramp("resource = {type = 'linear', sizeInBytes = 0}")), HasSubstr("past its memory"));
    EXPECT_THAT(gpuHazard(ramp("resource.type = 'linear'\nupload.dstPos = [6]")), HasSubstr("outside the allocation"));
    for (std::uint64_t seed = 0; seed < 300; ++seed)
        ASSERT_EQ(gpuHazard(randomScenario("upload", seed, 1)), "") << seed;
}

TEST(Copies, AKeyThatDoesNotApplySaysSo) {
    const Findings findings =
        diagnoseTexture(ramp("resource.type = 'pitch2D'\nupload = {method = 'legacy', srcRows = 9, hostPitch = 2}"));
    std::vector<std::string_view> ignored;
    for (const Finding& finding : findings) {
        if (finding.id == FindingId::KeyIgnored) ignored.push_back(keyOf(finding.field));
    }
    EXPECT_THAT(ignored, ElementsAre("upload.method", "upload.srcRows", "upload.hostPitch"));
}

} // namespace texelscope::test
