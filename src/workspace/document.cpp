#include "workspace/document.hpp"

#include "scenario/data/data_source.hpp"

#include <fmt/format.h>
#include <utility>

namespace texelscope {

Document::Document(Scenario scenario) : Document(ScenarioFile{.scenario = std::move(scenario)}) {}

Document::Document(const ScenarioFile& file) : current_{file.scenario, std::make_shared<const Home>(Home{file})} {}

Document Document::recovered(Scenario scenario, const ScenarioFile& file) {
    Document document;
    document.current_ = {std::move(scenario), std::make_shared<const Home>(Home{file, true})};
    return document;
}

std::string Document::name() const {
    if (!scenario().title.empty()) return scenario().title;
    return path().empty() ? "Untitled" : path().filename().string();
}

std::string Document::caption() const {
    return path().empty() || scenario().title.empty() ? name()
                                                      : fmt::format("{} ({})", name(), path().filename().string());
}

void Document::moveTo(State next) {
    constexpr std::size_t mostSteps = 500;
    if (!std::exchange(inGesture_, true)) undone_.push_back(current_);
    if (undone_.size() > mostSteps) undone_.pop_front();
    redone_.clear();
    current_ = std::move(next);
}

void Document::rehome(Home home) {
    const auto old = std::exchange(current_.home, std::make_shared<const Home>(std::move(home)));
    for (std::deque<State>* history : {&undone_, &redone_}) {
        for (State& state : *history) {
            if (state.home == old) state.home = current_.home;
        }
    }
}

void Document::edit(Scenario next) {
    if (next != scenario()) moveTo({std::move(next), current_.home, current_.fixNotes, dataEdition()});
}

void Document::apply(Scenario next) {
    finishGesture();
    edit(std::move(next));
    finishGesture();
}

void Document::applyFix(Scenario next, std::span<const std::string> notes) {
    apply(std::move(next));
    current_.fixNotes.insert(current_.fixNotes.end(), notes.begin(), notes.end());
}

void Document::undo() {
    if (!canUndo()) return;
    redone_.push_back(std::exchange(current_, undone_.back()));
    undone_.pop_back();
    finishGesture();
}

void Document::redo() {
    if (!canRedo()) return;
    undone_.push_back(std::exchange(current_, redone_.back()));
    redone_.pop_back();
    finishGesture();
}

void Document::adopt(const Scenario& scenario) {
    finishGesture();
    moveTo({scenario, Document(scenario).current_.home, {}, dataEdition()});
    finishGesture();
}

void Document::branchTo(const Scenario& scenario) {
    finishGesture();
    moveTo({scenario, recovered(scenario, {}).current_.home, {}, ++lastEdition_});
    finishGesture();
}

void Document::refreshData(const Data& data) {
    Home home = *current_.home;
    if (home.file.scenario.data == scenario().data) home.file.scenario.data = data;
    rehome(std::move(home));
    Scenario next = scenario();
    const bool keepsLayout = layoutOf(data) == layoutOf(next.data);
    next.data = data;
    apply(std::move(next));
    if (!keepsLayout) current_.dataEdition = ++lastEdition_;
}

void Document::saveAs(const std::filesystem::path& path, const std::optional<View>& view) {
    rehome({saveScenario(scenario(), path, file().text.empty() ? nullptr : &file(), view)});
    current_.scenario = file().scenario;
}

} // namespace texelscope
