#include "ui/shell/studio.hpp"

#include "base/blocks.hpp"
#include "formats/data/encoders.hpp"
#include "formats/scenario_reader.hpp"
#include "gpu/turns.hpp"
#include "ui/shell/file_actions.hpp"
#include "ui/shell/panels.hpp"

#include <malloc.h>

namespace texelscope {

namespace {

WindowOptions completed(WindowOptions options) {
    if (options.program.empty()) options.program = executablePath();
    return options;
}

void leaveDamagedCard(Workbench& bench) {
    if (bench.options.backend != BackendChoice::Auto) {
        bench.status =
            "Drawing stalls after each GPU run, as it does after a fault. Save your work, or run on the model.";
        return;
    }
    bench.options.backend = BackendChoice::Cpu;
    bench.tell("Now on the CPU model",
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

Studio::Studio(WindowOptions options)
    : remembered_(options.offscreen ? Settings() : loadSettings()),
      window_(options.size[0] > 0 ? options.size : std::array{remembered_.windowWidth, remembered_.windowHeight},
              options.offscreen),
      bench_(completed(std::move(options)), remembered_, GlWindow::wake) {
    loadFonts();
    bench_.sparesCard = window_.isFragile();
    const WindowOptions& given = bench_.options;
    if (!given.theme.empty()) bench_.settings.lightTheme = given.theme == "light";
    if (given.open.starts_with("preset:")) openPreset(bench_, given.open.substr(given.open.find(':') + 1));
    else if (!given.open.empty()) openPaths(bench_, {given.open});
    if (!given.tab.empty()) bench_.tabs.wanted = given.tab;
    if (given.keepsWork) keeper_.offerAbandoned(bench_);
}

Studio::~Studio() {
    if (bench_.loading) bench_.loading->cancelled = true;
}

void Studio::collectFinishedWork() {
    if (bench_.results.poll()) {
        if (!bench_.results.latestIsPreview()) bench_.documentRun = bench_.results.latest();
        if (bench_.results.latest()->backend == Backend::Cuda) cardWatch_.noteGpuRun();
    }
    for (LatestJob<Action>* job : {&bench_.fileJob, &bench_.compareJob, &bench_.tabJob}) {
        attempt(bench_, [job](Workbench& bench) {
            if (const std::optional<Action> finished = job->take()) (*finished)(bench);
        });
    }
    if (const auto dropped = window_.takeDroppedFiles(); !dropped.empty()) openPaths(bench_, dropped);
    if (window_.takeCloseRequest() && bench_.prompts.empty()) requestQuit(bench_);
}

void Studio::applyAppearance() {
    const bool presenting = bench_.options.present;
    float scale = bench_.options.scale > 0 ? bench_.options.scale : bench_.settings.scale;
    if (scale <= 0) scale = window_.monitorScale();
    // Type for the back of a room follows the screen's height.
    if (presenting) scale = std::max(ImGui::GetIO().DisplaySize.y / 600, 1.0F);
    const std::pair wanted{bench_.settings.lightTheme, scale};
    if (std::exchange(appearance_, wanted) != wanted) applyTheme(wanted.first, wanted.second);
    ImGuiConfigFlags& flags = ImGui::GetIO().ConfigFlags;
    flags = presenting ? flags & ~ImGuiConfigFlags_NavEnableKeyboard : flags | ImGuiConfigFlags_NavEnableKeyboard;
    window_.setFullScreen(presenting);
    window_.setTitle(
        fmt::format("{}{} - Texelscope", bench_.document.name(), bench_.document.isModified() ? " *" : ""));
}

void Studio::saveViewIfAsked() {
    // The dialog that asked for the name must fade out of the picture first.
    constexpr int fadeFrames = 12;
    framesBeforeSavingView_ = bench_.viewToSave.empty() ? fadeFrames : framesBeforeSavingView_ - 1;
    if (framesBeforeSavingView_ > 0) return;
    attempt(bench_, [&](Workbench& bench) {
        const std::filesystem::path path = std::exchange(bench.viewToSave, {});
        savePng(window_.readPixels(bench.view.pictureArea), path);
        bench.status = "Saved " + path.string();
    });
}

void Studio::layOut() {
    collectFinishedWork();
    applyAppearance();
    window_.beginFrame();
    forgetLandmarks();
    bench_.renderer.newFrame();
    handleShortcuts(bench_);
    drawLayout(bench_);
    if (!ImGui::IsAnyItemActive()) bench_.document.finishGesture();
    // A preview waits for the document's own run, whose findings stay listed meanwhile.
    if (!bench_.documentRun || bench_.documentRun->scenario() != bench_.scenario()) bench_.preview.reset();
    bench_.requestRun();
}

void Studio::draw() {
    std::optional<DrawingTurn> turn;
    if (window_.isFragile()) turn.emplace();
    const auto start = std::chrono::steady_clock::now();
    window_.render(palette().window);
    if (turn && cardWatch_.showsDamage(std::chrono::steady_clock::now() - start)) leaveDamagedCard(bench_);
    saveViewIfAsked();
    window_.present();
    bench_.drawn = true;
}

void Studio::frame(bool draws) {
    // A quick run is shown in the frame of its edit. Drawing the old picture first would cost a refresh of the screen.
    constexpr auto patience = std::chrono::milliseconds(5);
    layOut();
    if (bench_.results.awaitNewRun(patience)) {
        ImGui::EndFrame();
        layOut();
    }
    if (draws || !bench_.drawn || !bench_.viewToSave.empty()) draw();
    else ImGui::EndFrame();
    updateComparison(bench_);
    if (bench_.options.keepsWork) keeper_.keep(bench_);
}

bool Studio::busy() const {
    return bench_.results.pending() || bench_.fileJob.pending() || bench_.compareJob.pending() ||
           bench_.tabJob.pending() || !bench_.viewToSave.empty();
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

void Studio::run() {
    using Clock = std::chrono::steady_clock;
    // Long enough after the last event for a tooltip to appear and a dialog to fade.
    constexpr auto afterglow = std::chrono::milliseconds(700);
    Clock::time_point lastEvent = Clock::now();
    // A window that was killed a moment ago may still hold its lock.
    const Clock::time_point stopLooking = lastEvent + std::chrono::seconds(3);
    while (!bench_.quit) {
        const bool looking = bench_.options.keepsWork && Clock::now() < stopLooking;
        const bool animating = Clock::now() < lastEvent + afterglow || bench_.loading || !bench_.viewToSave.empty();
        const bool watching = !bench_.editor.watchedFile.empty();
        const double idleTimeout = watching || looking ? 0.3 : 0;
        if (!animating && !busy()) releaseSpareBlocks();
        const bool happened = window_.waitForEvents(animating ? 1.0 / 60 : idleTimeout) ||
                              (watching && pollWatchedFile(bench_)) || (looking && keeper_.offerAbandoned(bench_));
        if (happened) lastEvent = Clock::now();
        if (happened || animating) frame();
    }
    keeper_.forget();
    const auto [width, height] = window_.windowedSize();
    bench_.settings.windowWidth = width;
    bench_.settings.windowHeight = height;
    try {
        saveSettings(bench_.settings);
    } catch (const UserError& error) {
        fmt::print(stderr, "texelscope: the settings were not kept: {}\n", error.what());
    }
}

void runWindow(WindowOptions options) {
    options.keepsWork = true;
    Studio(std::move(options)).run();
}

void saveScreenshot(WindowOptions options, const std::filesystem::path& output) {
    options.offscreen = true;
    Studio studio(std::move(options));
    studio.settle();
    const Workbench& bench = studio.bench();
    if (!bench.prompts.empty()) throw UserError(bench.prompts.front().text);
    const Evaluation& run = *bench.results.latest();
    if (!run.error.empty() && run.scenario().kernel.source.empty()) throw UserError(run.error);
    savePng(studio.screenshot(), output);
}

} // namespace texelscope
