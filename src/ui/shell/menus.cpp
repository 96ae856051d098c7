#include "ui/shell/file_actions.hpp"
#include "ui/shell/panels.hpp"

namespace texelscope {

namespace {

struct Command {
    std::string_view menu;
    const char* label;
    ImGuiKeyChord keys;
    Action run;
    std::function<bool(const Workbench&)> enabled;
    bool startsGroup = false;
};

void showShortcuts(Workbench& bench);

void rescale(Workbench& bench, float step) {
    bench.options.scale = bench.settings.scale = std::clamp(ImGui::GetStyle().FontScaleDpi + step, 0.75F, 4.0F);
}

const std::vector<Command>& commands() {
    constexpr ImGuiKeyChord ctrl = ImGuiMod_Ctrl;
    constexpr ImGuiKeyChord ctrlShift = ImGuiMod_Ctrl | ImGuiMod_Shift;
    const auto isTexture = [](const Workbench& b) { return b.scenario().lab == Lab::Texture; };
    static const std::vector<Command> all{
        {"File", "New", ctrl | ImGuiKey_N, [](Workbench& b) { openPreset(b, "welcome"); }},
        {"File", "Gallery...", ctrl | ImGuiKey_G, [](Workbench& b) { b.galleryOpen = true; }},
        {"File", "Open...", ctrl | ImGuiKey_O, askToOpen},
        {"File", "Load data...", ctrl | ImGuiKey_L, askToImportData},
        {"File", "Save", ctrl | ImGuiKey_S, [](Workbench& b) { saveDocument(b); }, nullptr, true},
        {"File", "Save as...", ctrlShift | ImGuiKey_S, [](Workbench& b) { askToSaveAs(b); }},
        {"File", "Export CUDA program...", ctrl | ImGuiKey_E, askToExportProgram, nullptr, true},
        {"File", "Save samples as CSV or .npy...", 0, askToSaveSamples, isTexture},
        {"File", "Save view as PNG...", 0, askToSaveView},
        {"File", "Quit", ctrl | ImGuiKey_Q, requestQuit, nullptr, true},
        {"Edit", "Undo", ctrl | ImGuiKey_Z, [](Workbench& b) { b.document.undo(); },
         [](const Workbench& b) { return b.document.canUndo(); }},
        {"Edit", "Redo", ctrlShift | ImGuiKey_Z, [](Workbench& b) { b.document.redo(); },
         [](const Workbench& b) { return b.document.canRedo(); }},
        {"Edit", "Copy scenario as text", ctrl | ImGuiKey_C, copyScenario, nullptr, true},
        {"Edit", "Paste scenario", ctrl | ImGuiKey_V, pasteScenario},
        {"View", "Fit the pictures", ImGuiKey_F, [](Workbench& b) { b.view.sourceCamera = b.view.resultCamera = {}; }},
        {"View", "All slices at once", ImGuiKey_G, [](Workbench& b) { b.view.allSlices = !b.view.allSlices; }},
        {"View", "Pin as A and compare", ctrl | ImGuiKey_B,
         [](Workbench& b) {
             b.compare.pinned = b.scenario();
             b.compare.mode = Comparison::Pinned;
         },
         isTexture},
        {"View", "Dark or light theme", ctrl | ImGuiKey_T,
         [](Workbench& b) { b.settings.lightTheme = !b.settings.lightTheme; }, nullptr, true},
        {"View", "Larger interface", ctrl | ImGuiKey_Equal, [](Workbench& b) { rescale(b, 0.25F); }},
        {"View", "Smaller interface", ctrl | ImGuiKey_Minus, [](Workbench& b) { rescale(b, -0.25F); }},
        {"View", "Presenter mode", ImGuiKey_F5, [](Workbench& b) { b.options.present = !b.options.present; }, nullptr,
         true},
        {"Lessons", "Add current state as a step", 0, addLessonStep, nullptr, true},
        {"Lessons", "Save lesson as...", 0, [](Workbench& b) { askToSaveLesson(b); },
         [](const Workbench& b) { return b.lesson.lesson.has_value(); }},
        {"Help", "Shortcuts", ImGuiKey_F1, showShortcuts},
    };
    return all;
}

std::string keysText(ImGuiKeyChord keys) { return keys == 0 ? "" : ImGui::GetKeyChordName(keys); }

void showShortcuts(Workbench& bench) {
    const Action table = [](Workbench&) {
        if (!ImGui::BeginTable("shortcuts", 4, ImGuiTableFlags_SizingFixedFit)) return;
        const auto row = [](std::string_view keys, std::string_view what) {
            ImGui::TableNextColumn();
            text(keys, palette().accent);
            ImGui::TableNextColumn();
            text(what);
        };
        for (const Command& command : commands()) {
            if (command.keys != 0) row(keysText(command.keys), command.label);
        }
        constexpr std::array<std::array<std::string_view, 2>, 11> others{
            {{"Wheel, + and -", "Zoom about the cursor"},
             {"Right drag", "Pan"},
             {"Click a sample", "Pin it"},
             {"Drag on source", "Probe"},
             {"Alt+arrows", "Move the pinned sample"},
             {"0 to 4", "All channels, or one"},
             {"[ and ]", "Previous or next slice"},
             {"X", "Flip a comparison"},
             {"Page Up, Down", "Lesson steps"},
             {"Tab, arrows", "Move between controls"},
             {"Shift+choose", "One address mode for all axes"}}};
        for (const auto& [keys, what] : others) row(keys, what);
        ImGui::EndTable();
    };
    bench.prompts.push_back({"Shortcuts", "", {{"Close##shortcuts", nullptr}}, table});
}

void drawRecentFiles(Workbench& bench) {
    if (!ImGui::BeginMenu("Open recent", !bench.settings.recentFiles.empty())) {
        markItem("Open recent");
        return;
    }
    for (const std::string& file : std::vector(bench.settings.recentFiles)) {
        if (menuItem(file)) openPaths(bench, {file});
    }
    ImGui::EndMenu();
}

void drawLessonList(Workbench& bench) {
    for (const Lesson& lesson : builtInLessons()) {
        if (menuItem(lesson.title))
            guardLesson(bench, [&lesson](Workbench& b) {
                guardUnsaved(b, [&lesson](Workbench& c) { startLesson(c, lesson); });
            });
    }
}

void drawBackendChoice(Workbench& bench) {
    WindowOptions& options = bench.options;
    const auto offer = [&](const char* label, BackendChoice backend, bool noInterop) {
        if (!menuItem(label, nullptr,
                      options.backend == backend && (backend == BackendChoice::Cpu || options.noInterop == noInterop)))
            return;
        options.backend = backend;
        options.noInterop = noInterop;
        bench.results.retryInterop();
    };
    offer("The best there is", BackendChoice::Auto, false);
    offer("GPU, with interop", BackendChoice::Cuda, false);
    offer("GPU, copied through the host", BackendChoice::Cuda, true);
    offer("CPU model", BackendChoice::Cpu, false);
}

void movePinnedSample(Workbench& bench) {
    const std::optional<Focus> focus = bench.focus();
    if (!focus || !focus->sample) return;
    const Coordinates& coordinates = *bench.results.samples().evaluation().coordinates;
    const auto row = static_cast<std::ptrdiff_t>(coordinates.shape()[0]);
    for (const auto& [key, step] : {std::pair<ImGuiKey, std::ptrdiff_t>{ImGuiKey_LeftArrow, -1},
                                    {ImGuiKey_RightArrow, 1},
                                    {ImGuiKey_UpArrow, -row},
                                    {ImGuiKey_DownArrow, row}}) {
        const std::ptrdiff_t moved =
            static_cast<std::ptrdiff_t>(bench.view.pinnedSample.value_or(*focus->sample)) + step;
        if (ImGui::GetIO().KeyAlt && ImGui::IsKeyPressed(key) && moved >= 0 && moved < std::ssize(coordinates))
            bench.view.pinnedSample = moved;
    }
}

void handleViewKeys(Workbench& bench) {
    ViewState& view = bench.view;
    for (int digit = 0; digit <= 4; ++digit) {
        if (ImGui::IsKeyChordPressed(ImGuiKey_0 + digit)) view.display.solo = digit - 1;
    }
    const std::size_t slices =
        bench.results.samples().empty() ? 1 : bench.results.samples().evaluation().outcome.shape[2];
    if (ImGui::IsKeyPressed(ImGuiKey_RightBracket)) view.resultSlice = std::min(view.resultSlice + 1, slices - 1);
    if (ImGui::IsKeyPressed(ImGuiKey_LeftBracket) && view.resultSlice > 0) --view.resultSlice;
    if (ImGui::IsKeyPressed(ImGuiKey_Escape)) {
        view.pinnedSample.reset();
        view.probe.reset();
        bench.options.present = false;
    }
    movePinnedSample(bench);
}

void handleLessonKeys(Workbench& bench) {
    const auto pressed = [&](ImGuiKey page, ImGuiKey arrow) {
        return ImGui::IsKeyPressed(page, false) || (bench.options.present && ImGui::IsKeyChordPressed(arrow));
    };
    if (pressed(ImGuiKey_PageDown, ImGuiKey_RightArrow)) advanceLesson(bench);
    if (pressed(ImGuiKey_PageUp, ImGuiKey_LeftArrow) && bench.lesson.step > 0) goToStep(bench, bench.lesson.step - 1);
}

} // namespace

void requestQuit(Workbench& bench) {
    guardLesson(bench, [](Workbench& b) { guardUnsaved(b, [](Workbench& c) { c.quit = true; }); });
}

void drawMenus(Workbench& bench) {
    if (!ImGui::BeginMenuBar()) return;
    for (const std::string_view menu : {"File", "Edit", "View", "Run on", "Lessons", "Help"}) {
        if (!ImGui::BeginMenu(std::string(menu).c_str())) {
            markItem(fmt::format("menu.{}", menu));
            continue;
        }
        if (menu == "Run on") drawBackendChoice(bench);
        if (menu == "Lessons") drawLessonList(bench);
        for (const Command& command : commands()) {
            if (command.menu != menu) continue;
            if (command.startsGroup) ImGui::Separator();
            if (menuItem(command.label, keysText(command.keys).c_str(), false,
                         !command.enabled || command.enabled(bench)))
                attempt(bench, command.run);
            if (command.keys == (ImGuiMod_Ctrl | ImGuiKey_O)) drawRecentFiles(bench);
        }
        ImGui::EndMenu();
    }
    const std::string name = asLabel(bench.document.name()) + (bench.document.isModified() ? " *" : "");
    ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX() + em(),
                                  ImGui::GetWindowWidth() - ImGui::CalcTextSize(name.c_str()).x - em(0.8F)));
    text(name, palette().dim);
    markItem("document", name);
    ImGui::EndMenuBar();
}

void handleShortcuts(Workbench& bench) {
    if (ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) return;
    const bool typing = ImGui::GetIO().WantTextInput;
    for (const Command& command : commands()) {
        const bool available = (!typing || command.menu == "File") && (!command.enabled || command.enabled(bench));
        if (command.keys != 0 && available && ImGui::IsKeyChordPressed(command.keys)) attempt(bench, command.run);
    }
    if (typing) return;
    if (ImGui::IsKeyChordPressed(ImGuiMod_Ctrl | ImGuiKey_Y)) bench.document.redo();
    handleViewKeys(bench);
    handleLessonKeys(bench);
}

} // namespace texelscope
