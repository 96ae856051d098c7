#pragma once

#include "base/activity.hpp"
#include "base/latest_job.hpp"
#include "debug/debugger.hpp"
#include "patch/proof/proof.hpp"
#include "program/real_run.hpp"
#include "workspace/document.hpp"
#include "workspace/program/program_text.hpp"
#include "workspace/undo_history.hpp"

namespace texelscope {

/// One run of the open program on the model, or a trace that was read from its folder.
struct ProgramRun {
    CheckOptions options;
    std::shared_ptr<const CompiledProgram> compiled;
    CheckResult result;
    std::string error; ///< why there is no result
    bool reusedBuild = false;
    double milliseconds = 0;
};
using ProgramRunPtr = std::shared_ptr<const ProgramRun>;

/// Slow work that the user asks for. It is dropped if the program changes meanwhile.
enum class ProgramTask : std::uint8_t { WriteSettings, FixAll, RunOnGpu, RunOnGpuAtRisk };

/// The program that is open: its text, its runs, the patches for them, and the way back. Work is done on threads, and
/// `collect` takes it in.
class ProgramDocument final : public Document {
public:
    /// Nothing runs before `run` is called. Throws UserError if a file cannot be read.
    /// A file that is in `options.build.edited` has not been saved yet. `executable` is texelscope's own.
    ProgramDocument(CheckOptions options, std::filesystem::path executable, Activity& activity);
    /// For looking at only.
    ProgramDocument(CheckResult recorded, std::string name, Activity& activity);
    ProgramDocument(const ProgramDocument&) = delete;
    ProgramDocument& operator=(const ProgramDocument&) = delete;
    ~ProgramDocument() override { stop(); }

    [[nodiscard]] std::string name() const override { return name_; }
    [[nodiscard]] bool isModified() const override { return text_.hasWorkToLose(); }
    [[nodiscard]] bool canSave() const override { return !isRecording(); }
    void save(Workspace& workspace, const Action& then) override;
    /// Saves the first source under another name, and goes on with that file.
    void askToSaveAs(Workspace& workspace, const Action& then) override;
    [[nodiscard]] StepContent blankStepContent() const override { return StepProgram(); }

    [[nodiscard]] bool isRecording() const { return options_.build.files.empty(); }
    [[nodiscard]] bool isAgreed() const { return agreed_; }
    [[nodiscard]] ProgramText& text() { return text_; }
    /// Its flags, arguments and input. A change takes effect at the next run.
    [[nodiscard]] CheckOptions& options() { return options_; }

    /// Agrees to the program, builds it afresh and runs it. Only this run, and that of `reloadTexts`, changes files.
    void run();
    /// Whether the text as it stands has had such a run.
    [[nodiscard]] bool hasRunAsAsked() const {
        return isCurrent() && asWritten_ && !asWritten_->options.inScratchLayer;
    }
    /// Why patches, live descriptors, the debugger and Undo start no run: the system has no scratch layer for them.
    /// Empty if it has, or once the person allows such runs without one.
    [[nodiscard]] std::string whyNoAutomaticRuns() const { return allowsWrites_ ? "" : whyNoLayer_; }
    void allowWrites();
    void stop();
    /// Takes in finished work and starts what is next. Returns whether anything changed.
    bool collect();
    [[nodiscard]] bool isRunning() const { return runs_.pending(); }
    [[nodiscard]] bool isBusy() const { return runs_.pending() || sideWork_.pending(); }

    /// Null before the first.
    [[nodiscard]] const ProgramRunPtr& latest() const { return latest_; }
    /// What the latest is compared with: the source's own descriptors, or else the run before a change. May be null.
    [[nodiscard]] const ProgramRunPtr& earlier() const { return earlier_; }
    /// Of those two. Null where the program did not run, or while runs that nobody asked for are not allowed.
    [[nodiscard]] std::shared_ptr<Debugger> debugger() { return debuggerFor(latest_); }
    [[nodiscard]] std::shared_ptr<Debugger> earlierDebugger() { return debuggerFor(earlier_); }
    /// Whether the latest run is of the text as it stands.
    [[nodiscard]] bool isCurrent() const;

    /// A part of the typing that is one step of undo. It runs nothing.
    void type(const std::string& file, std::string text);
    void finishTyping() { history_.finishGesture(); }
    /// One step of undo, and a new run if the user has agreed to one.
    void replaceTexts(const SourceTexts& texts);
    /// Likewise, for files that the person saved in another editor.
    void reloadTexts(const SourceTexts& texts);
    [[nodiscard]] bool canUndo() const override { return history_.canUndo(); }
    [[nodiscard]] bool canRedo() const override { return history_.canRedo(); }
    void undo() override;
    void redo() override;
    void forgetUndo() { history_ = {}; }

    /// What the texture's descriptor is to be, with no rebuilding. It may be ahead of the latest run.
    [[nodiscard]] Texture settingsOf(const TracedTexture& texture) const;
    void setSettings(const TracedTexture& texture, const Texture& wanted);
    [[nodiscard]] bool hasOverrides() const { return !options_.request.overrides.empty(); }
    void dropOverrides();

    enum class PatchState : std::uint8_t { None, Searching, Found };
    /// For one of the latest run's findings.
    [[nodiscard]] PatchState patchState(std::size_t finding) const;
    [[nodiscard]] const PatchOffer& offerFor(std::size_t finding) const { return offers_.at(finding); }

    void requestTask(ProgramTask task) { task_ = task; }
    [[nodiscard]] std::optional<ProgramTask> pendingTask() const { return task_; }
    [[nodiscard]] const std::optional<RealRun>& realRun() const { return realRun_; }
    /// What the last task has to tell, once.
    std::string takeNotice() { return std::exchange(notice_, {}); }

private:
    struct State {
        SourceTexts texts;
        std::vector<TextureOverride> overrides;
    };
    enum class Start : std::uint8_t { Asked, NewBuild, SameBuild };
    /// Stores what a worker found. It runs on the window's thread.
    using StoreResult = std::function<void()>;

    [[nodiscard]] State currentState() const { return {text_.texts(), options_.request.overrides}; }
    void restore(const State& state);
    void start(Start how);
    void stopUnaskedWork();
    std::shared_ptr<Debugger> debuggerFor(const ProgramRunPtr& run);

    // The tasks and the search for patches, in program_tasks.cpp.
    void startSideWork();
    [[nodiscard]] std::function<StoreResult()> patchSearch(std::size_t finding, const CheckOptions& options);
    [[nodiscard]] std::function<StoreResult()> workFor(ProgramTask task, const CheckOptions& options);
    [[nodiscard]] bool awaitsProof(std::size_t finding) const;

    std::string name_;
    CheckOptions options_;
    std::filesystem::path executable_;
    Activity& activity_;
    ProgramText text_;
    bool agreed_ = false;
    std::string whyNoLayer_;
    bool allowsWrites_ = false;
    UndoHistory<State> history_;

    ProgramRunPtr latest_;
    ProgramRunPtr earlier_;
    ProgramRunPtr asWritten_; ///< the last that had no overrides
    std::map<ProgramRunPtr, std::shared_ptr<Debugger>> debuggers_;
    /// What patches are compared with. It reads the files as they are after the person's own run.
    std::shared_ptr<const Trial> unpatched_;
    std::map<std::size_t, PatchOffer> offers_;
    std::optional<ProgramTask> task_;
    std::optional<RealRun> realRun_;
    std::string notice_;

    std::stop_source stop_;
    std::stop_source stopAsked_; ///< apart, since a run that is cut short may leave a file half written
    LatestJob<std::pair<std::stop_token, std::vector<ProgramRunPtr>>> runs_;
    LatestJob<std::pair<std::stop_token, StoreResult>> sideWork_;
};

} // namespace texelscope
