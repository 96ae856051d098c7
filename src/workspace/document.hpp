#pragma once

#include "scenario/scenario.hpp"

#include <deque>

namespace texelscope {

/// The open scenario, its file and its history.
class Document {
public:
    explicit Document(Scenario scenario = {}, std::filesystem::path path = {});

    [[nodiscard]] const Scenario& scenario() const { return current_; }
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] bool isModified() const { return !saved_ || current_ != *saved_; }
    [[nodiscard]] std::string name() const;

    /// Edits up to the next `finishGesture` are one step of undo, so a drag is undone as a whole.
    void edit(Scenario next);
    /// A whole step of undo, as opposed to a part of a drag.
    void apply(Scenario next);
    void finishGesture() { inGesture_ = false; }

    [[nodiscard]] const Scenario& beforeGesture() const { return inGesture_ ? undone_.back() : current_; }

    [[nodiscard]] bool canUndo() const { return !undone_.empty(); }
    [[nodiscard]] bool canRedo() const { return !redone_.empty(); }
    void undo();
    void redo();

    /// On failure, throws and stays as it was.
    void saveAs(const std::filesystem::path& path);

    /// Moves to a scenario that needs no saving, such as a lesson's step. Undo still leads back.
    void adopt(const Scenario& scenario);
    void markUnsaved() { saved_.reset(); }

private:
    Scenario current_;
    std::optional<Scenario> saved_;
    std::filesystem::path path_;
    std::deque<Scenario> undone_;
    std::deque<Scenario> redone_;
    bool inGesture_ = false;
};

} // namespace texelscope
