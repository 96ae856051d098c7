#include "ui/tabs/statistics_tab.hpp"

#include "engine/follow_up.hpp"
#include "ui/widgets/widgets.hpp"

namespace texelscope {

void StatisticsTab::draw(const Scene& scene) {
    if (scene.samples().empty()) return;
    const EvaluationPtr& run = scene.samples().evaluationPtr();
    // Only this tab needs every sample on the host, so only it pays for that.
    const auto* answer = histograms_.ask(run, [](const EvaluationPtr& of) {
        const Outcome outcome = completeOutcome(*of);
        return histogramsOf(outcome.statistics, outcome.words.size(),
                            [&](std::size_t i) { return wordValue(outcome.kind, outcome.words[i]); });
    });
    if (answer != nullptr && !answer->value) paragraph(capitalized(answer->error), palette().warning);
    const Histograms histograms = answer != nullptr ? answer->value.value_or(Histograms()) : Histograms();
    drawStatistics(run->outcome.statistics, histograms, scene.view.display);
}

} // namespace texelscope
