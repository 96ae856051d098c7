#include "labs/labs.hpp"
#include "labs/pitched/pitched_lab.hpp"
#include "support/testing.hpp"

#include <algorithm>
#include <array>
#include <regex>

namespace texelscope::test {
namespace {

struct ElementOfSize {
    const char* keys;
    std::size_t bytes;
};

constexpr auto elementsOfEachSize = std::to_array<ElementOfSize>({
    {"'byte'", 1},
    {"'ushort'", 2},
    {"'uchar3'", 3},
    {"'uchar4'", 4},
    {"'int'", 4},
    {"'float'", 4},
    {"'record', recordBytes = 7", 7},
    {"'double'", 8},
    {"'float2'", 8},
    {"'float3'", 12},
    {"'float4'", 16},
    {"'complex'", 16},
    {"'record', recordBytes = 20", 20},
});

constexpr std::array<std::size_t, 3> imageWidths{720, 1920, 4096};

Scenario pitchedMatrix(std::string_view element, std::size_t width, std::size_t height, std::string_view indexing) {
    return parse(fmt::format("lab = 'pitched'\npitched = {{element = {}, width = {}, height = {}, indexing = '{}'}}",
                             element, width, height, indexing));
}

Findings labFindings(const Scenario& scenario) { return diagnoseLab(scenario, {}, modelLab(scenario)); }

void expectGpuToGiveTheModelsValues(Engine& engine, const Scenario& scenario) {
    const Evaluation gpu = engine.evaluate({scenario, BackendChoice::Cuda});
    ASSERT_EQ(gpu.error, "");
    EXPECT_EQ(gpu.firstFailure(), nullptr);
    const LabResult model = modelLab(scenario, gpu.device);
    const LabResult measured = gpu.lab.value_or(LabResult());
    const auto [agreeing, compared] = labAgreement(model, measured);
    EXPECT_GT(compared, 0U);
    EXPECT_EQ(agreeing, compared);
    EXPECT_EQ(measured.pitch, model.pitch);
    EXPECT_EQ(measured.roundTripMatches, model.roundTripMatches);
    EXPECT_TRUE(measured.accesses == model.accesses);
}

void expectWidthIndexingIsJudgedByThePitch(const ElementOfSize& element, std::size_t width) {
    SCOPED_TRACE(fmt::format("{} {}", element.keys, width));
    const Scenario byWidth = pitchedMatrix(element.keys, width, 3, "width");
    const LabResult right = modelLab(pitchedMatrix(element.keys, width, 3, "pitch"));
    const std::size_t rowBytes = width * element.bytes;
    const bool padded = rowBytes % 512 != 0;
    EXPECT_EQ(right.pitch, (rowBytes + 511) / 512 * 512);
    EXPECT_EQ(modelLab(byWidth).values != right.values, padded);

    const Findings findings = labFindings(byWidth);
    ASSERT_EQ(findings.size(), 1U);
    EXPECT_EQ(keyOf(findings[0].id), padded ? "pitch-ignored" : "works-by-luck");
    if (!padded) return;
    EXPECT_THAT(findings[0].message, HasSubstr(fmt::format("row 1 at byte {},", rowBytes)));
    EXPECT_THAT(findings[0].message, HasSubstr(fmt::format("starts at byte {},", right.pitch)));
    ASSERT_NE(findings[0].automaticFix(), nullptr);
    EXPECT_TRUE(modelLab(findings[0].automaticFix()->result).values == right.values);
}

} // namespace

TEST(Labs, APitchedMatrixTakesAnImagesWidthAndAnyElement) {
    for (const ElementOfSize& element : elementsOfEachSize) {
        for (const std::size_t width : imageWidths) expectWidthIndexingIsJudgedByThePitch(element, width);
    }
}

TEST(Labs, AMisplacedReadCanStartInsideAnElement) {
    // Rows of 2160 bytes lie 2560 apart, so row 2 is looked for at byte 1760 of row 1: the last part of element 586.
    const Scenario scenario = pitchedMatrix("'uchar3'", 720, 3, "width");
    const LabResult result = modelLab(scenario);
    EXPECT_FALSE(result.isDefined(2160));
    EXPECT_EQ(result.values.at(4320), labSettings(scenario.pitched).valueOf(1, 586, 2));
}

TEST(Labs, ALargeMatrixListsItsFirstRowsAndAHugeOneIsRefused) {
    EXPECT_EQ(modelLab(pitchedMatrix("'float'", 4096, 4096, "pitch")).values.size(), 4096U * 256);
    EXPECT_THAT(errorOf([] { modelLab(pitchedMatrix("'float'", 131072, 131072, "pitch")); }),
                HasSubstr("pitched.height"));
    EXPECT_THAT(errorOf([] { modelLab(pitchedMatrix("'record', recordBytes = 255", 131072, 2, "pitch")); }),
                HasSubstr("pitched.width"));
}

TEST(Labs, AGuardThatIdlesThreadsSaysSoAndIsNotPickedUnasked) {
    const Scenario scenario = edited("lab5-sound", "shared = {threads = 1024, arraySize = 256, guard = false}");
    const Findings findings = labFindings(scenario);
    const Finding* finding = findingCalled(findings, "shared-out-of-bounds");
    ASSERT_NE(finding, nullptr);
    ASSERT_EQ(finding->fixes.size(), 2U);
    EXPECT_THAT(finding->fixes[1].tradeOff, HasSubstr("from 256 on"));
    EXPECT_THAT(modelLab(repairScenario(scenario).result).values, Each(testing::Gt(0)));
}

TEST(Labs, BuffersTooLongForLayersAreRejected) {
    const Scenario scenario = edited("lab3-objects", "table = {rows = 1, length = 40000, method = 'layered'}");
    EXPECT_NE(modelLab(scenario).firstFailure(), nullptr);
    EXPECT_THAT(faultIds(labFindings(scenario)), ElementsAre("size-over-limit"));
    EXPECT_EQ(modelLab(repairScenario(scenario).result).values.size(), 40000U);
}

TEST(Labs, EachVerdictAgreesWithTheRun) {
    const std::regex exponent("[0-9]e[-+][0-9]");
    for (const char* name : {"lab3-host-pointers", "lab3-ldg", "lab3-unequal-layers", "lab4-asked", "lab4-width",
                             "lab4-lucky", "lab5-asked", "lab5-cast", "lab5-hazards", "lab5-unwritten"}) {
        const LabResult result = modelLab(loadPreset(name));
        const Findings findings = labFindings(loadPreset(name));
        const auto has = [&](Verdict verdict) { return std::ranges::count(findings, verdict, &Finding::verdict) != 0; };
        EXPECT_EQ(has(Verdict::Rejected), result.firstFailure() != nullptr) << name;
        EXPECT_TRUE(!result.mayFault || has(Verdict::Undefined)) << name;
        for (const Finding& finding : findings) EXPECT_FALSE(std::regex_search(finding.message, exponent)) << name;
    }
}

TEST(Gpu, ReadsWidePitchedMatricesAsTheModelDoes) {
    SKIP_WITHOUT_GPU();
    Engine engine(builtProgram("texelscope"));
    for (const ElementOfSize& element : elementsOfEachSize) {
        for (const std::size_t width : imageWidths) {
            for (const char* indexing : {"width", "pitch"}) {
                SCOPED_TRACE(fmt::format("{} {} {}", element.keys, width, indexing));
                expectGpuToGiveTheModelsValues(engine, pitchedMatrix(element.keys, width, 5, indexing));
            }
        }
    }
    expectGpuToGiveTheModelsValues(engine, pitchedMatrix("'uchar3'", 1920, 1080, "width"));
    expectGpuToGiveTheModelsValues(engine, pitchedMatrix("'float4'", 4096, 4096, "pitch"));
}

TEST(Gpu, RunsAFullBlockAndLongTablesAsTheModelDoes) {
    SKIP_WITHOUT_GPU();
    Engine engine(builtProgram("texelscope"));
    for (const char* shared : {"threads = 1024, arraySize = 1024, offset = 512, dynamicBytes = 32768",
                               "threads = 1024, arraySize = 2048, offset = -1000, guard = false",
                               "threads = 1024, arraySize = 1024, offset = 1000, guard = false"}) {
        SCOPED_TRACE(shared);
        expectGpuToGiveTheModelsValues(engine, edited("lab5-sound", fmt::format("shared = {{{}}}", shared)));
    }
    expectGpuToGiveTheModelsValues(engine, edited("lab3-objects", "table = {rows = 2, length = 500000}"));
    expectGpuToGiveTheModelsValues(engine, edited("lab3-objects", "table = {rows = 256, columns = 8, length = 64}"));

    const Scenario tooWide = edited("lab3-objects", "table = {rows = 1, length = 40000, method = 'layered'}");
    const Evaluation refused = engine.evaluate({tooWide, BackendChoice::Cuda});
    ASSERT_NE(refused.firstFailure(), nullptr);
    EXPECT_EQ(refused.firstFailure()->name, "cudaMalloc3DArray");
    EXPECT_EQ(refused.firstFailure()->status, "cudaErrorInvalidValue");
}

} // namespace texelscope::test
