#pragma once

#include "ui/shell/workbench.hpp"
#include "ui/widgets/widgets.hpp"

namespace texelscope {

// Each draws into the current window, and has a file of its own.

void drawLayout(Workbench& bench);
void drawMenus(Workbench& bench);
void handleShortcuts(Workbench& bench);
void requestQuit(Workbench& bench);
void drawDialogs(Workbench& bench);
void drawGallery(Workbench& bench);
void drawStatusBar(Workbench& bench);
void drawEditor(Workbench& bench);
void drawViewToolbar(Workbench& bench);
void drawSourceView(Workbench& bench);
void drawResultView(Workbench& bench);
void drawCompareView(Workbench& bench);
void drawFetchPanel(Workbench& bench);
void drawLessonPanel(Workbench& bench);

void drawFindingsTab(Workbench& bench);
void drawPlotTab(Workbench& bench);
void drawValuesTab(Workbench& bench);
void drawStatisticsTab(Workbench& bench);
void drawMemoryTab(Workbench& bench);
void drawUploadTab(Workbench& bench);
void drawCallsTab(Workbench& bench);
void drawCodeTab(Workbench& bench);
void drawKernelTab(Workbench& bench);

void drawTableLab(Workbench& bench, const Evaluation& run);
void drawPitchedLab(Workbench& bench, const Evaluation& run);
void drawSharedLab(Workbench& bench, const Evaluation& run);

/// Measured times as bars, with the device's name; or why there are none.
void drawTimings(const Evaluation& run);

/// "GPU" or "CPU model", so that neither's value passes for the other's.
std::string_view originOf(const Evaluation& run);

void startLesson(Workbench& bench, Lesson lesson);
void goToStep(Workbench& bench, std::size_t step);
void advanceLesson(Workbench& bench);
void addLessonStep(Workbench& bench);
void updateComparison(Workbench& bench);
void setKernelSource(Workbench& bench, const std::string& source);

/// Returns whether the watched kernel file changed.
bool pollWatchedFile(Workbench& bench);

} // namespace texelscope
