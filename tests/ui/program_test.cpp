#include "base/limits.hpp"
#include "debug/buffer_names.hpp"
#include "support/checking.hpp"
#include "support/driver.hpp"
#include "workspace/files/opening.hpp"
#include "workspace/program/programs.hpp"

namespace texelscope::test {

/// A window with a program that its user has agreed to run.
class ProgramWindow : public testing::Test {
protected:
    void SetUp() override { SKIP_WITHOUT_RUNTIME(); }

    void open(std::string_view source) {
        file = folder.add("homework.cu", source);
        user.emplace(file);
        EXPECT_FALSE(session().latest());
        session().allowWrites();
        user->click("Run this program");
    }

    ProgramDocument& session() { return *user->workspace().program(); }
    [[nodiscard]] std::string onDisk() const { return readFile(file, limits::mebibyte); }
    static std::string shownSource() { return Driver::textOf("program.source"); }
    static std::string soundImage() { return fixture("programs/sound-image.cu"); }

    std::size_t applyEveryPatch() {
        std::size_t applied = 0;
        for (; applied < 10; ++applied) {
            if (Driver::shows("patch.other")) user->click("patch.other");
            if (!Driver::shows("patch.apply")) break;
            user->click("patch.apply");
        }
        return applied;
    }

    ProgramFolder folder;
    std::string file;
    std::optional<Driver> user;
};

TEST_F(ProgramWindow, AMillionPrintedLinesAreShownByTheirEnds) {
    open("int main() { for (int i = 0; i < 1'000'000; ++i) printf(\"%d\\n\", i); }");
    EXPECT_THAT(Driver::textOf("output"), testing::StartsWith("0\n1\n"));
    EXPECT_LE(std::stoul(Driver::textOf("output.rows")), 300'000U);
}

TEST_F(ProgramWindow, FromTheZerosToTheLineToThePatchToTheRightOutput) {
    open(exampleProgram("1-all-zeros"));
    EXPECT_EQ(Driver::textOf("output"), "0 0 0 0 0 0 0 0 0 0 \n");
    user->clickAt(Driver::placeIn("reads.threadTile", 0.3F));
    EXPECT_EQ(Driver::textOf("fetch.model"), "gave 0");
    user->click("fetch.line");
    EXPECT_EQ(Driver::textOf("line.13"), "picked");
    EXPECT_EQ(Driver::textOf("margin.13"), "11");
    EXPECT_GE(applyEveryPatch(), 3U);
    EXPECT_TRUE(Driver::shows("program.sound"));
    EXPECT_EQ(Driver::textOf("output"), fixture("programs/1-all-zeros.txt"));

    EXPECT_EQ(onDisk(), exampleProgram("1-all-zeros"));
    user->click("Save");
    EXPECT_EQ(onDisk(), shownSource());
    while (session().canUndo()) user->click("Undo##program");
    EXPECT_EQ(shownSource(), exampleProgram("1-all-zeros"));
    EXPECT_EQ(Driver::textOf("output"), "0 0 0 0 0 0 0 0 0 0 \n");
}

TEST_F(ProgramWindow, ThreeImagesArePatchedToTheirValues) {
    open(exampleProgram("2-three-images"));
    EXPECT_THAT(Driver::textOf("patch.diff"), HasSubstr("cudaMemcpy3D"));
    applyEveryPatch();
    EXPECT_EQ(Driver::textOf("output"), fixture("programs/2-three-images.txt"));
}

TEST_F(ProgramWindow, WhereNoPatchIsSafeThereIsAdviceAndTheCureRuns) {
    for (const char* name : {"3-texture-table", "4-pitched-matrix"}) {
        open(exampleProgram(name));
        EXPECT_FALSE(Driver::shows("patch.apply")) << name;
        EXPECT_TRUE(Driver::shows("finding.text")) << name;
        user->click("Options...");
        user->replaceText("options.Macros", "FIXED");
        user->click("Run with these");
        EXPECT_EQ(Driver::textOf("output"), fixture(fmt::format("programs/{}.txt", name)));
    }
}

TEST_F(ProgramWindow, EscapeKeepsWhatWasTypedInTheOptions) {
    open(exampleProgram("3-texture-table"));
    user->click("Options...");
    for (const char* box : {"options.Arguments", "options.input"}) {
        user->replaceText(box, "typed");
        user->press(ImGuiKey_Escape);
        EXPECT_EQ(ImGui::GetActiveID(), 0U) << box;
    }
    const CheckOptions& options = user->workspace().program()->options();
    EXPECT_EQ(options.arguments, std::vector<std::string>{"typed"});
    EXPECT_EQ(options.input, "typed");
}

TEST_F(ProgramWindow, SharedFloatsArePatchedUntilTheyCompileAndThenShowTheirRace) {
    open(exampleProgram("5-shared-floats"));
    user->click("patch.apply");
    EXPECT_THAT(shownSource(), Not(HasSubstr("int *onDeviceA")));
    user->click("finding.shared-race");
    EXPECT_EQ(Driver::textOf("line.15"), "picked");
    EXPECT_THAT(session().latest()->result.detail.charts.at(0).touches.view(),
                Contains(testing::Field(&SharedTouch::hazard, SharedHazard::Race)));
}

TEST_F(ProgramWindow, ALiveDescriptorRunsWithNoBuildAndIsWrittenIntoTheSource) {
    const std::string source = withReplaced(soundImage(), "x + 0.5f, y + 0.5f", "x * 0.3f, y + 0.5f");
    const std::string pointed = withReplaced(source, "cudaFilterModeLinear", "cudaFilterModePoint");
    open(source);
    const std::string before = Driver::textOf("output");
    const auto build = session().latest()->compiled;
    user->click("live.Filter=point");
    EXPECT_EQ(session().latest()->compiled, build);
    EXPECT_EQ(Driver::textOf("output"), checkSource(pointed).run.value().output);
    EXPECT_EQ(Driver::textOf("output.changed"), "10");
    EXPECT_NE(Driver::textOf("reads.changed"), "0");
    user->click("Reset");
    EXPECT_EQ(Driver::textOf("output"), before);
    user->click("live.Filter=point");
    user->click("Write into source");
    EXPECT_EQ(shownSource(), pointed);
    EXPECT_EQ(onDisk(), source);

    user->click("Open as scenario");
    EXPECT_TRUE(user->workspace().scenarioIsInFront());
    EXPECT_EQ(user->workspace().scenario().texture.filterMode, FilterMode::Point);
    EXPECT_EQ(valuesOf(user->workspace().scenario().data).at(5), 25);
}

TEST_F(ProgramWindow, APickedThreadOrTexelIsExplainedAndMemoryShowsItsPadding) {
    open(withReplaced(soundImage(), "    reverseRow<<<", "    cudaGetLastError();\n    reverseRow<<<"));
    const auto isQuery = [](const auto& landmark) { return landmark.second.text == "cudaGetLastError"; };
    EXPECT_TRUE(std::ranges::any_of(landmarks(), isQuery));
    EXPECT_THAT(Driver::textOf("launch.1"), HasSubstr("copyOut<<<2x2, 16x8>>>"));
    user->clickAt(Driver::placeIn("reads.tile", 5.5F / 24, 0.05F));
    EXPECT_EQ(Driver::textOf("fetch.thread"), "5 0 0");
    EXPECT_EQ(Driver::textOf("fetch.model"), "gave 25");
    user->click("program.tab=Memory");
    EXPECT_TRUE(Driver::shows("memory.tile"));
    const RunDetail& detail = session().latest()->result.detail;
    const auto rows = std::ranges::find_if(detail.snapshots,
                                           [&](const Snapshot& s) { return findBuffer(detail, s.buffer)->pitch != 0; });
    ASSERT_NE(rows, detail.snapshots.end());
    EXPECT_EQ(std::ranges::count(rows->marks.view(), std::byte{byte_marks::padding}), (512 - 96) * 10);
}

TEST_F(ProgramWindow, MemoryIsShownAsTheTypeThatAnEditGivesIt) {
    open(R"(using Cell = float;
__global__ void count(Cell* cells) { cells[threadIdx.x] = threadIdx.x; }
int main() {
    Cell *cells, copied[8];
    cudaMalloc(&cells, sizeof copied);
    count<<<1, 8>>>(cells);
    cudaMemcpy(copied, cells, sizeof copied, cudaMemcpyDeviceToHost);
}
)");
    user->click("program.tab=Memory");
    EXPECT_THAT(Driver::textOf("memory.shape"), HasSubstr("float32"));
    session().replaceTexts({{file, withReplaced(shownSource(), "float", "int")}});
    user->studio().settle();
    EXPECT_THAT(Driver::textOf("memory.shape"), HasSubstr("int32"));
}

TEST_F(ProgramWindow, ItRunsAgainWhenTheFileIsSavedAndAnEditIsNotLost) {
    open("#include <cstdio>\nint main() { puts(\"one\"); }\n");
    const auto saveElsewhere = [&](const char* word) {
        const auto later = std::filesystem::last_write_time(file) + std::chrono::seconds(2);
        folder.add("homework.cu", withReplaced(onDisk(), "puts(\"", fmt::format("puts(\"{}", word)));
        std::filesystem::last_write_time(file, later);
        for (int poll = 0; poll < 2; ++poll) pollProgramFiles(user->workspace());
        user->studio().settle();
    };
    saveElsewhere("two ");
    EXPECT_EQ(Driver::textOf("output"), "two one\n");
    user->clickAt(Driver::placeIn("program.source", 0.9F, 0.9F));
    user->type("// mine");
    saveElsewhere("three ");
    user->click("Keep mine");
    EXPECT_THAT(shownSource(), HasSubstr("// mine"));
    EXPECT_THAT(onDisk(), HasSubstr("three two one"));
}

TEST_F(ProgramWindow, APastedProgramWaitsForConsentAndAKernelStaysAKernel) {
    EXPECT_FALSE(isProgramText("__device__ float sample(cudaTextureObject_t t, float x) { return x; } // int main()"));
    EXPECT_TRUE(isProgramText("__device__ float sample(float x) { return x; }\nint main() {}"));
    user.emplace("preset:welcome");
    pasteProgram(user->workspace(), soundImage());
    user->studio().settle();
    EXPECT_FALSE(session().latest());
    user->click("Run this program");
    EXPECT_TRUE(Driver::shows("program.sound"));
}

TEST_F(ProgramWindow, ASavedTraceOpensInTheSameView) {
    file = folder.add("homework.cu", exampleProgram("1-all-zeros"));
    const std::string saved = (folder.path() / "trace").string();
    texelscopeCommand({"check", file, "-o", saved});
    user.emplace(saved);
    EXPECT_TRUE(session().isRecording());
    EXPECT_EQ(shownSource(), onDisk());
    EXPECT_EQ(Driver::textOf("margin.13"), "11");
    EXPECT_FALSE(Driver::shows("Run this program"));
}

} // namespace texelscope::test
