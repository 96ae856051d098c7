#pragma once

#include "formats/scenarios/scenario_file.hpp"
#include "workspace/document.hpp"
#include "workspace/undo_history.hpp"

#include <span>

namespace texelscope {

/// The open scenario, its file and its history.
class ScenarioDocument final : public Document {
public:
    /// One with no file, and nothing to save.
    explicit ScenarioDocument(Scenario scenario = {});
    explicit ScenarioDocument(const ScenarioFile& file);
    /// Unsaved work on `file`, of which only the path may be known, or nothing.
    static ScenarioDocument recovered(Scenario scenario, const ScenarioFile& file);

    [[nodiscard]] const Scenario& scenario() const { return current_.scenario; }
    /// Its path is empty where there is none.
    [[nodiscard]] const ScenarioFile& file() const { return current_.backing->file; }
    [[nodiscard]] const std::filesystem::path& path() const { return file().path; }
    [[nodiscard]] std::string name() const override;
    [[nodiscard]] std::string caption() const override;
    [[nodiscard]] bool isModified() const override {
        return current_.backing->neverSaved || scenario() != file().scenario;
    }
    [[nodiscard]] StepContent blankStepContent() const override { return StepScenario(); }
    /// Changes when other data takes the place of what was open, also by undo, but not with an edit.
    [[nodiscard]] std::size_t dataEdition() const { return current_.dataEdition; }

    /// Edits up to the next `finishGesture` are one step of undo.
    void edit(Scenario next);
    /// A whole step of undo, as opposed to a part of a drag.
    void apply(Scenario next);
    /// As `apply`. The notes stay through later edits, until they are dismissed or the fix is undone.
    void applyFix(Scenario next, std::span<const std::string> notes);
    void finishGesture() { history_.finishGesture(); }

    /// What the applied fixes left for the user to know or to do.
    [[nodiscard]] const std::vector<std::string>& fixNotes() const { return current_.fixNotes; }
    void dismissFixNotes() { current_.fixNotes.clear(); }

    [[nodiscard]] const Scenario& beforeGesture() const;
    [[nodiscard]] bool canUndo() const override { return history_.canUndo(); }
    [[nodiscard]] bool canRedo() const override { return history_.canRedo(); }
    void undo() override { current_ = history_.undo(current_); }
    void redo() override { current_ = history_.redo(current_); }

    void save(Workspace& workspace, const Action& then) override { saveWithView(workspace, then, std::nullopt); }
    void askToSaveAs(Workspace& workspace, const Action& then) override { askForFile(workspace, then, std::nullopt); }
    void saveWithView(Workspace& workspace, const Action& then, const std::optional<View>& view) const;
    /// On failure, throws and stays as it was. The file keeps its view unless another is given.
    void writeTo(const std::filesystem::path& path, const std::optional<View>& view = std::nullopt);

    // Each moves to a scenario that has no file. Undo leads back to the earlier one, and to its file.
    /// For one that needs no saving, such as a lesson's step.
    void moveToUnmodified(const Scenario& scenario);
    /// For one that is new work, such as loaded data or pasted text.
    void moveToNewWork(const Scenario& scenario);

    /// Takes what the data files now hold. That is no edit, so an unmodified document stays so.
    void refreshData(const Data& data);

private:
    /// Shared by the states that belong to one file.
    struct BackingFile {
        ScenarioFile file;
        bool neverSaved = false;
    };
    struct State {
        Scenario scenario;
        std::shared_ptr<const BackingFile> backing;
        std::vector<std::string> fixNotes;
        std::size_t dataEdition = 0;
    };

    void askForFile(Workspace& workspace, const Action& then, const std::optional<View>& view) const;
    void saveGuarded(Workspace& workspace, const std::filesystem::path& target, const Action& then,
                     const std::optional<View>& view) const;
    /// In every state that shares the current one's.
    void replaceBacking(BackingFile backing);

    State current_;
    UndoHistory<State> history_;
    std::size_t lastEdition_ = 0;
};

} // namespace texelscope
