#include "workspace/workspace.hpp"

#include "formats/scenarios/scenario_reader.hpp"

namespace texelscope {

Workspace::Workspace(std::filesystem::path ownExecutable, RunPlace place, Activity& windowsActivity)
    : executable(std::move(ownExecutable)), activity(windowsActivity), document(loadPreset("welcome")),
      runs(executable, place, activity), judge(executable, activity), tasks(activity) {}

void Workspace::replace(Document next) {
    document = std::move(next);
    shapes = {};
    showsProgram = false;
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
