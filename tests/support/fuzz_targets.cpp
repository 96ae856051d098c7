#include "support/fuzz_targets.hpp"

#include "capture/binaries.hpp"
#include "capture/capture_report.hpp"
#include "capture/ptx.hpp"
#include "codegen/program.hpp"
#include "diagnose/diagnose.hpp"
#include "formats/lesson.hpp"

#include "base/assets.hpp"
#include "formats/data/decoders.hpp"
#include "formats/scenario_writer.hpp"
#include "labs/labs.hpp"
#include "model/model.hpp"
#include "scenario/plan.hpp"
#include "scenario/random_scenario.hpp"
#include "support/support.hpp"

#include <fstream>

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
    return {"a,b\n1.5,2\n3,4\n", "Title\r\n\"1,5\";2\r\n3;4e2\r\n", "\xFF\xFE\x31\0\t\0\x32\0"s};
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
        if (s.table.rows * s.table.length <= 20000) diagnoseLab(s, {}, modelLab(s));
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

void readKernels(const std::string& image) {
    for (const std::string& ptx : ptxInImage(image)) fetchesInPtx(ptx);
}

} // namespace

const std::vector<FuzzTarget>& fuzzTargets() {
    static const std::vector<FuzzTarget> targets{
        {"scenario", scenarioSeeds, readScenarioText},
        {"lesson", assetSeeds("lessons/"), readLessonText},
        {"npy", fixtureSeeds({"fortran-big-endian.npy", "int64.npy", "volume-rg.npy"}),
         [](const std::string& bytes) { decodeNpy(bytes, {}, nullptr); }},
        {"csv", csvSeeds, [](const std::string& text) { decodeCsv(text, {}, nullptr); }},
        {"capture", fixtureSeeds({"capture/1.jsonl"}), readCaptureLog},
        {"kernels", fixtureSeeds({"capture/kernels.ptx", "capture/lz4.fatbin", "capture/zstd.fatbin"}), readKernels}};
    return targets;
}

} // namespace texelscope::test
