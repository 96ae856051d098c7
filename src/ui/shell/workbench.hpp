#pragma once

#include "base/files.hpp"
#include "codegen/program.hpp"
#include "engine/comparison.hpp"
#include "formats/lesson.hpp"
#include "ui/render/results.hpp"
#include "ui/shell/launch.hpp"
#include "ui/views/canvas.hpp"
#include "ui/widgets/file_dialog.hpp"
#include "workspace/document.hpp"
#include "workspace/settings.hpp"

#include <list>

namespace texelscope {

struct Workbench;
using Action = std::function<void(Workbench&)>;

/// The fetch that the inspector explains.
struct Focus {
    Point point{};
    std::optional<std::size_t> sample; ///< empty for a probe
};

struct ViewState {
    Display display;
    Camera sourceCamera;
    Camera resultCamera;
    bool linked = true;
    bool normalizedRulers = false;
    bool allSlices = false;
    std::size_t sourceSlice = 0;
    std::size_t sourceLevel = 0;
    std::size_t resultSlice = 0;

    std::optional<std::size_t> hoveredSample;
    std::optional<std::size_t> pinnedSample;
    std::optional<Point> probe;
    ImRect pictureArea; ///< what "save the view" saves
};

struct CompareState {
    enum class Style : std::uint8_t { SideBySide, Flip, Difference };
    Comparison mode = Comparison::None;
    Style style = Style::SideBySide;
    bool showSecond = false;
    Scenario pinned;
    std::optional<std::tuple<Comparison, Request, Scenario>> requested;
    std::optional<ComparisonResult> result;
    std::list<SampleImage> images; ///< one for each variant, empty where it failed
};

struct LessonState {
    std::optional<Lesson> lesson;
    std::size_t step = 0;
    bool revealed = false;
    bool authoring = false;
    bool modified = false;
    float panelHeight = 0;
};

struct PlotState {
    std::size_t direction = 0; ///< an axis, or 3 for the line between the two ends
    std::array<std::array<float, 3>, 2> ends{{{0, 0, 0.5F}, {1, 1, 0.5F}}};
    std::array<double, 2> fitted{};
    EvaluationPtr drawn;
    std::vector<Point> points;
    std::vector<std::uint32_t> words;
};

struct TabState {
    std::string wanted; ///< a tab to switch to
    std::string current;
    std::size_t firstValueRow = 0;
    std::size_t firstMemoryRow = 0;
    PlotState plot;
    EvaluationPtr histogramOf;
    std::vector<std::vector<double>> histogram;
    std::optional<Scenario> codeOf;
    Program code;
};

struct EditorState {
    std::string reveal; ///< a field to scroll to
    std::string draft;  ///< the text of the list that is being typed
    std::string draftField;
    std::string draftProblem;
    std::filesystem::path watchedFile;
    std::filesystem::file_time_type watchedTime;
};

/// A question in a modal dialog. The first answer is the default, and Escape takes the last.
struct Prompt {
    std::string title;
    std::string text;
    std::vector<std::pair<std::string, Action>> answers;
    Action extra;
};

/// Everything that the panels draw and edit.
struct Workbench {
    Workbench(WindowOptions given, Settings remembered, const std::function<void()>& wake);

    [[nodiscard]] const Scenario& scenario() const { return document.scenario(); }

    /// A whole step of undo, as opposed to a part of a drag.
    void apply(Scenario next);

    /// Starts afresh with another document. Code in it does not run until the user agrees.
    void replace(Document next);

    /// Starts a run unless the last one already fits. The first one has to start CUDA, so it comes after a first frame.
    void requestRun() {
        if (drawn) results.request(request(), preview.has_value());
    }

    [[nodiscard]] Request request() const;
    [[nodiscard]] std::optional<Focus> focus() const;
    [[nodiscard]] const Findings& findings() const;
    [[nodiscard]] const LessonStep* lessonStep() const;

    /// A lesson's question is waiting for its answer.
    [[nodiscard]] bool resultHidden() const;

    void tell(std::string title, std::string message);

    WindowOptions options;
    Settings settings;
    Document document;
    std::vector<std::string> agreedCode;
    bool sparesCard = false; ///< a real fault would harm the card that draws, and the user has not asked for one
    std::optional<Scenario> preview; ///< a hovered fix
    EvaluationPtr documentRun;       ///< the newest run that was no preview

    PictureRenderer renderer;
    Results results;
    ViewState view;
    CompareState compare;
    LessonState lesson;
    TabState tabs;
    EditorState editor;
    std::optional<std::size_t> labPick;
    int labPhase = 1;

    std::vector<std::filesystem::path> folderScenarios;
    std::deque<Prompt> prompts;
    std::optional<FileDialog> fileDialog;
    std::shared_ptr<Progress> loading;
    std::string status;
    std::filesystem::path viewToSave;
    std::string gallerySearch;
    bool drawn = false;
    bool galleryOpen = false;
    bool quit = false;

    Engine compareEngine;
    LatestJob<Action> compareJob;
    LatestJob<Action> tabJob;
    LatestJob<Action> fileJob;
};

} // namespace texelscope
