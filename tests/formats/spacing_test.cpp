#include "formats/lessons/lesson_bundle.hpp"
#include "formats/scenarios/scenario_file.hpp"
#include "formats/scenarios/scenario_writer.hpp"
#include "scenario/data/data_source.hpp"
#include "support/data_loading.hpp"

namespace texelscope::test {
namespace {

std::string nrrdWith(std::string_view fields, std::string_view sizes = "2 2 2") {
    return fmt::format("NRRD0005\ntype: uchar\ndimension: {}\nsizes: {}\nencoding: raw\n{}\n\nabcdefgh",
                       std::ranges::count(sizes, ' ') + 1, sizes, fields);
}

} // namespace

TEST(Spacing, ComesFromEachFieldOfNrrd) {
    const auto spacing = [](const std::string& file) { return spacingOf(loadContent("a.nrrd", file)); };
    EXPECT_THAT(spacing(nrrdWith("spacings: 0.5 -0.25 2")), ElementsAre(0.5, 0.25, 2));
    EXPECT_THAT(spacing(nrrdWith("spacings: 0.5 0.25 nan")), ElementsAre(0.5, 0.25, 0.5));
    EXPECT_THAT(spacing(nrrdWith("spacings: 1 1 2\nunits: \"mm\" \"mm\" \"cm\"")), ElementsAre(1, 1, 20));
    EXPECT_THAT(spacing(nrrdWith("space directions: (0,-1,0) (0.3, 0, 0.4) (0,0,3)")), ElementsAre(1, 0.5, 3));
    EXPECT_THAT(spacing(nrrdWith("space directions: none (1,0,0) (0,2,0) (0,0,3)", "2 2 2 1")), ElementsAre(1, 2, 3));
    EXPECT_THAT(spacing(nrrdWith("spacings: NaN 1 2 3", "2 2 2 1")), ElementsAre(1, 2, 3));
    EXPECT_THAT(spacing(nrrdWith("axis mins: 0 0 1\naxis maxs: 2 4 4\ncenters: cell cell node")), ElementsAre(1, 2, 3));
    EXPECT_EQ(spacing(nrrdWith("spacings: 0 inf x\nspace directions: (")), evenSpacing);
    EXPECT_EQ(spacingOf(loadContent("a.nrrd", nrrdWith("spacings: 1 2 3"), {.size = Extent{4, 2}})), evenSpacing);
}

TEST(Spacing, OutlivesEachWayOfSaving) {
    const TemporaryFolder folder;
    const std::filesystem::path path = folder.path() / "a.toml";
    writeFileAtomically(folder.path() / "v.nrrd", nrrdWith("spacings: 0.5 0.5 2"));
    const Scenario own = readScenario("data.files = 'v.nrrd'", path).scenario;
    const Scenario stated = readScenario("data = {files = 'v.nrrd', spacing = [1, 2, 3]}", path).scenario;
    const std::vector<std::pair<Scenario, Spacing>> cases{{own, {0.5, 0.5, 2}}, {stated, {1, 2, 3}}};
    for (const auto& [scenario, spacing] : cases) {
        EXPECT_EQ(spacingOf(loadScenario(saveScenario(scenario, path).path).scenario.data), spacing);
        EXPECT_EQ(spacingOf(parse(shareableText(scenario)).data), spacing);
        writeFileAtomically(folder.path() / "a.zip", writeBundle({.steps = {{.content = StepScenario{scenario}}}}));
        EXPECT_EQ(spacingOf(readBundle(folder.path() / "a.zip").steps[0].scenario()->start.data), spacing);
    }
    std::filesystem::remove(folder.path() / "v.nrrd");
    EXPECT_THAT(spacingOf(loadScenario(saveScenario(own, path).path).scenario.data), ElementsAre(0.5, 0.5, 2));
    EXPECT_THAT(errorOf([] { parse("data.spacing = [1, 0, 1]"); }), HasSubstr("above 0"));
}

} // namespace texelscope::test
