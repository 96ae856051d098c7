#include "model/model.hpp"
#include "support/driver.hpp"
#include "ui/views/view_support.hpp"

namespace texelscope::test {
namespace {

/// The colour of a sample in the result's own range.
std::array<int, 3> colourOfSample(Driver& user, std::size_t sample) {
    const Evaluation& run = user.scene().samples().evaluation();
    const ImVec4 colour =
        colourOfValues(sampleValues(user.scene().samples(), sample), run.outcome.components, resultRange(run, {}), {});
    return {static_cast<int>(colour.x * 255), static_cast<int>(colour.y * 255), static_cast<int>(colour.z * 255)};
}

void expectNearColour(const std::array<int, 3>& seen, const std::array<int, 3>& wanted) {
    for (std::size_t c = 0; c < seen.size(); ++c) EXPECT_NEAR(seen[c], wanted[c], 4);
}

} // namespace

TEST(SpaceView, ThePlaneShowsTheSamplesThatHoveringExplains) {
    Driver user("preset:tilted-plane");
    const Pixels before = user.studio().screenshot();
    for (const ImVec2 offset : {ImVec2(60, 70), ImVec2(-50, -90)}) {
        const ImVec2 pixel = ImFloor(Driver::placeIn("handle.move") + offset);
        user.hover(pixel);
        expectNearColour(before.at(pixel), colourOfSample(user, user.scene().view.hoveredSample.value()));
        EXPECT_LT(ImLengthSqr(Driver::placeIn("space.place") - pixel), 9);
        EXPECT_EQ(Driver::textOf("space.texels"), "8");
    }
    const EvaluationPtr run = user.workspace().runs.latest();
    user.drag(Driver::placeIn("space", 0.05F, 0.05F), Driver::placeIn("space", 0.2F, 0.05F));
    EXPECT_LT(user.scene().view.pose.yaw, Pose().yaw - 20);
    EXPECT_EQ(user.workspace().runs.latest(), run) << "orbiting must re-run nothing";
}

TEST(SpaceView, AVolumesCutBlendsWhereLayersStep) {
    Driver user("preset:tilted-plane");
    const auto coloursAlongCut = [&] {
        const Pixels pixels = user.studio().screenshot();
        std::set<std::array<int, 3>> colours;
        for (int y = 40; y < 130; ++y)
            colours.insert(pixels.at(Driver::placeIn("handle.move") + ImVec2(90, static_cast<float>(-y))));
        return colours.size();
    };
    EXPECT_GT(coloursAlongCut(), 20U);
    user.choose("shape", "layers");
    EXPECT_LE(coloursAlongCut(), 4U);
    EXPECT_EQ(Driver::textOf("space.texels"), "4");
}

TEST(SpaceView, ACubemapIsACubeWhoseFacesAreProbedByAClick) {
    Driver user("preset:welcome");
    EXPECT_FALSE(Driver::shows("layout=3D"));
    user.workspace().replace(
        ScenarioDocument(parse("data = {size = [8, 8, 6], pattern = 'slices'}\nresource.cubemap = true")));
    user.studio().settle();
    user.click("layout=3D");
    const Pixels pixels = user.studio().screenshot();
    const ImVec2 onFront = Driver::placeIn("space.face+z") + ImVec2(30, -40);
    user.clickAt(onFront);
    EXPECT_THAT(Driver::textOf("fetch.face"), HasSubstr("+z"));
    EXPECT_THAT(Driver::textOf("fetch.model"), HasSubstr("50 "));
    expectNearColour(pixels.at(onFront), {122, 209, 81});
    user.clickAt(Driver::placeIn("space.face+y") + ImVec2(20, 0));
    EXPECT_THAT(Driver::textOf("fetch.face"), HasSubstr("+y"));
}

TEST(SpaceView, AVolumeOpensOnItsMiddleAndIsSlicedFromEachSide) {
    Driver user("preset:welcome");
    user.workspace().replace(ScenarioDocument(parse("data.size = [8, 6, 4]")));
    user.studio().settle();
    EXPECT_EQ(Driver::textOf("source.slice"), "z 2");
    user.click("source.plane=yz");
    user.clickAt(Driver::placeIn("source.slice", 0.99F));
    EXPECT_EQ(Driver::textOf("source.slice"), "x 7");
    expectNearColour(user.studio().screenshot().at(Driver::placeIn("source.tile0", 0.98F, 0.98F)), {253, 231, 37});
    user.clickAt(Driver::placeIn("source.tile0", 0.25F, 0.9F));
    EXPECT_THAT(Driver::textOf("fetch.model"), HasSubstr(fmt::format("Model {} ", (3 * 6 + 1) * 8 + 7)));
}

} // namespace texelscope::test
