#include "formats/scenarios/scenario_file.hpp"

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/scenarios/scenario_patch.hpp"
#include "formats/scenarios/scenario_reader.hpp"
#include "formats/scenarios/scenario_writer.hpp"
#include "formats/scenarios/side_files.hpp"
#include "formats/scenarios/toml_editing.hpp"
#include "scenario/data/data_source.hpp"

namespace texelscope {

namespace {

View viewIn(const ScenarioFile& file) {
    try {
        return readView(file.text, file.path, file.scenario);
    } catch (const UserError&) {
        return {}; // the data of its comparison has gone
    }
}

std::string viewSection(const WrittenKeys& keys) {
    std::string lines;
    for (const auto& [key, value] : keys) {
        if (!value.empty()) lines += fmt::format("{} = {}\n", key.substr(key.find('.') + 1), value);
    }
    return lines.empty() ? lines : "\n[view]\n" + lines;
}

std::optional<std::string> withViewKeys(std::string text, const WrittenKeys& before, const WrittenKeys& after) {
    if (!viewSection(after).empty() && viewSection(before).empty() && lowerCase(text).find("view") == std::string::npos)
        return text + inLineEndingsOf(text, viewSection(after));
    try {
        for (std::size_t i = 0; i < after.size(); ++i) {
            if (after[i] != before[i]) text = withTomlValue(std::move(text), after[i].first, after[i].second);
        }
    } catch (const UserError&) {
        return std::nullopt;
    }
    return text;
}

} // namespace

std::string scenarioText(const Scenario& scenario, const std::filesystem::path& path, const ScenarioFile* original,
                         const std::optional<View>& view) {
    const std::filesystem::path folder = path.parent_path();
    const View oldView = original != nullptr ? viewIn(*original) : View();
    const WrittenKeys viewKeys = writtenViewKeys(view.value_or(oldView), folder);
    const auto afresh = [&] { return writeScenario(scenario, folder) + viewSection(viewKeys); };
    if (original == nullptr) return afresh();
    const DecodedText decoded = decodeText(original->text);
    const std::string& old = decoded.text;
    std::optional<std::string> patched =
        withViewKeys(old, writtenViewKeys(oldView, original->path.parent_path()), viewKeys);
    if (patched)
        patched =
            patchedScenario(*patched, "", {&original->scenario, original->path.parent_path()}, {&scenario, folder},
                            [&](const std::string& text) { return readScenario(text, path).scenario; });
    return inEncodingOf(decoded, patched ? *patched : inLineEndingsOf(old, commentsIn(old) + afresh()));
}

ScenarioFile saveScenario(const Scenario& scenario, const std::filesystem::path& path, const ScenarioFile* original,
                          std::optional<View> view) {
    refuseToReplace(path, filesRead(scenario));
    // However long a list is, it stays where its author put it.
    const bool sameList =
        original != nullptr && original->scenario.data == scenario.data && scenario.data.files.empty();
    ScenarioFile file{std::filesystem::absolute(path),
                      {},
                      storable(scenario, path, sameList ? scenario.data.values.size() : mostListedValues)};
    if (view && view->pinned) view->pinned = storable(*view->pinned, path);
    file.text = scenarioText(file.scenario, path, original, view);
    writeFileAtomically(path, file.text);
    return file;
}

} // namespace texelscope
