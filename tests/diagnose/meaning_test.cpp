#include "diagnose/wording.hpp"
#include "formats/scenarios/scenario_writer.hpp"
#include "labs/labs.hpp"
#include "model/model.hpp"
#include "scenario/edits/edits.hpp"
#include "scenario/fetches/places.hpp"
#include "support/testing.hpp"

namespace texelscope::test {
namespace {

std::vector<double> samplesOf(const Scenario& scenario) {
    const Sampler sampler(scenario);
    const Coordinates coordinates(scenario);
    std::vector<double> samples(coordinates.size());
    for (std::size_t i = 0; i < samples.size(); ++i)
        samples[i] = wordValue(kindOf(scenario.fetch.type), sampler.fetch(coordinates.at(i))[0]);
    return samples;
}

struct Mended {
    const char* scenario;
    std::vector<double> samples;
    const char* alsoSays = "";
};

struct TradeOff {
    const char* scenario;
    const char* id;
    const char* label;
    const char* says;
};

} // namespace

TEST(Meaning, AutomaticFixesReadWhatWasMeant) {
    // clang-format off
    const std::vector<Mended> cases{
        {"data.size = [3, 2]\nresource.type = 'linear'\nfetch = {function = 'tex2D', points = [[2.5, 0.5], [1.5, 1.5]]}", {2, 4}, "y * 3 + x"},
        {"data.size = [2, 2, 2]\nresource.type = 'linear'\nfetch = {function = 'tex3D', points = [[1.5, 0.5, 1.5], [0.5, 1.5, 0.5]]}", {5, 2}, "(z * 2 + y) * 2 + x"},
        {"data.size = [3, 2]\nresource.type = 'linear'\nfetch = {function = 'tex2D', grid = {from = 0, to = [3, 2], count = [3, 2]}}", {0, 1, 2, 3, 4, 5}},
        {"data.size = [3, 2]\nresource.type = 'linear'\ntexture.normalizedCoords = true\nfetch = {function = 'tex2D', points = [[0.9, 0.25], [0.5, 0.75]]}", {2, 4}},
        {"data.size = [3, 2]\nfetch = {function = 'tex1Dfetch', points = [1, 5]}", {1, 5}, "row i / 3"},
        {"resource.type = 'linear'\ntexture.filterMode = 'linear'\nfetch = {function = 'tex1D', points = [1.75, 3.25]}", {1.25, 2.75}},
        {"data = {size = [1, 1, 3], values = [0, 8, 16]}\nresource.layered = true\ntexture = {filterMode = 'linear', addressMode = 'clamp'}\nfetch = {function = 'tex3D', points = [[0.5, 0.5, 0.75], [0.5, 0.5, 2.25]]}", {2, 14}},
        {"data = {type = 'int32', values = [0, 8, 16]}\ntexture.filterMode = 'linear'\nfetch.points = [0.75, 2.25]", {2, 14}, "a float"},
        {"data = {type = 'uint8', values = [0, 255, 0]}\ntexture.filterMode = 'linear'\nfetch = {type = 'float', points = [1.5, 2.75]}", {1, 0}, "multiply by 255"},
        {"data = {type = 'float16', values = [0.5, 2]}\nchannel.kind = 'unsigned'\ntexture.filterMode = 'linear'\nfetch = {type = 'float', points = [0.5, 1.25]}", {0.5, 1.625}},
        {"data = {type = 'uint16', channels = 3, values = [14336, 0, 0, 16384, 0, 0]}\nchannel.kind = 'float'\nfetch = {type = 'float', points = [0.5, 1.5]}", {0.5, 2}},
        {"data.size = [2, 8]\nfetch.points = [[0.5, 0.5], [7.5, 1.5]]", {0, 15}},
        {"data = {channels = 2, values = [0, 1, 2, 3, 4, 5, 6, 7]}\nresource.type = 'linear'\nfetch.points = [0, 2, 4, 6]", {0, 2, 4, 6}, "% 2"},
        {"data.size = [24]\ntexture = {filterMode = 'linear', normalizedCoords = true}\nfetch.points = [0.043, 0.087, 0.13]", {1, 2, 3}},
        {"texture.addressMode = 'border'\nfetch.points = [-0.5, 8.5]", {0, 0}},
        {"data.size = [2, 12]\nresource.cubemap = true\nfetch = {function = 'texCubemap', points = [[1, 0.5, 0.5], [-1, 0.5, -0.5]]}", {0, 4}},
    };
    // clang-format on
    for (const Mended& mended : cases) {
        SCOPED_TRACE(mended.scenario);
        const Repair repaired = repairScenario(parse(mended.scenario));
        ASSERT_THAT(faultIds(repaired.remaining), IsEmpty());
        EXPECT_EQ(samplesOf(repaired.result), mended.samples);
        std::string steps;
        for (const std::string& step : repaired.steps) steps += step;
        EXPECT_THAT(steps, HasSubstr(mended.alsoSays));
    }
}

TEST(Meaning, AFixSaysWhatItGivesUpAndIsNotTakenUnasked) {
    // clang-format off
    const std::vector<TradeOff> cases{
        {"data.size = [2, 17000, 3]\ntexture.filterMode = 'linear'\nfetch.points = [[0.5, 0.5, 1.25], [1.5, 9.5, 1.75]]", "size-over-limit", "Use layers", "filtering along z"},
        {"data.size = [2, 17000, 3]\ntexture.filterMode = 'linear'", "size-over-limit", "Use layers", "filtering along z"},
        {"data.size = [140000]\ntexture.filterMode = 'linear'\nfetch.points = [0.75, 9.25]", "size-over-limit", "Use linear memory", "ends the filtering"},
        {"data.type = 'uint8'\ntexture.filterMode = 'linear'\nfetch.points = [0.75, 2.25]", "filter-needs-float", "Use the point filter", "ends the filtering"},
        {"texture.addressMode = 'mirror'\nfetch.points = [1.5, 10.5]", "address-mode-ignored", "Ask for clamp", "past the edge"},
        {"data = {type = 'float64', values = [0.1, 0.2]}\nfetch.points = [0.5, 1.5]", "channel-invalid", "Convert the host data", "7 digits"},
        {"texture.addressMode = 'border'\nfetch.points = [100.5, 203.5]", "all-zero", "Sample the whole", "what you meant"},
        {"data.size = [4, 4]\nfetch = {function = 'tex2Dgather', points = [[1, 1]]}", "fetch-function-mismatch", "Use tex2D", "four texels"},
    };
    // clang-format on
    for (const TradeOff& tradeOff : cases) {
        SCOPED_TRACE(tradeOff.scenario);
        const Scenario scenario = parse(tradeOff.scenario);
        const Findings findings = diagnoseTexture(scenario);
        const Finding* finding = findingCalled(findings, tradeOff.id);
        ASSERT_NE(finding, nullptr);
        const auto fix =
            std::ranges::find_if(finding->fixes, [&](const Fix& f) { return f.label.starts_with(tradeOff.label); });
        ASSERT_NE(fix, finding->fixes.end());
        EXPECT_THAT(fix->tradeOff, HasSubstr(tradeOff.says));
        EXPECT_NE(finding->automaticFix(), &*fix);
        EXPECT_FALSE(repairScenario(scenario).result == fix->result);
    }
}

TEST(Meaning, AWrapThatNobodyChoseStaysUnchosenWhenSaved) {
    const auto statedAxes = [](const char* text) {
        const Texture texture = parse(writeScenario(parse(text), {})).texture;
        return std::array{statesAddressMode(texture, 0), statesAddressMode(texture, 1), statesAddressMode(texture, 2)};
    };
    EXPECT_THAT(statedAxes("data.size = [4, 4]"), ElementsAre(false, false, false));
    EXPECT_THAT(statedAxes("texture.addressMode = ['clamp']"), ElementsAre(true, false, false));
    EXPECT_THAT(statedAxes("texture.addressMode = ['clamp', 'wrap']"), ElementsAre(true, true, false));
    EXPECT_THAT(statedAxes("texture.addressMode = 'wrap'"), ElementsAre(true, true, true));
}

TEST(Wording, NumbersHaveNoExponent) {
    EXPECT_EQ(percent(1, 1), "100%");
    EXPECT_EQ(percent(1, 400000), "0.00025%");
    EXPECT_EQ(number(16777216), "16777216");
    EXPECT_EQ(number(0.0000038147, 3), "0.00000381");
    EXPECT_EQ(number(-2.5), "-2.5");
}

} // namespace texelscope::test
