#include "formats/data/data_files.hpp"
#include "support/driver.hpp"

namespace texelscope::test {
namespace {

std::set<std::uint32_t> plottedWords(Driver& user) {
    const Curve curve = user.studio().shell().tabs().plot.curve();
    return {curve.words.begin(), curve.words.end()};
}

void expectPanelShowsTrace(Driver& user, const Point& point) {
    const Sampler sampler(user.workspace().scenario());
    const FetchTrace trace = sampler.trace(point);
    EXPECT_EQ(Driver::textOf("fetch.call"), describeFetch(user.workspace().scenario().fetch, point));
    const AxisStep& x = trace.footprint.steps[0][0];
    EXPECT_THAT(Driver::textOf("fetch.split.x"), HasSubstr(fmt::format("{} + {}/256", x.first, x.fraction)));
    for (std::size_t i = 0; i < trace.footprint.tapCount; ++i) {
        const Tap& tap = trace.footprint.taps[i];
        if (!tap.used) continue;
        EXPECT_THAT(Driver::textOf(fmt::format("fetch.tap{}", i)),
                    HasSubstr(fmt::format("{}/256 \u00D7 {:.7g}", tap.weight,
                                          exactValue(sampler.codec(0), sampler.stored(tap, 0)))));
    }
    EXPECT_THAT(Driver::textOf("fetch.model"), HasSubstr(fmt::format("{:08x}", trace.result[0])));
    EXPECT_THAT(Driver::textOf("fetch.exact"), HasSubstr(fmt::format("{:.10g}", trace.exact[0])));
    EXPECT_FALSE(Driver::shows("fetch.gpu"));
}

} // namespace

TEST(Inspector, HoverPinAndProbeExplainTheFetch) {
    Driver user("preset:welcome");
    user.clickAt(Driver::placeIn("result.tile0", 0.2F, 0.7F));
    user.hover({5, 5});
    const Point pinned = user.scene().focus()->point;
    EXPECT_NEAR(pinned[0], -0.1, 0.01);
    EXPECT_NEAR(pinned[1], 0.9, 0.01);
    expectPanelShowsTrace(user, pinned);
    const std::size_t sample = *user.scene().view.pinnedSample;
    user.press(ImGuiMod_Alt | ImGuiKey_RightArrow);
    EXPECT_EQ(user.scene().view.pinnedSample, sample + 1);

    user.drag(Driver::placeIn("source.tile0"), Driver::placeIn("source.tile0", 0.3F, 0.1F));
    const Point probed = user.scene().focus()->point;
    EXPECT_NEAR(probed[0], 0.3, 0.01);
    EXPECT_NEAR(probed[1], 0.1, 0.01);
    expectPanelShowsTrace(user, probed);
}

TEST(Inspector, ZoomKeepsTheCursorsSampleAndIsLinked) {
    Driver user("preset:welcome");
    const ImVec2 cursor = ImFloor(Driver::placeIn("result.tile0", 0.3F, 0.6F));
    const float width = Driver::find("source.tile0").area.GetWidth();
    const float resultWidth = Driver::find("result.tile0").area.GetWidth();
    const EvaluationPtr run = user.workspace().runs.latest();
    user.hover(cursor);
    const auto sample = user.scene().view.hoveredSample;
    user.wheel(cursor, 6);
    EXPECT_EQ(user.scene().view.hoveredSample, sample);
    EXPECT_NEAR(Driver::find("result.tile0").area.GetWidth() / resultWidth, std::pow(1.25, 6), 0.1);
    // The result reaches half a texture past each edge.
    EXPECT_NEAR(Driver::find("source.tile0").area.GetWidth() * 2, Driver::find("result.tile0").area.GetWidth(), 4);
    const float left = Driver::find("result.tile0").area.Min.x;
    user.drag(cursor, cursor + ImVec2(40, 0), ImGuiMouseButton_Right);
    EXPECT_NEAR(Driver::find("result.tile0").area.Min.x, left + 40, 1);
    user.press(ImGuiKey_F);
    EXPECT_NEAR(Driver::find("source.tile0").area.GetWidth(), width, 0.5);

    user.click("channel=y");
    user.click("Display");
    user.click("map=Grey");
    const auto [red, green, blue] = user.studio().screenshot().at(Driver::placeIn("result.tile0", 0.7F, 0.9F));
    EXPECT_TRUE(red == green && green == blue && red > 0);
    EXPECT_EQ(user.workspace().runs.latest(), run) << "display mapping must re-run nothing";
}

TEST(Inspector, SlicesScrubOrShowAtOnceAndAVolumeBlendsWhereLayersDoNot) {
    Driver user("preset:volume");
    user.clickAt(Driver::placeIn("result.slice", 0.99F));
    EXPECT_EQ(Driver::textOf("result.slice"), "z 7.75");
    EXPECT_EQ(Driver::textOf("source.slice"), "z 7");
    user.click("All slices");
    EXPECT_EQ(Driver::textOf("source.tile7"), "z 7");
    user.hover(Driver::placeIn("result.tile5"));
    EXPECT_EQ(user.scene().focus()->point[2], 2.75);
    expectPanelShowsTrace(user, user.scene().focus()->point);

    user.click("tab.Plot");
    user.click("plot.direction=z");
    const auto levels = [&] { return plottedWords(user).size(); };
    EXPECT_GT(levels(), 100U);
    user.choose("shape", "layers");
    EXPECT_LE(levels(), 8U);
}

TEST(Inspector, ThePlotShowsTheFiltersStepsWhenZoomedIn) {
    Driver user("preset:filter-precision");
    user.click("tab.Plot");
    for (int i = 0; i < 45; ++i) user.wheel(Driver::placeIn("plot"), 1);
    const std::set steps = plottedWords(user);
    EXPECT_TRUE(steps.size() > 2 && steps.size() < 40) << steps.size();
    for (const std::uint32_t word : steps) EXPECT_EQ(asFloat(word), std::round(asFloat(word)));
}

TEST(Inspector, ComparesAWithBAndSmallMultiples) {
    Driver user("preset:texel-centres");
    user.press(ImGuiMod_Ctrl | ImGuiKey_B);
    EXPECT_THAT(Driver::textOf("compare.summary"), HasSubstr("No value differs"));
    user.choose("texture.addressMode[1]", "border");
    EXPECT_THAT(Driver::textOf("compare.summary"), HasSubstr("4 values differ, by up to 20."));
    EXPECT_THAT(Driver::textOf("compare.summary"), HasSubstr("texture.addressMode"));
    user.click("compare.style=Difference");
    EXPECT_THAT(user.studio().screenshot().at(Driver::placeIn("compare.Difference", 0.53F, 0.45F)),
                ElementsAre(253, 231, 37));
    user.click("compare.style=Flip");
    user.press(ImGuiKey_X);
    EXPECT_TRUE(Driver::shows("compare.B (editing)") && !Driver::shows("compare.A (pinned)"));

    user.click("Compare");
    user.click("All four address modes");
    for (const char* mode : {"wrap", "clamp", "mirror", "border"})
        EXPECT_TRUE(Driver::shows(fmt::format("compare.{}", mode)));
    user.workspace().scenarioDocument.apply(loadPreset("filter-precision"));
    user.click("Compare");
    user.click("Hardware with exact");
    user.click("compare.at=At my samples");
    EXPECT_THAT(Driver::textOf("compare.summary"), HasSubstr("by up to 0.4375"));
}

TEST(Inspector, APointFetchHasOneTexelAndARoundedSumSaysSo) {
    Driver user("preset:welcome");
    EXPECT_THAT(Driver::textOf("fetch.rounded"), HasSubstr("rounded to"));
    user.choose("texture.filterMode", "point");
    EXPECT_TRUE(Driver::shows("fetch.cell0") && !Driver::shows("fetch.cell1") && !Driver::shows("fetch.rounded"));
}

TEST(Inspector, CuttingOwnDataIsToldAndABlankChannelIsNoPartOfTheError) {
    Driver user("preset:three-images");
    user.choose("shape", "2D");
    EXPECT_THAT(Driver::textOf("fix.notes"), HasSubstr("from 5 x 7 x 3 to 5 x 7"));
    user.workspace().replace(ScenarioDocument(parse(
        "data = {channels = 2, values = [0, 0, 256, 0]}\ntexture.filterMode = 'linear'\nfetch.points = [0.501, 1]")));
    user.studio().settle();
    user.click("Compare");
    user.click("Hardware with exact");
    EXPECT_THAT(Driver::textOf("compare.summary"), HasSubstr("by up to 0.256. The RMS over all 2 is 0.181"));
}

TEST(Inspector, TablesShowValuesBytesStatisticsAndCalls) {
    Driver user("preset:pitched-memory");
    user.click("tab.Memory");
    EXPECT_EQ(Driver::textOf("memory.0").substr(0, 24), "000000000000803f00000040");
    user.click("tab.Calls");
    EXPECT_EQ(Driver::textOf("call.cudaMemcpy2D"), "cudaSuccess");
    user.click("tab.Statistics");
    EXPECT_EQ(Driver::textOf("statistics.0.2"), "23");
    EXPECT_EQ(Driver::textOf("statistics.0.3"), "11.5");

    user.workspace().scenarioDocument.apply(edited("pitched-memory", "fetch.grid.count = [2000, 1000]"));
    user.click("tab.Values");
    user.drag(Driver::placeIn("rows.scrollbar", 0.5F, 0.02F), Driver::placeIn("rows.scrollbar", 0.5F, 1.2F));
    EXPECT_GT(std::stoul(Driver::textOf("values.row0")), 1999900U);
    EXPECT_THAT(Driver::textOf("values.row0"), HasSubstr("23   41b80000"));
    user.workspace().scenarioDocument.apply(loadPreset("texel-centres"));
    user.studio().settle();
    user.click("Copy as CSV");
    EXPECT_THAT(ImGui::GetClipboardText(), HasSubstr("2.5,40\n"));
}

TEST(Inspector, PanesResizeAndSamplesAreSaved) {
    const TemporaryFolder folder;
    Driver user("preset:gather");
    user.drag(Driver::placeIn("split.editor"), Driver::placeIn("split.editor") + ImVec2(50, 0));
    EXPECT_NEAR(user.workspace().settings.editorWidth, Settings().editorWidth + 50, 1);
    user.click("menu.File");
    user.click("Save samples as CSV or .npy...");
    user.type((folder.path() / "samples.npy").string());
    user.press(ImGuiKey_Enter);
    EXPECT_EQ(valuesOf(loadDataFiles(std::array{folder.path() / "samples.npy"})), user.valuesOnScreen());
}

} // namespace texelscope::test
