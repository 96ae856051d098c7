#include "formats/scenarios/scenario_file.hpp"
#include "formats/scenarios/scenario_writer.hpp"
#include "labs/labs.hpp"
#include "scenario/data/data_source.hpp"
#include "scenario/edits/field_edits.hpp"
#include "support/testing.hpp"

namespace texelscope::test {
namespace {

Scenario reopened(const Scenario& scenario, const TemporaryFolder& folder) {
    saveScenario(scenario, folder.path() / "saved.toml");
    return loadScenario(folder.path() / "saved.toml").scenario;
}

} // namespace

TEST(Conversions, AFilesValuesArePaddedAndConvertedInTurnAndSavedSo) {
    const TemporaryFolder folder;
    writeFileAtomically(folder.path() / "rgb.csv", "1.4,2,3\n4,5,6.6\n");
    const Scenario s =
        readScenario(
            "[data]\nfiles = 'rgb.csv'\nchannels = 3\nconvert = [{channels = 4}, {type = 'uint8'}, {type = 'float32'}]",
            folder.path() / "s.toml")
            .scenario;
    EXPECT_THAT(valuesOf(s.data), ElementsAre(1, 2, 3, 0, 4, 5, 7, 0));
    EXPECT_EQ(s.fetch.type, FetchType::Float4);
    EXPECT_THAT(writeScenario(s, folder.path()),
                HasSubstr("[data]\nchannels = 3\nfiles = [\"rgb.csv\"]\nconvert = [{channels = 4}, {type = \"uint8\"}, "
                          "{type = \"float32\"}]\n"));
    EXPECT_TRUE(reopened(s, folder) == s);
    EXPECT_THAT(valuesOf(parse(shareableText(s)).data), ElementsAre(1, 2, 3, 0, 4, 5, 7, 0));
}

TEST(Conversions, AFixOfRawDoublesOrOfALargePatternSavesAsAStep) {
    const TemporaryFolder folder;
    const std::array doubles{1.0, 2.0, 4.0, 8.0};
    writeFileAtomically(folder.path() / "d.raw", {reinterpret_cast<const char*>(doubles.data()), sizeof doubles});
    for (const char* source : {"files = 'd.raw'\nsize = [4]", "pattern = 'noise'\nsize = [300, 300]"}) {
        const Scenario s =
            readScenario(fmt::format("[data]\ntype = 'float64'\n{}", source), folder.path() / "s.toml").scenario;
        const Scenario fixed = repairScenario(s).result;
        EXPECT_THAT(fixed.data.convert, ElementsAre(Conversion{{.type = ScalarType::Float32}}));
        EXPECT_LT(writeScenario(fixed, folder.path()).size(), 1000U);
        EXPECT_TRUE(reopened(fixed, folder) == fixed);
    }
}

TEST(Conversions, MipLevelsThatAFileHoldsCanBeDropped) {
    const TemporaryFolder folder;
    writeFileAtomically(folder.path() / "m.raw", "abcdefg");
    const Scenario s =
        readScenario(
            "data = {files = 'm.raw', type = 'uint8', size = [4]}\nresource = {type = 'mipmappedArray', levels = 3}",
            folder.path() / "s.toml")
            .scenario;
    const Scenario plain = withField(s, FieldId::ResourceType, {{static_cast<double>(ResourceType::Array)}}, s.data);
    EXPECT_THAT(plain.data.convert, ElementsAre(Conversion{.keep = 4}));
    EXPECT_TRUE(reopened(plain, folder) == plain);
}

TEST(Conversions, TypedValuesAreSimplyConverted) {
    EXPECT_TRUE(parse("[data]\nvalues = [1.6, 300]\nconvert = {type = 'uint8', size = [3]}") ==
                parse("[data]\ntype = 'uint8'\nvalues = [2, 255, 0]"));
}

TEST(Conversions, BadStepsAreRefusedAtTheirLine) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"convert = ['float32']", "test.toml:2: data.convert: expected a step"},
        {"convert = [{typ = 'int8'}]", "the nearest known one is data.convert.type"},
        {"convert = [{channels = 5}]", "from 1 to 4"},
        {"convert = [{size = [0]}]", "the width must be at least 1"},
        {"convert = [{keep = 3}]", "keep = 3 is less than size 8"},
        {"convert = [{size = [100000, 100000]}]", "over the limit"},
        {"convert = [{size = [9]}]\nsize = [5]\nvalues = [1]", "1 value given"}};
    for (const auto& [text, expected] : cases)
        EXPECT_THAT(errorOf([&] { parse("[data]\n" + text); }), HasSubstr(expected));
}

} // namespace texelscope::test
