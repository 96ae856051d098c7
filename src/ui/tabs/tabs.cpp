#include "ui/tabs/tabs.hpp"

#include "base/text.hpp"
#include "diagnose/outline.hpp"
#include "ui/tabs/calls_tab.hpp"
#include "ui/tabs/kernel_tab.hpp"
#include "ui/widgets/panes.hpp"

namespace texelscope {

struct Tabs::Tab {
    const char* title;
    void (*draw)(Tabs&, Workspace&, const Scene&);
    void (*rest)(Tabs&) = nullptr; ///< lets go of what it worked out, which may be large, while it is not shown
    ImGuiWindowFlags flags = 0;
    bool forLabs = false;
    bool showsResult = true; ///< so a lesson's question hides it
    bool countsFaults = false;
    bool hasEnd = false; ///< its content does not grow to fill the pane
};

std::vector<Tabs::Tab> Tabs::tabsFor(Lab lab) {
    std::vector<Tab> tabs{
        {.title = "Findings",
         .draw = [](Tabs& t, Workspace& w, const Scene&) { t.findings.draw(w, false); },
         .forLabs = true,
         .countsFaults = true,
         .hasEnd = true},
        {.title = "Plot",
         .draw = [](Tabs& t, Workspace&, const Scene& s) { t.plot.draw(s); },
         .rest = [](Tabs& t) { t.plot.rest(); },
         .flags = unscrolled},
        {.title = "Values",
         .draw = [](Tabs& t, Workspace& w, const Scene& s) { t.values_.draw(w, s); },
         .flags = unscrolled},
        {.title = "Statistics",
         .draw = [](Tabs& t, Workspace&, const Scene& s) { t.statistics_.draw(s); },
         .rest = [](Tabs& t) { t.statistics_.rest(); }},
        {.title = "Memory",
         .draw = [](Tabs& t, Workspace&, const Scene& s) { t.memory_.draw(s); },
         .flags = unscrolled},
        {.title = "Upload",
         .draw = [](Tabs& t, Workspace&, const Scene& s) { t.upload_.draw(s); },
         .rest = [](Tabs& t) { t.upload_.rest(); }},
        {.title = "Calls", .draw = [](Tabs&, Workspace&, const Scene& s) { drawCallsTab(s); }, .forLabs = true},
        {.title = "Speed",
         .draw = [](Tabs& t, Workspace&, const Scene& s) { t.speed_.draw(s); },
         .rest = [](Tabs& t) { t.speed_.rest(); },
         .hasEnd = true},
        {.title = "Code",
         .draw = [](Tabs& t, Workspace& w, const Scene&) { t.code_.draw(w); },
         .rest = [](Tabs& t) { t.code_.rest(); },
         .flags = unscrolled,
         .forLabs = true,
         .showsResult = false},
        {.title = "Kernel", .draw = [](Tabs& t, Workspace& w, const Scene&) { drawKernelTab(w, t.kernel_); }},
    };
    if (lab != Lab::Texture) std::erase_if(tabs, [](const Tab& tab) { return !tab.forLabs; });
    return tabs;
}

std::vector<std::string> Tabs::namesFor(Lab lab) {
    std::vector<std::string> names;
    for (const Tab& tab : tabsFor(lab)) names.push_back(lowerCase(tab.title));
    return names;
}

void Tabs::turnTo(Topic topic) { turnTo(topic == Topic::OwnKernel ? "Kernel" : "Findings"); }

void Tabs::drawAlone(std::string_view name, Workspace& workspace, const Scene& scene) {
    for (const Tab& tab : tabsFor(workspace.scenario().lab)) {
        if (lowerCase(tab.title) != name) continue;
        ImGui::BeginChild(tab.title, {0, 0}, ImGuiChildFlags_NavFlattened, tab.flags);
        if (!scene.hidden || !tab.showsResult) tab.draw(*this, workspace, scene);
        ImGui::EndChild();
    }
}

void Tabs::draw(Workspace& workspace, const Scene& scene) {
    const auto faults = std::ranges::count_if(outline(workspace.findings()), &ShownFinding::isFault);
    if (!ImGui::BeginTabBar("tabs")) return;
    const std::string wanted = lowerCase(std::exchange(wanted_, {}));
    std::string_view shown;
    for (const Tab& tab : tabsFor(workspace.scenario().lab)) {
        const std::string label =
            fmt::format("{0}{1}###{0}", tab.title, tab.countsFaults && faults > 0 ? fmt::format(" ({})", faults) : "");
        const bool open = ImGui::BeginTabItem(label.c_str(), nullptr,
                                              wanted == lowerCase(tab.title) ? ImGuiTabItemFlags_SetSelected : 0);
        markItem(fmt::format("tab.{}", tab.title), label.substr(0, label.find('#')));
        if (!open) continue;
        shown = tab.title;
        shown_ = lowerCase(shown);
        const float above = ImGui::GetCursorPosY() + ImGui::GetStyle().WindowPadding.y;
        ImGui::BeginChild(tab.title, {0, 0}, ImGuiChildFlags_NavFlattened, tab.flags);
        if (!scene.hidden || !tab.showsResult) tab.draw(*this, workspace, scene);
        // The picture must not change its size under a drag.
        if (!ImGui::IsAnyItemActive())
            neededHeight_ = tab.hasEnd ? std::optional(above + ImGui::GetCursorPosY()) : std::nullopt;
        ImGui::EndChild();
        ImGui::EndTabItem();
    }
    ImGui::EndTabBar();
    for (const Tab& tab : tabsFor(Lab::Texture)) {
        if (tab.rest != nullptr && tab.title != shown) tab.rest(*this);
    }
}

} // namespace texelscope
