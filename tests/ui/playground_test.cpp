#include "base/limits.hpp"
#include "formats/scenario_writer.hpp"
#include "model/model.hpp"
#include "support/driver.hpp"
#include "ui/editor/field_widgets.hpp"
#include "ui/shell/file_actions.hpp"

namespace texelscope::test {

class EachPath : public testing::TestWithParam<DisplayPath> {
public:
    static std::string nameOf(const testing::TestParamInfo<DisplayPath>& path) {
        return std::array{"Interop", "Copy", "Model"}[static_cast<std::size_t>(path.param)];
    }

protected:
    void SetUp() override {
        if (GetParam() == DisplayPath::Model) return;
        SKIP_WITHOUT_GPU();
        if (GetParam() == DisplayPath::Interop && std::getenv("DISPLAY") == nullptr)
            GTEST_SKIP() << "interop needs a display";
    }

    static WindowOptions options() {
        return {.backend = GetParam() == DisplayPath::Model ? BackendChoice::Cpu : BackendChoice::Cuda,
                .noInterop = GetParam() == DisplayPath::Copy};
    }
};

INSTANTIATE_TEST_SUITE_P(Window, EachPath, testing::Values(DisplayPath::Model, DisplayPath::Copy, DisplayPath::Interop),
                         EachPath::nameOf);

TEST_P(EachPath, ClicksTakeTheFoundingProblemFromZerosToItsValues) {
    Driver user("preset:lab1-asked", options());
    if (!user.bench().results.whyNoInterop().empty()) GTEST_SKIP() << "OpenGL is not on the CUDA device";
    EXPECT_EQ(user.bench().results.path(), GetParam());
    EXPECT_THAT(
        Driver::textOf("status.path"),
        HasSubstr(std::array{"interop", "copied through the host", "CPU model"}[static_cast<std::size_t>(GetParam())]));
    EXPECT_EQ(Driver::textOf("editor.failure"),
              "channel.assigned cudaCreateTextureObject cudaErrorInvalidChannelDescriptor");
    const auto [red, green, blue] = user.studio().screenshot().at(Driver::placeIn("banner.zero", 0.95F, 0.2F));
    EXPECT_GT(red, blue + 15);

    user.click("channel.assigned.flag");
    user.replaceText("channel.bits[0].number", "32");
    user.choose("texture.filterMode", "point");
    EXPECT_FALSE(Driver::shows("editor.failure"));
    EXPECT_TRUE(Driver::shows("banner.zero"));
    EXPECT_EQ(Driver::textOf("fetch.function"), "fetch-function-mismatch");
    EXPECT_THAT(user.valuesOnScreen(), Each(0));

    user.choose("fetch.function", "tex1Dfetch");
    EXPECT_THAT(user.valuesOnScreen(), ElementsAre(0, 1, 4, 9, 16, 25, 36, 49, 64, 81));
    user.click("kernel.square.flag");
    EXPECT_THAT(user.valuesOnScreen(), ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8, 9));
    EXPECT_FALSE(Driver::shows("banner.zero"));
    EXPECT_THAT(user.studio().screenshot().at(Driver::placeIn("result.tile0", 0.98F, 0.15F)),
                ElementsAre(253, 231, 37));
}

TEST_P(EachPath, ThePictureFollowsEachEdit) {
    Driver user("preset:welcome", options());
    Engine engine(builtProgram("texelscope"));
    std::vector<std::uint8_t> before = user.studio().window().readPixels(Driver::find("result").area).rgb;
    const auto expectNewPicture = [&] {
        const Outcome kernels = engine.evaluate({user.bench().scenario(), options().backend}).outcome;
        EXPECT_TRUE(std::ranges::equal(user.wordsOnScreen(), kernels.words.view()));
        EXPECT_TRUE(user.bench().results.latest()->outcome.statistics ==
                    measure(kernels.words.view(), kernels.kind, kernels.components));
        if (GetParam() != DisplayPath::Model) {
            const Focus focus = *user.bench().focus();
            EXPECT_EQ(user.bench().results.samples().fetchOnGpu(focus.point), kernels.sample(*focus.sample));
        }
        EXPECT_TRUE(std::exchange(before, user.studio().window().readPixels(Driver::find("result").area).rgb) !=
                    before);
    };
    user.choose("texture.filterMode", "point");
    expectNewPicture();
    user.choose("texture.addressMode[0]", "border");
    expectNewPicture();
    EXPECT_THAT(user.studio().screenshot().at(Driver::placeIn("result.tile0", 0.1F, 0.5F)), ElementsAre(0, 0, 0));
    user.click("texture.normalizedCoords");
    expectNewPicture();
    user.choose("data.type", "float16");
    user.choose("texture.readMode", "elementType");
    user.replaceText("data.channels.number", "2");
    expectNewPicture();
    if (GetParam() != DisplayPath::Model) {
        EXPECT_THAT(Driver::textOf("status.agreement"), HasSubstr("model agrees"));
    }
}

TEST(Window, NoEditMakesAGridThatItsFileWouldBeRefusedFor) {
    Driver user("preset:welcome");
    user.bench().apply(edited("welcome", "fetch.grid = {from = 0, to = 1, count = 480}"));
    for (const char* function : {"tex1DLayered", "tex3D"}) user.choose("fetch.function", function);
    EXPECT_EQ(user.bench().scenario().fetch.function, Function::Tex3D);
    EXPECT_THAT(Coordinates(user.bench().scenario()).shape(), ElementsAre(480, 1, 480));

    const Scenario before = user.bench().scenario();
    editWith(user.bench(), [&] {
        Scenario next = before;
        next.fetch.grid.count->at(1) = 480;
        return next;
    });
    user.studio().settle();
    EXPECT_THAT(Driver::textOf("status.message"), HasSubstr("480 x 480 x 480 samples are too many"));
    EXPECT_TRUE(user.bench().scenario() == before);
}

TEST(Window, AFixIsPreviewedAppliedAndUndone) {
    Driver user("preset:lab1-published");
    user.hover(Driver::placeIn("Use tex1Dfetch"));
    EXPECT_EQ(user.valuesOnScreen()[3], 9);
    EXPECT_FALSE(user.bench().document.isModified());
    user.hover({5, 5});
    EXPECT_EQ(user.valuesOnScreen()[3], 0);
    user.click("Use a 1D array");
    EXPECT_EQ(user.bench().scenario().resource.type, ResourceType::Array);
    user.hover({5, 5});
    user.press(ImGuiMod_Ctrl | ImGuiKey_Z);
    EXPECT_TRUE(user.bench().scenario() == loadPreset("lab1-published"));
    user.press(ImGuiMod_Ctrl | ImGuiKey_Y);
    EXPECT_EQ(user.valuesOnScreen()[3], 9);
}

TEST(Window, FixAllCleansUpAndMarksShowInCodeAndPicture) {
    Driver user("preset:lab2-asked");
    user.click("Fix all");
    EXPECT_THAT(user.valuesOnScreen(), ElementsAre(10, 20, 30));

    user.bench().replace(Document(loadPreset("mistake-index-out-of-range")));
    user.click("tab.Code");
    EXPECT_THAT(Driver::textOf("code.index-out-of-range"), HasSubstr("iValues"));
    const auto coloursAlong = [&](float x) {
        const Pixels pixels = user.studio().screenshot();
        std::set<std::array<int, 3>> colours;
        for (int i = 0; i < 14; ++i)
            colours.insert(pixels.at(Driver::placeIn("result.tile0", x, 0.1F) + ImVec2(0, static_cast<float>(i))));
        return colours.size();
    };
    EXPECT_EQ(coloursAlong(0.25F), 1U);
    EXPECT_EQ(coloursAlong(0.95F), 2U);
}

TEST(Window, TypedValuesAndPointsActOnEachKeystroke) {
    Driver user("preset:texel-centres");
    user.replaceText("data.values.text", "5, 7 9");
    user.replaceText("fetch.points.text", "1 2.5");
    EXPECT_THAT(user.valuesOnScreen(), ElementsAre(6, 9));
    user.type(" x");
    EXPECT_THAT(user.valuesOnScreen(), ElementsAre(6, 9));
    user.click("pane.fetch");
    user.hover(Driver::placeIn("texture.filterMode", 0.1F));
    for (int i = 0; i < 5; ++i) user.studio().settle();
    EXPECT_THAT(Driver::textOf("tooltip"), HasSubstr("cudaTextureDesc::filterMode"));
}

TEST(Window, TheLayerSwitchKeepsTheData) {
    Driver user("preset:lab2-centred");
    user.choose("shape", "layers");
    EXPECT_EQ(user.bench().scenario().fetch.function, Function::Tex2DLayered);
    EXPECT_THAT(user.valuesOnScreen(), ElementsAre(10, 20, 30));
    user.choose("upload.method", "whole");
    user.replaceText("upload.extent[2].number", "2");
    user.click("tab.Upload");
    EXPECT_EQ(Driver::textOf("upload.slice1"), "copy 1");
    EXPECT_EQ(Driver::textOf("upload.slice2"), "unfilled");
}

TEST(Window, UnsavedWorkIsGuardedAndABadFileChangesNothing) {
    const TemporaryFolder folder;
    Driver user("preset:welcome");
    user.choose("texture.filterMode", "point");
    const Scenario mine = user.bench().scenario();
    writeFileAtomically(folder.path() / "bad.toml", "[texture]\nreadMode = 'x'");
    user.press(ImGuiMod_Ctrl | ImGuiKey_O);
    user.type((folder.path() / "bad.toml").string());
    user.press(ImGuiKey_Enter);
    EXPECT_THAT(Driver::textOf("prompt"), HasSubstr("bad.toml:2: texture.readMode"));
    user.click("OK");

    user.press(ImGuiMod_Ctrl | ImGuiKey_Q);
    user.click("Cancel");
    EXPECT_FALSE(user.bench().quit);
    EXPECT_TRUE(user.bench().scenario() == mine);

    user.press(ImGuiMod_Ctrl | ImGuiKey_G);
    user.click("gallery.gather");
    user.click("Save");
    user.type((folder.path() / "纹理 1").string());
    user.press(ImGuiKey_Enter);
    EXPECT_TRUE(loadScenario(folder.path() / "纹理 1.toml").scenario == mine);
    EXPECT_TRUE(user.bench().scenario() == loadPreset("gather"));

    user.click("menu.File");
    user.click("Open recent");
    user.click((folder.path() / "纹理 1.toml").string());
    EXPECT_TRUE(user.bench().scenario() == mine);
}

TEST(Window, DataFilesFoldersAndTheClipboardOpen) {
    Driver user("preset:welcome");
    openPaths(user.bench(), {dataFile("int64.npy")});
    user.studio().settle();
    user.click("Convert to int32");
    EXPECT_THAT(valuesOf(user.bench().scenario().data), ElementsAre(1, -2, 3));
    user.press(ImGuiMod_Ctrl | ImGuiKey_C);
    openPaths(user.bench(), {dataFile("rgb.png"), dataFile("interlaced.png")});
    user.studio().settle();
    EXPECT_EQ(user.bench().scenario().fetch.function, Function::Tex2DLayered);
    EXPECT_TRUE(Driver::shows("Pad the data to four channels"));
    user.press(ImGuiMod_Ctrl | ImGuiKey_V);
    EXPECT_THAT(valuesOf(user.bench().scenario().data), ElementsAre(1, -2, 3));

    const TemporaryFolder folder;
    saveScenario(loadPreset("gather"), folder.path() / "a.toml");
    saveScenario(loadPreset("layers"), folder.path() / "b.toml");
    openPaths(user.bench(), {folder.path()});
    user.studio().settle();
    user.click("Discard");
    user.click("folder.b");
    EXPECT_TRUE(user.bench().scenario() == loadPreset("layers"));
}

TEST(Window, CodeRunsOnlyAfterConsentAndAWatchedFileIsFollowed) {
    if (!nvrtcIsAvailable()) GTEST_SKIP() << "needs NVRTC";
    Driver user("preset:own-kernel");
    EXPECT_FALSE(user.bench().results.latest()->compilation);
    user.click("Run this code");
    EXPECT_THAT(Driver::textOf("kernel.verdict"), HasSubstr("running it needs a GPU"));
    const TemporaryFolder folder;
    writeFileAtomically(folder.path() / "k.cu", "\n\nnonsense");
    openPaths(user.bench(), {folder.path() / "k.cu"});
    user.studio().settle();
    EXPECT_TRUE(Driver::shows("kernel.line3"));
}

} // namespace texelscope::test
