#include "formats/data/encoders.hpp"
#include "formats/pages/handout_page.hpp"
#include "scenario/fields/fields.hpp"
#include "ui/shell/studio.hpp"
#include "workspace/lesson/step_code.hpp"

namespace texelscope {

namespace {

std::string listingOf(const ProgramFiles& files) {
    std::string listing;
    for (const auto& [name, text] : files) listing += files.size() == 1 ? text : fmt::format("// {}\n{}\n", name, text);
    return listing;
}

std::string solutionOf(const LessonStep& step) {
    const StepScenario* held = step.scenario();
    if (held == nullptr) return listingOf(*step.program()->solution);
    if (std::string code = codeOfStep(step, *held->solution); code != codeOfStep(step, held->start)) return code;
    std::string changes;
    for (const Difference& change : differences(held->start, *held->solution)) {
        const FieldId id = findField(change.key)->id;
        if (id != FieldId::Title && id != FieldId::Notes) changes += fmt::format("{} = {}\n", change.key, change.after);
    }
    return changes;
}

std::string pictureOfStage(Studio& studio) {
    studio.settle(false);
    const Pixels pixels = studio.drawFigure({.size = {1100, 640}, .isStage = true});
    return encodePng(pixels.width, pixels.height, pixels.rgb);
}

HandoutStep playForHandout(Studio& studio) {
    Workspace& workspace = studio.workspace();
    const LessonStep step = *workspace.lesson.step();
    const StepScenario* held = step.scenario();
    HandoutStep shown{.code = codeOfStep(step, held != nullptr ? held->start : Scenario())};
    if (held == nullptr) shown.code += (shown.code.empty() ? "" : "\n\n") + listingOf(step.program()->start);
    if (step.question.empty()) {
        shown.picture = pictureOfStage(studio);
    } else {
        // Of a question's picture, only a texture's texels give nothing away.
        if (held != nullptr && held->start.lab == Lab::Texture) {
            studio.settle(false);
            ViewState& view = studio.shell().scene().view;
            const Layout layout =
                std::exchange(view.layout, view.layout == Layout::Space ? Layout::Space : Layout::Source);
            shown.picture = pictureOfStage(studio);
            view.layout = layout;
        }
        advanceLesson(workspace);
        shown.answerPicture = pictureOfStage(studio);
    }
    if (step.goal.empty() || !step.hasSolution()) return shown;
    showSolution(workspace);
    shown.solution = solutionOf(step);
    shown.solvedPicture = pictureOfStage(studio);
    return shown;
}

} // namespace

std::string makeHandout(const Lesson& lesson, bool allowCode, const std::filesystem::path& executable) {
    requireWhole(lesson);
    if (!allowCode && !codeIn(lesson).empty())
        refuse("the lesson holds code of its own, which must run for its pictures; read it, then pass --allow-code");
    Studio studio({.open = "preset:new",
                   .backend = BackendChoice::Cpu,
                   .allowCode = allowCode,
                   .size = {1280, 720},
                   .theme = "light",
                   .offscreen = true,
                   .executable = executable});
    Workspace& workspace = studio.workspace();
    startLesson(workspace, lesson);
    std::vector<HandoutStep> shown;
    for (std::size_t i = 0; i < lesson.steps.size(); ++i) {
        workspace.setProgram(nullptr);
        workspace.dialogue.prompts.clear();
        goToStep(workspace, i);
        shown.push_back(playForHandout(studio));
    }
    return handoutPage(lesson, shown);
}

} // namespace texelscope
