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
    void drawAlone(Tab id, Workspace& workspace, const Scene& scene);
    [[nodiscard]] std::optional<Tab> shown() const { return shown_; }
    /// How high the pane need be, if the open tab has an end.
    [[nodiscard]] std::optional<float> neededHeight() const { return neededHeight_; }
    static std::vector<Tab> offeredFor(Lab lab);
    void turnTo(Tab id) { wanted_ = id; }

    FindingsTab findings;
    PlotTab plot;

private:
    struct Row;
    static std::vector<Row> rowsFor(Lab lab);

    ValuesTab values_;
    StatisticsTab statistics_;
    MemoryTab memory_;
    UploadTab upload_;
    CodeTab code_;
    SpeedTab speed_;
    CodeEditor kernel_;
    std::optional<Tab> wanted_;
    std::optional<Tab> shown_;
    std::optional<float> neededHeight_;
};

} // namespace texelscope
