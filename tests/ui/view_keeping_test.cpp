#include "formats/scenarios/scenario_file.hpp"
#include "support/driver.hpp"
#include "workspace/files/opening.hpp"
#include "workspace/scenario/editing.hpp"

namespace texelscope::test {
namespace {

/// A file of 4 x 4 x `depth` values that count up from `first`.
std::filesystem::path writeVolume(const std::filesystem::path& path, int depth, int first,
                                  std::string_view fields = "content: a ramp") {
    std::string text =
        fmt::format("NRRD0004\ntype: float\ndimension: 3\nsizes: 4 4 {}\nencoding: text\n{}\n\n", depth, fields);
    for (int i = 0; i < 16 * depth; ++i) text += fmt::format("{} ", first + i);
    writeFileAtomically(path, text);
    return path;
}

void chooseForOldData(Driver& user) {
    ViewState& view = user.scene().view;
    view.display.manualRange = {0, 1};
    view.display.solo = 2;
    view.display.map = ColourMap::Grey;
    view.sourcePlane = 1;
    view.pinnedSample = 5;
    view.resultSlice = 1;
    user.studio().settle(false);
}

void expectFreshView(Driver& user, std::string_view slice) {
    user.studio().settle(false);
    const ViewState& view = user.scene().view;
    EXPECT_FALSE(view.display.manualRange || view.pinnedSample);
    EXPECT_EQ(view.display.solo, -1);
    EXPECT_EQ(view.sourceLevel, 0U);
    EXPECT_EQ(Driver::textOf("source.slice"), slice);
    EXPECT_EQ(view.display.map, ColourMap::Grey) << "a taste stays";
}

} // namespace

TEST(ViewKeeping, TheCutOfATiltedVolumeStaysThroughEachShape) {
    const TemporaryFolder folder;
    Driver user(writeVolume(folder.path() / "a.nrrd", 96, 0).string());
    Scenario small = user.workspace().scenario();
    small.fetch.grid.count = Counts{16, 16, 96};
    small.fetch.transform.tilt = {20, 10};
    user.workspace().scenarioDocument.apply(small);
    user.click("layout=3D");
    EXPECT_EQ(Driver::textOf("result.slice"), "z 48.5, then moved");
    user.choose("shape", "layers");
    EXPECT_EQ(Driver::textOf("result.slice"), "layer 48, then moved");
    for (const char* shape : {"2D", "1D", "3D"}) user.choose("shape", shape);
    EXPECT_EQ(Driver::textOf("result.slice"), "z 48.5, then moved");
    EXPECT_TRUE(user.workspace().scenario() == small);
}

TEST(ViewKeeping, AProbeAndAPinKeepTheirPlacesThroughEachShape) {
    Driver user("preset:volume");
    user.workspace().replace(ScenarioDocument(parse("data.size = [8, 8, 8]\ntexture.normalizedCoords = true")));
    user.studio().settle(false);
    const ViewState& view = user.scene().view;
    user.scene().view.probe = {0.25, 0.5, 0.7};
    user.choose("shape", "layers");
    EXPECT_EQ(view.probe, (Point{0.25, 0.5, 5}));
    user.choose("shape", "3D");
    EXPECT_EQ(view.probe, (Point{0.25, 0.5, 0.7}));

    user.scene().view.probe.reset();
    user.scene().view.pinnedSample = (3 * 256 + 100) * 256 + 70;
    const Point before = user.scene().focus()->point;
    user.choose("shape", "2D");
    for (const std::size_t k : {0U, 1U}) EXPECT_NEAR(user.scene().focus()->point[k], before[k], 0.01);
}

TEST(ViewKeeping, OtherDataStartsAfreshHoweverItComes) {
    const TemporaryFolder folder;
    const std::filesystem::path file = writeVolume(folder.path() / "a.nrrd", 6, 1000);
    Driver user("preset:mipmaps");
    Workspace& workspace = user.workspace();
    chooseForOldData(user);
    openPaths(workspace, {file});
    expectFreshView(user, "z 3");

    chooseForOldData(user);
    askToImportData(workspace);
    std::exchange(workspace.dialogue.fileRequest, {})->chosen(workspace, {file});
    expectFreshView(user, "z 3");

    chooseForOldData(user);
    pasteText(workspace, "data.size = [4, 4, 10]");
    expectFreshView(user, "z 5");

    chooseForOldData(user);
    workspace.scenarioDocument.undo();
    expectFreshView(user, "z 3");

    pasteText(workspace, "data.size = [4, 4]\nview.range = [2, 3]");
    user.studio().settle(false);
    EXPECT_EQ(user.scene().view.display.manualRange, (ValueRange{2, 3}));
}

TEST(ViewKeeping, AReloadKeepsWhatStillSuitsTheData) {
    const TemporaryFolder folder;
    const std::filesystem::path file = writeVolume(folder.path() / "a.nrrd", 6, 0);
    Driver user(file.string());
    const auto reload = [&](int depth, int first) {
        user.workspace().dataWatch.poll(user.workspace());
        writeVolume(file, depth, first);
        for (int i = 0; i < 2; ++i) user.workspace().dataWatch.poll(user.workspace());
        user.studio().settle(false);
        ASSERT_EQ(valuesOf(user.workspace().scenario().data)[0], first);
    };
    const ViewState& view = user.scene().view;
    chooseForOldData(user);
    reload(6, 10);
    EXPECT_TRUE(view.display.manualRange && view.pinnedSample);
    reload(6, 5000);
    EXPECT_TRUE(!view.display.manualRange && view.pinnedSample);
    reload(10, 5001);
    expectFreshView(user, "z 5");
}

TEST(ViewKeeping, EachSettingOfASavedViewComesBack) {
    const TemporaryFolder folder;
    const std::filesystem::path path = folder.path() / "a.toml";
    const View wanted{.layout = Layout::Result,
                      .tab = Tab::Values,
                      .slice = 1,
                      .sourceSlice = 2,
                      .plane = SourcePlane::Yz,
                      .channel = 1,
                      .range = {{-1, 0x1p120}},
                      .colourMap = ColourMap::Diverging,
                      .marksZero = true,
                      .marksNan = false,
                      .marksInfinity = false,
                      .marksAffected = false,
                      .linked = false,
                      .fitsTexture = true,
                      .normalizedRulers = true,
                      .seesThrough = true,
                      .handles = false,
                      .compare = Comparison::Filters,
                      .compareStyle = ComparisonStyle::Flip,
                      .compareFlipped = true,
                      .sample = 7,
                      .component = 2,
                      .ownFetch = 1,
                      .plotAlong = 1,
                      .plotRange = {{1, 2}}};
    saveScenario(edited("layers", "fetch.transform.rotate = 10"), path, nullptr, wanted);
    Driver user(path.string());
    EXPECT_EQ(writtenViewKeys(user.workspace().currentView(), {}), writtenViewKeys(wanted, {}));

    // The usual settings must come back too, over whatever the last document left.
    saveScenario(loadPreset("welcome"), path);
    openPaths(user.workspace(), {path});
    user.studio().settle(false);
    user.scene().view = {};
    user.click("tab.Findings");
    const View usual = user.workspace().currentView();
    user.workspace().scenarioDocument.writeTo(path, usual);
    user.scene().view = {.display = {.map = ColourMap::Grey}, .linked = false, .normalizedRulers = true};
    user.click("tab.Values");
    openPaths(user.workspace(), {path});
    user.studio().settle(false);
    EXPECT_EQ(writtenViewKeys(user.workspace().currentView(), {}), writtenViewKeys(usual, {}));
}

TEST(ViewKeeping, AVolumeIsDrawnWithItsSpacing) {
    const TemporaryFolder folder;
    Driver user(writeVolume(folder.path() / "a.nrrd", 4, 0, "spacings: 0.5 1 1.5").string());
    const auto aspectOf = [](std::string_view name) {
        return Driver::find(name).area.GetWidth() / Driver::find(name).area.GetHeight();
    };
    user.click("source.plane=xz");
    EXPECT_NEAR(aspectOf("source.tile0"), 1.0 / 3, 0.01);
    user.scene().view.pose = {.yaw = 90, .pitch = 0};
    user.click("layout=3D");
    EXPECT_NEAR(aspectOf("space.box"), 1.5, 0.01);
    EXPECT_THAT(Driver::textOf("space.proportions"), HasSubstr("0.5 x 1 x 1.5"));
}

} // namespace texelscope::test
