#include "formats/scenarios/recordings.hpp"
#include "formats/scenarios/scenario_writer.hpp"
#include "labs/labs.hpp"
#include "scenario/data/host_data.hpp"
#include "scenario/random/random_scenario.hpp"
#include "support/testing.hpp"

namespace texelscope::test {
namespace {

Findings findingsFor(const Scenario& s) {
    return s.lab == Lab::Texture ? diagnoseTexture(s) : diagnoseLab(s, {}, modelLab(s));
}

struct RuleCase {
    const char* id; ///< empty for a sound set-up
    const char* preset;
    const char* edit;
    const char* says = "";
};

// clang-format off
constexpr auto faultyCases = std::to_array<RuleCase>({
    {"channel-invalid", "lab1-fetch", "channel.bits = [10]", "10 is the number of texels"},
    {"channel-invalid", "lab1-fetch", "channel.bits = [4]", "4 is the size in bytes"},
    {"channel-invalid", "lab1-fetch", "channel.kind = 'none'", "the kind must be"},
    {"channel-invalid", "doubles", "channel.bits = 'auto'\nchannel.kind = 'auto'\nfetch.type = 'float'", "travels as int2"},
    {"channel-unset", "texel-centres", "channel.bits = [0]\nchannel.kind = 'signed'", "0 bits"},
    {"filter-needs-float", "doubles", "texture.filterMode = 'linear'", "int32"},
    {"read-mode-invalid", "welcome", "data.type = 'float16'", "float16"},
    {"pitch-misaligned", "mistake-pitch-misaligned", "", "pitch 60 is not a multiple of 32; the next that works is 64"},
    {"pitch-misaligned", "mistake-pitch-misaligned", "resource.pitchInBytes = 15", "counts texels"},
    {"pointer-misaligned", "pitched-memory", "resource.offsetInBytes = 256", "the next offset that works is 512"},
    {"size-over-limit", "layers", "data.size = [2, 2, 3000]", "layer count 3000 is over the limit of 2048"},
    {"fetch-function-mismatch", "layers", "fetch.function = 'tex2D'", "only layer 0"},
    {"fetch-function-mismatch", "volume", "fetch.function = 'tex2DLayered'", "cannot read a 3D array"},
    {"fetch-function-mismatch", "texel-centres", "texture.filterMode = 'point'\nfetch.function = 'tex1Dfetch'\nfetch.points = [0, 1]", "cannot read a 1D array"},
    {"fetch-type-mismatch", "texel-centres", "fetch.type = 'int'", "10 comes back as 1092616192"},
    {"fetch-type-mismatch", "texel-centres", "fetch.type = 'float4'", "alpha too"},
    {"fetch-type-mismatch", "gather", "fetch.component = 2", "component 2 does not exist"},
    {"fetch-type-mismatch", "mistake-fetch-type-mismatch", "data.values = [-1, 2, 3, 4]\nfetch.type = 'uint'", "-1 comes back as 4294967295"},
    {"data-type-mismatch", "mistake-fetch-type-mismatch", "channel.kind = 'float'", "reinterpreted"},
    {"data-type-mismatch", "read-modes", "channel.kind = 'signed'", "255 reads as -1"},
    {"address-mode-ignored", "texel-centres", "texture.addressMode = 'mirror'\nfetch.points = [5.5, 0.5]", "acts as clamp"},
    {"address-mode-ignored", "lab1-fetch", "fetch.points = [3, 10]", "no address modes"},
    {"filter-ignored", "lab1-fetch", "texture.filterMode = 'linear'"},
    {"border-bleeds-into-1d", "texel-centres", "texture.addressMode = ['clamp', 'border']"},
    {"mip-level-clamped", "mipmaps", "texture.maxMipmapLevelClamp = 1\nfetch.points = [[0.3, 0.4, 0], [0.3, 0.4, 3]]", "is 1"},
    {"half-texel-offset", "texel-centres", "texture.normalizedCoords = true\nfetch.points = [0, 0.25, 0.5, 0.75]", "i / N"},
    {"half-texel-offset", "texel-centres", "texture.normalizedCoords = true\nfetch.points = [0, 0.33333334, 0.6666667, 1]", "i / (N - 1)"},
    {"half-texel-offset", "welcome", "texture.normalizedCoords = false\nfetch.points = [[3.5, 2], [4.5, 3]]", "y = i"},
    {"half-texel-offset", "volume", "fetch.grid.count = [16, 16, 8]\nfetch.grid.offset = [0, 0.5, 0.5]", "x = i"},
    {"coords-not-normalized", "texel-centres", "texture.normalizedCoords = true\ntexture.addressMode = 'wrap'"},
    {"coords-not-normalized", "mipmaps", "texture.normalizedCoords = false\nfetch.points = [[4.5, 9.5, 0], [20.5, 3.5, 0]]", "always takes normalized"},
    {"coords-look-normalized", "texel-centres", "fetch.points = [0.125, 0.375, 0.625, 0.875]"},
    {"index-out-of-range", "lab1-fetch", "fetch.points = [0, 4, 8, 12, 16]", "texels are 0 to 9"},
    {"layer-out-of-range", "mistake-layer-out-of-range", "fetch.points = [[0.5, 0.5, -1], [0.5, 0.5, 0]]", "reads the last"},
    {"all-zero", "mistake-all-zero", "", "border colour"},
    {"all-zero", "mistake-fetch-type-mismatch", "", "denormals"},
    {"all-zero", "mistake-channel-unset", "", "The handle stays 0"},
    {"all-constant", "mistake-all-constant", "", "clamped to its edge"},
    {"copy-extent-mismatch", "lab2-centred", "upload.method = 'whole'\nupload.extent = [512, 512, 0]", "moves nothing"},
    {"copy-pitch-mismatch", "mistake-copy-pitch-mismatch", "upload.srcPitch = 32", "wrong place"},
    {"copy-pitch-mismatch", "mistake-copy-pitch-mismatch--host", "", "the host's rows are 100 bytes apart"},
    {"copy-pitch-mismatch", "mistake-copy-pitch-mismatch--flat", "", "the texture's rows are 128 bytes apart"},
    {"copy-pitch-mismatch", "mistake-copy-pitch-mismatch--memory", "", "pitch of 512 in device memory, but the texture has 96"},
    {"copy-pitch-mismatch", "volume", "upload.srcRows = 1", "ysize is 1"},
    {"copy-extent-mismatch", "pitched-memory", "upload.extent = [6, 4]", "counts elements where bytes are wanted"},
    {"copy-extent-mismatch", "lab1-fetch", "upload.extent = [10]", "counts elements where bytes are wanted"},
    {"copy-extent-mismatch", "padded-rows", "upload.srcPos = [32, 4]", "x counts texels, not bytes"},
    {"copy-extent-mismatch", "volume", "upload.method = 'rows'", "only the first"},
    {"size-in-bytes-mismatch", "mistake-size-in-bytes-mismatch", "", "ends after 2 elements"},
    {"size-in-bytes-mismatch", "mistake-size-in-bytes-mismatch", "resource.sizeInBytes = 128", "outside the buffer"},
    {"gradients-in-texels", "mistake-gradients-in-texels", "", "1 / 32"},
    {"gradients-in-texels", "gradients", "data.pattern = 'checker'\nfetch.points = [[0.3, 0.3, 0.5, 0, 0, 0.5], [0.4, 0.3, 4, 0, 0, 4]]"},
    {"gradients-in-texels", "gradients", "data.pattern = 'checker'\ntexture.normalizedCoords = false\nfetch.points = [[10.5, 10.5, 2, 0, 0, 2], [20.5, 30.5, 4, 0, 0, 4]]"},
    {"copy-extent-mismatch", "padded-rows", "upload = {extent = [4, 4], dstPos = [8, 8]}\nfetch.points = [[8.5, 8.5], [12.5, 11.5]]"},
    {"mip-level-clamped", "gradients", "texture.maxMipmapLevelClamp = 0"},
    {"fetch-function-mismatch", "gradients", "resource = {type = 'array', levels = 1}", "the gradients are ignored"},
    {"host-pointer-on-device", "lab3-objects", "table.memory = 'host'"},
    {"shared-race", "lab5-sound", "shared.barrierAfterFill = false"},
    {"shared-out-of-bounds", "lab5-sound", "shared.guard = false\nshared.offset = -2", "thread 0 reads d[-2]"},
});

constexpr auto soundCases = std::to_array<RuleCase>({
    {"", "texel-centres", "texture.addressMode = 'wrap'\nfetch.points = [0.5, 1.5, 3.5]"},
    {"", "mistake-half-texel-offset", "texture.filterMode = 'point'"},
    {"", "texel-centres", "fetch.points = [0, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 1.75, 2]"},
    {"", "texel-centres", "fetch.points = [0.5, 0.625, 0.75, 0.875, 1]"},
    {"", "address-modes", "texture.addressMode = 'wrap'\nfetch.points = [-0.5, 0, 0.5, 1, 1.5]"},
    {"", "address-modes", "fetch.points = [0.125, 1.125, 2.375]"},
    {"", "texel-centres", "texture.addressMode = ['border', 'clamp']\nfetch.points = [-2.5, 1.5]"},
    {"", "mistake-border-bleeds-into-1d", "texture.filterMode = 'point'"},
    {"", "lab1-fetch", "fetch.points = [0]"},
    {"", "lab1-fetch", "channel.bits = [32, 32]\nfetch.type = 'float2'\nfetch.points = [0, 4]"},
    {"", "mistake-fetch-type-mismatch", "fetch.type = 'uint'"},
    {"", "mistake-fetch-type-mismatch", "channel.bits = [8, 8, 8, 8]\nfetch.type = 'int4'"},
    {"", "mistake-mip-level-clamped", "fetch.points = [[0.4, 0]]"},
    {"", "mipmaps", "fetch.function = 'tex2D'\ntexture.maxMipmapLevelClamp = 0"},
    {"", "mistake-pitch-misaligned", "resource.pitchInBytes = 96\nresource.offsetInBytes = 1024"},
    {"", "mistake-size-over-limit", "data.size = [131072]"},
    {"", "mistake-layer-out-of-range", "fetch.points = [[0.5, 0.5, 0], [0.5, 0.5, 2]]"},
    {"", "mistake-non-finite", "fetch.points = [[0.5, 0.5], [2.5, 0.5]]"},
    {"", "mistake-fetch-function-mismatch", "fetch.functionAssumed = true"},
    {"", "mistake-half-texel-offset", "fetch.coordinatesAssumed = true"},
    {"", "lab1-fetch", "kernel.block = [10]\nkernel.guard = '>'"},
    {"", "mistake-size-in-bytes-mismatch", "resource.sizeInBytes = 16\nfetch.points = [0, 3]"},
    {"", "mistake-copy-pitch-mismatch--flat", "resource.pitchInBytes = 96"},
    {"", "mistake-copy-pitch-mismatch--flat", "upload = {hostPitch = 128, extent = [3072]}"},
    {"", "gradients", "fetch.points = [[0.5, 0.5, 0.03, 0, 0, 0.03], [0.5, 0.5, 1, 0, 0, 1]]"},
    {"", "padded-rows", "upload = {extent = [4, 4], dstPos = [8, 8]}\nfetch.points = [[8.5, 8.5], [11.5, 11.5]]"},
    {"", "compressed-bc4", "fetch.type = 'float4'"},
    {"", "lab3-host-pointers", "table.method = 'layered'"},
    {"", "lab5-hazards", "shared.offset = 0"},
});
// clang-format on

} // namespace

TEST(Rules, FireWithTheScenariosOwnNumbersAndCanBeFixed) {
    for (const RuleCase& rule : faultyCases) {
        SCOPED_TRACE(fmt::format("{} on {} with {}", rule.id, rule.preset, rule.edit));
        const Scenario s = edited(rule.preset, rule.edit);
        const Findings findings = findingsFor(s);
        const Finding* finding = findingCalled(findings, rule.id);
        ASSERT_NE(finding, nullptr);
        EXPECT_TRUE(finding->isFault());
        EXPECT_THAT(finding->message, HasSubstr(rule.says));
        // What is left has a fix that gives something up, and so is the user's to choose.
        Repair repaired = repairScenario(s);
        if (hasFaults(repaired.remaining)) {
            ASSERT_THAT(repaired.remaining[0].fixes, ::testing::Not(IsEmpty()));
            ASSERT_THAT(rule.id, ::testing::StartsWith("all-")) << repaired.remaining[0].fixes[0].tradeOff;
            repaired = repairScenario(repaired.remaining[0].fixes[0].result);
        }
        EXPECT_THAT(faultIds(repaired.remaining), IsEmpty());
    }
}

TEST(Rules, StayQuietOnSoundSetUps) {
    for (const RuleCase& rule : soundCases)
        EXPECT_THAT(faultIds(findingsFor(edited(rule.preset, rule.edit))), IsEmpty())
            << rule.preset << " with " << rule.edit;
    for (const std::string& name : presetNames()) {
        if (name.starts_with("lab")) continue;
        const std::vector<std::string> ids = faultIds(findingsFor(loadPreset(name)));
        // A further preset of one mistake has two hyphens and a word after its id.
        if (name.starts_with("mistake-")) EXPECT_THAT(ids, Contains(name.substr(0, name.find("--")).substr(8)));
        else EXPECT_THAT(ids, IsEmpty()) << name;
    }
}

TEST(Rules, RecordedMistakesAreNamed) {
    for (const Recording& recording : readRecordings(dataFile("mistakes.jsonl.gz"))) {
        const std::vector<std::string> ids = faultIds(diagnoseTexture(parse(recording.scenario)));
        const std::string wanted = recording.finding.value_or("");
        if (wanted.empty()) EXPECT_THAT(ids, IsEmpty()) << recording.name;
        else EXPECT_THAT(ids, Contains(wanted)) << recording.name;
    }
}

TEST(Rules, AllFaultsComeTogetherCausesFirst) {
    EXPECT_THAT(faultIds(diagnoseTexture(loadPreset("lab1-asked"))),
                ElementsAre("channel-unset", "channel-invalid", "fetch-function-mismatch", "filter-ignored",
                            "guard-off-by-one", "all-zero"));
    const Findings published = diagnoseTexture(loadPreset("lab1-published"));
    ASSERT_EQ(published[0].fixes.size(), 2U);
    EXPECT_EQ(published[0].fixes[0].label, "Use tex1Dfetch");
    EXPECT_EQ(published[0].fixes[1].label, "Use a 1D array");
}

TEST(Rules, AnUnexplainedSymptomGetsSingleFieldCures) {
    const Findings findings =
        diagnoseTexture(edited("lab1-fetch", "data.size = [2]\ndata.values = [1e30, 2]\nfetch.points = [0, 1]"));
    ASSERT_THAT(faultIds(findings), ElementsAre("non-finite"));
    EXPECT_THAT(findings[0].message, HasSubstr("Set square to false"));
}

TEST(Fixes, HoldOnRandomScenariosAndKeepTheValues) {
    std::size_t offered = 0;
    for (std::uint64_t seed = 0; seed < countFrom("TEXELSCOPE_FIX_SEEDS", 300); ++seed) {
        constexpr auto groups = std::to_array<std::string_view>(
            {"validity", "validity", "wrong-function", "wrong-type", "upload", "mipmap", "linear-1d"});
        const Scenario s = randomScenario(groups[seed % groups.size()], seed, 5);
        if (s.data.values.size() > 100000) continue;
        const Findings before = diagnoseTexture(s);
        for (const Finding& finding : before) {
            for (const Fix& fix : finding.fixes) {
                ++offered;
                SCOPED_TRACE(fmt::format("seed {}: {} for {}", seed, fix.label, keyOf(finding.id)));
                const Scenario saved = parse(writeScenario(fix.result, {}));
                for (const Finding& after : examineTexture(saved, {})) {
                    ASSERT_FALSE(after.id == finding.id && after.field == finding.field);
                    ASSERT_TRUE(!after.isFault() || findFinding(before, after.id) != nullptr) << keyOf(after.id);
                }
                if (!fix.tradeOff.empty()) continue;
                const std::vector<double> kept = valuesOf(saved.data);
                ASSERT_GE(kept.size(), texelCount(s.data.size) * dataFormat(s.data).channels);
                ASSERT_TRUE(std::equal(kept.begin(), kept.end(), valuesOf(s.data).begin()));
            }
        }
    }
    EXPECT_GT(offered, 200U);
}

} // namespace texelscope::test
