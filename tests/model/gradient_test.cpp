#include "diagnose/diagnose.hpp"
#include "model/model.hpp"
#include "scenario/edits/edits.hpp"
#include "support/testing.hpp"

namespace texelscope::test {

TEST(Gradients, TheLongestStepOrDiagonalChoosesTheLevel) {
    EXPECT_EQ(levelFromSteps({{4, 0, 0}, {0, 1, 0}}, 1).lod, 2);
    // Measured on an H100: neither is the half level that a square root would give.
    EXPECT_EQ(levelFromSteps({{4, 4, 0}, {}}, 1).lod, 2 + 110 / 256.0);
    EXPECT_EQ(levelFromSteps({{4, 0, 0}, {4, 0, 0}}, 1).lod, 2 + 118 / 256.0);
}

TEST(Gradients, AnisotropyLowersTheLevelAsFarAsItsRatioAllows) {
    const PixelSteps longAndThin{{16, 0, 0}, {0, 2, 0}};
    EXPECT_EQ(levelFromSteps(longAndThin, 2).lod, 3);
    EXPECT_EQ(levelFromSteps(longAndThin, 5).lod, 2);
    EXPECT_EQ(levelFromSteps(longAndThin, 16).lod, 1);
}

TEST(Gradients, ProbesCoverTheLongSide) {
    // An H100 gives these four texels 26, 102, 102 and 26 parts of 256.
    const Scenario s = parse(R"(
        data = {size = [8, 1], values = [0, 0, 1, 10, 100, 1000, 0, 0]}
        texture = {addressMode = 'clamp', maxAnisotropy = 4}
        fetch = {function = 'tex2DGrad', points = [[4, 0.5, 2.5, 0, 0, 1]]})");
    EXPECT_NEAR(valuesOf(runModel(s))[0], (26 * 1001 + 102 * 110) / 256.0, 2);
    const Findings findings = diagnoseTexture(s);
    EXPECT_THAT(faultIds(findings), IsEmpty());
    EXPECT_NE(findingCalled(findings, "model-approximate"), nullptr);
    EXPECT_EQ(findingCalled(diagnoseTexture(loadPreset("gradients")), "model-approximate"), nullptr);
}

TEST(Gradients, ProbesAverageIntegersToo) {
    const Scenario s = parse(R"(
        data = {type = 'int16', size = [4, 1], values = [0, -100, -300, 0]}
        texture = {addressMode = 'clamp', maxAnisotropy = 2}
        fetch = {function = 'tex2DGrad', points = [[2, 0.5, 2, 0, 0, 1]]})");
    EXPECT_THAT(valuesOf(runModel(s)), ElementsAre(-200));
}

TEST(Gradients, KeepTheirMeaningAsTheFunctionChanges) {
    const Scenario s = edited("gradients", "fetch.points = [[0.5, 0.25, 0.125, 0, 0, 0.0625]]");
    EXPECT_EQ(describeFetch(s.fetch, s.fetch.points[0]),
              "tex2DGrad<float4>(tex, 0.5, 0.25, make_float2(0.125, 0), make_float2(0, 0.0625))");
    const Scenario layered = withFunction(s, Function::Tex2DLayeredGrad);
    EXPECT_EQ(layered.fetch.points[0], (Point{0.5, 0.25, 0, 0.125, 0, 0, 0.0625}));
    const Scenario plain = edited("mipmaps", "fetch.points = [[0.3, 0.6, 0]]");
    EXPECT_TRUE(runModel(withFunction(plain, Function::Tex2DGrad)).words == runModel(plain).words);
}

} // namespace texelscope::test
