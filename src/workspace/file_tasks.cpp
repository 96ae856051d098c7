#include "workspace/file_tasks.hpp"

#include "workspace/workspace.hpp"

namespace texelscope {

void FileTasks::start(std::string failureTitle, std::function<Action(Progress*)> work) {
    cancel();
    current_ = std::make_shared<Progress>();
    job_.submit([progress = current_, title = std::move(failureTitle), work = std::move(work)] {
        Action rest;
        try {
            rest = work(progress.get());
        } catch (const std::exception& error) {
            rest = [title, message = std::string(error.what())](Workspace& w) { w.dialogue.tell(title, message); };
        }
        return std::pair(progress, rest);
    });
}

Action FileTasks::take() {
    const auto finished = job_.take();
    if (!finished) return nullptr;
    const auto& [progress, rest] = *finished;
    if (progress == current_) current_.reset();
    return progress->cancelled ? nullptr : rest;
}

void FileTasks::cancel() {
    if (current_) current_->cancelled = true;
}

std::optional<float> FileTasks::progress() const {
    return current_ ? std::optional<float>(current_->fraction) : std::nullopt;
}

} // namespace texelscope
