#include "workspace/workspace.hpp"

#include "formats/scenarios/scenario_reader.hpp"
#include "workspace/program/program_document.hpp"

namespace texelscope {

Workspace::Workspace(std::filesystem::path ownExecutable, RunPlace place, Activity& windowsActivity)
    : executable(std::move(ownExecutable)), activity(windowsActivity), scenarioDocument(loadPreset("welcome")),
      runs(executable, place, activity), judge(executable, activity), tasks(activity) {}

void Workspace::setProgram(std::shared_ptr<ProgramDocument> next) {
    if (next) dialogue.status.clear();
    bringToFront(next ? static_cast<Document&>(*next) : scenarioDocument);
    program_ = std::move(next);
}

void Workspace::replace(ScenarioDocument next) {
    scenarioDocument = std::move(next);
    shapes = {};
    bringToFront(scenarioDocument);
    watchedKernel.reset();
    dialogue.status.clear();
    cues = {.newDocument = true};
}

Request Workspace::requestFor(const Scenario& wanted) const {
    const BackendChoice backend = runs.place().backend;
    return {.scenario = wanted,
            .backend = backend,
            .codeAllowed = consent.allows(wanted.kernel.source),
            .faultsAllowed = !consent.sparesCard || backend == BackendChoice::Cuda};
}

const Findings& Workspace::findings() const {
    static const Findings none;
    return runs.ofDocument() && !lesson.hidesResult() ? runs.ofDocument()->findings : none;
}

void attempt(Workspace& workspace, const Action& action) {
    try {
        if (action) action(workspace);
    } catch (const std::runtime_error& error) {
        workspace.dialogue.tell("That did not work", error.what());
    }
}

void answerPrompt(Workspace& workspace, std::size_t answer) {
    const Action chosen = workspace.dialogue.prompts.front().answers.at(answer).second;
    workspace.dialogue.prompts.pop_front();
    attempt(workspace, chosen);
}

} // namespace texelscope
