#include "ui/shell/studio.hpp"

#include "base/blocks.hpp"
#include "base/recent_cache.hpp"
#include "base/text.hpp"
#include "formats/data/encoders.hpp"
#include "gpu/turns.hpp"
#include "workspace/files/opening.hpp"
#include "workspace/files/saving.hpp"
#include "workspace/program/programs.hpp"
#include "workspace/scenario/editing.hpp"

#include <fmt/ranges.h>
#include <malloc.h>

namespace texelscope {

namespace {

std::filesystem::path executableOf(const WindowOptions& options) {
    return options.executable.empty() ? executablePath() : options.executable;
}

/// An option of the command line, which has the names of a file's view.
template <class Kind> std::optional<Kind> choiceCalled(const std::string& name) {
    const std::vector<std::string_view> names = namesOf(Kind());
    const auto found = std::ranges::find(names, lowerCase(name));
    return found != names.end() ? std::optional(static_cast<Kind>(found - names.begin())) : std::nullopt;
}

void leaveDamagedCard(Workspace& workspace) {
    if (workspace.runs.place().backend != BackendChoice::Auto) {
        workspace.dialogue.status =
            "Drawing stalls after each GPU run, as it does after a fault. Save your work, or run on the model.";
        return;
    }
    workspace.runs.moveTo({BackendChoice::Cpu});
    workspace.dialogue.tell(
        "Now on the CPU model",
        "Drawing stalls after each GPU run. On this card, that follows any kernel's fault, in any program, and "
        "lasts until the card is reset; the driver would soon close this window. Nothing was lost, and "
        "`texelscope run` still uses the GPU.\n\nIf the card is only busy, choose the GPU under Run on.");
}

void savePng(const Pixels& pixels, const std::filesystem::path& path) {
    writeFileAtomically(path, encodePng(pixels.width, pixels.height, pixels.rgb));
}

} // namespace

// With an arena for each thread, glibc holds on to more and more freed memory over a long sitting.
Studio::OneHeap::OneHeap() { mallopt(M_ARENA_MAX, 1); }

Studio::Studio(const WindowOptions& options)
    : remembered_(options.offscreen ? Settings() : loadSettings()),
      window_(options.size[0] > 0 ? options.size : std::array{remembered_.windowWidth, remembered_.windowHeight},
              options.offscreen),
      activity_(GlWindow::wake), workspace_(executableOf(options), {options.backend, options.noInterop}, activity_),
      shell_(workspace_, executableOf(options), activity_), keepsWork_(options.keepsWork) {
    loadFonts();
    workspace_.settings = remembered_;
    workspace_.encodings = options.check.build.encodings;
    workspace_.consent = {.allCode = options.allowCode, .sparesCard = window_.isFragile()};
    shell_.window() = {.presenting = options.present, .scale = options.scale};
    if (!options.theme.empty()) workspace_.settings.lightTheme = options.theme == "light";
    if (options.scenario) openScenario(workspace_, *options.scenario);
    else if (options.open.starts_with("preset:"))
        openPreset(workspace_, options.open.substr(options.open.find(':') + 1));
    else if (options.open.starts_with(builtInLessonMark)) startLesson(workspace_, loadLessonFile(options.open).lesson);
    else if (const Paths sources(options.check.build.files.begin(), options.check.build.files.end());
             !sources.empty() && areProgramFiles(sources))
        attempt(workspace_, [&](Workspace& workspace) { openProgram(workspace, options.check); });
    else if (!options.open.empty()) openPaths(workspace_, {options.open});
    shell_.followCues();
    shell_.dialogs().usesDesktop = !options.offscreen;
    if (options.open.empty() && !options.scenario && !options.present) shell_.showStartPage();
    view_ = choiceCalled<Layout>(options.view);
    if (options.step > 0 || options.reveals) step_ = {std::max<std::size_t>(options.step, 1) - 1, options.reveals};
    if (const auto tab = choiceCalled<Tab>(options.tab)) shell_.tabs().turnTo(*tab);
    if (keepsWork_) keeper_.offerAbandoned(workspace_);
}

void Studio::collectFinishedWork() {
    if (shell_.collectRuns() && workspace_.runs.latest()->backend == Backend::Cuda) cardDamage_.noteGpuRun();
    collectProgramWork(workspace_);
    // An answer is about what was open when it was asked for, so nothing else is opened or closed meanwhile.
    const bool closes = window_.takeCloseRequest();
    if (workspace_.dialogue.fileRequest || shell_.dialogs().choosesFile()) return;
    attempt(workspace_, workspace_.tasks.take());
    if (!workspace_.dialogue.prompts.empty()) return;
    if (const auto dropped = window_.takeDroppedFiles(); !dropped.empty()) openPaths(workspace_, dropped);
    if (closes) requestQuit(workspace_);
}

void Studio::applyAppearance() {
    const bool presenting = shell_.window().presenting;
    float scale = shell_.window().scale > 0 ? shell_.window().scale : workspace_.settings.scale;
    if (scale <= 0) scale = window_.monitorScale();
    // Type for the back of a room follows the screen's height.
    if (presenting) scale = std::max(ImGui::GetIO().DisplaySize.y / 600, 1.0F);
    const std::pair wanted{workspace_.settings.lightTheme, scale};
    if (std::exchange(appearance_, wanted) != wanted) applyTheme(wanted.first, wanted.second);
    ImGuiConfigFlags& flags = ImGui::GetIO().ConfigFlags;
    flags = presenting ? flags & ~ImGuiConfigFlags_NavEnableKeyboard : flags | ImGuiConfigFlags_NavEnableKeyboard;
    window_.setFullScreen(presenting);
    window_.setTitle(workspace_.front().caption() + unsavedMark(workspace_) + " - Texelscope");
}

Pixels Studio::drawFigure(const Figure& figure) {
    // The type is as large, beside the picture, as in a small window.
    const float scale = std::min(static_cast<float>(figure.size[0]) / 760, static_cast<float>(figure.size[1]) / 480);
    applyTheme(workspace_.settings.lightTheme, std::max(scale, 0.75F));
    appearance_.reset();
    constexpr int quietFrames = 4;
    int quiet = 0;
    std::optional<DrawingTurn> turn;
    return window_.drawApart(figure.size, [&] {
        shell_.layOutFigure(figure);
        quiet = activity_.busy() ? 0 : quiet + 1;
        if (quiet == 0) std::this_thread::sleep_for(std::chrono::milliseconds(2));
        if (quiet == quietFrames && window_.isFragile()) turn.emplace();
        return quiet == quietFrames;
    });
}

void Studio::saveFigureIfAsked() {
    const std::optional<Figure> figure = shell_.dialogs().takeFigure();
    if (!figure) return;
    attempt(workspace_, [&](Workspace& workspace) {
        savePng(drawFigure(*figure), figure->path);
        reportSaved(figure->path)(workspace);
    });
}

void Studio::layOut() {
    workedSinceRelease_ = true;
    collectFinishedWork();
    if (step_ && !workspace_.tasks.pending()) {
        goToStep(workspace_, step_->first);
        workspace_.lesson.revealed = step_->second;
        step_.reset();
    }
    saveFigureIfAsked();
    applyAppearance();
    window_.beginFrame();
    forgetLandmarks();
    shell_.layOut();
    // A file that is opened resets the view, so this waits for it.
    if (view_ && !workspace_.tasks.pending()) shell_.scene().view.layout = *std::exchange(view_, std::nullopt);
}

void Studio::draw() {
    std::optional<DrawingTurn> turn;
    if (window_.isFragile()) turn.emplace();
    const auto start = std::chrono::steady_clock::now();
    window_.render(palette().window);
    if (turn && cardDamage_.showsDamage(std::chrono::steady_clock::now() - start)) leaveDamagedCard(workspace_);
    window_.present();
    drawn_ = true;
    shell_.allowRuns();
}

void Studio::frame(bool draws) {
    // A quick run is shown in the frame of its edit. Drawing the old picture first would cost a refresh of the screen.
    constexpr auto patience = std::chrono::milliseconds(5);
    // One for the run, and one for what the panels then ask about it.
    constexpr int mostRepeats = 2;
    layOut();
    const auto deadline = std::chrono::steady_clock::now() + patience;
    for (int repeat = 0; repeat < mostRepeats && activity_.awaitQuickWork(deadline); ++repeat) {
        ImGui::EndFrame();
        layOut();
    }
    if (draws || !drawn_) draw();
    else ImGui::EndFrame();
    if (keepsWork_) keeper_.keep(workspace_);
}

bool Studio::busy() const {
    return activity_.busy() || (workspace_.program() && workspace_.program()->isBusy()) || workspace_.runs.pending() ||
           workspace_.tasks.pending() || shell_.dialogs().awaitsDesktop();
}

void Studio::settle(bool drawsEach) {
    constexpr int quietFrames = 3;
    for (int quiet = 0; quiet < quietFrames;) {
        frame(drawsEach || quiet + 1 == quietFrames);
        quiet = busy() || !ImGui::GetCurrentContext()->InputEventsQueue.empty() ? 0 : quiet + 1;
        if (busy()) std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
}

Pixels Studio::screenshot() const { return window_.readPixels({{0, 0}, ImGui::GetIO().DisplaySize}); }

void Studio::releaseIdleMemory() {
    if (!std::exchange(workedSinceRelease_, false)) return;
    const EvaluationPtr& run = workspace_.runs.latest();
    releaseCaches(run && run->source ? run->source->memory.data() : nullptr);
    releaseSpareBlocks();
    ::malloc_trim(0);
}

void Studio::run() {
    using Clock = std::chrono::steady_clock;
    // Long enough after the last event for a tooltip to appear and a dialog to fade.
    constexpr auto afterglow = std::chrono::milliseconds(700);
    Clock::time_point lastEvent = Clock::now();
    // A window that was killed a moment ago may still hold its lock.
    const Clock::time_point stopLooking = lastEvent + std::chrono::seconds(3);
    Clock::time_point nextDataPoll = lastEvent;
    while (!workspace_.quit || workspace_.tasks.saving()) {
        const bool looking = keepsWork_ && Clock::now() < stopLooking;
        const bool animating =
            Clock::now() < lastEvent + afterglow || workspace_.tasks.pending() || shell_.dialogs().awaitsDesktop();
        const bool watching =
            workspace_.program() || workspace_.watchedKernel || !workspace_.scenario().data.files.empty();
        const double idleTimeout = watching || looking ? 0.3 : 0;
        if (!animating && !busy()) releaseIdleMemory();
        bool happened = window_.waitForEvents(animating ? 1.0 / 60 : idleTimeout) || pollWatchedKernel(workspace_) ||
                        (looking && keeper_.offerAbandoned(workspace_));
        if (Clock::now() >= nextDataPoll) {
            happened = workspace_.dataWatch.poll(workspace_) || happened;
            happened = pollProgramFiles(workspace_) || happened;
            nextDataPoll = Clock::now() + std::chrono::milliseconds(250);
        }
        if (happened) lastEvent = Clock::now();
        if (happened || animating) frame();
        // At once, since a kill would lose them.
        const Settings& settings = workspace_.settings;
        if (settings.recentFiles != remembered_.recentFiles || settings.programs != remembered_.programs)
            keepSettings();
    }
    keeper_.forget();
    const auto [width, height] = window_.windowedSize();
    workspace_.settings.windowWidth = width;
    workspace_.settings.windowHeight = height;
    keepSettings();
}

void Studio::keepSettings() {
    remembered_ = workspace_.settings;
    try {
        saveSettings(remembered_);
    } catch (const UserError& error) {
        fmt::print(stderr, "texelscope: the settings were not kept: {}\n", error.what());
    }
}

void runWindow(WindowOptions options) {
    options.keepsWork = true;
    Studio(options).run();
}

Screenshot takeScreenshot(WindowOptions options) {
    options.offscreen = true;
    Studio studio(options);
    studio.settle();
    const Workspace& workspace = studio.workspace();
    if (!workspace.dialogue.prompts.empty()) throw UserError(workspace.dialogue.prompts.front().text);
    const std::size_t steps = workspace.lesson.lesson ? workspace.lesson.lesson->steps.size() : 0;
    if (options.step > steps)
        refuse("--step {}: {}", options.step,
               steps == 0 ? "this is no lesson" : "the lesson has " + counted(steps, "step"));
    const Evaluation& run = *workspace.runs.latest();
    if (!run.error.empty() && run.scenario().kernel.source.empty()) throw UserError(run.error);
    std::vector<std::string_view> tabs;
    for (const Tab tab : Tabs::offeredFor(run.scenario().lab)) tabs.push_back(nameOf(tab));
    if (!options.tab.empty() && std::ranges::find(tabs, lowerCase(options.tab)) == tabs.end())
        refuse("--tab: there is no tab called {} here; there are {}", printable(options.tab), fmt::join(tabs, ", "));
    if (choiceCalled<Layout>(options.view) == Layout::Space && !kindInSpace(run.scenario()))
        refuse("--view 3d: only a volume, layers and a cubemap have a 3D view");
    Figure figure{.isPlot = options.figure == "plot"};
    if (!options.figure.empty() &&
        (!workspace.scenarioIsInFront() || (figure.isPlot && run.scenario().lab != Lab::Texture)))
        refuse("--figure: there is no such figure of a program or a lab");
    if (options.size[0] > 0) figure.size = options.size;
    const Pixels pixels = options.figure.empty() ? studio.screenshot() : studio.drawFigure(figure);
    return {encodePng(pixels.width, pixels.height, pixels.rgb), inputsOf(workspace)};
}

} // namespace texelscope
