#include "base/text.hpp"
#include "ui/shell/panels.hpp"

namespace texelscope {

namespace {

float paneGap() { return std::round(em(0.3F)); }

/// Cuts a pane of `size` off one side of `rest`, and lets the user drag the gap. Returns the pane, and by how much to
/// grow it.
std::pair<ImRect, float> cutPane(const char* name, ImRect& rest, ImGuiDir side, float size) {
    const ImGuiAxis axis = side == ImGuiDir_Left || side == ImGuiDir_Right ? ImGuiAxis_X : ImGuiAxis_Y;
    const auto along = static_cast<std::size_t>(axis);
    const bool atStart = side == ImGuiDir_Left || side == ImGuiDir_Up;
    ImRect pane = rest;
    ImRect gap = rest;
    if (atStart) {
        gap.Min[along] = pane.Max[along] = std::floor(rest.Min[along] + size);
        gap.Max[along] = rest.Min[along] = gap.Min[along] + paneGap();
    } else {
        gap.Max[along] = pane.Min[along] = std::floor(rest.Max[along] - size);
        gap.Min[along] = rest.Max[along] = gap.Max[along] - paneGap();
    }
    const float dragged = name != nullptr ? splitter(name, gap, axis) : 0;
    return {pane, atStart ? dragged : -dragged};
}

/// A side pane whose width is remembered, unscaled, in `width`.
ImRect sidePane(const char* name, ImRect& rest, ImGuiDir side, float& width, float most) {
    const float scale = ImGui::GetStyle().FontScaleDpi;
    const float size = std::min(std::max(width * scale, em(13)), most);
    const auto [pane, grown] = cutPane(name, rest, side, size);
    if (grown != 0) width = (size + grown) / scale;
    return pane;
}

ImRect sharePane(const char* name, ImRect& rest, ImGuiDir side, float& share) {
    const float whole = side == ImGuiDir_Left ? rest.GetWidth() - paneGap() : rest.GetHeight();
    share = std::clamp(share, 0.12F, 0.85F);
    const auto [pane, grown] = cutPane(name, rest, side, whole * share);
    share += grown / std::max(whole, 1.0F);
    return pane;
}

void pane(const char* name, const ImRect& area, Workbench& bench, void (*content)(Workbench&),
          ImGuiWindowFlags flags = 0) {
    beginPane(name, area, flags);
    content(bench);
    ImGui::EndChild();
}

constexpr ImGuiWindowFlags unscrolled = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

void drawTabs(Workbench& bench) {
    struct Tab {
        const char* name;
        void (*content)(Workbench&);
        bool forLabs;
        ImGuiWindowFlags flags;
    };
    constexpr std::array<Tab, 9> tabs{{{"Findings", drawFindingsTab, true, 0},
                                       {"Plot", drawPlotTab, false, unscrolled},
                                       {"Values", drawValuesTab, false, unscrolled},
                                       {"Statistics", drawStatisticsTab, false, 0},
                                       {"Memory", drawMemoryTab, false, unscrolled},
                                       {"Upload", drawUploadTab, false, 0},
                                       {"Calls", drawCallsTab, true, 0},
                                       {"Code", drawCodeTab, true, unscrolled},
                                       {"Kernel", drawKernelTab, false, 0}}};
    if (!ImGui::BeginTabBar("tabs")) return;
    const std::string wanted = lowerCase(std::exchange(bench.tabs.wanted, {}));
    const auto faults = std::ranges::count_if(bench.findings(), &Finding::isFault);
    for (const Tab& tab : tabs) {
        if (!tab.forLabs && bench.scenario().lab != Lab::Texture) continue;
        const std::string label = fmt::format(
            "{0}{1}###{0}", tab.name, tab.content == drawFindingsTab && faults > 0 ? fmt::format(" ({})", faults) : "");
        const bool open = ImGui::BeginTabItem(label.c_str(), nullptr,
                                              wanted == lowerCase(tab.name) ? ImGuiTabItemFlags_SetSelected : 0);
        markItem(fmt::format("tab.{}", tab.name));
        if (!open) continue;
        if (std::exchange(bench.tabs.current, tab.name) != tab.name) {
            // The tabs share one worker, which may have dropped the job that they left behind.
            bench.tabs.codeOf.reset();
            bench.tabs.histogramOf.reset();
        }
        ImGui::BeginChild(tab.name, {0, 0}, ImGuiChildFlags_NavFlattened, tab.flags);
        if (!bench.resultHidden() || tab.content == drawCodeTab) tab.content(bench);
        ImGui::EndChild();
        ImGui::EndTabItem();
    }
    ImGui::EndTabBar();
}

void drawLab(Workbench& bench) {
    // A lab is laid out for the smallest window, and grows with its pane, in steps since each size costs a font.
    const ImVec2 room = ImGui::GetWindowSize() / ImVec2(em(58), em(27));
    const Magnifier fill(std::clamp(std::floor(std::min(room.x, room.y) * 8) / 8, 1.0F, 2.0F));
    const EvaluationPtr run = bench.results.latest();
    if (bench.resultHidden()) paragraph("Predict it, then reveal.", palette().dim);
    else if (run && !run->error.empty()) paragraph(capitalized(run->error), palette().warning);
    else if (run && run->scenario().lab == Lab::Table) drawTableLab(bench, *run);
    else if (run && run->scenario().lab == Lab::Pitched) drawPitchedLab(bench, *run);
    else if (run && run->scenario().lab == Lab::Shared) drawSharedLab(bench, *run);
}

void drawPictures(Workbench& bench, ImRect rest) {
    if (!bench.options.present) {
        const ImRect toolbar = cutPane(nullptr, rest, ImGuiDir_Up, ImGui::GetFrameHeight() + 2 * paneGap()).first;
        ImGui::PushStyleVarY(ImGuiStyleVar_WindowPadding, paneGap());
        beginPane("pane.toolbar", toolbar, unscrolled);
        ImGui::PopStyleVar();
        drawViewToolbar(bench);
        ImGui::EndChild();
    }
    bench.view.pictureArea = rest;
    if (bench.compare.mode != Comparison::None && !bench.resultHidden()) {
        bench.view.hoveredSample.reset();
        pane("pane.compare", rest, bench, drawCompareView, unscrolled);
        return;
    }
    pane("pane.source", sharePane("split.pictures", rest, ImGuiDir_Left, bench.settings.sourceShare), bench,
         drawSourceView, unscrolled);
    bench.view.hoveredSample.reset();
    pane("pane.result", rest, bench, drawResultView, unscrolled);
}

void drawLessonStrip(Workbench& bench, ImRect& rest) {
    // As tall as its content was in the last frame.
    float& height = bench.lesson.panelHeight;
    beginPane(
        "pane.lesson",
        cutPane(nullptr, rest, ImGuiDir_Up, std::clamp(height, em(2), std::max(rest.GetHeight() * 0.5F, em(2)))).first);
    drawLessonPanel(bench);
    height =
        std::ceil(ImGui::GetCursorPosY() + ImGui::GetStyle().WindowPadding.y - ImGui::GetStyle().ItemSpacing.y + 1);
    ImGui::EndChild();
}

} // namespace

void drawLayout(Workbench& bench) {
    const bool presenting = bench.options.present;
    const ImVec2 display = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(display);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
    ImGui::Begin("Texelscope", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBringToFrontOnFocus |
                     unscrolled | (presenting ? 0 : ImGuiWindowFlags_MenuBar));
    ImGui::PopStyleVar(2);
    if (!presenting) drawMenus(bench);

    Settings& settings = bench.settings;
    ImRect rest({paneGap(), (presenting ? 0 : ImGui::GetFrameHeight()) + paneGap()}, display - ImVec2(paneGap(), 0));
    const ImRect statusBar = cutPane(nullptr, rest, ImGuiDir_Down, em(1.1F)).first;
    const LessonStep* step = bench.lessonStep();
    const bool showsEditor = !presenting || step == nullptr || !step->goal.empty() || !step->highlight.empty();
    if (step != nullptr) drawLessonStrip(bench, rest);
    if (showsEditor)
        pane("pane.editor", sidePane("split.editor", rest, ImGuiDir_Left, settings.editorWidth, display.x * 0.42F),
             bench, drawEditor);
    // Most edits are made by now, and their run can go on while the other panes are laid out.
    if (!bench.preview) bench.requestRun();
    const bool isTexture = bench.scenario().lab == Lab::Texture;
    const ImRect tabs = sharePane("split.tabs", rest, ImGuiDir_Down, settings.tabsShare);
    if (isTexture && !presenting)
        pane("pane.fetch",
             sidePane("split.fetch", rest, ImGuiDir_Right, settings.inspectorWidth, rest.GetWidth() * 0.4F), bench,
             drawFetchPanel);

    if (isTexture) drawPictures(bench, rest);
    else pane("pane.lab", bench.view.pictureArea = rest, bench, drawLab);
    bench.preview.reset();
    pane("pane.tabs", tabs, bench, presenting ? drawFindingsTab : drawTabs, presenting ? 0 : unscrolled);

    ImGui::SetCursorScreenPos(statusBar.Min + ImVec2(paneGap(), -em(0.05F)));
    drawStatusBar(bench);
    drawDialogs(bench);
    ImGui::End();
}

} // namespace texelscope
