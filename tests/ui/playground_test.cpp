#include "base/limits.hpp"
#include "formats/scenarios/scenario_file.hpp"
#include "formats/scenarios/scenario_writer.hpp"
#include "model/model.hpp"
#include "support/checking.hpp"
#include "support/driver.hpp"
#include "workspace/files/opening.hpp"
#include "workspace/lesson/lesson_editing.hpp"
#include "workspace/scenario/editing.hpp"

#include <glad/glad.h>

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
        // Asked of OpenGL and not of the product, so that interop that is wrongly refused fails the test.
        if (GetParam() == DisplayPath::Interop && !openGlIsNvidias()) GTEST_SKIP() << "interop needs NVIDIA's OpenGL";
    }

    static bool openGlIsNvidias() {
        const GlWindow context({64, 64}, true);
        return std::string_view(reinterpret_cast<const char*>(glGetString(GL_VENDOR))).starts_with("NVIDIA");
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
    EXPECT_EQ(user.workspace().runs.path(), GetParam());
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
        EXPECT_EQ(user.workspace().runs.path(), GetParam()) << user.workspace().runs.whyNoInterop();
        const Outcome kernels = engine.evaluate({user.workspace().scenario(), options().backend}).outcome;
        EXPECT_TRUE(std::ranges::equal(user.wordsOnScreen(), kernels.words.view()));
        EXPECT_TRUE(user.workspace().runs.latest()->outcome.statistics ==
                    measure(kernels.words.view(), kernels.kind, kernels.components));
        if (GetParam() != DisplayPath::Model) {
            const Focus focus = *user.scene().focus();
            EXPECT_THAT(Driver::textOf("fetch.gpu"),
                        testing::EndsWith(fmt::format("{:08x}", kernels.sample(*focus.sample)[0])));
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

TEST_P(EachPath, ALargeRunsStatisticsAndFindingsMissNoRow) {
    Driver user("preset:new", options());
    for (const char* rare : {"9", "nan"}) {
        // Only row 5 of the samples reads the rare texel.
        user.workspace().replace(ScenarioDocument(
            parse(fmt::format("data = {{size = [2, 3], values = [1, 2, 1, {}, 1, 2]}}\ntexture.addressMode = 'clamp'\n"
                              "fetch.grid = {{from = [0, -4], to = [2, 2044], count = [2048, 2048]}}",
                              rare))));
        user.studio().settle();
        const Outcome whole = runModel(user.workspace().scenario());
        EXPECT_TRUE(user.workspace().runs.latest()->outcome.statistics == whole.statistics) << rare;
        EXPECT_TRUE(std::ranges::equal(user.wordsOnScreen(), whole.words.view())) << rare;
        EXPECT_EQ(std::ranges::count(faultIds(user.workspace().findings()), "non-finite"), rare[0] == 'n' ? 1 : 0);
    }
}

TEST_P(EachPath, GoalsPlotsTimingsAndCopiesComeFromTheRun) {
    Driver user("preset:lab2-layered", options());
    user.click("tab.Upload");
    EXPECT_EQ(Driver::shows("timing.layered") && Driver::shows("timing.3D"), GetParam() != DisplayPath::Model);
    user.click("tab.Values");
    user.click("Copy as CSV");
    EXPECT_THAT(ImGui::GetClipboardText(), HasSubstr(",2,30\n"));
    user.click("tab.Plot");
    user.click("plot.direction=layer");
    EXPECT_THAT(user.studio().shell().tabs().plot.curve().words, Contains(asWord(30)));
    addLessonStep(user.workspace());
    user.studio().settle();
    user.workspace().scenarioDocument.apply(loadPreset("lab2-centred"));
    user.studio().settle();
    user.click("Make it this step's goal");
    EXPECT_TRUE(user.workspace().lesson.step()->scenario()->solution == loadPreset("lab2-centred"));
    EXPECT_EQ(user.workspace().runs.path(), GetParam());
}

TEST_P(EachPath, HandlesMoveTheSamplesOnEveryPath) {
    const auto expectModelsSamples = [](Driver& user) {
        EXPECT_EQ(user.workspace().runs.path(), GetParam());
        EXPECT_TRUE(std::ranges::equal(user.wordsOnScreen(), runModel(user.workspace().scenario()).words.view()));
    };
    Driver user("preset:rotation", options());
    const auto transform = [&] { return user.workspace().scenario().fetch.transform; };
    user.drag(Driver::placeIn("handle.rotate"), Driver::placeIn("handle.move") + ImVec2(0, 60));
    EXPECT_NEAR(transform().rotate, 90, 1);
    expectModelsSamples(user);
    user.drag(Driver::placeIn("handle.scale"),
              ImLerp(Driver::placeIn("handle.move"), Driver::placeIn("handle.scale"), 0.5F));
    EXPECT_NEAR(transform().scale[1], 0.4, 0.03);
    user.drag(Driver::placeIn("handle.shear"), Driver::placeIn("handle.shear") + ImVec2(0, 15));
    EXPECT_LT(transform().shear[0], -0.1);
    user.drag(Driver::placeIn("handle.move"), Driver::placeIn("source.tile0", 0.75F));
    EXPECT_NEAR(transform().shift[0], 12, 0.3);
    expectModelsSamples(user);
    for (int drag = 0; drag < 4; ++drag) user.press(ImGuiMod_Ctrl | ImGuiKey_Z);
    EXPECT_TRUE(user.workspace().scenario() == loadPreset("rotation"));

    user.workspace().replace(ScenarioDocument(loadPreset("tilted-plane")));
    user.studio().settle();
    const ImVec2 wanted = Driver::placeIn("handle.tilt") + ImVec2(25, 20);
    user.drag(Driver::placeIn("handle.tilt"), wanted);
    EXPECT_LT(ImLengthSqr(Driver::placeIn("handle.tilt") - wanted), 9);
    expectModelsSamples(user);
    user.choose("shape", "layers");
    expectModelsSamples(user);
}

TEST_P(EachPath, TheSpeedTabTimesEachRouteOrSaysThatItNeedsAGpu) {
    Driver user("preset:rotation", options());
    user.click("tab.Speed");
    if (GetParam() == DisplayPath::Model) {
        EXPECT_THAT(Driver::textOf("speed.none"), testing::AllOf(HasSubstr("needs"), HasSubstr("GPU")));
        return;
    }
    user.click("Time it");
    for (const char* route :
         {"2D array", "Pitched memory", "Layers", "3D array", "Plain loads, filtered in the kernel"})
        EXPECT_GT(std::stod(Driver::textOf(fmt::format("speed.{}", route))), 0) << route;
}

TEST(Window, AFailureBehindAPanelIsShownInIt) {
    struct FailingGpu final : GpuRun {
        Outcome held;
        [[nodiscard]] const Outcome& outcome() const override { return held; }
        [[nodiscard]] Outcome withSamples() const override { throw GpuError("the card is gone"); }
        [[nodiscard]] std::vector<std::uint32_t> fetchAt(std::span<const Point>) const override {
            throw GpuError("the card is gone");
        }
        void writeTo(InteropTarget&) const override { throw GpuError("the card is gone"); }
        [[nodiscard]] double kernelMilliseconds() const override { throw GpuError("the card is gone"); }
        [[nodiscard]] Outcome withOwnKernel(std::string_view) const override { throw GpuError("the card is gone"); }
    };
    Driver user("preset:welcome");
    auto run = std::make_shared<Evaluation>(*user.workspace().runs.latest());
    run->backend = Backend::Cuda;
    run->gpu = std::make_shared<FailingGpu>();
    const_cast<Pictures&>(user.scene().pictures).show(run);
    user.drag(Driver::placeIn("source.tile0"), Driver::placeIn("source.tile0", 0.3F, 0.1F));
    EXPECT_THAT(Driver::textOf("fetch.gpu"), HasSubstr("the card is gone"));
    user.click("tab.Plot");
    EXPECT_TRUE(Driver::shows("plot"));
}

TEST(Window, EveryFieldHasAControlAndEveryFunctionDrawsInEveryTab) {
    Driver user("preset:welcome", {.backend = BackendChoice::Cpu, .size = {900, 700}});
    for (const FunctionInfo& function : allFunctions()) {
        user.workspace().replace(ScenarioDocument(scenarioFor(function)));
        for (const Tab tab : {Tab::Plot, Tab::Values, Tab::Code}) {
            user.studio().shell().tabs().turnTo(tab);
            user.studio().settle(false);
        }
        EXPECT_THAT(Driver::textOf("fetch.call"), testing::StartsWith(std::string(function.key)));
        user.reach("fetch.grid.count[0].number");
        EXPECT_TRUE(Driver::shows(fmt::format("fetch.grid.count[{}].number", function.arguments().size() - 1)))
            << function.key;
    }
    for (const Field& field : allFields()) {
        user.workspace().replace(ScenarioDocument({.lab = info(field.group).lab.value_or(Lab::Texture)}));
        if (!field.shown(field, user.workspace().scenario())) continue;
        user.workspace().cues.reveal = field.id;
        user.studio().frame(false);
        EXPECT_TRUE(Driver::shows(field.key)) << field.key;
    }
}

TEST(Window, NoEditMakesAGridThatItsFileWouldBeRefusedFor) {
    Driver user("preset:welcome");
    user.workspace().scenarioDocument.apply(edited("welcome", "fetch.grid = {from = 0, to = 1, count = 480}"));
    for (const char* function : {"tex1DLayered", "tex3D"}) user.choose("fetch.function", function);
    EXPECT_EQ(user.workspace().scenario().fetch.function, Function::Tex3D);
    EXPECT_THAT(Coordinates(user.workspace().scenario()).shape(), ElementsAre(480, 1, 480));

    const Scenario before = user.workspace().scenario();
    editWith(user.workspace(), [&] {
        Scenario next = before;
        next.fetch.grid.count->at(1) = 480;
        return next;
    });
    user.studio().settle();
    EXPECT_THAT(Driver::textOf("status.message"), HasSubstr("480 x 480 x 480 samples are too many"));
    EXPECT_TRUE(user.workspace().scenario() == before);
}

TEST(Window, AFixIsPreviewedAppliedAndUndone) {
    Driver user("preset:lab1-published");
    user.hover(Driver::placeIn("Use tex1Dfetch"));
    EXPECT_EQ(user.valuesOnScreen()[3], 9);
    EXPECT_FALSE(user.workspace().scenarioDocument.isModified());
    user.hover({5, 5});
    EXPECT_EQ(user.valuesOnScreen()[3], 0);
    user.click("Use a 1D array");
    EXPECT_EQ(user.workspace().scenario().resource.type, ResourceType::Array);
    user.hover({5, 5});
    user.press(ImGuiMod_Ctrl | ImGuiKey_Z);
    EXPECT_TRUE(user.workspace().scenario() == loadPreset("lab1-published"));
    user.press(ImGuiMod_Ctrl | ImGuiKey_Y);
    EXPECT_EQ(user.valuesOnScreen()[3], 9);
}

TEST(Window, FixAllCleansUpAndMarksShowInCodeAndPicture) {
    Driver user("preset:lab2-asked");
    user.click("Fix all");
    EXPECT_THAT(user.valuesOnScreen(), ElementsAre(10, 20, 30));

    user.workspace().replace(ScenarioDocument(loadPreset("mistake-index-out-of-range")));
    user.studio().settle();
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

TEST(Window, EscapeKeepsTypedValues) {
    Driver user("preset:texel-centres");
    user.replaceText("fetch.points.text", "1 2.5");
    user.replaceText("data.values.text", "5, 7 9");
    user.press(ImGuiKey_Escape);
    EXPECT_EQ(ImGui::GetActiveID(), 0U);
    EXPECT_THAT(user.valuesOnScreen(), ElementsAre(6, 9));
    user.replaceText("data.values.text", "3 4 x 6");
    user.press(ImGuiKey_Escape);
    EXPECT_EQ(Driver::textOf("data.values.text"), "3 4 x 6");
    user.press(ImGuiMod_Ctrl | ImGuiKey_Z);
    EXPECT_THAT(Driver::textOf("data.values.text"), Not(HasSubstr("x")));
}

TEST(Window, TheLayerSwitchKeepsTheData) {
    Driver user("preset:lab2-centred");
    user.choose("shape", "layers");
    EXPECT_EQ(user.workspace().scenario().fetch.function, Function::Tex2DLayered);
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
    const Scenario mine = user.workspace().scenario();
    writeFileAtomically(folder.path() / "bad.toml", "[texture]\nreadMode = 'x'");
    user.press(ImGuiMod_Ctrl | ImGuiKey_O);
    user.type((folder.path() / "bad.toml").string());
    user.press(ImGuiKey_Enter);
    EXPECT_THAT(Driver::textOf("prompt"), HasSubstr("bad.toml:2: texture.readMode"));
    user.click("OK");

    user.press(ImGuiMod_Ctrl | ImGuiKey_Q);
    user.click("Cancel");
    EXPECT_FALSE(user.workspace().quit);
    EXPECT_TRUE(user.workspace().scenario() == mine);

    user.press(ImGuiMod_Ctrl | ImGuiKey_G);
    user.replaceText("gallery.search", "gather");
    user.click("gallery.gather");
    user.click("Save");
    user.type((folder.path() / "纹理 1").string());
    user.press(ImGuiKey_Enter);
    EXPECT_TRUE(loadScenario(folder.path() / "纹理 1.toml").scenario == mine);
    EXPECT_TRUE(user.workspace().scenario() == loadPreset("gather"));

    user.click("menu.File");
    user.click("Open recent");
    user.click((folder.path() / "纹理 1.toml").string());
    EXPECT_TRUE(user.workspace().scenario() == mine);
}

TEST(Window, DataFilesFoldersAndTheClipboardOpen) {
    Driver user("preset:welcome");
    openPaths(user.workspace(), {dataFile("int64.npy")});
    user.studio().settle();
    user.click("Convert to int32");
    EXPECT_THAT(valuesOf(user.workspace().scenario().data), ElementsAre(1, -2, 3));
    user.press(ImGuiMod_Ctrl | ImGuiKey_C);
    openPaths(user.workspace(), {dataFile("rgb.png"), dataFile("interlaced.png")});
    user.studio().settle();
    EXPECT_EQ(user.workspace().scenario().fetch.function, Function::Tex2DLayered);
    EXPECT_EQ(user.workspace().scenario().data.channels, 4);
    EXPECT_FALSE(hasFaults(user.workspace().findings()));
    EXPECT_THAT(Driver::textOf("fix.notes"), HasSubstr("padded"));
    user.press(ImGuiMod_Ctrl | ImGuiKey_Z);
    EXPECT_TRUE(Driver::shows("Pad the data to four channels"));
    user.press(ImGuiMod_Ctrl | ImGuiKey_V);
    EXPECT_THAT(valuesOf(user.workspace().scenario().data), ElementsAre(1, -2, 3));

    const TemporaryFolder folder;
    saveScenario(loadPreset("gather"), folder.path() / "a.toml");
    saveScenario(loadPreset("layers"), folder.path() / "b.toml");
    openPaths(user.workspace(), {folder.path()});
    user.studio().settle();
    user.click("Discard");
    user.click("folder.b");
    EXPECT_TRUE(user.workspace().scenario() == loadPreset("layers"));
}

TEST(Window, CodeRunsOnlyAfterConsentAndAWatchedFileIsFollowed) {
    SKIP_WITHOUT_RUNTIME();
    Driver user("preset:own-kernel");
    EXPECT_FALSE(user.workspace().runs.latest()->compilation);
    user.click("Run this code");
    EXPECT_EQ(user.valuesOnScreen().size(), 384U * 384U);
    user.clickAt(Driver::placeIn("result"));
    EXPECT_THAT(Driver::textOf("fetch.own.line"), HasSubstr("Line 2: tex2D<float>"));
    const TemporaryFolder folder;
    writeFileAtomically(folder.path() / "k.cu", "\n\nnonsense sample();");
    openPaths(user.workspace(), {folder.path() / "k.cu"});
    user.studio().settle();
    EXPECT_TRUE(Driver::shows("kernel.line3"));
}

} // namespace texelscope::test
