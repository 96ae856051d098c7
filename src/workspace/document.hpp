#pragma once

#include "formats/scenarios/scenario_file.hpp"

#include <deque>
#include <span>

namespace texelscope {

/// The open scenario, its file and its history.
class Document {
public:
    /// One with no file, and nothing to save.
    explicit Document(Scenario scenario = {});
    explicit Document(const ScenarioFile& file);
    /// Unsaved work on `file`, of which only the path may be known, or nothing.
    static Document recovered(Scenario scenario, const ScenarioFile& file);

    [[nodiscard]] const Scenario& scenario() const { return current_.scenario; }
    /// Its path is empty where there is none.
    [[nodiscard]] const ScenarioFile& file() const { return current_.home->file; }
    [[nodiscard]] const std::filesystem::path& path() const { return file().path; }
    [[nodiscard]] bool isModified() const { return current_.home->neverSaved || scenario() != file().scenario; }
    [[nodiscard]] std::string name() const;
    /// Changes when other data takes the place of what was open, also by undo, but not with an edit.
    [[nodiscard]] std::size_t dataEdition() const { return current_.dataEdition; }
    /// The name, with that of the file which saving would replace.
    [[nodiscard]] std::string caption() const;

    /// Edits up to the next `finishGesture` are one step of undo, so a drag is undone as a whole.
    void edit(Scenario next);
    /// A whole step of undo, as opposed to a part of a drag.
    void apply(Scenario next);
    /// As `apply`. The notes stay through later edits, until they are dismissed or the fix is undone.
    void applyFix(Scenario next, std::span<const std::string> notes);
    void finishGesture() { inGesture_ = false; }

    /// What the applied fixes left for the user to know or to do.
    [[nodiscard]] const std::vector<std::string>& fixNotes() const { return current_.fixNotes; }
    void dismissFixNotes() { current_.fixNotes.clear(); }

    [[nodiscard]] const Scenario& beforeGesture() const { return inGesture_ ? undone_.back().scenario : scenario(); }

    [[nodiscard]] bool canUndo() const { return !undone_.empty(); }
    [[nodiscard]] bool canRedo() const { return !redone_.empty(); }
    void undo();
    void redo();

    /// On failure, throws and stays as it was. The file keeps its view unless another is given.
    void saveAs(const std::filesystem::path& path, const std::optional<View>& view = std::nullopt);

    // Each moves to a scenario that has no file. Undo leads back to the earlier one, and to its file.
    /// For one that needs no saving, such as a lesson's step.
    void adopt(const Scenario& scenario);
    /// For one that is new work, such as loaded data or pasted text.
    void branchTo(const Scenario& scenario);

    /// Takes what the data files now hold. That is no edit, so an unmodified document stays so.
    void refreshData(const Data& data);

private:
    /// Shared by the states that belong to one file.
    struct Home {
        ScenarioFile file;
        bool neverSaved = false;
    };
    struct State {
        Scenario scenario;
        std::shared_ptr<const Home> home;
        std::vector<std::string> fixNotes;
        std::size_t dataEdition = 0;
    };

    void moveTo(State next);
    /// Changes the home of every state that shares the current one's.
    void rehome(Home home);

    State current_;
    std::deque<State> undone_;
    std::deque<State> redone_;
    bool inGesture_ = false;
    std::size_t lastEdition_ = 0;
};

} // namespace texelscope
