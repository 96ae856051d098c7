#include "base/limits.hpp"
#include "formats/data/encoders.hpp"
#include "formats/scenarios/scenario_file.hpp"
#include "model/model.hpp"
#include "scenario/edits/edits.hpp"
#include "support/testing.hpp"

namespace texelscope::test {
namespace {

std::vector<double> samplesOf(const std::string& toml) { return valuesOf(runModel(parse(toml))); }

void savePoints(const std::filesystem::path& path, const std::vector<std::size_t>& shape,
                const std::vector<float>& values) {
    writeFileAtomically(path, encodeNpy(ScalarType::Float32, shape, std::as_bytes(std::span(values))));
}

} // namespace

TEST(Transform, TurnsScalesShearsAndShiftsAboutTheTexturesMiddle) {
    const std::string image = "data.size = [3, 3]\ntexture.addressMode = 'clamp'\nfetch.grid = {from = 0, to = 3, "
                              "count = 3}\nfetch.transform.";
    EXPECT_THAT(samplesOf(image + "rotate = 90"), ElementsAre(2, 5, 8, 1, 4, 7, 0, 3, 6));
    EXPECT_THAT(samplesOf(image + "scale = [-1]"), ElementsAre(2, 1, 0, 5, 4, 3, 8, 7, 6));
    EXPECT_THAT(samplesOf(image + "shear = 1"), ElementsAre(0, 0, 1, 3, 4, 5, 7, 8, 8));
    EXPECT_THAT(samplesOf(image + "shift = [0, 1]"), ElementsAre(3, 4, 5, 6, 7, 8, 6, 7, 8));
    // In texels, so that a picture which is not square keeps its angles.
    EXPECT_THAT(samplesOf("data.size = [4, 2]\ntexture.normalizedCoords = true\nfetch.transform.rotate = 90\n"
                          "fetch.grid = {from = [0.25, 0], to = [0.75, 1], count = 2}"),
                ElementsAre(2, 6, 1, 5));
}

TEST(Transform, ATiltedPlaneBlendsAVolumeAndStepsThroughLayers) {
    const std::string stack =
        "data = {size = [4, 4, 4], pattern = 'slices'}\ntexture = {filterMode = 'linear', addressMode = 'clamp'}\n"
        "fetch.transform.tilt = [30]\n";
    EXPECT_THAT(samplesOf(stack + "fetch.grid = {from = [2, 0, 2], to = [2, 4, 2], count = [1, 4, 1]}"),
                ElementsAre(17.5, 22.5, 27.5, 32.5));
    EXPECT_THAT(
        samplesOf(stack +
                  "resource.layered = true\nfetch.grid = {from = [2, 0, 2], to = [2, 4, 2], count = [1, 4, 1]}"),
        ElementsAre(20, 30, 30, 40));
    EXPECT_THAT(errorOf([] { parse("fetch.transform.rotate = inf"); }), HasSubstr("finite"));
}

TEST(Transform, ASweepGivesWhatItsPointsGiveOneByOne) {
    for (const FunctionInfo& function : allFunctions()) {
        const Scenario moved = withSomeTransform(scenarioFor(function));
        EXPECT_TRUE(runModel(moved).words == runModel(withPointList(moved, limits::points)).words) << function.key;
        EXPECT_EQ(Coordinates(moved).isTransformed(), !function.readsSurface() && !function.takesIndex())
            << function.key;
    }
}

TEST(PointFile, KeepsItsShapeAndItsNameUntilThePointsDiffer) {
    const TemporaryFolder folder;
    const std::filesystem::path path = folder.path() / "a.toml";
    savePoints(folder.path() / "p.npy", {2, 3, 2}, {0, 0, 1, 0, 2, 0, 0, 1, 1, 1, 3, 3});
    writeFileAtomically(path, "data.size = [4, 4]\nfetch.points = 'p.npy'");
    const Scenario loaded = loadScenario(path).scenario;
    EXPECT_THAT(runModel(loaded).shape, ElementsAre(3, 2, 1));
    EXPECT_THAT(valuesOf(runModel(loaded)), ElementsAre(0, 1, 2, 4, 5, 15));
    const auto savedText = [&](const Scenario& scenario) {
        saveScenario(scenario, path);
        EXPECT_TRUE(loadScenario(path).scenario == scenario);
        return readFile(path, limits::mebibyte);
    };
    EXPECT_THAT(savedText(loaded), HasSubstr("p.npy"));
    Scenario inOneRow = loaded;
    inOneRow.fetch.shape.reset();
    EXPECT_THAT(savedText(inOneRow), HasSubstr("p.npy"));
    EXPECT_THAT(savedText(withArgumentMapped(loaded, 0, 1, 0.5)), Not(HasSubstr("p.npy")));
    std::filesystem::remove(folder.path() / "p.npy");
    EXPECT_THAT(savedText(loaded), Not(HasSubstr("p.npy")));

    savePoints(folder.path() / "p.npy", {2, 3}, {0, 0, 1, 0, 2, 0});
    writeFileAtomically(path, "data.size = [4, 4]\nfetch.points = 'p.npy'");
    EXPECT_THAT(errorOf([&] { loadScenario(path); }), HasSubstr("moveaxis"));
}

} // namespace texelscope::test
