#include "support/checking.hpp"
#include "support/driver.hpp"
#include "workspace/program/programs.hpp"

#include <complex>
#include <numbers>

namespace texelscope::test {
namespace {

/// Of a few discs, as the fan-beam program's scanner would measure them.
std::string sinogram() {
    struct Disc {
        double x, y, radius, density;
    };
    constexpr int views = 180;
    constexpr int columns = 736;
    std::vector<float> values;
    for (int i = 0; i < 3 * views * columns; ++i) {
        const int slice = i / columns / views;
        const int view = i / columns % views;
        const std::complex<double> towardsSource = std::polar(1.0, 2 * std::numbers::pi * view / views);
        const std::complex<double> ray = std::complex<double>(-1040, i % columns - 367.5 - 1.25) * towardsSource;
        double sum = 0;
        for (const Disc& disc : std::to_array<Disc>({{0, 0, 110, 0.035},
                                                     {0, 0, 102, -0.015},
                                                     {40, -30, 18, 0.008},
                                                     {-45, 20, 10.0 + 6 * slice, -0.01},
                                                     {10.0 + 25 * slice, 60, 5, 0.02},
                                                     {-20, -60, 2, 0.03}})) {
            const double miss = ((std::complex(disc.x, disc.y) - 570.0 * towardsSource) * std::abs(ray) / ray).imag();
            sum += disc.density * 2 * std::sqrt(std::max(disc.radius * disc.radius - miss * miss, 0.0));
        }
        values.push_back(static_cast<float>(sum));
    }
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)};
}

double numberAfter(const std::string& text, std::string_view label) {
    return std::stod(text.substr(text.find(label) + label.size()));
}

} // namespace

class DebuggerWindow : public testing::Test {
protected:
    void SetUp() override {
        SKIP_WITHOUT_RUNTIME();
        SKIP_WITHOUT_SCRATCH_LAYER();
    }

    void open(CheckOptions options) {
        options.folder = folder.path();
        user.emplace(
            options.build.files[0],
            WindowOptions{.check = options, .backend = BackendChoice::Cpu, .allowCode = true, .size = {1600, 1100}});
    }
    void open(std::string_view source) { open({.build = {.files = {folder.add("main.cu", source)}}}); }

    void showBuffer(const std::string& name) {
        user->click("program.tab=Memory");
        user->click("memory.buffer.open");
        user->click("memory.buffer=" + name);
    }
    void compareWith(const std::string& choice) {
        user->click("memory.compare");
        user->click(choice);
    }
    void edit(std::string_view old, std::string_view replacement) {
        ProgramDocument& program = *user->workspace().program();
        for (const auto& [name, text] : SourceTexts(program.text().texts())) {
            if (text.find(old) != std::string::npos)
                program.replaceTexts({{name, withReplaced(text, old, replacement)}});
        }
        user->studio().settle();
    }
    /// As the picture says it under the mouse.
    double valueAt(const std::string& picture, float x, float y) {
        user->hover(Driver::placeIn(picture + ".tile", x, y));
        return numberAfter(Driver::textOf(picture + ".hovered"), ": ");
    }
    static std::string variable(const std::string& name) { return Driver::textOf("variable." + name); }

    ProgramFolder folder;
    std::optional<Driver> user;
};

TEST_F(DebuggerWindow, FromTheFanBeamsWorstPixelToEachOfItsThreeSlips) {
    std::filesystem::copy(dataFile("programs/fanbeam"), folder.path(), std::filesystem::copy_options::recursive);
    const auto inFolder = [&](const char* name) { return (folder.path() / name).string(); };
    open({.build = {.files = {inFolder("src/kernels.cu"), inFolder("src/main.cpp"), inFolder("src/reference.cpp")},
                    .includeFolders = {inFolder("include")},
                    .definitions = {"CT_MAX_VIEWS=720"}},
          .arguments = {folder.add("sinogram.raw", sinogram()), "180"}});
    EXPECT_THAT(Driver::textOf("output"), HasSubstr("FAIL"));
    std::filesystem::remove(folder.path() / "recon_gpu.raw");
    showBuffer("image");
    EXPECT_EQ(Driver::textOf("memory.shape"), "512 x 512 x 3 of float32");
    compareWith("compare.host=cpu");
    user->click("Worst pixel");
    EXPECT_EQ(Driver::textOf("thread.name"), "thread (419, 396, 0)");
    EXPECT_EQ(Driver::textOf("line.54"), "picked");
    EXPECT_EQ(Driver::textOf("history.0.value"), "0.0069457656");
    EXPECT_EQ(Driver::textOf("path.count"), "180");

    // The first slice reads the last layer.
    EXPECT_EQ(variable("iz"), "0");
    EXPECT_EQ(Driver::textOf("values.44"), "layer = 2");

    // In view 45 the source is straight below, so the depth must fall as y grows.
    user->click("thread.tab=Loop");
    EXPECT_EQ(Driver::textOf("loop.turns"), "180");
    user->click("loop.column.depth");
    EXPECT_EQ(Driver::textOf("loop.plot"), "depth 180");
    user->clickAt(Driver::placeIn("loop.plot", 0.4F));
    while (!Driver::shows("loop.turn.45"))
        user->wheel(Driver::placeIn("loop.column.v"), Driver::shows("loop.turn.0") ? -1 : 1);
    user->click("loop.turn.45");
    user->click("thread.tab=Variables");
    EXPECT_EQ(variable("v"), "45");
    user->click("variable.picture.depth");
    EXPECT_GT(valueAt("threads", 0.5F, 0.9F), valueAt("threads", 0.5F, 0.1F) + 200);

    // The detector's middle is 367.5, and its offset 1.25.
    user->click("number.50");
    for (int step = 0; step < 3; ++step) user->press(ImGuiKey_F11);
    EXPECT_EQ(Driver::textOf("line.33"), "picked");
    EXPECT_EQ(variable("centre"), "366.25");
    user->click("Out##step");
    EXPECT_EQ(Driver::textOf("line.50"), "picked");

    user->click("fetch.follow.0");
    EXPECT_EQ(Driver::textOf("history.0"), "cudaMemcpy3D");
    user->click("history.0.source");
    EXPECT_EQ(Driver::textOf("thread.launch"), "2");
    EXPECT_THAT(Driver::textOf("step.access.0"), testing::StartsWith("writes out["));
    EXPECT_FALSE(std::filesystem::exists(folder.path() / "recon_gpu.raw")) << "a replay wrote it";

    edit("- g.detOffset;\n    return", "+ g.detOffset;\n    return");
    edit("g.slices - 1 - iz", "iz");
    edit("x * t.x - y * t.y", "x * t.x + y * t.y");
    user->click("program.note=Output");
    EXPECT_THAT(Driver::textOf("output"), HasSubstr("PASS"));
}

TEST_F(DebuggerWindow, APixelAndItsThreadOutlastTheEditThatMendsThem) {
    open(withReplaced(exampleProgram("6-wrong-picture"), "#ifdef FIXED", "#if 0"));
    showBuffer("turned");
    compareWith("compare.host=expected");
    EXPECT_EQ(Driver::textOf("memory.range.0"), Driver::textOf("memory.range.1"));
    EXPECT_THAT(Driver::textOf("compare.summary"), testing::StartsWith("15083 of 16384 differ"));
    user->clickAt(Driver::placeIn("memory.tile", 100.5F / 128, 64.5F / 128));
    EXPECT_EQ(Driver::textOf("thread.name"), "thread (100, 64, 0)");
    EXPECT_NEAR(std::stod(variable("fromY")), -21.5, 1e-4);
    user->click("variable.warp.x");
    EXPECT_EQ(Driver::textOf("warp.lane.17"), "97");

    user->click("fetch.follow.0");
    EXPECT_EQ(Driver::textOf("history.0"), "launch 1, draw, thread (92, 42, 0)");
    EXPECT_EQ(Driver::textOf("thread.launch"), "1");
    user->click("Back##trail");
    EXPECT_EQ(Driver::textOf("thread.name"), "thread (100, 64, 0)");

    user->click("fetch.follow.0");
    edit("#if 0", "#if 1");
    user->click("Back##trail");
    EXPECT_NEAR(std::stod(variable("fromY")), 22.3, 1e-4);
    EXPECT_THAT(Driver::textOf("compare.summary"), testing::StartsWith("All 16384"));
    compareWith("The run before this one");
    EXPECT_THAT(Driver::textOf("compare.summary"), testing::StartsWith("15083 of 16384 differ"));
}

TEST_F(DebuggerWindow, AVariablesPictureOutlastsAnEditAndAChannelIsComparedAlone) {
    open(R"(__global__ void k(int2* out) {
    for (int i = threadIdx.x; i < 12; i += 8) {
        const int twice = 2 * i;
        out[i] = {twice, i == 3 ? 500 : 0};
    }
}
int main() {
    int2* out;
    cudaMalloc(&out, 12 * sizeof(int2));
    cudaMemset(out, 0, 12 * sizeof(int2));
    k<<<1, 8>>>(out);
}
)");
    compareWith("Itself before this launch");
    EXPECT_THAT(Driver::textOf("compare.summary"), HasSubstr("by 500, at (3, 0, 0) in channel y"));
    user->click("channel=x");
    EXPECT_THAT(Driver::textOf("compare.summary"), HasSubstr("in channel x. The worst is off by 22"));
    user->clickAt(Driver::placeIn("memory.tile", 6.5F / 12));
    user->click("variable.picture.twice");
    EXPECT_EQ(Driver::textOf("threads.marked"), "(6): 12");
    EXPECT_TRUE(Driver::shows("threads.visit")) << "other threads come twice";
    edit("2 * i", "3 * i");
    EXPECT_EQ(Driver::textOf("threads.marked"), "(6): 18");
    edit("__global__", "// Two\n// lines\n__global__");
    EXPECT_EQ(Driver::textOf("threads.line"), "line 6");

    showBuffer("out");
    user->press(ImGuiMod_Ctrl | ImGuiKey_F);
    user->type("twice");
    EXPECT_EQ(Driver::textOf("search.count"), "1 of 2");
}

TEST_F(DebuggerWindow, TheFirstNanLeadsToItsBirthAndTheShapeCanBeChanged) {
    open(R"(__global__ void k(float* out) {
    const float root = sqrtf(40.0f - threadIdx.x);
    const float twice = 2 * root;
    out[threadIdx.x] = twice;
}
int main() {
    float* out;
    cudaMalloc(&out, 64 * sizeof(float));
    k<<<1, 64>>>(out);
}
)");
    showBuffer("out");
    user->click("memory.shape");
    user->replaceText("memory.Width", "16");
    user->click("memory.type.open");
    user->click("memory.type=uint16");
    EXPECT_EQ(Driver::textOf("memory.shape"), "32 x 4 of uint16");
    user->click("As the program has it");
    user->click("program.tab=Memory");
    user->click("First NaN");
    EXPECT_EQ(Driver::textOf("thread.name"), "thread (41, 0, 0)");
    user->click("Run to...");
    user->click("Where a NaN was born");
    EXPECT_EQ(Driver::textOf("line.2"), "picked");
}

TEST_F(DebuggerWindow, AFindingOpensItsThreadAndSharedMemoryLeadsToItsWriter) {
    open(R"(__global__ void k(int* out) {
    __shared__ int tile[2][16];
    tile[threadIdx.x / 16][threadIdx.x % 16] = 10 * threadIdx.x;
    __syncthreads();
    for (int i = 0; i < 3; ++i)
        out[threadIdx.x * 3 + i] = tile[1][i];
}
int main() {
    int* out;
    cudaMalloc(&out, 95 * sizeof(int));
    k<<<1, 32>>>(out);
}
)");
    user->click("Debug this thread##finding");
    EXPECT_EQ(Driver::textOf("thread.name"), "thread (31, 0, 0)");
    EXPECT_EQ(variable("i"), "2");
    EXPECT_EQ(Driver::textOf("step.access.0"), "reads tile[1][2] = 180");
    user->click("thread.tab=At the barrier");
    EXPECT_EQ(valueAt("barrier", 2.5F / 16, 0.75F), 180);
    user->click("thread.tab=Variables");
    user->click("step.follow.0");
    EXPECT_EQ(Driver::textOf("thread.name"), "thread (18, 0, 0)");
    EXPECT_EQ(Driver::textOf("line.3"), "picked");
}

TEST_F(DebuggerWindow, AReplayHasTheDescriptorThatWasChangedLive) {
    open(withReplaced(fixture("programs/sound-image.cu"), "x + 0.5f, y + 0.5f", "x * 0.3f, y + 0.5f"));
    user->clickAt(Driver::placeIn("reads.threadTile", 0.3F, 0.3F));
    const std::string blended = Driver::textOf("fetch.model");
    user->click("live.Filter=point");
    const std::string nearest = Driver::textOf("fetch.model");
    ASSERT_NE(nearest, blended);
    user->click("Debug this thread##fetch");
    EXPECT_THAT(Driver::textOf("step.fetch.0"), testing::EndsWith(withReplaced(nearest, "gave", "gives")));
}

TEST_F(DebuggerWindow, TheEditorFindsGoesToALineAndIndents) {
    open("int main() {\n  int total = 0;\n  return Total;\n}\n");
    user->press(ImGuiMod_Ctrl | ImGuiKey_F);
    user->type("total");
    EXPECT_EQ(Driver::textOf("search.count"), "1 of 2");
    user->press(ImGuiKey_Enter);
    EXPECT_EQ(Driver::textOf("search.count"), "2 of 2");
    user->press(ImGuiKey_Escape);
    user->type("total");
    user->press(ImGuiMod_Ctrl | ImGuiKey_J);
    user->type("2");
    user->press(ImGuiKey_Enter);
    user->press(ImGuiKey_End);
    for (const char* line : {"if (total) {", "++total;", "}"}) {
        user->press(ImGuiKey_Enter);
        user->type(line);
    }
    EXPECT_EQ(Driver::textOf("program.source"),
              "int main() {\n  int total = 0;\n  if (total) {\n    ++total;\n  }\n  return total;\n}\n");
    user->press(ImGuiMod_Shift | ImGuiKey_UpArrow);
    user->press(ImGuiKey_Tab);
    EXPECT_THAT(Driver::textOf("program.source"), HasSubstr("{\n      ++total;\n    }\n  return"));
}

} // namespace texelscope::test
