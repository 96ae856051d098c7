#pragma once

#include "ui/tabs/code_tab.hpp"
#include "ui/tabs/findings_tab.hpp"
#include "ui/tabs/memory_tab.hpp"
#include "ui/tabs/plot_tab.hpp"
#include "ui/tabs/speed_tab.hpp"
#include "ui/tabs/statistics_tab.hpp"
#include "ui/tabs/upload_tab.hpp"
#include "ui/tabs/values_tab.hpp"
#include "ui/widgets/code_editor.hpp"

namespace texelscope {

/// The bottom pane.
class Tabs {
public:
    explicit Tabs(Activity& activity)
        : plot(activity), statistics_(activity), upload_(activity), code_(activity), speed_(activity) {}

    void draw(Workspace& workspace, const Scene& scene);
    /// One tab's content, with no bar.
    void drawAlone(std::string_view name, Workspace& workspace, const Scene& scene);
    /// In lower case.
    [[nodiscard]] const std::string& shown() const { return shown_; }
    /// How high the pane need be, if the open tab has an end.
    [[nodiscard]] std::optional<float> neededHeight() const { return neededHeight_; }
    /// In lower case.
    static std::vector<std::string> namesFor(Lab lab);
    /// By its title, in any letter case.
    void turnTo(std::string_view title) { wanted_ = title; }
    void turnTo(Topic topic);

    FindingsTab findings;
    PlotTab plot;

private:
    struct Tab;
    static std::vector<Tab> tabsFor(Lab lab);

    ValuesTab values_;
    StatisticsTab statistics_;
    MemoryTab memory_;
    UploadTab upload_;
    CodeTab code_;
    SpeedTab speed_;
    CodeEditor kernel_;
    std::string wanted_;
    std::string shown_;
    std::optional<float> neededHeight_;
};

} // namespace texelscope
