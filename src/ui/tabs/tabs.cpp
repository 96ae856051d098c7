#include "ui/tabs/tabs.hpp"

#include "base/text.hpp"
#include "ui/tabs/calls_tab.hpp"
#include "ui/tabs/kernel_tab.hpp"
#include "ui/widgets/panes.hpp"

namespace texelscope {
namespace {

struct Tab {
    const char* title;
    std::function<void()> draw;
    ImGuiWindowFlags flags = 0;
    bool forLabs = false;
    bool showsResult = true; ///< so a lesson's question hides it
    std::size_t count = 0;   ///< shown beside the title
};

} // namespace

void Tabs::turnTo(Topic topic) { turnTo(topic == Topic::OwnKernel ? "Kernel" : "Findings"); }

void Tabs::draw(Workspace& workspace, const Scene& scene) {
    const auto faults = static_cast<std::size_t>(std::ranges::count_if(workspace.findings(), &Finding::isFault));
    const auto tabs = std::to_array<Tab>({
        {.title = "Findings", .draw = [&] { findings.draw(workspace, false); }, .forLabs = true, .count = faults},
        {.title = "Plot", .draw = [&] { plot.draw(scene); }, .flags = unscrolled},
        {.title = "Values", .draw = [&] { values_.draw(workspace, scene); }, .flags = unscrolled},
        {.title = "Statistics", .draw = [&] { statistics_.draw(scene); }},
        {.title = "Memory", .draw = [&] { memory_.draw(scene); }, .flags = unscrolled},
        {.title = "Upload", .draw = [&] { upload_.draw(scene); }},
        {.title = "Calls", .draw = [&] { drawCallsTab(scene); }, .forLabs = true},
        {.title = "Code",
         .draw = [&] { code_.draw(workspace); },
         .flags = unscrolled,
         .forLabs = true,
         .showsResult = false},
        {.title = "Kernel", .draw = [&] { drawKernelTab(workspace); }},
    });
    if (!ImGui::BeginTabBar("tabs")) return;
    const std::string wanted = lowerCase(std::exchange(wanted_, {}));
    for (const Tab& tab : tabs) {
        if (!tab.forLabs && workspace.scenario().lab != Lab::Texture) continue;
        const std::string label =
            fmt::format("{0}{1}###{0}", tab.title, tab.count > 0 ? fmt::format(" ({})", tab.count) : "");
        const bool open = ImGui::BeginTabItem(label.c_str(), nullptr,
                                              wanted == lowerCase(tab.title) ? ImGuiTabItemFlags_SetSelected : 0);
        markItem(fmt::format("tab.{}", tab.title));
        if (!open) continue;
        ImGui::BeginChild(tab.title, {0, 0}, ImGuiChildFlags_NavFlattened, tab.flags);
        if (!scene.hidden || !tab.showsResult) tab.draw();
        ImGui::EndChild();
        ImGui::EndTabItem();
    }
    ImGui::EndTabBar();
}

} // namespace texelscope
