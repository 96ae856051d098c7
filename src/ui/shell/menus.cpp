#include "ui/shell/menus.hpp"

#include "formats/scenarios/scenario_writer.hpp"
#include "ui/views/space/space_geometry.hpp"
#include "ui/widgets/widgets.hpp"
#include "workspace/files/opening.hpp"
#include "workspace/files/saving.hpp"
#include "workspace/lesson/lesson_editing.hpp"
#include "workspace/lesson/lesson_saving.hpp"
#include "workspace/lesson/lesson_undo.hpp"
#include "workspace/lesson/step_guards.hpp"
#include "workspace/program/programs.hpp"

namespace texelscope {

namespace {

enum class Menu : std::uint8_t { File, Edit, View, RunOn, Lessons, Help };
constexpr std::array menuTitles{"File", "Edit", "View", "Run on", "Lessons", "Help"};

struct Command {
    Menu menu;
    const char* label;
    ImGuiKeyChord keys;
    void (*run)(const Controls&);
    bool (*enabled)(const Workspace&) = nullptr;
    bool startsGroup = false;

    [[nodiscard]] bool isEnabled(const Workspace& workspace) const { return enabled == nullptr || enabled(workspace); }
    void runOn(const Controls& controls) const {
        attempt(controls.workspace, [&](Workspace&) { run(controls); });
    }
};

void showShortcuts(const Controls& controls);

void rescale(const Controls& controls, float step) {
    controls.window.scale = controls.workspace.settings.scale =
        std::clamp(ImGui::GetStyle().FontScaleDpi + step, 0.75F, 4.0F);
}

void showNextLayout(const Controls& controls) {
    const int count = kindInSpace(controls.workspace.scenario()) ? 4 : 3;
    controls.scene.view.layout = static_cast<Layout>((static_cast<int>(controls.scene.view.layout) + 1) % count);
}

void copyToClipboard(const Controls& controls) {
    ImGui::SetClipboardText(shareableText(controls.workspace.scenario()).c_str());
    controls.workspace.dialogue.status = "Copied the scenario as text";
}

void pasteFromClipboard(const Controls& controls) {
    const char* pasted = ImGui::GetClipboardText();
    pasteText(controls.workspace, pasted != nullptr ? pasted : "");
}

/// A class must not see the answers, which the editor shows.
void togglePresenting(const Controls& controls) {
    bool& presenting = controls.window.presenting;
    if (presenting) {
        presenting = false;
        return;
    }
    guardLeavingStep(controls.workspace, [&presenting](Workspace& w) {
        if (std::exchange(w.lesson.authoring, false)) w.lesson.revealed = false;
        presenting = true;
    });
}

bool savesLesson(const Workspace& workspace) { return workspace.lesson.authoring || workspace.lesson.isModified(); }

void saveShown(const Controls& controls) {
    if (savesLesson(controls.workspace)) saveOpenLesson(controls.workspace);
    else controls.workspace.front().save(controls.workspace, nullptr);
}

void saveShownAs(const Controls& controls) {
    if (savesLesson(controls.workspace)) askToSaveLesson(controls.workspace);
    else controls.workspace.front().askToSaveAs(controls.workspace, nullptr);
}

void switchDocuments(Workspace& workspace) {
    if (workspace.scenarioIsInFront()) workspace.bringToFront(*workspace.program());
    else workspace.bringToFront(workspace.scenarioDocument);
}

const std::vector<Command>& commands() {
    using C = const Controls&;
    constexpr ImGuiKeyChord ctrl = ImGuiMod_Ctrl;
    constexpr ImGuiKeyChord ctrlShift = ImGuiMod_Ctrl | ImGuiMod_Shift;
    const auto isTexture = [](const Workspace& w) { return w.scenarioIsInFront() && w.scenario().lab == Lab::Texture; };
    const auto showsScenario = [](const Workspace& w) { return w.scenarioIsInFront(); };
    const auto hasProgram = [](const Workspace& w) { return w.program() != nullptr; };
    const auto hasLesson = [](const Workspace& w) { return w.lesson.lesson.has_value(); };
    const auto canSave = [](const Workspace& w) { return w.front().canSave(); };
    static const std::vector<Command> all{
        {Menu::File, "New", ctrl | ImGuiKey_N, [](C c) { openPreset(c.workspace, "new"); }},
        {Menu::File, "Start page and gallery", ctrl | ImGuiKey_G, [](C c) { c.start.open(c.workspace); }},
        {Menu::File, "Open...", ctrl | ImGuiKey_O, [](C c) { askToOpen(c.workspace); }},
        {Menu::File, "Load data...", ctrl | ImGuiKey_L, [](C c) { askToImportData(c.workspace); }},
        {Menu::File, "Save", ctrl | ImGuiKey_S, saveShown, canSave, true},
        {Menu::File, "Save as...", ctrlShift | ImGuiKey_S, saveShownAs, canSave},
        {Menu::File, "Save the scenario with this view", 0,
         [](C c) { c.workspace.scenarioDocument.saveWithView(c.workspace, nullptr, c.workspace.currentView()); },
         showsScenario},
        {Menu::File, "Run the program", ctrl | ImGuiKey_R, [](C c) { c.workspace.program()->run(); },
         [](const Workspace& w) { return !w.scenarioIsInFront() && !w.program()->isRecording(); }, true},
        {Menu::File, "Close the program", ctrl | ImGuiKey_W, [](C c) { closeProgram(c.workspace); }, hasProgram},
        {Menu::File, "Export CUDA or CuPy code...", ctrl | ImGuiKey_E, [](C c) { askToExportProgram(c.workspace); },
         showsScenario, true},
        {Menu::File, "Save samples as CSV or .npy...", 0,
         [](C c) { askToSaveSamples(c.workspace, c.scene.samples().evaluationPtr()); }, isTexture},
        {Menu::File, "Export a figure...", 0, [](C c) { c.dialogs.askForFigure(); }, showsScenario},
        {Menu::File, "Quit", ctrl | ImGuiKey_Q, [](C c) { requestQuit(c.workspace); }, nullptr, true},
        {Menu::Edit, "Undo", ctrl | ImGuiKey_Z, [](C c) { undoShown(c.workspace); }, canUndoShown},
        {Menu::Edit, "Redo", ctrlShift | ImGuiKey_Z, [](C c) { redoShown(c.workspace); }, canRedoShown},
        {Menu::Edit, "Copy scenario as text", ctrl | ImGuiKey_C, copyToClipboard, showsScenario, true},
        {Menu::Edit, "Paste a scenario or a program", ctrl | ImGuiKey_V, pasteFromClipboard},
        {Menu::View, "Program or playground", ctrl | ImGuiKey_P, [](C c) { switchDocuments(c.workspace); }, hasProgram},
        {Menu::View, "Fit the pictures", ImGuiKey_F, [](C c) { c.scene.view.fit(); }},
        {Menu::View, "Source, result, both or 3D", ImGuiKey_V, showNextLayout, isTexture},
        {Menu::View, "All slices at once", ImGuiKey_G, [](C c) { c.scene.view.allSlices = !c.scene.view.allSlices; },
         showsScenario},
        {Menu::View, "Pin as A and compare", ctrl | ImGuiKey_B, [](C c) { c.compare.pin(c.workspace.scenario()); },
         isTexture},
        {Menu::View, "Dark or light theme", ctrl | ImGuiKey_T,
         [](C c) { c.workspace.settings.lightTheme = !c.workspace.settings.lightTheme; }, nullptr, true},
        {Menu::View, "Larger interface", ctrl | ImGuiKey_Equal, [](C c) { rescale(c, 0.25F); }},
        {Menu::View, "Smaller interface", ctrl | ImGuiKey_Minus, [](C c) { rescale(c, -0.25F); }},
        {Menu::View, "Presenter mode", ImGuiKey_F5, togglePresenting, nullptr, true},
        {Menu::Lessons, "Add current state as a step", 0, [](C c) { addLessonStep(c.workspace); }, nullptr, true},
        {Menu::Lessons, "Save lesson as...", 0, [](C c) { askToSaveLesson(c.workspace); }, hasLesson},
        {Menu::Lessons, "Save as one file to hand out...", 0, [](C c) { askToSaveBundle(c.workspace); }, hasLesson},
        {Menu::Lessons, "Save as a web page...", 0, [](C c) { askToSaveHandout(c.workspace); }, hasLesson},
        {Menu::Help, "Manual", 0, [](C c) { c.workspace.dialogue.manualPlace = manualPages().front(); }},
        {Menu::Help, "Glossary", 0, [](C c) { c.workspace.dialogue.manualPlace = "glossary.md"; }},
        {Menu::Help, "Shortcuts", ImGuiKey_F1, showShortcuts},
    };
    return all;
}

std::string keysText(ImGuiKeyChord keys) { return keys == 0 ? "" : ImGui::GetKeyChordName(keys); }

void showShortcuts(const Controls& controls) {
    Dialogs::Shortcuts rows;
    for (const Command& command : commands()) {
        if (command.keys != 0) rows.push_back({keysText(command.keys), command.label});
    }
    rows.insert(rows.end(), {{"Wheel, + and -", "Zoom about the cursor"},
                             {"Right drag", "Pan"},
                             {"Click a sample", "Pin it"},
                             {"Drag on source", "Probe"},
                             {"Alt+arrows", "Move the pinned sample"},
                             {"0 to 4", "All channels, or one"},
                             {"[ and ]", "Previous or next slice"},
                             {"X", "Flip a comparison"},
                             {"F10, F11, F12", "Debugging: over, into, out"},
                             {"Shift+F10, F11", "Debugging: the same backwards"},
                             {"Ctrl+F, Ctrl+J", "In a program: find, go to line"},
                             {"Page Up, Down", "Lesson steps"},
                             {"P, I, C, S", "Presenting: plot, fetch, comparison, code"},
                             {"W, A", "Presenting: findings, all controls"},
                             {"Tab, arrows", "Move between controls"},
                             {"Shift+choose", "One address mode for all axes"}});
    controls.dialogs.showShortcuts(std::move(rows));
}

void drawRecentFiles(Workspace& workspace) {
    if (!ImGui::BeginMenu("Open recent", !workspace.settings.recentFiles.empty())) {
        markItem("Open recent");
        return;
    }
    for (const std::string& file : std::vector(workspace.settings.recentFiles)) {
        if (menuItem(file)) openRecent(workspace, file);
    }
    ImGui::EndMenu();
}

void drawLessonList(Workspace& workspace) {
    for (const Lesson& lesson : builtInLessons()) {
        if (menuItem(lesson.title)) openLesson(workspace, lesson);
    }
    std::vector<KnownLesson> own = workspace.settings.lessons;
    std::erase_if(own, [](const KnownLesson& known) {
        std::error_code ignored;
        return !std::filesystem::exists(known.file, ignored);
    });
    if (!own.empty()) ImGui::SeparatorText("Yours");
    for (const KnownLesson& known : own) {
        constexpr std::size_t longestTitle = 80;
        const std::string name = printable(std::filesystem::path(known.file).filename().string());
        ImGui::PushID(known.file.c_str());
        const bool chosen = menuItem(printable(known.title.substr(0, longestTitle)), name.c_str());
        ImGui::PopID();
        if (chosen) openPaths(workspace, {known.file});
        markItem("lesson." + name, known.title);
        tooltip(printable(known.file));
    }
}

void drawBackendChoice(Runs& runs) {
    const auto offer = [&](const char* label, BackendChoice backend, bool noInterop) {
        const RunPlace& now = runs.place();
        const bool chosen = now.backend == backend && (backend == BackendChoice::Cpu || now.noInterop == noInterop);
        if (menuItem(label, nullptr, chosen)) runs.moveTo({backend, noInterop});
    };
    offer("The best there is", BackendChoice::Auto, false);
    offer("GPU, with interop", BackendChoice::Cuda, false);
    offer("GPU, copied through the host", BackendChoice::Cuda, true);
    offer("CPU model", BackendChoice::Cpu, false);
}

void movePinnedSample(const Scene& scene) {
    const std::optional<Focus> focus = scene.focus();
    if (!focus || !focus->sample) return;
    const Coordinates& coordinates = *scene.samples().evaluation().coordinates;
    const auto row = static_cast<std::ptrdiff_t>(coordinates.shape()[0]);
    for (const auto& [key, step] : {std::pair<ImGuiKey, std::ptrdiff_t>{ImGuiKey_LeftArrow, -1},
                                    {ImGuiKey_RightArrow, 1},
                                    {ImGuiKey_UpArrow, -row},
                                    {ImGuiKey_DownArrow, row}}) {
        const std::ptrdiff_t moved =
            static_cast<std::ptrdiff_t>(scene.view.pinnedSample.value_or(*focus->sample)) + step;
        if (ImGui::GetIO().KeyAlt && ImGui::IsKeyPressed(key) && moved >= 0 && moved < std::ssize(coordinates))
            scene.view.pinnedSample = moved;
    }
}

void handleViewKeys(const Controls& controls) {
    const Scene& scene = controls.scene;
    ViewState& view = scene.view;
    for (int digit = 0; digit <= 4; ++digit) {
        if (ImGui::IsKeyChordPressed(ImGuiKey_0 + digit)) view.display.solo = digit - 1;
    }
    const std::size_t slices = scene.samples().empty() ? 1 : scene.samples().evaluation().outcome.shape[2];
    if (ImGui::IsKeyPressed(ImGuiKey_RightBracket)) view.resultSlice = std::min(view.resultSlice + 1, slices - 1);
    if (ImGui::IsKeyPressed(ImGuiKey_LeftBracket) && view.resultSlice > 0) --view.resultSlice;
    if (ImGui::IsKeyPressed(ImGuiKey_Escape)) {
        view.pinnedSample.reset();
        view.probe.reset();
        controls.window.presenting = false;
    }
    movePinnedSample(scene);
}

void handleLessonKeys(const Controls& controls) {
    Workspace& workspace = controls.workspace;
    const auto pressed = [&](ImGuiKey page, ImGuiKey arrow) {
        return ImGui::IsKeyPressed(page, false) || (controls.window.presenting && ImGui::IsKeyChordPressed(arrow));
    };
    if (pressed(ImGuiKey_PageDown, ImGuiKey_RightArrow)) advanceLesson(workspace);
    if (pressed(ImGuiKey_PageUp, ImGuiKey_LeftArrow) && workspace.lesson.position > 0)
        turnToStep(workspace, workspace.lesson.position - 1);
}

} // namespace

const char* unsavedMark(const Workspace& workspace) {
    return workspace.front().isModified() || workspace.lesson.isModified() ? " *" : "";
}

void drawMenus(const Controls& controls) {
    Workspace& workspace = controls.workspace;
    if (!ImGui::BeginMenuBar()) return;
    for (std::size_t i = 0; i < menuTitles.size(); ++i) {
        const auto menu = static_cast<Menu>(i);
        if (!ImGui::BeginMenu(menuTitles[i])) {
            markItem(fmt::format("menu.{}", menuTitles[i]));
            continue;
        }
        if (menu == Menu::RunOn) drawBackendChoice(workspace.runs);
        if (menu == Menu::Lessons) drawLessonList(workspace);
        for (const Command& command : commands()) {
            if (command.menu != menu) continue;
            if (command.startsGroup) ImGui::Separator();
            if (menuItem(command.label, keysText(command.keys).c_str(), false, command.isEnabled(workspace)))
                command.runOn(controls);
            if (command.keys == (ImGuiMod_Ctrl | ImGuiKey_O)) drawRecentFiles(workspace);
        }
        ImGui::EndMenu();
    }
    if (workspace.program()) {
        std::size_t shown = workspace.scenarioIsInFront() ? 1 : 0;
        ImGui::Dummy({em(), 0});
        if (segmented("shown", std::to_array<std::string_view>({"Program", "Playground"}), shown))
            switchDocuments(workspace);
    }
    const std::string name = asLabel(workspace.front().name()) + unsavedMark(workspace);
    ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX() + em(),
                                  ImGui::GetWindowWidth() - ImGui::CalcTextSize(name.c_str()).x - em(0.8F)));
    text(name, palette().dim);
    markItem("document", name);
    ImGui::EndMenuBar();
}

void handleShortcuts(const Controls& controls) {
    const Workspace& workspace = controls.workspace;
    if (ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) return;
    const bool typing = ImGui::GetIO().WantTextInput;
    for (const Command& command : commands()) {
        const bool available = (!typing || command.menu == Menu::File) && command.isEnabled(workspace);
        if (command.keys != 0 && available && ImGui::IsKeyChordPressed(command.keys)) command.runOn(controls);
    }
    if (typing) return;
    if (ImGui::IsKeyChordPressed(ImGuiMod_Ctrl | ImGuiKey_Y)) attempt(controls.workspace, redoShown);
    handleViewKeys(controls);
    handleLessonKeys(controls);
}

} // namespace texelscope
