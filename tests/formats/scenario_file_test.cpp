#include "formats/scenarios/scenario_writer.hpp"
#include "scenario/data/host_data.hpp"
#include "scenario/random/random_scenario.hpp"
#include "support/testing.hpp"

namespace texelscope::test {

TEST(FileFormat, LeftOutKeysAreThoseOfAZeroedDescriptor) {
    const Scenario s = parse("[data]\ntype = 'uint8'\nchannels = 2\nsize = [3, 2]");
    EXPECT_EQ(s.texture, Texture());
    EXPECT_EQ(s.texture.addressMode[0], AddressMode::Wrap);
    EXPECT_EQ(givenChannel(s), (ChannelFormat{{8, 8, 0, 0}, ChannelKind::Unsigned}));
    EXPECT_EQ(s.fetch.function, Function::Tex2D);
    EXPECT_EQ(s.fetch.type, FetchType::Uint2);
}

TEST(FileFormat, PresetsAndRandomScenariosRoundTripExactly) {
    for (const std::string& name : presetNames())
        EXPECT_TRUE(parse(writeScenario(loadPreset(name), {})) == loadPreset(name)) << name;
    for (std::uint64_t seed = 0; seed < 150; ++seed) {
        const std::string_view group = scenarioGroups()[seed % scenarioGroups().size()];
        if (group == "wide") continue;
        const Scenario original = randomScenario(group, seed, 6);
        ASSERT_TRUE(parse(writeScenario(original, {})) == original) << writeScenario(original, {});
    }
}

TEST(FileFormat, AwkwardTextRoundTrips) {
    Scenario s;
    s.title = "纹理 \"quoted\" \\ %s {} \n second line \t\x01";
    s.notes = std::string(80, '.');
    EXPECT_TRUE(parse(writeScenario(s, {})) == s);
}

TEST(FileFormat, VersionOneFileKeepsItsMeaning) {
    const Scenario s = loadScenario(dataFile("version-1.toml")).scenario;
    EXPECT_THAT(valuesOf(s.data), ElementsAre(1, -2, 3, 4, 5, 6));
    EXPECT_EQ(s.resource.pitchInBytes, 64U);
    EXPECT_EQ(s.texture.addressMode[1], AddressMode::Border);
    EXPECT_EQ(fullGrid(s).count[0], 6U);
    EXPECT_EQ(s.kernel.guard, Guard::Greater);
}

TEST(FileFormat, TakesWhatPeopleReallyType) {
    const Scenario s = parse("\xEF\xBB\xBF[Texture]\r\nFilterMode = 'cudaFilterModeLinear'\r\nnormalized_coords = "
                             "1\r\naddressMode = 'MIRROR'\r\n");
    EXPECT_EQ(s.texture.filterMode, FilterMode::Linear);
    EXPECT_TRUE(s.texture.normalizedCoords);
    EXPECT_THAT(s.texture.addressMode, Each(AddressMode::Mirror));
}

TEST(FileFormat, AForumsFenceIsPassedOver) {
    EXPECT_TRUE(parse("\n```toml\ndata.values = [1, 2]\n```\r\n") == parse("data.values = [1, 2]"));
    EXPECT_THAT(errorOf([] { parse("```\ndata.type = 'x'\n```"); }), HasSubstr(":2: data.type"));
}

TEST(FileFormat, ErrorsNameFileLineKeyAndCure) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"[texture]\n\nfilterMode = 'cubic'",
         "test.toml:3: texture.filterMode: \"cubic\" is not allowed; the allowed values are point, linear"},
        {"[texture]\nfiltrMode = 'point'",
         "test.toml:2: texture.filtrMode: unknown key; the nearest known one is texture.filterMode"},
        {"[resource]\nsRGB = true", "the nearest known one is texture.sRGB"},
        {"version = 2\n[future]", "format 2 is newer"},
        {"[data]\nsize = [3]\nvalues = [1, 2]",
         "test.toml:3: data.values: 2 values given, but size 3 with 1 channel needs 3"},
        {"[data]\ntype = 'uint8'\nvalues = [1, 256]", "value number 2, 256, does not fit uint8"},
        {"[data]\nsize = [2, 2]\n[fetch]\npoints = [[1]]", "tex2D takes 2 numbers for each point"},
        {"[data]\nsize = [2, 2]\n[fetch.grid]\ncount = [100000, 30000]", "test.toml:4: fetch.grid.count"},
        {"[data]\nsize = [-1]", "expected a whole number from 0"},
        {"[data\n", "test.toml:1: not valid TOML"},
        {"", "there is no scenario in it"},
        {"a = " + std::string(5000, '['), "not valid TOML"}};
    for (const auto& [text, expected] : cases) EXPECT_THAT(errorOf([&] { parse(text); }), HasSubstr(expected));

    std::string deep = "a";
    for (int i = 0; i < 100000; ++i) deep += ".a";
    EXPECT_THAT(errorOf([&] { parse(deep + " = 1"); }), HasSubstr("nested more than 32 deep"));
}

TEST(FileFormat, OverflowingSizesAreRefusedBeforeAllocation) {
    const Scenario s = parse("[data]\nchannels = 4\nsize = [2147483647, 2147483647, 2147483647]");
    EXPECT_THAT(errorOf([&] { hostBytes(s); }), HasSubstr("over the limit of 2048 MiB"));
}

} // namespace texelscope::test
