#include "diagnose/diagnose.hpp"
#include "model/model.hpp"
#include "model/texture_memory.hpp"
#include "scenario/data/host_data.hpp"
#include "scenario/edits/edits.hpp"
#include "scenario/edits/field_edits.hpp"
#include "support/testing.hpp"

namespace texelscope::test {

TEST(Functions, EachIsSoundOnItsOwnResourceAndUsesEveryArgument) {
    for (const FunctionInfo& function : allFunctions()) {
        SCOPED_TRACE(function.key);
        const Scenario s = scenarioFor(function);
        EXPECT_THAT(faultIds(diagnoseTexture(s)), IsEmpty());
        for (std::size_t k = 0; k < function.arguments().size(); ++k) {
            // Most gradients are 0 already.
            const double other = function.arguments()[k].role == Role::Gradient ? 9 : 0;
            EXPECT_FALSE(runModel(withArgumentMapped(s, k, 0, other)).words == runModel(s).words)
                << function.arguments()[k].name;
        }
    }
}

TEST(Functions, EveryWrongPairIsNamedAndGetsAFunctionThatReads) {
    for (const FunctionInfo& own : allFunctions()) {
        for (const FunctionInfo& other : allFunctions()) {
            if (other.geometry == own.geometry) continue;
            const Findings findings = diagnoseTexture(withFunction(scenarioFor(own), other.id));
            const bool noSurface = other.readsSurface() && own.takesIndex();
            const Finding* finding =
                findFinding(findings, noSurface ? FindingId::SurfaceUnavailable : FindingId::FetchFunctionMismatch);
            ASSERT_NE(finding, nullptr) << other.key << " for " << own.key;
            EXPECT_EQ(finding->severity == Severity::Error, !canRead(other.id, own.geometry));
            EXPECT_THAT(finding->fixes, Not(IsEmpty())) << other.key << " for " << own.key;
        }
    }
}

TEST(Storage, BlocksAreMeasuredInWholeBlocks) {
    const StorageFormat blocks{.texel = {ScalarType::Uint8, 4}, .blockSide = 4, .blockBytes = 8};
    const Plan plan{.storage = blocks, .levels = {{{10, 6, 1}}, {{5, 3, 1}}}};
    EXPECT_EQ(plan.packedBytes(), (3 * 2 + 2 * 1) * 8U);
    EXPECT_EQ(plan.plainCopy(1),
              (Copy{.level = 1, .hostOffset = 48, .srcPitch = 16, .srcRows = 1, .extent = {5, 3, 1}}));
}

TEST(FieldRules, SayWhyAFieldHasNoEffectAndWhatALeftOutOneAmountsTo) {
    const Scenario linear = loadPreset("lab1-fetch");
    EXPECT_THAT(info(FieldId::TextureFilterMode).unused(linear), HasSubstr("by index"));
    EXPECT_THAT(info(FieldId::ResourceLayered).unused(linear), HasSubstr("for arrays"));
    EXPECT_THAT(info(FieldId::TextureMaxAnisotropy).unused(loadPreset("welcome")), HasSubstr("Only a mipmapped"));
    EXPECT_EQ(info(FieldId::TextureMaxAnisotropy).unused(loadPreset("mipmaps")), "");
    const Scenario s = parse("data = {type = 'uint16', channels = 2, size = [5, 3]}");
    EXPECT_THAT(info(FieldId::ChannelBits).effective(s).numbers, ElementsAre(16, 16, 0, 0));
    EXPECT_THAT(info(FieldId::UploadSrcPitch).effective(s).numbers, ElementsAre(20));
    EXPECT_THAT(info(FieldId::UploadExtent).effective(s).numbers, ElementsAre(5, 3, 1));
}

TEST(FieldEdits, AFetchThatSuitedGoesOnSuitingAndAMistakeStays) {
    const Scenario flat = parse("data.size = [4, 4]");
    EXPECT_EQ(withShape(flat, Shape::Volume).fetch.function, Function::Tex3D);
    EXPECT_EQ(withField(flat, FieldId::DataChannels, {{4}}, flat.data).fetch.type, FetchType::Float4);
    const Scenario wrong = parse("data.size = [4, 4]\nfetch = {function = 'tex1Dfetch', type = 'int'}");
    EXPECT_TRUE(withShape(wrong, Shape::Volume).fetch == wrong.fetch);
}

TEST(Edits, CoordinatesNameTheSamePlacesUnderAnotherFunction) {
    const auto carried = [](const std::string& toml, Function function) {
        return withFunction(parse(toml), function).fetch.points[0];
    };
    EXPECT_EQ(carried("resource.type = 'linear'\nfetch.points = [3]", Function::Tex1D), Point{3.5});
    EXPECT_EQ(carried("data.size = [4, 4]\nfetch.points = [[1.5, 2.5]]", Function::Tex1DLayered), (Point{1.5, 2}));
    EXPECT_EQ(carried("data.size = [4, 4]\nfetch.points = [[1.5, 2.5]]", Function::Tex3D), (Point{1.5, 2.5, 0.5}));
    EXPECT_EQ(carried("data.size = [4, 4, 4]\ntexture.normalizedCoords = true\nfetch.points = [[0.1, 0.2, 0.75]]",
                      Function::Tex2DLayered),
              (Point{0.1, 0.2, 3}));
}

TEST(HostData, MissingMipLevelsAreBoxFiltered) {
    const Scenario s =
        parse("[data]\nsize = [4]\nvalues = [0, 2, 4, 10]\n[resource]\ntype = 'mipmappedArray'\nlevels = 9");
    EXPECT_THAT(valuesOf(Data{.values = hostBytes(s)}), ElementsAre(0, 2, 4, 10, 1, 7, 4));
}

TEST(Edits, LayersAndVolumeKeepTheDataAndThePlaces) {
    const Scenario volume = loadPreset("lab2-centred");
    const Scenario layers = withLayers(volume, true);
    EXPECT_TRUE(layers.data == volume.data);
    EXPECT_EQ(layers.fetch.function, Function::Tex2DLayered);
    EXPECT_EQ(layers.fetch.points[2][2], 2);
    EXPECT_TRUE(withLayers(layers, false) == volume);
}

} // namespace texelscope::test
