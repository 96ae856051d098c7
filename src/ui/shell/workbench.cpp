#include "ui/shell/workbench.hpp"

#include "formats/scenario_reader.hpp"

namespace texelscope {

Workbench::Workbench(WindowOptions given, Settings remembered, const std::function<void()>& wake)
    : options(std::move(given)), settings(std::move(remembered)), document(loadPreset("welcome")),
      results(options.program, wake), compareEngine(options.program), compareJob(wake), tabJob(wake), fileJob(wake) {}

void Workbench::apply(Scenario next) {
    document.finishGesture();
    document.edit(std::move(next));
    document.finishGesture();
}

void Workbench::replace(Document next) {
    document = std::move(next);
    view = {.display = {.map = view.display.map}, .linked = view.linked, .normalizedRulers = view.normalizedRulers};
    editor = {};
    preview.reset();
    tabs.plot = {};
    labPick.reset();
    status.clear();
    if (scenario().lab != Lab::Texture) compare.mode = Comparison::None;
}

Request Workbench::request() const {
    const Scenario& wanted = preview ? *preview : scenario();
    const bool agreed = options.allowCode || std::ranges::find(agreedCode, wanted.kernel.source) != agreedCode.end();
    return {.scenario = wanted,
            .backend = options.backend,
            .codeAllowed = agreed,
            .faultsAllowed = !sparesCard || options.backend == BackendChoice::Cuda,
            .keepOnGpu = !options.noInterop,
            .timeLayers = tabs.current == "Upload"};
}

std::optional<Focus> Workbench::focus() const {
    if (results.samples().empty()) return std::nullopt;
    const Coordinates& coordinates = *results.samples().evaluation().coordinates;
    if (!view.hoveredSample && view.probe) return Focus{*view.probe};
    const auto [width, height, slices] = coordinates.shape();
    // Until one is picked: a sample just off the middle, where the weights are uneven enough to be interesting.
    const std::size_t typical =
        coordinates.isList()
            ? width / 2
            : (std::min(view.resultSlice, slices - 1) * height + height * 7 / 16) * width + width * 73 / 160;
    const std::size_t sample =
        std::min(view.hoveredSample.value_or(view.pinnedSample.value_or(typical)), coordinates.size() - 1);
    return Focus{coordinates.at(sample), sample};
}

const Findings& Workbench::findings() const {
    static const Findings none;
    return documentRun && !resultHidden() ? documentRun->findings : none;
}

const LessonStep* Workbench::lessonStep() const {
    return lesson.lesson && !lesson.lesson->steps.empty() ? &lesson.lesson->steps[lesson.step] : nullptr;
}

bool Workbench::resultHidden() const {
    const LessonStep* step = lessonStep();
    return step != nullptr && !step->question.empty() && !lesson.revealed && !lesson.authoring;
}

void Workbench::tell(std::string title, std::string message) {
    prompts.push_back({std::move(title), std::move(message), {{"OK", nullptr}}});
}

} // namespace texelscope
