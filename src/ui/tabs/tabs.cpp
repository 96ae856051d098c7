#include "ui/tabs/tabs.hpp"

#include "base/text.hpp"
#include "diagnose/outline.hpp"
#include "ui/tabs/calls_tab.hpp"
#include "ui/tabs/kernel_tab.hpp"
#include "ui/widgets/panes.hpp"

namespace texelscope {

struct Tabs::Row {
    Tab id;
    void (*draw)(Tabs&, Workspace&, const Scene&);
    void (*releaseResults)(Tabs&) = nullptr; ///< while it is not shown, since they may be large
    ImGuiWindowFlags flags = 0;
    bool forLabs = false;
    bool showsResult = true; ///< so a lesson's question hides it
    bool countsFaults = false;
    bool hasEnd = false; ///< its content does not grow to fill the pane
};

std::vector<Tabs::Row> Tabs::rowsFor(Lab lab) {
    std::vector<Row> tabs{
        {.id = Tab::Faults,
         .draw = [](Tabs& t, Workspace& w, const Scene&) { t.findings.draw(w, false); },
         .forLabs = true,
         .countsFaults = true,
         .hasEnd = true},
        {.id = Tab::Plot,
         .draw = [](Tabs& t, Workspace&, const Scene& s) { t.plot.draw(s); },
         .releaseResults = [](Tabs& t) { t.plot.releaseResults(); },
         .flags = unscrolled},
        {.id = Tab::Values,
         .draw = [](Tabs& t, Workspace& w, const Scene& s) { t.values_.draw(w, s); },
         .flags = unscrolled},
        {.id = Tab::Statistics,
         .draw = [](Tabs& t, Workspace&, const Scene& s) { t.statistics_.draw(s); },
         .releaseResults = [](Tabs& t) { t.statistics_.releaseResults(); }},
        {.id = Tab::Memory,
         .draw = [](Tabs& t, Workspace&, const Scene& s) { t.memory_.draw(s); },
         .flags = unscrolled},
        {.id = Tab::Upload,
         .draw = [](Tabs& t, Workspace&, const Scene& s) { t.upload_.draw(s); },
         .releaseResults = [](Tabs& t) { t.upload_.releaseResults(); }},
        {.id = Tab::Calls, .draw = [](Tabs&, Workspace&, const Scene& s) { drawCallsTab(s); }, .forLabs = true},
        {.id = Tab::Speed,
         .draw = [](Tabs& t, Workspace&, const Scene& s) { t.speed_.draw(s); },
         .releaseResults = [](Tabs& t) { t.speed_.releaseResults(); },
         .hasEnd = true},
        {.id = Tab::Code,
         .draw = [](Tabs& t, Workspace& w, const Scene&) { t.code_.draw(w); },
         .releaseResults = [](Tabs& t) { t.code_.releaseResults(); },
         .flags = unscrolled,
         .forLabs = true,
         .showsResult = false},
        {.id = Tab::Kernel, .draw = [](Tabs& t, Workspace& w, const Scene&) { drawKernelTab(w, t.kernel_); }},
    };
    if (lab != Lab::Texture) std::erase_if(tabs, [](const Row& tab) { return !tab.forLabs; });
    return tabs;
}

std::vector<Tab> Tabs::offeredFor(Lab lab) {
    std::vector<Tab> offered;
    std::ranges::transform(rowsFor(lab), std::back_inserter(offered), &Row::id);
    return offered;
}

void Tabs::drawAlone(Tab id, Workspace& workspace, const Scene& scene) {
    for (const Row& tab : rowsFor(workspace.scenario().lab)) {
        if (tab.id != id) continue;
        ImGui::BeginChild(capitalized(nameOf(id)).c_str(), {0, 0}, ImGuiChildFlags_NavFlattened, tab.flags);
        if (!scene.hidden || !tab.showsResult) tab.draw(*this, workspace, scene);
        ImGui::EndChild();
    }
}

void Tabs::draw(Workspace& workspace, const Scene& scene) {
    const auto faults = std::ranges::count_if(outline(workspace.findings()), &ShownFinding::isFault);
    if (!ImGui::BeginTabBar("tabs")) return;
    const std::optional<Tab> wanted = std::exchange(wanted_, std::nullopt);
    for (const Row& tab : rowsFor(workspace.scenario().lab)) {
        const std::string title = capitalized(nameOf(tab.id));
        const std::string label =
            fmt::format("{0}{1}###{0}", title, tab.countsFaults && faults > 0 ? fmt::format(" ({})", faults) : "");
        const bool open =
            ImGui::BeginTabItem(label.c_str(), nullptr, wanted == tab.id ? ImGuiTabItemFlags_SetSelected : 0);
        markItem(fmt::format("tab.{}", title), label.substr(0, label.find('#')));
        if (!open) continue;
        shown_ = tab.id;
        const float above = ImGui::GetCursorPosY() + ImGui::GetStyle().WindowPadding.y;
        ImGui::BeginChild(title.c_str(), {0, 0}, ImGuiChildFlags_NavFlattened, tab.flags);
        if (!scene.hidden || !tab.showsResult) tab.draw(*this, workspace, scene);
        // The picture must not change its size under a drag.
        if (!ImGui::IsAnyItemActive())
            neededHeight_ = tab.hasEnd ? std::optional(above + ImGui::GetCursorPosY()) : std::nullopt;
        ImGui::EndChild();
        ImGui::EndTabItem();
    }
    ImGui::EndTabBar();
    for (const Row& tab : rowsFor(Lab::Texture)) {
        if (tab.releaseResults != nullptr && tab.id != shown_) tab.releaseResults(*this);
    }
}

} // namespace texelscope
