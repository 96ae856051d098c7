#include "support/desk.hpp"

#include "workspace/program/programs.hpp"

#include <thread>

namespace texelscope::test {

Desk::Desk(const std::string& preset) : workspace(builtProgram("texelscope"), {BackendChoice::Cpu}, activity_) {
    workspace.replace(ScenarioDocument(loadPreset(preset)));
}

void Desk::settle() {
    do {
        std::this_thread::yield();
        attempt(workspace, workspace.tasks.take());
        collectProgramWork(workspace);
        workspace.runs.collect([](const EvaluationPtr&) {});
        workspace.runs.request(workspace.requestFor(workspace.scenario()), false);
    } while (workspace.tasks.pending() || workspace.runs.pending() ||
             (workspace.program() && workspace.program()->isBusy()));
}

void Desk::answer(std::string_view label) {
    const auto& answers = workspace.dialogue.prompts.at(0).answers;
    const auto found = std::ranges::find(answers, label, &std::pair<std::string, Action>::first);
    answerPrompt(workspace, static_cast<std::size_t>(found - answers.begin()));
    settle();
}

void Desk::choose(const std::filesystem::path& path) {
    const FileRequest request = std::exchange(workspace.dialogue.fileRequest, std::nullopt).value();
    attempt(workspace, [&](Workspace& w) { request.chosen(w, {path}); });
    settle();
}

std::string Desk::prompt() const {
    const auto& prompts = workspace.dialogue.prompts;
    return prompts.empty() ? "" : prompts.front().title + ": " + prompts.front().text;
}

} // namespace texelscope::test
