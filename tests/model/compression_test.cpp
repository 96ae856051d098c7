#include "diagnose/diagnose.hpp"
#include "formats/scenarios/scenario_writer.hpp"
#include "model/model.hpp"
#include "model/setup.hpp"
#include "model/texture_memory.hpp"
#include "scenario/compression/block.hpp"
#include "scenario/compression/recompression.hpp"
#include "scenario/data/data_source.hpp"
#include "scenario/data/host_data.hpp"
#include "scenario/random/random_scenario.hpp"
#include "support/testing.hpp"

#include <cmath>

namespace texelscope::test {
namespace {

/// One channel of the first eight texels, whose indices are 0 to 7.
std::vector<int> rampOf(Compression compression, std::uint8_t first, std::uint8_t second, std::size_t channel) {
    const std::array<std::uint8_t, 16> bytes{first, second, 0x88, 0xC6, 0xFA};
    const Block block = decodeBlock(compression, std::as_bytes(std::span(bytes)).data());
    std::vector<int> ramp(8);
    for (std::size_t i = 0; i < ramp.size(); ++i) ramp[i] = block.texels[i][channel];
    return ramp;
}

} // namespace

TEST(Compression, RampsHaveTheHardwaresUnevenSteps) {
    EXPECT_THAT(rampOf(Compression::Bc4, 255, 0, 0), ElementsAre(65535, 0, 56355, 47175, 36720, 28815, 18360, 9180));
    EXPECT_THAT(rampOf(Compression::Bc4, 0, 255, 0), ElementsAre(0, 65535, 12240, 24480, 41055, 53295, 0, 65535));
    EXPECT_THAT(rampOf(Compression::Bc4Signed, 127, 0, 0),
                ElementsAre(32767, 0, 28195, 23623, 18288, 14479, 9144, 4572));
    EXPECT_EQ(rampOf(Compression::Bc4Signed, 0x81, 0x80, 0).back(), 32767);
    EXPECT_THAT(rampOf(Compression::Bc3, 255, 0, 3), ElementsAre(255, 0, 219, 183, 144, 111, 72, 36));
}

TEST(Compression, EveryFormatKeepsARampClosely) {
    for (std::size_t number = 1; number < choicesOf<Compression>().size(); ++number) {
        const auto compression = static_cast<Compression>(number);
        const Scenario plain =
            parse("[data]\nsize = [6, 1]\nvalues = [0.5, 0.55, 0.6, 0.65, 0.7, 0.75]\n[fetch]\npoints = "
                  "[[0.5, 0.5], [1.5, 0.5], [3.5, 0.5], [5.5, 0.5]]");
        const std::vector<double> expected = valuesOf(runModel(plain));
        Scenario packed = withRecompressedData(plain, recompressed(plain, compression));
        packed.fetch.type = FetchType::Float;
        EXPECT_THAT(valuesOf(runModel(packed)), testing::Pointwise(testing::DoubleNear(0.02), expected))
            << keyOf(compression);
    }
}

TEST(Compression, MissingMipLevelsAreMadeAndGivenOnesKept) {
    const Scenario s = edited("compressed-bc4", "resource = {type = 'mipmappedArray', levels = 3}");
    const Buffer host = hostBytes(s);
    ASSERT_EQ(host.size(), 24);
    EXPECT_TRUE(std::ranges::equal(host.view().first(8), s.data.values.view()));
    EXPECT_NEAR(loadScalar(ScalarType::Uint16, textureMemory(s).data(), 20), 32768, 300);
}

TEST(Compression, RowsOfSamplesAgreeWithSingleFetches) {
    for (const char* group : {"block-compressed", "normalized-format"}) {
        for (std::uint64_t seed = 0; seed < 60; ++seed) {
            Scenario s = randomScenario(group, seed, 1);
            EXPECT_TRUE(parse(writeScenario(s, {})) == s) << group << seed;
            if (!predictSetup(s, planFor(s, {}), {}).hasTexture) continue;
            s.fetch.points = {};
            s.fetch.grid.count = Counts{};
            s.fetch.grid.count->fill(1);
            (*s.fetch.grid.count)[0] = 64;
            const Outcome outcome = runModel(s);
            const Sampler sampler(s);
            const Coordinates coordinates(s);
            for (std::size_t i = 0; i < coordinates.size(); ++i)
                ASSERT_EQ(outcome.sample(i)[outcome.components - 1],
                          sampler.fetch(coordinates.at(i))[outcome.components - 1])
                    << group << seed;
        }
    }
}

TEST(Compression, BlocksWithoutAlphaReadOneEvenInTheBorder) {
    const Scenario s = edited("compressed-bc4", "texture = {addressMode = 'border', borderColor = [0, 0.5, 0.5, "
                                                "0.5]}\nfetch = {type = 'float4', points = [[-3, 0]]}");
    EXPECT_THAT(valuesOf(runModel(s)), ElementsAre(0, 0, 0, 1));
}

TEST(Compression, EachMistakeHasItsStatusItsFindingAndAFix) {
    const std::vector<std::array<std::string, 4>> mistakes{
        {"compressed-bc1", "channel.bits = [32, 32]", "cudaErrorInvalidChannelDescriptor", "channel-invalid"},
        {"compressed-bc1", "texture.readMode = 'elementType'", "cudaErrorInvalidNormSetting", "read-mode-invalid"},
        {"compressed-bc6h", "texture.readMode = 'normalizedFloat'", "cudaErrorInvalidNormSetting", "read-mode-invalid"},
        {"normalized-kind", "texture.readMode = 'elementType'", "cudaErrorInvalidNormSetting", "read-mode-invalid"},
        {"compressed-bc1", "channel.kind = 'cudaChannelFormatKindUnsignedBlockCompressed1SRGB'",
         "cudaErrorInvalidValue", "read-mode-invalid"},
        {"compressed-bc1", "data.size = [32]\nfetch.function = 'tex1D'", "cudaErrorInvalidValue",
         "array-shape-invalid"},
        {"compressed-bc1", "resource.surfaceLoadStore = true", "cudaErrorNotSupported", "array-shape-invalid"},
        {"compressed-bc1", "resource.type = 'pitch2D'", "cudaErrorInvalidValue", "channel-invalid"},
        {"normalized-kind", "resource.type = 'pitch2D'", "cudaErrorInvalidValue", "channel-invalid"},
        {"compressed-bc1", "channel.kind = 'bc7'", "", "data-type-mismatch"},
        {"compressed-bc1", "channel.kind = 'unsigned'", "", "data-type-mismatch"},
        {"normalized-kind", "channel.kind = 'bc1'", "", "data-type-mismatch"}};
    for (const auto& [preset, edit, status, id] : mistakes) {
        const Scenario s = edited(preset, edit);
        const Outcome outcome = runModel(s);
        EXPECT_EQ(outcome.firstFailure() != nullptr ? outcome.firstFailure()->status : "", status) << edit;
        const Findings findings = diagnoseTexture(s, {}, &outcome);
        const Finding* finding = findingCalled(findings, id);
        ASSERT_TRUE(finding != nullptr && !finding->fixes.empty()) << edit;
        EXPECT_THAT(faultIds(diagnoseTexture(finding->fixes[0].result, {}, nullptr)), IsEmpty()) << edit;
    }
}

TEST(Compression, RgbThatWasPaddedStaysOpaqueAndLinkedToItsFile) {
    const Scenario rgb = parse(fmt::format("data.files = ['{}']", dataFile("rgb.png").string()));
    Scenario padded = rgb;
    padded.data = withLayout(rgb.data, {.channels = 4});
    const Data blocks = recompressed(padded, Compression::Bc1);
    EXPECT_TRUE(blocks == recompressed(rgb, Compression::Bc1));
    EXPECT_THAT(blocks.files, Not(IsEmpty()));
}

} // namespace texelscope::test
