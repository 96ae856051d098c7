#include "workspace/scenario/scenario_document.hpp"

#include "scenario/data/data_source.hpp"

#include <fmt/format.h>
#include <utility>

namespace texelscope {

ScenarioDocument::ScenarioDocument(Scenario scenario)
    : ScenarioDocument(ScenarioFile{.scenario = std::move(scenario)}) {}

ScenarioDocument::ScenarioDocument(const ScenarioFile& file)
    : current_{file.scenario, std::make_shared<const BackingFile>(BackingFile{file})} {}

ScenarioDocument ScenarioDocument::recovered(Scenario scenario, const ScenarioFile& file) {
    ScenarioDocument document;
    document.current_ = {std::move(scenario), std::make_shared<const BackingFile>(BackingFile{file, true})};
    return document;
}

std::string ScenarioDocument::name() const {
    if (!scenario().title.empty()) return scenario().title;
    return path().empty() ? "Untitled" : path().filename().string();
}

std::string ScenarioDocument::caption() const {
    return path().empty() || scenario().title.empty() ? name()
                                                      : fmt::format("{} ({})", name(), path().filename().string());
}

const Scenario& ScenarioDocument::beforeGesture() const {
    return history_.inGesture() ? history_.previous().scenario : scenario();
}

void ScenarioDocument::replaceBacking(BackingFile backing) {
    const auto old = std::exchange(current_.backing, std::make_shared<const BackingFile>(std::move(backing)));
    history_.changeEach([&](State& state) {
        if (state.backing == old) state.backing = current_.backing;
    });
}

void ScenarioDocument::edit(Scenario next) {
    if (next == scenario()) return;
    history_.recordInGesture(current_);
    current_.scenario = std::move(next);
}

void ScenarioDocument::apply(Scenario next) {
    finishGesture();
    edit(std::move(next));
    finishGesture();
}

void ScenarioDocument::applyFix(Scenario next, std::span<const std::string> notes) {
    apply(std::move(next));
    current_.fixNotes.insert(current_.fixNotes.end(), notes.begin(), notes.end());
}

void ScenarioDocument::moveToUnmodified(const Scenario& scenario) {
    history_.recordStep(current_);
    current_ = {scenario, ScenarioDocument(scenario).current_.backing, {}, dataEdition()};
}

void ScenarioDocument::moveToNewWork(const Scenario& scenario) {
    history_.recordStep(current_);
    current_ = {scenario, recovered(scenario, {}).current_.backing, {}, ++lastEdition_};
}

void ScenarioDocument::refreshData(const Data& data) {
    BackingFile backing = *current_.backing;
    if (backing.file.scenario.data == scenario().data) backing.file.scenario.data = data;
    replaceBacking(std::move(backing));
    Scenario next = scenario();
    const bool keepsLayout = layoutOf(data) == layoutOf(next.data);
    next.data = data;
    apply(std::move(next));
    if (!keepsLayout) current_.dataEdition = ++lastEdition_;
}

void ScenarioDocument::writeTo(const std::filesystem::path& path, const std::optional<View>& view) {
    replaceBacking({saveScenario(scenario(), path, file().text.empty() ? nullptr : &file(), view)});
    current_.scenario = file().scenario;
}

} // namespace texelscope
