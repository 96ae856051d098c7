#pragma once

#include "scenario/edits/shape_memory.hpp"
#include "workspace/consent.hpp"
#include "workspace/files/file_tasks.hpp"
#include "workspace/files/settings.hpp"
#include "workspace/lesson/goal_judge.hpp"
#include "workspace/lesson/lesson_session.hpp"
#include "workspace/scenario/data_watch.hpp"
#include "workspace/scenario/runs.hpp"
#include "workspace/scenario/scenario_document.hpp"

namespace texelscope {

class ProgramDocument;

/// What the window should turn to after the workspace has changed. The window takes these once a frame.
struct Cues {
    bool newDocument = false;
    bool newPicture = false;
    bool newData = false;
    bool showKernel = false;
    std::optional<FieldId> reveal;
    std::optional<View> view;
};

/// A file whose every save becomes the scenario's own kernel.
struct WatchedFile {
    std::filesystem::path path;
    std::filesystem::file_time_type written;
};

/// All that a person has open, with no window. opening.hpp, saving.hpp, editing.hpp, programs.hpp and
/// the lesson_*.hpp files act on it.
struct Workspace {
    Workspace(std::filesystem::path ownExecutable, RunPlace place, Activity& windowsActivity);

    /// The one that the window shows and the menus act on. The other stays open behind it.
    [[nodiscard]] Document& front() const { return *front_; }
    void bringToFront(Document& document) { front_ = &document; }
    /// For choosing panels and commands. Otherwise the program is in front.
    [[nodiscard]] bool scenarioIsInFront() const { return front_ == &scenarioDocument; }
    /// Null while none is open.
    [[nodiscard]] const std::shared_ptr<ProgramDocument>& program() const { return program_; }
    /// Puts it in front, in place of any open one, and asks nothing. Null leaves only the scenario.
    void setProgram(std::shared_ptr<ProgramDocument> next);

    [[nodiscard]] const Scenario& scenario() const { return scenarioDocument.scenario(); }
    /// Starts afresh with another scenario. Code in it does not run until the user agrees.
    void replace(ScenarioDocument next);
    /// How this scenario would be run, given the user's choices and consent.
    [[nodiscard]] Request requestFor(const Scenario& wanted) const;
    [[nodiscard]] bool runIsCurrent() const { return runs.ofDocument() && runs.ofDocument()->scenario() == scenario(); }
    /// Those of the scenario's last run, unless a lesson hides them.
    [[nodiscard]] const Findings& findings() const;

    std::filesystem::path executable; ///< texelscope's own
    Activity& activity;
    ScenarioDocument scenarioDocument;
    ShapeMemory<Scenario> shapes; ///< of the parts of the scenario that a change of shape touches
    LessonSession lesson;
    Consent consent;
    Settings settings;
    ChosenEncodings encodings; ///< from the command line
    Dialogue dialogue;
    Cues cues;
    std::optional<WatchedFile> watchedKernel;
    DataWatch dataWatch;
    Paths folderScenarios; ///< those of the folder that was opened last
    bool quit = false;
    std::function<View()> currentView = [] { return View(); }; ///< the window says how it looks at the scenario
    Runs runs;
    GoalJudge judge;
    FileTasks tasks;

private:
    std::shared_ptr<ProgramDocument> program_;
    Document* front_ = &scenarioDocument;
};

/// Runs an action, which may be empty, and tells the user of its failure.
void attempt(Workspace& workspace, const Action& action);

/// Takes the first prompt away and does what that answer stands for.
void answerPrompt(Workspace& workspace, std::size_t answer);

} // namespace texelscope
