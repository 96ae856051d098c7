#include "formats/scenario_file.hpp"

#include "base/text.hpp"
#include "formats/scenario_patch.hpp"
#include "formats/scenario_reader.hpp"
#include "formats/scenario_writer.hpp"
#include "formats/side_files.hpp"
#include "formats/toml_editing.hpp"
#include "scenario/data_source.hpp"

namespace texelscope {

std::string scenarioText(const Scenario& scenario, const std::filesystem::path& path, const ScenarioFile* original) {
    if (original == nullptr) return writeScenario(scenario, path.parent_path());
    const std::string old = toUtf8(original->text);
    const std::optional<std::string> patched =
        patchedScenario(old, "", {&original->scenario, original->path.parent_path()}, {&scenario, path.parent_path()},
                        [&](const std::string& text) { return readScenario(text, path).scenario; });
    return withByteOrderMarkOf(
        original->text,
        patched ? *patched : inLineEndingsOf(old, commentsIn(old) + writeScenario(scenario, path.parent_path())));
}

ScenarioFile saveScenario(const Scenario& scenario, const std::filesystem::path& path, const ScenarioFile* original) {
    refuseToReplace(path, filesRead(scenario));
    // However long a list is, it stays where its author put it.
    const bool sameList =
        original != nullptr && original->scenario.data == scenario.data && scenario.data.files.empty();
    ScenarioFile file{std::filesystem::absolute(path),
                      {},
                      storable(scenario, path, sameList ? scenario.data.values.size() : mostListedValues)};
    file.text = scenarioText(file.scenario, path, original);
    writeFileAtomically(path, file.text);
    return file;
}

} // namespace texelscope
