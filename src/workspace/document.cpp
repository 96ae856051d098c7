#include "workspace/document.hpp"

#include "formats/scenario_writer.hpp"

#include <utility>

namespace texelscope {

Document::Document(Scenario scenario, std::filesystem::path path)
    : current_(std::move(scenario)), saved_(current_), path_(std::move(path)) {}

std::string Document::name() const {
    if (!current_.title.empty()) return current_.title;
    return path_.empty() ? "Untitled" : path_.filename().string();
}

void Document::edit(Scenario next) {
    if (next == current_) return;
    constexpr std::size_t mostSteps = 500;
    if (!std::exchange(inGesture_, true)) undone_.push_back(current_);
    if (undone_.size() > mostSteps) undone_.pop_front();
    redone_.clear();
    current_ = std::move(next);
}

void Document::apply(Scenario next) {
    finishGesture();
    edit(std::move(next));
    finishGesture();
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
    apply(scenario);
    saved_ = scenario;
    path_.clear();
}

void Document::saveAs(const std::filesystem::path& path) {
    saveScenario(current_, path);
    path_ = std::filesystem::absolute(path);
    saved_ = current_;
}

} // namespace texelscope
