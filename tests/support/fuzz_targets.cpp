#include "support/fuzz_targets.hpp"

#include "capture/binaries.hpp"
#include "capture/capture_report.hpp"
#include "capture/sure_accesses.hpp"
#include "codegen/program.hpp"
#include "diagnose/diagnose.hpp"
#include "formats/lessons/lesson_writer.hpp"
#include "support/texture_files.hpp"

#include "base/assets.hpp"
#include "formats/data/decoders.hpp"
#include "formats/scenarios/scenario_writer.hpp"
#include "labs/labs.hpp"
#include "model/model.hpp"
#include "patch/guesses/guesses.hpp"
#include "scenario/plan/plan.hpp"
#include "scenario/random/random_scenario.hpp"
#include "support/support.hpp"
#include "trace/rules/diagnosis.hpp"
#include "trace/trace_file.hpp"

#include <fstream>
#include <ranges>

namespace texelscope::test {
namespace {

using Seeds = std::vector<std::string>;

auto assetSeeds(const char* folder) {
    return [folder] {
        Seeds seeds;
        for (const Asset& file : assetsIn(folder)) seeds.emplace_back(file.content);
        return seeds;
    };
}

auto fixtureSeeds(Seeds names) {
    return [names = std::move(names)] {
        Seeds seeds = names;
        for (std::string& seed : seeds) seed = fixture(seed);
        return seeds;
    };
}

/// The presets are what people write; the random scenarios bring in the rarer keys.
Seeds scenarioSeeds() {
    Seeds seeds = assetSeeds("presets/")();
    seeds.emplace_back("[data]\nsize = [4, 2]\nconvert = [{type = 'int8', channels = 2}, {size = [3, 3]}, {keep = 9}]");
    for (const std::string_view group : scenarioGroups()) {
        for (std::uint64_t seed = 0; seed < 4; ++seed) {
            Scenario scenario = randomScenario(group, seed, 3);
            if (scenario.data.values.size() > 64) scenario.data.values = {};
            seeds.push_back(writeScenario(scenario, {}));
        }
    }
    return seeds;
}

Seeds csvSeeds() {
    using namespace std::string_literals;
    return {"a,b\n1.5,2\n3,4\n",   "Title\r\n\"1,5\";2\r\n3;4e2\r\n", "\xFF\xFE\x31\0\t\0\x32\0"s,
            ",0,1\n0,NA,2\n1,,\n", "\"a\" \"b\"\n\"r\" 1 2\n",        "a\n1\n\n#N/A\n2\n"};
}

Seeds netpbmSeeds() {
    return {"P1\n3 2\n010 110\n", "P2\n# grey\n2 2\n300\n1 2 3 300\n", "P4 9 1\nab", "P6 2 1 255\nabcdef",
            "Pf 2 1 -1\nabcdefgh"};
}

Seeds bmpSeeds() {
    using namespace std::string_literals;
    const std::string start = "BM\0\0\0\0\0\0\0\0\x3E\0\0\0\x28\0\0\0\2\0\0\0\2\0\0\0\1\0"s;
    const std::string rest = std::string(20, '\0') + "abc\0def\0"s;
    return {start + "\x18\0\0\0\0\0"s + rest + "0123456789012345",
            start + "\x08\0\1\0\0\0"s + rest + "\2\1\0\0\2\0\0\1"s};
}

Seeds radianceSeeds() {
    using namespace std::string_literals;
    return {"#?RADIANCE\n\n-Y 1 +X 3\nabcd\1\1\1\2", "#?RGBE\n\n+Y 1 +X 8\n\2\2\0\x08\x88x\x88y\x08stuvwxyz\x88z"s};
}

Seeds nrrdSeeds() {
    return {"NRRD0004\ntype: short\ndimension: 2\nsizes: 2 2\nendian: big\nencoding: raw\nbyte skip: 1\n\n123456789",
            "NRRD0004\ntype: float\ndimension: 3\nsizes: 2 1 2\nkinds: space space list\nencoding: ascii\n\n1 2 3 4\n"};
}

Seeds ddsSeeds() {
    const std::string values(400, 'x');
    return {fourCcHeader({.levels = 3}, "DXT1") + values, dx10Header({.layers = 2, .faces = 6}, 98) + values,
            ddsHeader({.depth = 2}, dwords({0x41, 0, 16, 0xF00, 0xF0, 0xF, 0xF000})) + values};
}

Seeds ktxSeeds() {
    return {ktx1Header({1, 2}, 0x8051) + dwords({8}) + "abc_def_",
            ktx2File({.levels = 2}, 133, 0, {"12345678", "12345678"}), ktx2File({1, 1}, 37, 2, {abcdInZstandard()}),
            ktx2File({1, 1}, 44, 3, {abcdInZlib()})};
}

auto decodingWith(DecodedFile (*decode)(const EncodedFile&)) {
    return [decode](const std::string& content) { decode({content}); };
}

/// What was read must also survive being saved.
template <class Value, class Reread>
void requireSameAgain(const Value& value, const std::string& saved, Reread reread) {
    bool same = false;
    const std::string error = errorOf([&] { same = reread(saved) == value; });
    if (!same) throw std::logic_error(fmt::format("it does not read back as it was saved. {}\n{}", error, saved));
}

void runIfSmall(const Scenario& s) {
    constexpr std::size_t small = 5000;
    if (s.lab != Lab::Texture) {
        const bool smallMatrix = s.pitched.width <= 512 && s.pitched.height <= 64;
        if (s.table.rows * s.table.length <= 20000 && smallMatrix) diagnoseLab(s, {}, modelLab(s));
        generateProgram(s);
        return;
    }
    if (texelCount(s.data.size) > small || Coordinates(s).size() > small || planFor(s, {}).readBytes > 64 * small)
        return;
    const Outcome outcome = runModel(s);
    diagnoseTexture(s, {}, &outcome);
    generateProgram(s);
}

void readScenarioText(const std::string& text) {
    const Scenario scenario = parse(text);
    if (scenario.data.files.empty()) requireSameAgain(scenario, writeScenario(scenario, {}), parse);
    runIfSmall(scenario);
}

void readLessonText(const std::string& text) {
    const auto read = [](const std::string& toml) { return readLesson(toml, "a.toml"); };
    const Lesson lesson = read(text);
    requireSameAgain(lesson, writeLesson(lesson, {}), read);
}

void readCaptureLog(const std::string& log) {
    static const TemporaryFolder folder;
    if (std::filesystem::is_empty(folder.path())) std::filesystem::copy(dataFile("capture"), folder.path());
    std::ofstream(folder.path() / "1.jsonl") << log;
    for (const CapturedCall& call : decodeCapture(folder.path()).calls) {
        if (call.scenario) runIfSmall(*call.scenario);
    }
}

/// Any line may be blamed for any mistake.
void proposeForSource(const std::string& source) {
    using enum FindingId;
    constexpr std::uint32_t lines = 60;
    const auto numbers = std::views::iota(1U, lines);
    CheckResult result;
    result.sources.add("/a.cu", {{"/a.cu", source}}, {numbers.begin(), numbers.end()});
    const auto line = static_cast<std::uint32_t>(std::hash<std::string>()(source) % lines);
    constexpr auto slips =
        std::to_array<std::pair<FindingId, Hint>>({{OutOfBounds, Hint::None},
                                                   {OutOfBounds, Hint::PitchAddedToElements},
                                                   {SharedOutOfBounds, Hint::DynamicSharedTooSmall},
                                                   {SharedRace, Hint::NeedsBarrierInLoop},
                                                   {SharedRace, Hint::NeedsAtomic},
                                                   {MissingWait, Hint::None},
                                                   {ValueUnset, Hint::NeedsClearing},
                                                   {PitchIgnored, Hint::None},
                                                   {LaunchInvalid, Hint::GridRoundedDown},
                                                   {CompileError, Hint::None},
                                                   {CopyPitchMismatch, Hint::None},
                                                   {CopyExtentMismatch, Hint::None},
                                                   {DescriptorUncleared, Hint::UnclearedTextureDesc}});
    for (const auto& [id, hint] : slips) {
        const Finding finding{.id = id,
                              .place = placeAt({"/a.cu", line}),
                              .hint = hint,
                              .member = "i",
                              .related = {{placeAt({"/a.cu", line + 1}), "", Remark::Role::RivalAccess},
                                          {placeAt({"/a.cu", line / 2}), "", Remark::Role::EarlierWork},
                                          {placeAt({"/a.cu", line / 2}), "", Remark::Role::Origin}}};
        for (const Patch& patch : proposePatches(result, finding)) {
            Revision revision(result.sources.texts());
            revision.apply(patch);
            if (revision.diff().empty() != revision.changedFiles().empty())
                throw std::logic_error("a diff hides a change");
        }
    }
}

void readTraceText(const std::string& text) {
    static const TemporaryFolder folder;
    if (std::filesystem::is_empty(folder.path())) std::filesystem::copy(dataFile("trace"), folder.path());
    std::ofstream(folder.path() / traceFileName) << text;
    Trace trace = loadTrace(folder.path());
    joinSitesByLine(trace);
    const auto isSmall = [](const TracedTexture& texture) { return texelCount(texture.setup.size) < 5000; };
    if (std::ranges::all_of(trace.textures, isSmall)) diagnoseTrace(trace);
}

void readKernels(const std::string& image) {
    for (const std::string& ptx : ptxInImage(image)) {
        for (const auto& [name, kernel] : kernelsInPtx(ptx))
            sureAccesses(kernel, {{32, 4, 1}, {3, 1, 1}},
                         std::vector(kernel.parameters.size(), Bytes(24, std::byte{1})));
    }
}

} // namespace

const std::vector<FuzzTarget>& fuzzTargets() {
    static const std::vector<FuzzTarget> targets{
        {"scenario", scenarioSeeds, readScenarioText},
        {"lesson", assetSeeds("lessons/"), readLessonText},
        {"npy", fixtureSeeds({"fortran-big-endian.npy", "int64.npy", "volume-rg.npy"}), decodingWith(decodeNpy)},
        {"csv", csvSeeds, decodingWith(decodeCsv)},
        {"netpbm", netpbmSeeds, decodingWith(decodeNetpbm)},
        {"bmp", bmpSeeds, decodingWith(decodeBmp)},
        {"radiance", radianceSeeds, decodingWith(decodeRadiance)},
        {"nrrd", nrrdSeeds, decodingWith(decodeNrrd)},
        {"dds", ddsSeeds, decodingWith(decodeDds)},
        {"ktx", ktxSeeds, decodingWith(decodeKtx)},
        {"capture", fixtureSeeds({"capture/1.jsonl"}), readCaptureLog},
        {"patch", fixtureSeeds({"programs/sound-image.cu", "programs/marked/copies.cu"}), proposeForSource},
        {"trace", fixtureSeeds({"trace/trace.json"}), readTraceText},
        {"kernels", fixtureSeeds({"capture/kernels.ptx", "capture/lz4.fatbin", "capture/zstd.fatbin"}), readKernels}};
    return targets;
}

} // namespace texelscope::test
