#include "support/support.hpp"

#include "base/limits.hpp"
#include "formats/scenarios/toml_document.hpp"
#include "labs/labs.hpp"
#include "scenario/surface/surface_hazard.hpp"

#include <thread>

namespace texelscope::test {

std::filesystem::path sourceRoot() {
    const char* chosen = std::getenv("TEXELSCOPE_ROOT");
    return chosen != nullptr ? chosen : TEXELSCOPE_SOURCE_DIR;
}

std::filesystem::path dataFile(std::string_view name) { return sourceRoot() / "tests/data" / name; }
std::string fixture(std::string_view name) { return readFile(dataFile(name), limits::mebibyte); }
std::filesystem::path builtProgram(std::string_view name) { return executablePath().parent_path() / name; }

std::filesystem::path nvcc() {
#ifdef TEXELSCOPE_NVCC
    for (const char* candidate : {TEXELSCOPE_NVCC, "/usr/local/cuda/bin/nvcc"}) {
        if (std::filesystem::exists(candidate)) return candidate;
    }
#endif
    return {};
}

Scenario parse(const std::string& toml) { return readScenario(toml, "test.toml").scenario; }

Scenario edited(std::string_view preset, const std::string& toml) {
    const Scenario base = loadPreset(preset);
    return readScenarioTable(parseDocument(toml, "edit"), "edit", &base).scenario;
}

Scenario scenarioFor(const FunctionInfo& function) {
    const GeometryInfo& geometry = info(function.geometry);
    const std::size_t slices = geometry.cube ? facesPerCube * (geometry.layered ? 2 : 1) : 4;
    Scenario s =
        parse("data = {channels = 2, pattern = 'noise'}\ntexture = {addressMode = 'clamp', maxMipmapLevelClamp = 2}");
    s.data.size = {4, geometry.hasRows ? 4U : 0U, geometry.hasSlices ? slices : 0};
    s.resource = {.layered = geometry.layered, .cubemap = geometry.cube, .textureGather = function.gathers};
    if (function.takesIndex()) s.resource.type = ResourceType::Linear;
    if (function.choosesLevel()) {
        s.resource.type = ResourceType::MipmappedArray;
        s.resource.levels = 3;
    }
    s.fetch.function = function.id;
    if (function.readsSurface()) {
        s.resource.surfaceLoadStore = true;
        s.fetch.boundaryMode = BoundaryMode::Zero;
    }
    s.fetch.type = naturalFetchType(s);
    s.fetch.grid.count = {5, 4, 3, 2};
    for (std::size_t k = 4; k < maxArguments; ++k) s.fetch.grid.count->at(k) = k == 4 ? 3 : 1;
    return s;
}

Scenario withSomeTransform(Scenario scenario) {
    scenario.fetch.transform = {31, {17, -9}, {0.9, 1.3, 0.7}, {0.2, -0.1, 0.05}, {0.3, -0.6, 0.1}};
    return scenario;
}

Scenario withShapedPoints(const Scenario& scenario) {
    const Coordinates grid(scenario);
    std::vector<Point> points(12);
    for (std::size_t i = 0; i < points.size(); ++i) points[i] = grid.at(i * 7 % grid.size());
    Scenario shaped = scenario;
    shaped.fetch.points = Shared<Point>(std::move(points));
    shaped.fetch.shape = {3, 2, 2};
    return shaped;
}

std::vector<double> valuesOf(const Outcome& outcome) {
    std::vector<double> values;
    for (const std::uint32_t word : outcome.words.view()) values.push_back(wordValue(outcome.kind, word));
    return values;
}

std::vector<double> valuesOf(const Data& data) {
    std::vector<double> values(data.values.size() / bytesOf(data.type));
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = loadScalar(data.type, data.values.data(), i);
    return values;
}

const Finding* findingCalled(const Findings& findings, std::string_view id) {
    const auto found = std::ranges::find(findings, id, [](const Finding& finding) { return keyOf(finding.id); });
    return found == findings.end() ? nullptr : &*found;
}

bool mayFaultGpu() { return countFrom("TEXELSCOPE_FAULT_GPU", 0) != 0; }

bool wouldHarmGpu(const Scenario& scenario) {
    if (scenario.lab == Lab::Texture) return !surfaceHazard(scenario).empty();
    return !mayFaultGpu() && modelLab(scenario).mayFault;
}

std::vector<std::string> faultIds(const Findings& findings) {
    std::vector<std::string> ids;
    for (const Finding& finding : findings) {
        if (finding.isFault()) ids.emplace_back(keyOf(finding.id));
    }
    return ids;
}

std::string errorOf(const std::function<void()>& action) {
    try {
        action();
    } catch (const UserError& error) {
        return error.what();
    }
    return {};
}

bool eventually(const std::function<bool()>& holds) {
    for (int tries = 0; tries < 6000; ++tries) {
        if (holds()) return true;
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    return false;
}

Finished execute(const std::vector<std::string>& command, const std::vector<std::string>& environment) {
    const TemporaryFolder scratch;
    const int exitCode = runProcess(command, {environment, scratch.path() / "output"}).exitCode;
    return {exitCode, readFile(scratch.path() / "output", limits::dataBytes)};
}

Finished texelscopeCommand(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), builtProgram("texelscope").string());
    return execute(arguments);
}

std::size_t countFrom(const char* variable, std::size_t fallback) {
    const char* value = std::getenv(variable);
    return value != nullptr ? std::stoul(value) : fallback;
}

} // namespace texelscope::test
