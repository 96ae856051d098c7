#include "formats/scenarios/scenario_writer.hpp"
#include "model/model.hpp"
#include "scenario/edits/field_edits.hpp"
#include "support/testing.hpp"

namespace texelscope::test {
namespace {

constexpr std::string_view fourTexels =
    "data.size = [2, 2]\ndata.values = [1, 2, 3, 4]\nresource.textureGather = true\n";

Scenario gatherWith(std::string_view more) {
    return parse(fmt::format("{}fetch.function = 'tex2Dgather'\nfetch.points = [[1, 1]]\n{}", fourTexels, more));
}

} // namespace

TEST(Gather, GivesFourComponentsUnlessToldOtherwise) {
    EXPECT_THAT(valuesOf(runModel(gatherWith(""), {})), ElementsAre(3, 4, 2, 1));
    EXPECT_EQ(keyOf(gatherWith("data.type = 'uint8'").fetch.type), "uint4");
    const Scenario one = gatherWith("fetch.type = 'float'");
    EXPECT_EQ(keyOf(parse(writeScenario(one, {})).fetch.type), "float");
}

TEST(Gather, ChosenInTheEditorTakesFourComponentsAndGivesThemBack) {
    const auto choosing = [](const Scenario& scenario, Function function) {
        return withField(scenario, FieldId::FetchFunction, {{static_cast<double>(function)}}, scenario.data);
    };
    const Scenario plain = parse(std::string(fourTexels));
    const Scenario gathering = choosing(plain, gatherWith("").fetch.function);
    EXPECT_EQ(keyOf(gathering.fetch.type), "float4");
    EXPECT_EQ(keyOf(choosing(gathering, plain.fetch.function).fetch.type), "float");
}

} // namespace texelscope::test
