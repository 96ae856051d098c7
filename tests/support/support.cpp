#include "support/support.hpp"

#include "base/limits.hpp"
#include "formats/toml_document.hpp"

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

std::vector<std::string> faultIds(const Findings& findings) {
    std::vector<std::string> ids;
    for (const Finding& finding : findings) {
        if (finding.isFault()) ids.push_back(finding.id);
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
