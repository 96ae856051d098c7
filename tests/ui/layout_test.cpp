#include "formats/data/data_files.hpp"
#include "formats/scenarios/scenario_file.hpp"
#include "support/driver.hpp"
#include "ui/views/view_support.hpp"
#include "workspace/files/opening.hpp"

namespace texelscope::test {
namespace {

const WindowOptions smallWindow{.backend = BackendChoice::Cpu, .size = {1280, 720}};

} // namespace

TEST(Layout, TheDescriptorIsInSightAndAnErrorMovesNoControl) {
    Driver user("preset:welcome", smallWindow);
    const std::array controls{"shape=layers",
                              "texture.filterMode",
                              "texture.addressMode[2]=border",
                              "texture.normalizedCoords",
                              "channel.bits",
                              "section.Data",
                              "section.About"};
    std::map<std::string, ImVec2> before;
    for (const char* name : controls) {
        EXPECT_TRUE(Driver::find("pane.editor").area.Contains(Driver::find(name).area)) << name;
        before[name] = Driver::placeIn(name);
    }
    EXPECT_EQ(Driver::textOf("section.Data"), "12 x 12 of 4 x uint8");
    const float calmHeight = Driver::find("pane.tabs").area.GetHeight();
    EXPECT_LT(calmHeight, 100);
    user.choose("texture.readMode", "elementType");
    EXPECT_TRUE(Driver::shows("editor.failure"));
    for (const char* name : controls) EXPECT_TRUE(Driver::placeIn(name) == before[name]) << name;
    EXPECT_GT(Driver::find("pane.tabs").area.GetHeight(), calmHeight);

    user.press(ImGuiMod_Ctrl | ImGuiKey_Z);
    const float shared = Driver::find("result.tile0").area.GetWidth();
    user.click("layout=Result");
    EXPECT_FALSE(Driver::shows("source"));
    EXPECT_GT(Driver::find("result.tile0").area.GetWidth(), shared * 1.2F);
}

TEST(Layout, EveryFaultOfAPresetHasItsControlInTheEditor) {
    Engine engine(builtProgram("texelscope"));
    for (const std::string& name : presetNames()) {
        const Scenario scenario = loadPreset(name);
        const Evaluation run = engine.evaluate({scenario, BackendChoice::Cpu});
        for (const Finding& finding : run.findings) {
            const Field& field = info(finding.field);
            EXPECT_TRUE(finding.severity == Severity::Note || field.shown(field, scenario))
                << name << ": " << field.key;
        }
    }
}

TEST(Layout, TheStartPageHasEveryPresetsPictureAndTheUsersOwn) {
    const TemporaryFolder folder;
    saveScenario(parse("data = {size = [2, 2], values = [0, 0, 9, 9]}\nfetch.grid = {from = 0, to = 2}"),
                 folder.path() / "mine.toml");
    Driver user("", smallWindow);
    for (const std::string& name : presetNames()) EXPECT_TRUE(Driver::shows("gallery." + name)) << name;
    user.workspace().settings.remember(folder.path() / "mine.toml");
    user.studio().settle();
    const Pixels pixels = user.studio().screenshot();
    EXPECT_THAT(pixels.at(Driver::placeIn("thumbnail.mine.toml", 0.5F, 0.3F)), ElementsAre(68, 1, 84));
    EXPECT_THAT(pixels.at(Driver::placeIn("thumbnail.mine.toml", 0.5F, 0.7F)), ElementsAre(253, 231, 37));
    user.click("gallery.mine.toml");
    EXPECT_FALSE(Driver::shows("pane.start"));
    EXPECT_EQ(user.workspace().scenarioDocument.path().filename(), "mine.toml");

    user.press(ImGuiMod_Ctrl | ImGuiKey_G);
    user.click("1-all-zeros.cu");
    EXPECT_TRUE(Driver::shows("Run this program"));
}

TEST(Layout, APresetsAddressModesDoNotCarryIntoLoadedData) {
    Driver user("preset:welcome", smallWindow);
    openPaths(user.workspace(), {dataFile("rgb.png")});
    user.studio().settle();
    EXPECT_THAT(user.workspace().scenario().texture.addressMode, Each(AddressMode::Clamp));
    EXPECT_FALSE(Driver::shows("banner.zero"));
}

TEST(Layout, NumbersAndSumsAreTrue) {
    Driver user("preset:welcome", smallWindow);
    EXPECT_EQ(shortNumber(0.99998), "0.99998");
    EXPECT_EQ(numberWithin(0.998, ImGui::CalcTextSize(".998").x), ".998");
    EXPECT_EQ(numberWithin(0.998, ImGui::CalcTextSize("00").x), "");
    EXPECT_EQ(numberWithin(0.377, ImGui::CalcTextSize("0.00").x), "0.38");
    EXPECT_EQ(numberWithin(0.377, ImGui::CalcTextSize("0.0").x), ".38");
    EXPECT_EQ(numberWithin(127.998, ImGui::CalcTextSize("000.0").x), "~128");
    EXPECT_EQ(withDottedWordsWhole("at i + 0.5 it is", ImGui::CalcTextSize("at i + 0.").x + 2), "at i +\n0.5 it is");
    EXPECT_EQ(numberWithin(0.3, ImGui::CalcTextSize("0.0").x), ".3");

    user.workspace().replace(
        ScenarioDocument(parse("data.size = [512, 2]\ntexture = {normalizedCoords = true, filterMode = "
                               "'linear'}\nfetch.points = [[256.5, 0.375]]")));
    user.studio().settle();
    EXPECT_THAT(Driver::textOf("fetch.scale.x"), HasSubstr("256.5 \u00D7 512 = 131328, read like 256"));
    EXPECT_EQ(Driver::textOf("fetch.cell0"), "255 96/256");
    EXPECT_EQ(Driver::textOf("fetch.cell3"), "768 32/256");
    EXPECT_THAT(Driver::textOf("fetch.sum"), HasSubstr("= 383.5"));
    EXPECT_EQ(Driver::textOf("source.points"), "1");

    user.workspace().replace(ScenarioDocument(parse("data.values = [0.5, 0.6, 1]\nkernel.square = true")));
    user.studio().settle();
    EXPECT_THAT(resultRange(*user.workspace().runs.latest(), {}), ElementsAre(0.25F, 1));
}

TEST(Layout, TheErrorIsStudiedWhereItShowsAndItsWorstSampleIsFound) {
    Driver user("preset:welcome", smallWindow);
    user.workspace().replace(
        ScenarioDocument(parse("data = {size = [128, 128, 16], pattern = 'noise'}\ntexture.filterMode = 'linear'")));
    user.click("Compare");
    user.click("Hardware with exact");
    const std::string summary = Driver::textOf("compare.summary");
    const double largest = std::stod(summary.substr(summary.find("up to ") + 6));
    EXPECT_GT(largest, 0.002);
    EXPECT_TRUE(Driver::shows("compare.histogram"));
    user.click("Go to the worst");
    EXPECT_NEAR(std::abs(std::stod(Driver::textOf("fetch.error").substr(6))), largest, largest / 100);
    user.click("compare.at=At my samples");
    EXPECT_THAT(Driver::textOf("compare.summary"), HasSubstr("No value differs"));
}

TEST(Layout, AFigureHasItsChosenSizeAndNoControls) {
    const TemporaryFolder folder;
    Driver user("preset:rotation", smallWindow);
    user.click("menu.File");
    user.click("Export a figure...");
    user.replaceText("figure.width", "900");
    user.click("Save as...##figure");
    user.type((folder.path() / "figure").string());
    user.press(ImGuiKey_Enter);
    EXPECT_THAT(loadDataFiles(std::array{folder.path() / "figure.png"}).size, ElementsAre(900, 1000, 0));
    for (const bool isPlot : {false, true}) {
        forgetLandmarks();
        const Pixels pixels = user.studio().drawFigure({isPlot, {800, 500}});
        EXPECT_FALSE(Driver::shows("handle.move") || Driver::shows("plot.direction=x") || Driver::shows("pane.editor"));
        EXPECT_NE(pixels.at(Driver::placeIn(isPlot ? "plot" : "result.tile0", 0.45F, 0.55F)), pixels.at({2, 250}));
    }
}

TEST(Layout, TheDesktopsFileDialogIsUsedWhereThereIsOne) {
    const TemporaryFolder folder;
    const auto installZenity = [&](const std::string& body) {
        writeFileAtomically(folder.path() / "zenity", "#!/bin/sh\n" + body);
        std::filesystem::permissions(folder.path() / "zenity", std::filesystem::perms::owner_all);
    };
    Driver user("preset:gather", smallWindow);
    user.studio().shell().dialogs().usesDesktop = true;
    const std::string path = std::getenv("PATH");
    ::setenv("PATH", folder.path().c_str(), 1);
    installZenity(fmt::format("echo '{}/my scene'", folder.path().string()));
    user.press(ImGuiMod_Ctrl | ImGuiKey_S);
    EXPECT_TRUE(loadScenario(folder.path() / "my scene.toml").scenario == loadPreset("gather"));
    installZenity("exit 255");
    user.press(ImGuiMod_Ctrl | ImGuiKey_O);
    EXPECT_TRUE(Driver::shows("dialog.name"));
    ::setenv("PATH", path.c_str(), 1);
}

} // namespace texelscope::test
